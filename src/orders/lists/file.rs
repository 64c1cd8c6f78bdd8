//! A list in a file: text, BattleScribe's `.ros` and `.rosz`, or New Recruit's JSON.

use quick_xml::events::{BytesStart, Event};
use serde::{Deserialize, Serialize};

use super::vocabulary::{slot_of_category, take_category};
use super::{MAX_UNITS, exported};
use crate::orders::MAX_LINES;
use crate::orders::plain::quoted;
use crate::rules::unit::UnitKind;
use crate::text::archive;
use crate::text::decode::decode;

/// Of a file, and of what is unpacked from it.
pub const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 60;
const MAX_WARGEAR: usize = 12;

/// Why a file gives no list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FileFault {
    TooLarge { megabytes: usize },
    TooLong { lines: usize, units: usize },
    Damaged,
    NotAList,
}

const TOO_LARGE: FileFault = FileFault::TooLarge { megabytes: MAX_BYTES >> 20 };
pub const TOO_LONG: FileFault = FileFault::TooLong { lines: MAX_LINES, units: MAX_UNITS };

/// A roster, a force or a selection.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node {
    name: String,
    custom_name: Option<String>,
    catalogue_name: String,
    #[serde(rename = "type")]
    sort: String,
    number: f64,
    costs: Vec<Cost>,
    categories: Vec<Category>,
    selections: Vec<Node>,
    forces: Vec<Node>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cost {
    name: String,
    value: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Category {
    name: String,
    primary: bool,
}

#[derive(Deserialize)]
struct JsonFile {
    roster: Node,
}

/// The list as lines of text, which is how every list is kept and read.
pub fn lines(bytes: &[u8]) -> Result<Vec<String>, FileFault> {
    let unpacked = if archive::is_zip(bytes) && bytes.len() <= MAX_BYTES { Some(unpack(bytes)?) } else { None };
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    if bytes.len() > MAX_BYTES {
        return Err(TOO_LARGE);
    }
    let text = decode(bytes, None).text;
    let lines = match text.trim_start().chars().next() {
        _ if text.contains('\0') => return Err(FileFault::NotAList),
        Some('<') => write(&from_xml(&text)?),
        Some('{') => match serde_json::from_str::<JsonFile>(&text) {
            Ok(file) => write(&file.roster),
            Err(error) => return Err(if error.is_data() { FileFault::NotAList } else { FileFault::Damaged }),
        },
        _ => text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect(),
    };
    if lines.len() > MAX_LINES { Err(TOO_LONG) } else { Ok(lines) }
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>, FileFault> {
    archive::unpack(bytes, ".ros", MAX_BYTES + 1).map_err(|_| FileFault::Damaged)?.ok_or(FileFault::NotAList)
}

fn from_xml(text: &str) -> Result<Node, FileFault> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut open: Vec<Node> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|_| FileFault::Damaged)?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            begin(tag, &mut open)?;
        }
        let ended = match &event {
            Event::Empty(tag) => tag.local_name(),
            Event::End(tag) => tag.local_name(),
            Event::Eof => return Err(if open.is_empty() { FileFault::NotAList } else { FileFault::Damaged }),
            _ => continue,
        };
        let Some(node) = open.pop_if(|_| matches!(ended.as_ref(), "roster" | "force" | "selection")) else { continue };
        match open.last_mut() {
            Some(parent) if ended.as_ref() == "force" => parent.forces.push(node),
            Some(parent) => parent.selections.push(node),
            None => return Ok(node),
        }
    }
}

fn begin(tag: &BytesStart, open: &mut Vec<Node>) -> Result<(), FileFault> {
    let attribute = |name: &str| {
        let value = tag.try_get_attribute(name).ok()??;
        value.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok().map(|value| value.into_owned())
    };
    let text = |name| attribute(name).unwrap_or_default();
    let figure = |name| text(name).parse().unwrap_or_default();
    let depth = open.len();
    match (tag.local_name().as_ref(), open.last_mut()) {
        _ if depth > MAX_DEPTH => return Err(FileFault::Damaged),
        ("roster", None) | ("force" | "selection", Some(_)) => open.push(Node {
            name: text("name"),
            custom_name: attribute("customName"),
            catalogue_name: text("catalogueName"),
            sort: text("type"),
            number: figure("number"),
            ..Node::default()
        }),
        (_, None) => return Err(FileFault::NotAList),
        ("cost", Some(node)) => node.costs.push(Cost { name: text("name"), value: figure("value") }),
        ("category", Some(node)) => {
            node.categories.push(Category { name: text("name"), primary: text("primary") == "true" })
        }
        _ => {}
    }
    Ok(())
}

