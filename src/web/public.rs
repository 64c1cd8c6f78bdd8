//! The pages that anyone may see. They are made only from what has been posted in the thread.

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use serde_json::{Value, json};

use super::Web;
use super::page::{ASSETS, Page, file, stage_file};
use crate::campaign::Host;
use crate::report::picture::{Chart, Realm};

/// The plot's size, in its SVG's units.
const PLOT: (f64, f64) = (330.0, 170.0);
/// Between the badges at the ends of two lines.
const BADGE: f64 = 17.0;

pub fn routes() -> Router<Web> {
    Router::new().route("/", get(async |web| show(web, Path("index.html".into())).await)).route("/{name}", get(show))
}

fn page(host: &Host) -> Page<'_> {
    Page { host, language: host.config.language, root: "" }
}

async fn show(State(web): State<Web>, Path(name): Path<String>) -> Response {
    web.answer(move |host, _| {
        text_of(host, &name)?.map_or_else(|| page(host).not_found(), |text| Ok(file(&name, text)))
    })
    .await
}

/// Each file's name, and its text.
pub fn static_site(host: &Host) -> Result<Vec<(String, String)>> {
    let stages = host.store.part_of_each_edition::<u32>(None, "$.chart.turn")?;
    let files =
        stages.iter().flat_map(|(stage, _)| ["html", "svg", "json"].map(|ending| format!("stage-{stage}.{ending}")));
    let names = ASSETS.iter().map(|(name, _)| (*name).to_owned()).chain(["index.html".into()]).chain(files);
    names.map(|name| Ok((name.clone(), text_of(host, &name)?.unwrap_or_default()))).collect()
}

fn text_of(host: &Host, name: &str) -> Result<Option<String>> {
    let (stage, ending) = match (ASSETS.iter().find(|(asset, _)| *asset == name), stage_file(name)) {
        (Some((_, text)), _) => return Ok(Some((*text).to_owned())),
        (_, Some((stage, ending))) => (Some(stage), ending),
        _ if name == "index.html" => (None, "html"),
        _ => return Ok(None),
    };
    let Some((stage, edition)) = host.store.edition(None, stage)? else {
        return stage.is_none().then(|| page(host).text("public.html", json!({}))).transpose();
    };
    match ending {
        "svg" => return host.svg(&edition.chart, host.config.language).map(Some),
        "json" => return Ok(Some(edition.data.to_string())),
        _ => {}
    }
    let history = host.store.part_of_each_edition::<Chart>(None, "$.chart")?;
    let standing = |(id, realm): (usize, &Realm)| json!({ "id": id, "name": realm.name, "out": realm.out, "territories": realm.land.len(), "income": realm.income });
    // One point for each turn: its end. The start is turn 0.
    let turn_of = |(stage, chart): &(i64, Chart)| chart.turn - u32::from(*stage == 0);
    let shown = &history[..history.partition_point(|&(earlier, _)| earlier <= stage)];
    let ends = shown.chunk_by(|one, other| turn_of(one) == turn_of(other)).filter_map(<[_]>::last);
    let ends: Vec<(u32, &Chart)> = ends.map(|end| (turn_of(end), &end.1)).collect();
    let values = json!({
        "stage": stage,
        "stages": history.iter().map(|(stage, chart)| json!({ "id": stage, "turn": chart.turn, "phase": chart.phase })).collect::<Vec<_>>(),
        "standings": edition.chart.realms.iter().enumerate().map(standing).collect::<Vec<_>>(),
        "plots": (ends.len() > 1).then(|| [plot("territories", &ends, |realm| realm.land.len() as u64), plot("income", &ends, |realm| realm.income)]),
        "post": edition.document.html(),
        "thread": host.config.forum.thread,
    });
    page(host).text("public.html", values).map(Some)
}

fn plot(name: &str, ends: &[(u32, &Chart)], figure: fn(&Realm) -> u64) -> Value {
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
    let (mut lines, mut rows) = (Vec::new(), [f64::MIN; 2]);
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
