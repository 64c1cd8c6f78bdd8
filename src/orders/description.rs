//! A unit description: a name, a slot, then the rest in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::mistake::Mistake;
use super::tokens::{Token, new_name, phrase, split_figures, tokenize};
use super::words::{FIGURES, Figure, SLOTS, TRAITS, Trait};
use crate::rules::name::{Name, closest, is_apostrophe, is_quote_mark};
use crate::rules::ruleset::Ruleset;
use crate::rules::unit::{Condition, Description, Slot, Tag, TakenUpgrade, Unit, UnitKind};

pub const MAX_POINTS: u32 = 100_000;

/// A unit of a scenario or campaign file, which may also have losses, experience and upgrades.
pub fn read_unit(text: &str, rules: &Ruleset) -> Result<Unit, Mistake> {
    if text.chars().count() > super::MAX_LINE_CHARS {
        return Err(Mistake::LineTooLong { max: super::MAX_LINE_CHARS });
    }
    // The word in front keeps a name such as "1. Company" from being read as a bullet.
    Reader { rules, history: true }.unit(&tokenize(&format!("unit {text}"))[1..])
}

pub(super) fn read(tokens: &[Token], rules: &Ruleset) -> Result<Arc<Description>, Mistake> {
    Reader { rules, history: false }.unit(tokens).map(|unit| unit.description)
}

/// Whether the tokens go beyond a name.
pub(super) fn has_figures(tokens: &[Token]) -> bool {
    let parts = split_figures(tokens);
    let priced = parts.iter().any(|part| !part.quoted && FIGURES.get(part.word()) == Some(Figure::Points));
    priced || (1..tokens.len()).any(|at| SLOTS.prefix(&tokens[at..]).is_some())
}

#[derive(Clone, Default)]
struct Details {
    kind: Option<UnitKind>,
    figures: BTreeMap<Figure, u32>,
    tags: BTreeSet<Tag>,
    transport: Option<Name>,
    upgrades: Vec<TakenUpgrade>,
    condition: Condition,
}

/// A mistake, and how many words were still unread: of several readings, the one that got farthest is reported.
type Failure = (usize, Mistake);

struct Reader<'a> {
    rules: &'a Ruleset,
    history: bool,
}

impl Reader<'_> {
    fn unit(&self, tokens: &[Token]) -> Result<Unit, Mistake> {
        let mut farthest: Option<Failure> = None;
        // A name may hold a slot's word, as in "Storm Troops troops".
        for at in (1..tokens.len()).take_while(|&at| at == 1 || !tokens[0].quoted) {
            let Some((slot, rest)) = SLOTS.prefix(&tokens[at..]) else { continue };
            match self.details(rest, Details::default()) {
                Ok(details) => return self.assemble(new_name(&tokens[..at])?, slot, details),
                Err(failure) => farthest = farthest.into_iter().chain([failure]).min_by_key(|(left, _)| *left),
            }
        }
        Err(farthest.map_or(Mistake::NoSlot, |(_, mistake)| mistake))
    }

    fn details(&self, mut tokens: &[Token], mut details: Details) -> Result<Details, Failure> {
        while let Some(first) = tokens.first() {
            let left = tokens.len();
            let repeated = || (left, Mistake::Repeated { typed: first.text.clone() });
            let allowed = |(word, _): &(Trait, _)| {
                self.history || matches!(word, Trait::Kind(_) | Trait::Tag(_) | Trait::Transport)
            };
            let Some((word, rest)) = TRAITS.prefix(tokens).filter(allowed) else {
                let (figure, value, rest) = self.figure(tokens).ok_or_else(|| (left, not_understood(first)))?;
                if details.figures.insert(figure, value).is_some() {
                    return Err(repeated());
                }
                tokens = rest;
                continue;
            };
            tokens = rest;
            match word {
                Trait::Kind(kind) if details.kind.is_some_and(|earlier| earlier != kind) => return Err(repeated()),
                Trait::Kind(kind) => details.kind = Some(kind),
                Trait::Tag(tag) => drop(details.tags.insert(tag)),
                Trait::Damaged => details.condition = Condition::Damaged,
                Trait::Wreck => details.condition = Condition::Wreck,
                Trait::Transport if details.transport.is_some() => return Err(repeated()),
                Trait::Transport => return self.transport(rest, &details).ok_or_else(|| (left, not_understood(first))),
                Trait::Has | Trait::Free => {
                    let (id, detail, rest) = upgrade(rest, self.rules).map_err(|mistake| (left, mistake))?;
                    details.upgrades.push(TakenUpgrade { id, detail, free: word == Trait::Free });
                    tokens = rest;
                }
            }
        }
        Ok(details)
    }

    /// The transport's name is the fewest words that leave the rest readable. It ends before a word of the language.
    fn transport(&self, tokens: &[Token], details: &Details) -> Option<Details> {
        let is_keyword = |token: &Token| {
            split_figures(std::slice::from_ref(token)).iter().any(|part| FIGURES.get(part.word()).is_some())
        };
        let longest = 1 + tokens.iter().skip(1).take_while(|token| !is_keyword(token)).count();
        (1..=longest.min(tokens.len())).find_map(|length| {
            let transport = Some(new_name(&tokens[..length]).ok()?);
            self.details(&tokens[length..], Details { transport, ..details.clone() }).ok()
        })
    }

    /// `10 models`, `models 10`, `x10`, `170pts`, `12"`, `save 3+` and the like.
    fn figure<'t>(&self, tokens: &'t [Token]) -> Option<(Figure, u32, &'t [Token])> {
        let named = |part: &Token| {
            let figure = if part.text == "×" { Some(Figure::Models) } else { FIGURES.get(part.word()) };
            figure.filter(|figure| !part.quoted && (self.history || !matches!(figure, Figure::Lost | Figure::Xp)))
        };
        let marked = |part: &Token| match part.text.trim_end_matches('.') {
            "+" => Some(Figure::Save),
            mark if !mark.is_empty() && mark.chars().all(|c| is_quote_mark(c) || is_apostrophe(c)) => {
                Some(Figure::Speed)
            }
            _ => None,
        };
        (1..=tokens.len().min(2)).find_map(|length| {
            let parts = split_figures(&tokens[..length]);
            let (figure, number) = match &*parts {
                [number, word] if number.number().is_some() => (named(word).or(marked(word))?, number),
                [word, number] => (named(word)?, number),
                [word, number, mark] if named(word) == marked(mark) => (named(word)?, number),
                _ => return None,
            };
            Some((figure, number.number()?, &tokens[length..]))
        })
    }

    fn assemble(&self, name: Name, slot: Slot, mut details: Details) -> Result<Unit, Mistake> {
        let defaults = &self.rules.unit_defaults;
        let figure = |figure, default: u32, min, max| {
            let value = details.figures.get(&figure).copied().unwrap_or(default);
            if (min..=max).contains(&value) { Ok(value) } else { Err(Mistake::OutOfRange { figure, min, max }) }
        };
        if !details.figures.contains_key(&Figure::Points) {
            return Err(Mistake::NoPoints);
        }
        let kind = details.kind.unwrap_or(UnitKind::Infantry);
        let size = figure(Figure::Models, 1, 1, 1000)?;
        if kind == UnitKind::Vehicle && size > 1 {
            return Err(Mistake::VehicleIsOneModel);
        } else if kind != UnitKind::Vehicle && details.condition != Condition::Ok {
            let typed = if details.condition == Condition::Wreck { "wreck" } else { "damaged" };
            return Err(Mistake::NotInDescription { typed: typed.into(), suggestion: Some("lost 1".into()) });
        }
        if details.tags.contains(&Tag::Hero) {
            details.tags.insert(Tag::Character);
        }
        let description = Description {
            name,
            slot,
            kind,
            price: figure(Figure::Points, 0, 0, MAX_POINTS)?.into(),
            size,
            speed: figure(Figure::Speed, defaults.speed, 0, 100)?,
            min: figure(Figure::Min, defaults.min.min(size), 1, size)?,
            toughness: figure(Figure::Toughness, defaults.toughness, 1, 10)?,
            wounds: figure(Figure::Wounds, defaults.wounds, 1, 20)?,
            save: figure(Figure::Save, defaults.save, 2, 7)?,
            armour: figure(Figure::Armour, defaults.armour, 1, 20)?,
            tags: details.tags,
            transport: details.transport,
        };
        let lost = figure(Figure::Lost, 0, 0, size - 1)?;
        let xp = figure(Figure::Xp, 0, 0, 100_000)?;
        Ok(Unit { lost, xp, condition: details.condition, upgrades: details.upgrades, ..Unit::new(description.into()) })
    }
}