impl Node {
    /// Other costs stand beside the points.
    fn own_points(&self) -> f64 {
        let is_points = |cost: &&Cost| {
            matches!(cost.name.trim().to_lowercase().as_str(), "pts" | "pt" | "points" | "point(s)" | "очки")
        };
        self.costs.iter().filter(is_points).map(|cost| cost.value).sum()
    }

    /// Each cost already includes its selection's number.
    fn points(&self) -> f64 {
        self.own_points() + self.selections.iter().map(Self::points).sum::<f64>()
    }

    fn models(&self) -> f64 {
        let within: f64 = self.selections.iter().map(Self::models).sum();
        if self.sort == "model" { within.max(self.number) } else { within }
    }

    fn wargear(&self, items: &mut Vec<String>) {
        for part in &self.selections {
            if part.sort != "model" && part.selections.is_empty() && !items.contains(&part.name) {
                items.push(part.name.clone());
            }
            part.wargear(items);
        }
    }

    fn units(&self) -> Vec<&Self> {
        self.forces.iter().flat_map(|force| force.selections.iter().chain(force.units())).collect()
    }
}

fn write(roster: &Node) -> Vec<String> {
    let title = roster.forces.first().map(|force| force.catalogue_name.clone());
    let units = roster.units().into_iter().filter(|unit| unit.points() >= 1.0).map(write_unit);
    let total = Some(roster.own_points()).filter(|&total| total > 0.0).map(|total| format!("Total {total:.0}"));
    let codex = title.map(|title| format!("Codex: {}", title.rsplit(" - ").collect::<Vec<_>>().join(", ")));
    codex.into_iter().chain(units).chain(total).collect()
}

/// `~` marks what the file does not say for sure.
fn write_unit(unit: &Node) -> String {
    let slot =
        unit.categories.iter().find(|category| category.primary).and_then(|category| slot_of_category(&category.name));
    let name = unit.custom_name.as_ref().filter(|name| !name.trim().is_empty()).unwrap_or(&unit.name);
    let mut sketch = exported::entry(name, slot, 0, 0).sketch;
    unit.categories.iter().for_each(|category| take_category(&mut sketch, &category.name));
    let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let name: String = sketch.name.chars().take(crate::orders::MAX_NAME_CHARS).collect();
    let mut words = vec![quoted(name.trim())];
    words.extend(
        slot.map(|(slot, is_guessed)| {
            format!("{}{}", if is_guessed { "~" } else { "" }, word(serde_json::json!(slot)))
        }),
    );
    words.extend(sketch.details.kind.map(|kind: UnitKind| word(serde_json::json!(kind))));
    words.extend(sketch.details.walker.then(|| "walker".to_owned()));
    words.extend(sketch.details.tags.iter().map(|tag| word(serde_json::json!(tag))));
    // A squad's members may be typed "upgrade" too, and then the most numerous part is the best guess.
    let most = unit
        .selections
        .iter()
        .filter(|part| !part.selections.is_empty() || part.own_points() > 0.0)
        .map(|part| part.number)
        .fold(0.0, f64::max);
    words.push(match unit.models() {
        models if models >= 1.0 && (unit.sort != "upgrade") => format!("{models:.0} models"),
        models if models >= 1.0 => format!("~{models:.0} models"),
        _ if sketch.details.implied_kind() == Some(UnitKind::Vehicle) => "~1 model".to_owned(),
        _ => format!("~{:.0} models", most.max(1.0)),
    });
    words.push(format!("{:.0} pts", unit.points()));
    let mut wargear = Vec::new();
    unit.wargear(&mut wargear);
    wargear.truncate(MAX_WARGEAR);
    words.extend(crate::orders::plain::wargear(&wargear));
    words.join(", ")
}
