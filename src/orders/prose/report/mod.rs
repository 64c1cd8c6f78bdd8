//! Reads a battle report that is worded freely. What it cannot account for is refused, since a loss that was passed
//! over would stand as no loss.

mod harm;
mod items;

use std::ops::Range;

pub use items::battle_number;
use items::{Fighter, Item, SENSES, Sense, Tagger, What};

use super::mentions::Mention;
use super::scan::{Mark, Slang, Text, Word};
use crate::orders::mistake::Mistake;
use crate::orders::statement::Statement;
use crate::rules::World;
use crate::rules::battle::report::Claim;
use crate::rules::battle::{Battle, Role};
use crate::rules::name::{Name, fold_lookalikes};
use crate::rules::state::Game;

const CODE_LETTERS: usize = 4;

pub struct Reader {
    slang: Slang,
    tagger: Tagger,
    author: Option<Role>,
    players: Vec<Name>,
    /// Set by a label such as «Потери орков:», for the lines under it.
    section: Option<Section>,
    last: Last,
    /// The result or a loss has been given, so what follows is not an opening story.
    has_begun: bool,
}

#[derive(Clone, Copy)]
struct Section {
    side: Option<Role>,
    /// Figures are given as «10/6».
    before_and_after: bool,
    /// The label says that all under it were killed.
    are_dead: bool,
}

/// What the sentence has said so far.
#[derive(Default)]
struct Last {
    side: Option<Role>,
    /// The side that the last clause began with, which «…и победил» is said of.
    opened_by: Option<Role>,
    verb: Option<Sense>,
    victim: Option<Fighter>,
    killer: Option<Fighter>,
    /// The unit that the sentence is about, which may go on to kill something.
    subject: Option<Fighter>,
    destroyed: bool,
    /// A number was given for its losses.
    is_counted: bool,
    /// The victim has been named, and what befell it has not.
    is_undescribed: bool,
}

struct Clause<'a> {
    text: &'a Text,
    items: &'a [Item],
}

impl Clause<'_> {
    fn has(&self, sense: Sense) -> bool {
        self.items.iter().any(|item| item.is(sense))
    }

    fn any(&self, is: impl Fn(&Item) -> bool) -> bool {
        self.items.iter().any(is)
    }

    fn unknown(&self) -> usize {
        self.items.iter().filter(|item| item.what == What::Unknown).count()
    }

    fn words(&self) -> Range<usize> {
        self.items.first().zip(self.items.last()).map_or(0..0, |(first, last)| first.words.start..last.words.end)
    }

    /// «Выиграл у Крамера» names the loser, and «победа у Крамера» the winner.
    fn is_opponent(&self, at: usize) -> bool {
        let is_noun = self.text.words[self.words()].iter().any(|word| word.key == "победа");
        match self.text.words[self.items[at - 1].words.start].key.as_str() {
            "у" => !is_noun,
            before => matches!(before, "с" | "with"),
        }
    }

    /// A word that stands by the verb may say who won. An adverb does not.
    fn may_be_a_name(&self, item: &Item) -> bool {
        let key = &self.text.words[item.words.start].key;
        self.text.is_capitalised(item.words.start) && item.words.start > 0
            || !(key.ends_with("но") || key.ends_with("ко") || key.ends_with("ly"))
    }

    fn typed(&self) -> String {
        self.text.typed(self.words())
    }
}

pub fn is_keyword(words: &[Word]) -> bool {
    SENSES.find(words).is_some()
}

/// Whether a line says how a battle ended, or answers a report of it.
pub fn has_verdict(text: &Text) -> bool {
    let is_verdict = |(_, sense)| {
        use Sense::*;
        matches!(
            sense,
            Won | Beaten | Draw | Ours | Theirs | Confirm | Dispute | Concede | Losses | Lost | Died | KilledOrDied
        )
    };
    let states = |sentence: &Range<usize>| !text.words[sentence.end - 1].is(Mark::Question);
    text.sentences().into_iter().filter(states).any(|sentence| SENSES.all_in(&text.words[sentence]).any(is_verdict))
}

impl Reader {
    pub fn new(world: World, game: &Game, battle: &Battle, author: Option<Role>) -> Self {
        let slang = Slang::new(&world.rules.slang);
        let players = Role::BOTH.map(|role| game[battle.side(role).player].name.clone()).into();
        Self {
            tagger: Tagger::new(world, game, battle, author, &slang),
            slang,
            author,
            players,
            section: None,
            last: Last::default(),
            has_begun: false,
        }
    }

