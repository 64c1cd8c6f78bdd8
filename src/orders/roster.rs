//! The lines of a ROSTER block: who is applying, and with what army.

use super::mistake::Mistake;
use super::sheet::{Line, prepare, read_lines};
use super::tokens::{new_name, phrase};
use super::words::{ROSTER_FIELDS, RosterField};
use crate::rules::World;
use crate::rules::name::{Name, closest, fold};
use crate::rules::order::Order;

#[derive(Default)]
pub struct Roster {
    pub codex: Option<String>,
    /// What the army is to be called, if not by its player's forum name.
    pub name: Option<Name>,
    /// A few words on the leader's character.
    pub about: Vec<String>,
    pub email: Option<String>,
    pub lines: Vec<Line<Order>>,
}

pub fn read(world: World, lines: &[String]) -> Roster {
    let mut roster = Roster::default();
    let mut orders = Vec::new();
    for mut line in prepare(lines) {
        let Some((field, rest)) = line.reading.as_deref().ok().and_then(|tokens| ROSTER_FIELDS.prefix(tokens)) else {
            orders.push(line);
            continue;
        };
        let outcome = match field {
            RosterField::Codex => codex(world, phrase(rest)).map(|codex| roster.codex = Some(codex)),
            RosterField::Name => new_name(rest).map(|name| roster.name = Some(name)),
            RosterField::About => {
                roster.about.extend(
                    rest.first().and_then(|first| line.text.find(&first.text)).map(|at| line.text[at..].to_owned()),
                );
                Ok(())
            }
            RosterField::Email => {
                roster.email = Some(phrase(rest).trim_matches(['<', '>']).to_owned());
                Ok(())
            }
        };
        if let Err(mistake) = outcome {
            line.reading = Err(mistake);
            orders.push(line);
        }
    }
    roster.lines = read_lines(world, None, orders);
    for line in &mut roster.lines {
        let belongs = |order: &Order| {
            matches!(
                order,
                Order::Form { .. }
                    | Order::Recruit { .. }
                    | Order::Upgrade { .. }
                    | Order::Hero { .. }
                    | Order::Leader { .. }
            )
        };
        if line.reading.as_ref().is_ok_and(|order| !belongs(order)) {
            line.reading = Err(Mistake::NotInRoster);
        }
    }
    roster
}

pub fn codex(world: World, typed: String) -> Result<String, Mistake> {
    let codices = &world.rules.codices;
    match codices.iter().find(|codex| fold(codex) == fold(&typed)) {
        Some(codex) => Ok(codex.clone()),
        None if codices.is_empty() => Ok(typed),
        None => Err(Mistake::NoSuchCodex { suggestion: closest(&typed, codices.iter().map(String::as_str)), typed }),
    }
}
