//! A unit description: a name, a slot, then the rest in any order.

use std::sync::Arc;

use super::details::Details;
use super::mistake::Mistake;
use super::prose::scan::{Slang, Text};
use super::prose::sketch::{Setting, Sketch};
use super::tokens::{Token, new_name, phrase, split_figures, tokenize};
use super::words::{FIGURES, Figure, SLOTS, TRAITS, Trait};
use crate::rules::name::{Name, closest, is_apostrophe, is_quote_mark};
use crate::rules::ruleset::Ruleset;
use crate::rules::unit::{Condition, Description, Slot, TakenUpgrade, Unit, UnitKind};

/// A unit of a scenario or campaign file, which may also have losses, experience and upgrades.
pub fn read_unit(text: &str, rules: &Ruleset) -> Result<Unit, Mistake> {
    if text.chars().count() > super::MAX_LINE_CHARS {
        return Err(Mistake::LineTooLong { max: super::MAX_LINE_CHARS });
    }
    // The word in front keeps a name such as "1. Company" from being read as a bullet.
    let read = |text: &str| Reader { rules, history: true }.unit(&tokenize(&format!("unit {text}"))[1..]);
    read(text).or_else(|mistake| {
        let with_wargear =
            text.trim_end().strip_suffix(')').and_then(|text| text.rsplit_once(" (\"").or(text.rsplit_once(" (")));
        let Some((mut unit, wargear)) = with_wargear.and_then(|(text, wargear)| Some((read(text).ok()?, wargear)))
        else {
            return read_freely(text, rules).ok_or(mistake);
        };
        let items = if wargear.ends_with('"') { wargear.split("\", \"") } else { wargear.split(",") };
        unit.description_mut().wargear = items.map(|item| item.trim_matches([' ', '"']).to_owned()).collect();
        Ok(unit)
    })
}

/// The same for the GM, who may name one of an army's `units` and give only what is to change in it.
pub fn read_amendment<'a>(
    text: &str,
    units: impl Iterator<Item = &'a Unit> + Clone,
    rules: &Ruleset,
) -> Result<Unit, Mistake> {
    let tokens = tokenize(&format!("unit {}", &text[..text.floor_char_boundary(4 * super::MAX_LINE_CHARS)]));
    let called = |name: &Name| units.clone().find(|unit| unit.name == *name);
    let amended = (2..tokens.len()).rev().find_map(|at| {
        let old = called(&new_name(&tokens[1..at]).ok()?)?;
        let (slot, rest) = SLOTS.prefix(&tokens[at..]).unwrap_or((old.description.slot, &tokens[at..]));
        let given = Reader { rules, history: true }.details(rest, Details::default()).ok()?;
        Some((old, given.over(old).into_unit(old.description.name.clone(), slot, rules)))
    });
    if let Some((old, new)) = amended {
        return Ok(Unit { name: old.name.clone(), equipment: old.equipment.clone(), ..new? });
    }
    let mut new = read_unit(text, rules)?;
    // Free wording and wargear describe the unit anew, but cannot tell what it has been through.
    if let Some(old) = called(&new.name).filter(|_| new.xp == 0 && new.upgrades.is_empty()) {
        (new.xp, new.upgrades) = (old.xp, old.upgrades.clone());
    }
    Ok(new)
}

fn read_freely(text: &str, rules: &Ruleset) -> Option<Unit> {
    let text = Text::of_line(text, &Slang::new(&rules.slang));
    Sketch::of(&text, 0..text.words.len(), &[], Setting::Order).into_unit(rules).ok()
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

    fn assemble(&self, name: Name, slot: Slot, mut details: Details) -> Result<Unit, Mistake> {
        // A campaign file from before ruling 1.3 was corrected may have a squadron of tanks, and must still load.
        if self.history && details.figures.get(&Figure::Models) > Some(&1) {
            details.kind.get_or_insert(UnitKind::Infantry);
        }
        details.into_unit(name, slot, self.rules)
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
    words.extend(super::plain::wargear(&unit.wargear()));
    words.join(" ")
}