    /// Each statement or mistake, with the words that it came from.
    pub fn read(&mut self, line: &str) -> Vec<(String, Result<Statement, Mistake>)> {
        let text = Text::of_line(line, &self.slang);
        let mut found = vec![(line.to_owned(), Ok(Statement::Prose))];
        self.last = Last::default();
        for sentence in text.sentences() {
            let items = self.tagger.items(&text, sentence);
            let whole = Clause { text: &text, items: &items };
            if let Some(answer) = answer(&whole, line) {
                found.push((whole.typed(), answer));
            } else if !items.last().is_some_and(|last| last.what == What::Mark(Mark::Question)) {
                (self.last.side, self.last.verb, self.last.subject, self.last.is_undescribed) =
                    (None, None, None, false);
                for items in clauses(&items) {
                    let clause = Clause { text: &text, items };
                    match self.read_clause(&clause) {
                        Ok(claims) => {
                            found.extend(claims.into_iter().map(|claim| (clause.typed(), Ok(Statement::Claim(claim)))))
                        }
                        Err(mistake) => found.push((clause.typed(), Err(mistake))),
                    }
                }
            }
        }
        found
    }

    fn read_clause(&mut self, clause: &Clause) -> Result<Vec<Claim>, Mistake> {
        let result = self.result(clause)?;
        self.has_begun |= result.is_some();
        self.last.opened_by = clause.items.iter().find(|item| !item.is(Sense::Filler)).map_or(self.author, Item::side);
        let side = clause.items.iter().take_while(|item| !item.is(Sense::Against)).find_map(Item::side);
        self.last.side = side.or(self.last.side);
        let is_label = !clause.any(|item| item.is_unit() || item.number().is_some())
            && result.is_none()
            && !clause.has(Sense::Unharmed);
        let ends_the_line = clause.words().end + 1 >= clause.text.words.len();
        let has_colon = clause.text.words.get(clause.words().end).is_some_and(|next| next.is(Mark::Colon));
        let is_heading = has_colon || ends_the_line && clause.words().start == 0 && clause.unknown() == 0;
        let heads_losses = |item: &Item| {
            item.is(Sense::Lost)
                || item.is(Sense::Died)
                || item.is(Sense::Remain)
                || has_colon && item.is(Sense::Killed)
        };
        if is_label && is_heading && !clause.any(|item| item.is_harm() && !heads_losses(item)) {
            let before_and_after = clause.text.words[clause.words()].iter().any(|word| word.key == "стало")
                || clause.has(Sense::BeforeAndAfter);
            let side = if clause.has(Sense::Killed) { side.or(self.author).map(Role::other) } else { side };
            let are_dead = clause.has(Sense::Killed) || clause.has(Sense::Died);
            self.section = Some(Section { side, before_and_after, are_dead });
            self.last = Last { side, ..Last::default() };
            return Ok(Vec::new());
        }
        match result {
            Some(winner) if !clause.any(|item| item.is_unit()) => Ok(vec![Claim::Result(winner)]),
            Some(_) => Err(Mistake::UnclearLoss { typed: clause.typed() }),
            None => self.harm_to_each(clause),
        }
    }

    /// «Обе химеры сожжены» is said of each unit that has the name.
    fn harm_to_each(&mut self, clause: &Clause) -> Result<Vec<Claim>, Mistake> {
        let namesakes = |(at, item): (usize, &Item)| match &item.what {
            What::Unit(mention) if at > 0 && clause.items[at - 1].is(Sense::Whole) => {
                let units = mention.best(Some);
                (units.len() > 1 && units.iter().all(|unit| unit.role == units[0].role))
                    .then(|| (at, units.into_iter().cloned().collect::<Vec<_>>()))
            }
            _ => None,
        };
        let Some((at, units)) = clause.items.iter().enumerate().find_map(namesakes) else { return self.harm(clause) };
        let mut claims = Vec::new();
        for unit in units {
            let mut items = clause.items.to_vec();
            items[at].what = Mention::of(vec![unit]).map_or(What::Unknown, What::Unit);
            claims.extend(self.harm(&Clause { text: clause.text, items: &items })?);
        }
        Ok(claims)
    }

