//! Writes a plan into the campaign file, and keeps all else that the file holds.

use toml_edit::{Array, ArrayOfTables, InlineTable, Table, value};

use super::plan::Plan;
use crate::config::editing::Editing;
use crate::files::map::rows_as_text;
use crate::rules::map::{Spot, Territory};

pub fn write(plan: &Plan, file: &mut Editing) {
    if plan.grid().is_some() {
        file.remove("territory");
        file.set("map", rows_as_text(&plan.rows()));
    } else {
        file.remove("map");
        file.set_tables("territory", plan.territories.iter().map(|one| entry(plan, one)).collect::<ArrayOfTables>());
    }
    file.set("starts", Array::from_iter(&plan.starts));
    let titles: InlineTable = plan.territories.iter().filter_map(|one| Some((&one.name, one.title()?))).collect();
    if titles.is_empty() {
        file.remove("names")
    } else {
        file.set("names", titles)
    }
    match &plan.picture {
        Some(name) => file.set("picture", name),
        None => file.remove("picture"),
    }
}

fn entry(plan: &Plan, territory: &Territory) -> Table {
    let mut table = Table::new();
    table["name"] = value(&territory.name);
    table["terrain"] = value(&territory.terrain);
    let neighbours = territory.neighbours.iter().map(|place| &plan.territories[place.0].name);
    table["neighbours"] = value(Array::from_iter(neighbours));
    if let Spot::Point { x, y } = territory.spot {
        table["x"] = value(x);
        table["y"] = value(y);
    }
    table
}
