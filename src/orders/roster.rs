//! The lines of a roster, in the plain form or as an army list: who is applying, and with what army.

use super::blocks::{self, Header};
use super::body::Body;
use super::lines::{Line, prepare};
use super::lists::list::ArmyList;
use super::lists::{self, mustering};
use super::mistake::Mistake;
use super::sheet::read_lines;
use super::tokens::{new_name, phrase, short_tokens};
use super::words::{HEADINGS, Heading, ROSTER_FIELDS, RosterField, VERBS, Verb};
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
    pub history: Vec<String>,
    pub email: Option<String>,
    pub lines: Vec<Line<Order>>,
    /// None for the plain form.
    pub list: Option<ArmyList>,
}

/// Whether the lines are orders in the plain form, and so no list.
pub fn is_plain(lines: &[String]) -> bool {
    let raises =
        |line: &String| matches!(VERBS.prefix(&short_tokens(line)), Some((Verb::Form | Verb::Recruit, [_, _, ..])));
    lines.iter().filter(|line| raises(line)).count() > 1 || lines.len() <= 3 && lines.iter().any(raises)
}

/// `answers` are what its author added later. `first_group` names a group where the list has none.
pub fn read(world: World, lines: &[String], answers: &[String], first_group: &str) -> Roster {
    let mut list = if is_plain(lines) { ArmyList::default() } else { lists::read(world.rules, lines) };
    if list.units.is_empty() {
        return read_plainly(world, under_the_header(lines).as_deref().unwrap_or(lines));
    }
    lists::take_answers(world.rules, &mut list, answers);
    let name = list.name.as_deref().map(|name| name.chars().take(super::MAX_NAME_CHARS).collect::<String>());
    Roster {
        codex: list.codex.clone(),
        name: name.as_deref().map(Name::new).filter(|name| !name.key().is_empty()),
        about: list.character.clone(),
        history: list.history.clone(),
        email: list.email.clone(),
        lines: mustering::orders(world, &list, first_group),
        list: Some(list),
    }
}

/// The lines of a `ROSTER` block. Blocks are looked for only if there is such a header, since that takes long.
fn under_the_header(lines: &[String]) -> Option<Vec<String>> {
    let body = Body::plain(&lines.join("\n"));
    blocks::own_lines(&body).iter().find(|line| HEADINGS.whole(&short_tokens(line)) == Some(Heading::Roster))?;
    let found = blocks::read(&body).blocks;
    found.into_iter().find(|block| block.header == Header::Roster).map(|block| block.lines)
}

fn read_plainly(world: World, lines: &[String]) -> Roster {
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
                    | Order::Remark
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
        None => lists::codex_called(world.rules, &typed).ok_or_else(|| Mistake::NoSuchCodex {
            suggestion: closest(&typed, codices.iter().map(String::as_str)),
            typed,
        }),
    }
}
