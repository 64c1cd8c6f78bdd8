//! Reads a battle report that is worded freely. What it cannot account for is refused, since a loss that was passed
//! over would stand as no loss.

mod audit;
mod cast;
mod clauses;
mod harm;
mod items;
mod ledger;
mod result;
mod sides;
mod story;
mod verbless;

use std::ops::Range;

use clauses::Clause;
pub use items::battle_number;
use items::{Fighter, Item, SENSES, Sense, Tagger};
use ledger::Ledger;

use super::cues::Cue;
use super::scan::{Mark, Slang, Text, Word};
use crate::orders::lines::Line;
use crate::orders::mistake::Mistake;
use crate::orders::statement::Statement;
use crate::rules::World;
use crate::rules::battle::report::Claim;
use crate::rules::battle::{Battle, Role};
use crate::rules::name::{Name, fold_lookalikes};
use crate::rules::state::Game;

const CODE_LETTERS: usize = 4;
/// So many lines are read ahead, which keeps the work on a huge text small.
const LINES_SURVEYED: usize = 60;

/// No claims means that the clause is story.
type Reading = Result<Vec<Claim>, Mistake>;

pub struct Reader {
    slang: Slang,
    tagger: Tagger,
    author: Option<Role>,
    players: Vec<Name>,
    /// Set by a label such as «Потери орков:», for the lines under it.
    section: Option<Section>,
    last: Last,
    /// The lines in the plain form, and the others so far.
    ledger: Ledger,
    whole_report: Ledger,
    has_result: bool,
    /// Some line, here or further on, says clearly who won.
    has_any_result: bool,
    has_losses: bool,
    /// The line tells of no harm, and is worded as a story is.
    is_in_story: bool,
}

#[derive(Clone, Copy)]
struct Section {
    side: Option<Role>,
    /// What the label says of each unit under it.
    verb: Option<Sense>,
    is_of_losses: bool,
    /// Figures are given as «10/6».
    before_and_after: bool,
    /// Its list is on its own line, and ends with it.
    is_inline: bool,
}

/// What the sentence has said so far.
#[derive(Default)]
struct Last {
    side: Option<Role>,
    /// The side that the last clause began with, which «…и победил» is said of.
    opened_by: Option<Role>,
    /// What a count with no verb goes on with.
    verb: Option<Sense>,
    /// What a unit with no verb goes on with, as in «повреждены Химера и Рино».
    leading_verb: Option<Sense>,
    victim: Option<Fighter>,
    /// The subject of an active verb.
    killer: Option<Fighter>,
    /// The unit that the sentence is about, which may go on to kill something.
    subject: Option<Fighter>,
    /// The unit that the subject has gone for, in a clause that told of no harm.
    target: Option<Fighter>,
    destroyed: bool,
    /// The unit that is said to have harmed the victim.
    assailant: Option<Fighter>,
    /// The victim has lost models, or is destroyed.
    has_lost: bool,
    /// The victim has been named, and what befell it has not.
    is_undescribed: bool,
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
            Won | Beaten
                | Draw
                | Ours
                | Theirs
                | Confirm
                | Dispute
                | Concede
                | Losses
                | Lost
                | Died
                | KilledOrDied
                | Minus
        )
    };
    let states = |sentence: &Range<usize>| !text.words[sentence.end - 1].is(Mark::Question);
    text.sentences().into_iter().filter(states).any(|sentence| {
        let words = &text.words[sentence];
        SENSES.all_in(words).any(is_verdict)
            || words.iter().any(|word| matches!(SENSES.find_by_ear(word), Some(Sense::Won | Sense::Beaten)))
            || words.windows(2).any(|pair| pair[0].letters() > 2 && pair[1].is(Mark::Minus))
    })
}

impl Reader {
    /// `lines` are the whole report, as the plain form reads it.
    pub fn new(world: World, game: &Game, battle: &Battle, author: Option<Role>, lines: &[Line<Statement>]) -> Self {
        let slang = Slang::new(&world.rules.slang);
        let mut reader = Self {
            tagger: Tagger::new(game, battle, author, &slang),
            slang,
            author,
            players: Role::BOTH.map(|role| game[battle.side(role).player].name.clone()).into(),
            section: None,
            last: Last::default(),
            ledger: Ledger::of(lines),
            whole_report: Ledger::default(),
            has_result: false,
            has_any_result: false,
            has_losses: false,
            is_in_story: false,
        };
        for line in lines.iter().take(LINES_SURVEYED) {
            match &line.reading {
                Ok(statement) => reader.follow(statement),
                Err(_) => drop(reader.read(&line.text)),
            }
        }
        Self {
            whole_report: reader.ledger,
            has_any_result: reader.has_result,
            ledger: Ledger::of(lines),
            section: None,
            has_result: false,
            has_losses: false,
            ..reader
        }
    }

    /// Takes note of a line that was read in the plain form.
    pub fn follow(&mut self, statement: &Statement) {
        self.has_result |= matches!(statement, Statement::Claim(Claim::Result(_)));
        self.has_losses |= matches!(statement, Statement::Claim(Claim::Unit { .. }));
    }