fn not_understood(token: &Token) -> Mistake {
    let suggestion = closest(token.word(), TRAITS.spellings().chain(FIGURES.spellings()))
        .filter(|word| word.chars().count() > 2 && word != token.word());
    Mistake::NotInDescription { typed: token.text.clone(), suggestion }
}

/// The upgrade that the tokens begin with, its quoted detail, and the tokens after them.
pub(super) fn upgrade<'t>(
    tokens: &'t [Token],
    rules: &Ruleset,
) -> Result<(String, Option<String>, &'t [Token]), Mistake> {
    let found = (1..=tokens.len().min(6))
        .rev()
        .find_map(|length| Some((rules.upgrades.find(&phrase(&tokens[..length]))?, &tokens[length..])));
    let Some((upgrade, rest)) = found else {
        let typed =
            phrase(&tokens[..tokens.iter().skip(1).position(|token| token.quoted).map_or(tokens.len(), |at| at + 1)]);
        return Err(Mistake::NoSuchUpgrade { suggestion: rules.upgrades.suggest(&typed), typed });
    };
    Ok(match rest {
        [detail, rest @ ..] if detail.quoted => (upgrade.id.clone(), Some(detail.text.clone()), rest),
        _ => (upgrade.id.clone(), None, rest),
    })
}

/// A unit written so that [`read_unit`] gives it back.
pub fn write_unit(unit: &Unit) -> String {
    fn word(value: &impl serde::Serialize) -> String {
        serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
    }
    let Description { slot, kind, price, size, speed, min, toughness, wounds, save, armour, tags, transport, .. } =
        &*unit.description;
    let mut words =
        vec![format!("\"{}\" {} {} {size} models {price} pts speed {speed}", unit.name, word(slot), word(kind))];
    words.push(if unit.is_vehicle() {
        format!("armour {armour}")
    } else {
        format!("min {min} toughness {toughness} wounds {wounds} save {save}")
    });
    words.extend(tags.iter().map(word));
    words.extend((unit.lost > 0).then(|| format!("lost {}", unit.lost)));
    words.extend((unit.xp > 0).then(|| format!("xp {}", unit.xp)));
    words.extend((unit.condition != Condition::Ok).then(|| word(&unit.condition)));
    for taken in &unit.upgrades {
        words.push(format!("{} {}", if taken.free { "free" } else { "has" }, taken.id));
        words.extend(taken.detail.iter().map(|detail| format!("\"{detail}\"")));
    }
    words.extend(transport.iter().map(|name| format!("in \"{name}\"")));
    words.join(" ")
}
