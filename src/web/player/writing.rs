//! Makes orders of the page's short forms.

use crate::i18n::{Phrase, phrase};
use crate::orders::lists::{self, mustering};
use crate::orders::plain::{self, quoted};
use crate::report::lines::LineView;
use crate::rules::World;
use crate::rules::diplomacy::Deal;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::stage::worksheet::Worksheet;
use crate::web::fields::Fields;

pub const FIGURES: [&str; 5] = ["speed", "toughness", "wounds", "save", "armour"];

pub fn cause(line: &LineView) -> Option<Phrase> {
    let refusal = line.refusal.as_ref().map(|refusal| Phrase::of("refusal", refusal));
    refusal.or_else(|| line.mistake.as_ref().map(|mistake| Phrase::of("mistake", mistake)))
}

pub fn equipment(unit: &str, fields: &Fields) -> Result<Order, Phrase> {
    let points = fields.required_number("gear_points")?.into();
    Ok(Order::Equip { unit: Name::new(unit), points, text: fields.optional("gear") })
}

pub fn gift(fields: &Fields) -> Result<Order, Phrase> {
    let deal = Deal::Give(fields.required_number("gift_points")?.into());
    Ok(Order::Deal { with: Name::new(&fields.required("gift_to")?), deal })
}

pub fn enlargement(unit: &str, fields: &Fields) -> Result<Order, Phrase> {
    let models = fields.required_number("more_models")?;
    Ok(Order::Enlarge { unit: Name::new(unit), models, points: fields.required_number("more_points")?.into() })
}

pub fn upgrade(unit: &str, id: &str, fields: &Fields) -> Result<Order, Phrase> {
    let detail = fields.optional(&format!("detail-{id}")).ok_or_else(|| phrase!("page.needs_detail"))?;
    Ok(Order::Upgrade { unit: Name::new(unit), upgrade: id.to_owned(), detail: Some(detail) })
}

pub fn new_group(fields: &Fields) -> Result<Order, Phrase> {
    let kind = crate::orders::group_kind(fields.text("group_kind")).ok_or_else(|| phrase!("form.garbled"))?;
    Ok(Order::Form { group: Name::new(&fields.required("group_name")?), kind })
}

/// The parser fills in the figures that were left out, so the form is given to it as a line.
pub fn recruit(sheet: &Worksheet, group: &str, fields: &Fields) -> Result<Order, Phrase> {
    let mut words = vec!["recruit".to_owned(), quoted(group), quoted(&fields.required("unit_name")?)];
    words.extend([fields.required("slot")?, fields.required("unit_kind")?]);
    words.extend(fields.number("models")?.map(|models| format!("{models} models")));
    words.push(format!("{} pts", fields.required_number("points")?));
    for figure in FIGURES {
        words.extend(fields.number(figure)?.map(|value| format!("{figure} {value}")));
    }
    words.extend(fields.0.iter().filter_map(|(name, _)| name.strip_prefix("tag-")).map(str::to_owned));
    words.extend(fields.optional("transport").map(|name| format!("in {}", quoted(&name))));
    let wargear = fields.text("wargear").split(',').map(str::trim).filter(|item| !item.is_empty());
    words.extend(plain::wargear(&wargear.map(str::to_owned).collect::<Vec<_>>()));
    let reading = sheet.with(&[words.join(" ")]).lines.pop().ok_or_else(|| phrase!("form.garbled"))?.reading;
    reading.map_err(|mistake| Phrase::of("mistake", &mistake))
}

pub fn recruits(world: World, group: &str, fields: &Fields) -> Result<Vec<Order>, Phrase> {
    let lines =
        lists::file::lines(fields.required("list")?.as_bytes()).map_err(|fault| Phrase::of("file_fault", &fault))?;
    let list = lists::read(world.rules, &lines);
    if let Some(entry) = list.unpriced.first() {
        return Err(phrase!("page.unpriced", unit = entry.sketch.name));
    } else if list.units.is_empty() {
        return Err(phrase!("page.no_units"));
    }
    let group = Name::new(group);
    let orders = list.units.iter().flat_map(|entry| mustering::recruit(world, entry, &group, false));
    orders.collect::<Result<_, _>>().map_err(|mistake| Phrase::of("mistake", &mistake))
}