    /// Each statement or mistake, with the words that it came from.
    pub fn read(&mut self, line: &str) -> Vec<(String, Result<Statement, Mistake>)> {
        let text = Text::of_line(line, &self.slang);
        let mut found = vec![(line.to_owned(), Ok(Statement::Prose))];
        let sentences: Vec<_> =
            text.sentences().into_iter().map(|sentence| self.tagger.items(&text, sentence)).collect();
        self.is_in_story = story::is_a_paragraph_of_story(&sentences.concat());
        self.last = Last::default();
        for items in sentences {
            let whole = Clause { text: &text, items };
            // In a report, "please confirm" is said to the other side.
            let is_a_request =
                |answer: &Result<_, _>| self.has_any_result && matches!(answer, Err(Mistake::ConfirmNeedsCode));
            if let Some(answer) = answer(&whole, line).filter(|answer| !is_a_request(answer)) {
                found.push((whole.typed(), answer));
            } else {
                self.read_sentence(&whole.without_its_question(), &mut found);
            }
        }
        if let Some(section) = self.section.as_mut().filter(|section| section.is_inline) {
            (section.side, section.verb) = (None, None);
        }
        found
    }

    fn read_sentence(&mut self, whole: &Clause, found: &mut Vec<(String, Result<Statement, Mistake>)>) {
        let Last { victim, killer, destroyed, assailant, .. } = std::mem::take(&mut self.last);
        self.last = Last { victim, killer, destroyed, assailant, ..Last::default() };
        // «Опыт: всем по 2»
        let heads_no_losses = |clause: &Clause| {
            clause.says(Cue::Harmless)
                && !clause.any(|item| item.is_unit() || item.is(Sense::Losses))
                && (clause.word_after().is_some_and(|next| next.is(Mark::Colon)) || clause.begins_a_sentence())
        };
        let tells_of_harm = whole.any(Item::is_harm);
        // «Авангарду и Байкерам по 3 опыта»
        if !tells_of_harm
            && whole.says(Cue::Harmless)
            && whole.units().first().is_some_and(|&at| at == 0 && whole.is_dative(at))
        {
            return;
        }
        let mut sentence = Vec::new();
        let mut is_refused = false;
        for clause in clauses::of(whole.text, &whole.items)
            .into_iter()
            .take_while(|clause| tells_of_harm || !heads_no_losses(clause))
        {
            match self.read_clause(&clause) {
                Ok(claims) => {
                    found.extend(claims.iter().map(|claim| (clause.typed(), Ok(Statement::Claim(claim.clone())))));
                    let is_passed_over =
                        claims.is_empty() && self.label(&clause).is_none() && !self.last.is_undescribed;
                    sentence.push(audit::Read { clause, claims, is_passed_over });
                }
                Err(mistake) => {
                    is_refused = true;
                    found.push((clause.typed(), Err(mistake)));
                }
            }
        }
        let doubtful = self.doubtful(&sentence).filter(|_| !is_refused);
        found.extend(doubtful.map(|clause| (clause.typed(), Err(clause.unclear()))));
    }

    fn read_clause(&mut self, clause: &Clause) -> Reading {
        if clause.has(Sense::Correction) && (self.last.victim.is_some() || self.has_losses) {
            return Err(clause.unclear());
        }
        let result = self.result(clause)?;
        self.has_result |= result.is_some();
        self.last.opened_by = self.opener(clause).or(self.last.opened_by.filter(|_| clause.is_aside()));
        self.last.side = clause.side().or(self.last.side);
        match (result, self.label(clause)) {
            (Some(_), _) if clause.any(Item::is_unit) => Err(clause.unclear()),
            (Some(winner), _) => Ok(vec![Claim::Result(winner)]),
            (None, Some(section)) => {
                self.section = Some(section);
                self.last = Last { side: section.side, ..Last::default() };
                Ok(Vec::new())
            }
            (None, None) => self.harm_to_each(clause),
        }
    }

    /// The section that a clause such as «Потери орков:» opens.
    fn label(&self, clause: &Clause) -> Option<Section> {
        use Sense::*;
        // «Волки (было/стало):»
        let end = clause.words().end + usize::from(clause.is_aside());
        let has_colon = clause.text.words.get(end).is_some_and(|next| next.is(Mark::Colon));
        let ends_the_line = end + 1 >= clause.text.words.len();
        let is_alone = ends_the_line && clause.words().start == 0 && clause.unknown() == 0;
        let verb = [Killed, KilledOrDied, Died, Damaged, Damages, Fled, Absent, Unharmed, Remain, Lost, Minus]
            .into_iter()
            .find(|&verb| clause.has(verb));
        let is_a_label = has_colon || is_alone && matches!(verb, None | Some(Lost | Died | Remain));
        let before_and_after = clause.says(Cue::Became)
            || clause.has(BeforeAndAfter)
            || verb == Some(Remain) && clause.has_mark(Mark::Slash);
        let side = if verb == Some(Killed) { clause.side().or(self.author).map(Role::other) } else { clause.side() };
        // «Погибли:» under «Мои потери:» is of the same side.
        let outer = self.section.filter(|_| verb.is_some() && clause.unknown() == 0).and_then(|outer| outer.side);
        // «Орки:» under «Было/стало:» changes only the side.
        let names_only_a_side = verb.is_none() && side.is_some() && !clause.has(Losses);
        let kept = self.section.filter(|outer| names_only_a_side && outer.before_and_after);
        (is_a_label && clause.is_general() && !clause.has(Not)).then_some(Section {
            side: side.or(self.last.side.filter(|_| clause.is_aside())).or(outer),
            verb: verb.filter(|_| !before_and_after),
            is_of_losses: clause.has(Losses) || matches!(verb, Some(Lost | Minus | Died | Killed | KilledOrDied)),
            before_and_after: before_and_after || kept.is_some(),
            is_inline: !ends_the_line,
        })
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
