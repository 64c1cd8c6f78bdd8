//! Lays out a line for each player, turn by turn.

use serde_json::{Value, json};

use crate::report::picture::{Chart, Realm};

/// The plot's size, in its SVG's units.
const PLOT: (f64, f64) = (330.0, 170.0);
/// Between the badges at the ends of two lines.
const BADGE: f64 = 17.0;

/// `ends` are two or more turns, each with its last chart.
pub fn plot(name: &str, ends: &[(u32, &Chart)], figure: fn(&Realm) -> u64) -> Value {
    let highest = ends.iter().flat_map(|(_, chart)| &chart.realms).map(figure).max().unwrap_or(0).max(1);
    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let step = steps.into_iter().find(|step| step * 5 >= highest).unwrap_or(highest);
    let top = highest.next_multiple_of(step);
    let x = |index: usize| (PLOT.0 * index as f64 / (ends.len() - 1) as f64).round();
    let y = |value: u64| (PLOT.1 * (1.0 - value as f64 / top as f64)).round();
    let mut last: Vec<(usize, f64)> =
        ends[ends.len() - 1].1.realms.iter().map(|realm| y(figure(realm))).enumerate().collect();
    last.sort_by(|one, other| one.1.total_cmp(&other.1));
    // Badges that would overlap are set side by side, two to a row.
    let mut lines = Vec::new();
    let mut rows = [f64::MIN; 2];
    for (player, end) in last {
        let point = |(index, (_, chart)): (usize, &(u32, &Chart))| {
            Some(format!("{},{} ", x(index), y(figure(chart.realms.get(player)?))))
        };
        let column = usize::from(end < rows[0] + BADGE && rows[1] < rows[0]);
        rows[column] = end.max(rows[column] + BADGE);
        let points: String = ends.iter().enumerate().filter_map(point).collect();
        lines.push(json!({ "player": player, "points": points, "x": PLOT.0 + 12.0 + BADGE * column as f64, "y": rows[column] }));
    }
    let levels: Vec<(u64, f64)> = (0..=top / step).map(|count| (count * step, y(count * step))).collect();
    let turns = ends.iter().enumerate().step_by(ends.len().div_ceil(10)).map(|(index, (turn, _))| (turn, x(index)));
    json!({ "name": name, "lines": lines, "levels": levels, "turns": turns.collect::<Vec<_>>() })
}