    /// None if the clause does not say how the battle ended.
    fn result(&self, clause: &Clause) -> Result<Option<Option<Role>>, Mistake> {
        let is_about_models = clause.any(|item| item.is_unit() || item.number().is_some());
        let has_side = clause.any(|item| item.side().is_some());
        let is_beaten = clause.has(Sense::Beaten)
            || clause.any(|item| item.is(Sense::Lost) && clause.text.words[item.words.start].key == "lost")
                && !is_about_models
                && clause.unknown() == 0
                && !clause.has(Sense::Whole)
                && (self.last.victim.is_none() || has_side);
        let names_the_battle = clause.words().any(|at| battle_number(&clause.text.words, at).is_some());
        // «Бой 3-1 наш», «3-1 за Крамером»
        let key = |item: &Item| clause.text.words[item.words.start].key.as_str();
        let is_claimed = names_the_battle
            && (clause
                .items
                .last()
                .is_some_and(|last| matches!(key(last), "наш" | "наша" | "мой" | "моя" | "ours" | "mine"))
                || clause.items.windows(2).any(|pair| key(&pair[0]) == "за" && pair[1].side().is_some()));
        let sides = clause
            .items
            .iter()
            .enumerate()
            .filter(|&(at, _)| at == 0 || !clause.items[at - 1].is(Sense::Against) && !clause.is_opponent(at));
        let mut sides: Vec<Role> = sides.filter_map(|(_, item)| item.side()).collect();
        sides.dedup();
        let not_a_side = || Mistake::NotASide {
            typed: clause
                .items
                .iter()
                .filter(|item| item.what == What::Unknown)
                .map(|item| clause.text.typed(item.words.clone()))
                .collect::<Vec<_>>()
                .join(" "),
            choices: self.players.clone(),
        };
        let is_joined = clause
            .words()
            .start
            .checked_sub(1)
            .is_some_and(|before| matches!(clause.text.words[before].key.as_str(), "и" | "and"));
        let subject = match sides[..] {
            [] if clause.items.iter().any(|item| item.what == What::Unknown && clause.may_be_a_name(item)) => None,
            [] if is_joined => self.last.opened_by,
            [] => self.author,
            [role] => Some(role),
            _ => None,
        };
        Ok(Some(match () {
            () if clause.has(Sense::Not) => return Ok(None),
            () if clause.has(Sense::Draw) => None,
            () if clause.has(Sense::Ours) => Some(self.author.ok_or_else(not_a_side)?),
            () if clause.has(Sense::Theirs) => Some(self.author.ok_or_else(not_a_side)?.other()),
            () if clause.has(Sense::Won) && !is_beaten && !self.only_congratulates(clause)
                || is_claimed && !is_beaten =>
            {
                Some(subject.ok_or_else(not_a_side)?)
            }
            // «Проиграл Крамеру» names the winner.
            () if is_beaten && sides.len() == 1 && self.follows_the_verb(clause) && subject != self.author => {
                return Err(not_a_side());
            }
            () if is_beaten => Some(subject.ok_or_else(not_a_side)?.other()),
            () => return Ok(None),
        }))
    }

    /// «Поздравляю!» names nobody, and is not its author's victory.
    fn only_congratulates(&self, clause: &Clause) -> bool {
        clause.text.words[clause.words()].iter().any(|word| word.key.starts_with("поздрав"))
            && !clause.any(|item| item.side().is_some_and(|role| Some(role) != self.author))
    }

    fn follows_the_verb(&self, clause: &Clause) -> bool {
        clause
            .items
            .iter()
            .skip_while(|item| !item.is(Sense::Beaten) && !item.is(Sense::Lost))
            .any(|item| item.side().is_some())
    }
}

/// A confirmation, a dispute or a concession.
fn answer(sentence: &Clause, line: &str) -> Option<Result<Statement, Mistake>> {
    if sentence.has(Sense::Dispute) || sentence.has(Sense::Confirm) && sentence.has(Sense::Not) {
        return Some(Ok(Statement::Dispute(line.to_owned())));
    } else if sentence.has(Sense::Concede) && sentence.unknown() == 0 && !sentence.has(Sense::Not) {
        return Some(Ok(Statement::Concede));
    }
    let is_code = |word: &&str| {
        word.chars().count() == CODE_LETTERS && word.chars().all(|c| c.is_ascii_digit() || c.is_uppercase())
    };
    let code = line.split(|c: char| !c.is_alphanumeric()).rfind(is_code);
    let confirmation =
        code.map(|code| Statement::Confirm(fold_lookalikes(code).to_uppercase())).ok_or(Mistake::ConfirmNeedsCode);
    sentence.has(Sense::Confirm).then_some(confirmation)
}

/// What stands in brackets is a clause of its own, after the one that it interrupts.
fn clauses(items: &[Item]) -> Vec<&[Item]> {
    let mut clauses = Vec::new();
    let mut start = 0;
    for (at, item) in items.iter().enumerate() {
        let so_far = &items[start..at];
        let parts = match item.what {
            What::Mark(Mark::Comma | Mark::Stop | Mark::Open | Mark::Close) | What::Sense(Sense::And | Sense::But) => {
                true
            }
            // After a unit or «Победа», what follows the colon is part of the clause.
            What::Mark(Mark::Colon) => !so_far.iter().any(|item| item.is_unit() || item.is(Sense::Won)),
            _ => false,
        };
        // «кавалерия -1 волки -6» has no commas.
        let is_next_unit = item.is_unit()
            && so_far.last().is_some_and(|last| last.number().is_some())
            && so_far.iter().rev().nth(1).is_some_and(|before| before.what == What::Mark(Mark::Minus))
            && so_far.iter().rev().nth(2).is_some_and(Item::is_unit);
        // Nor has «у меня минус 2 байкера у него минус 1 паук».
        let is_next_side = item.side().is_some()
            && so_far.last().is_some_and(Item::is_unit)
            && so_far.iter().any(Item::is_harm)
            && items.get(at + 1).is_some_and(Item::is_harm);
        if parts || is_next_unit || is_next_side {
            clauses.push(so_far);
            start = at + usize::from(parts);
        }
    }
    clauses.push(&items[start..]);
    clauses.retain(|clause| !clause.is_empty());
    clauses
}
