//! Sign-up: a roster is checked and answered, and waits for the GM's decision.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::campaign::snapshot::Snapshot;
use crate::files::values;
use crate::i18n::{Language, phrase};
use crate::orders::blocks::{Block, Header, Reading};
use crate::orders::{lists, roster};
use crate::report::roster::RosterReceipt;
use crate::rules::name::Name;
use crate::rules::state::Player;
use crate::store::records::{Action, Channel, Logged, Sender, Submission};

pub const LAYOUT: &str = "roster-receipt.txt";

pub struct Application {
    /// The GM's copy.
    pub receipt: RosterReceipt,
    /// As its venue shows its author.
    pub nick: String,
    pub account: Option<String>,
    pub language: Language,
    pub army: Player,
    pub channel: Channel,
    /// As they were sent.
    pub lines: Vec<String>,
    /// Where its letter says that it is from.
    pub from: Option<String>,
}

/// A roster, and what its author has added since.
struct Papers {
    roster: Submission,
    answers: Vec<Submission>,
}

fn block_in<'a>(submission: &'a Submission, header: &Header) -> Option<&'a Block> {
    submission.reading.blocks.iter().find(|block| block.header == *header)
}

fn applicant(sender: &Sender) -> String {
    sender.account.clone().unwrap_or_else(|| sender.name.to_lowercase())
}

/// Each applicant's latest, as they stood when the submission `last` had come.
fn papers(snapshot: &Snapshot, last: i64) -> Result<BTreeMap<String, Papers>> {
    let mut latest: BTreeMap<String, Papers> = BTreeMap::new();
    for submission in snapshot.store.strangers_submissions()?.into_iter().filter(|one| one.id <= last) {
        let applicant = applicant(&submission.sender);
        match latest.get_mut(&applicant) {
            // An edit of the list keeps the answers, which a new list does not.
            Some(papers) if papers.roster.source == submission.source => papers.roster = submission,
            _ if block_in(&submission, &Header::Roster).is_some() => {
                drop(latest.insert(applicant, Papers { roster: submission, answers: Vec::new() }))
            }
            Some(papers) => {
                papers.answers.retain(|earlier| earlier.source != submission.source);
                papers.answers.extend(block_in(&submission, &Header::Answers).is_some().then_some(submission));
            }
            None => {}
        }
    }
    Ok(latest)
}

impl Papers {
    /// It changes with each answer, so that the GM accepts only what they have seen.
    fn number(&self) -> i64 {
        self.answers.iter().map(|answer| answer.id).fold(self.roster.id, i64::max)
    }

    fn read(&self, snapshot: &Snapshot) -> Option<Application> {
        let Submission { sender, channel, .. } = &self.roster;
        let lines = &block_in(&self.roster, &Header::Roster)?.lines;
        let answers = [&self.roster].into_iter().chain(&self.answers).filter_map(|one| block_in(one, &Header::Answers));
        let answers: Vec<String> = answers.flat_map(|block| block.lines.clone()).collect();
        let language = Language::of_text(&lines.join(" "));
        let first_group = snapshot.campaign.texts.word(language, &phrase!("roster.first_group"));
        let mut roster = roster::read(snapshot.world(), lines, &answers, &first_group);
        // A letter's sender is known by an address, which is no name for an army.
        let from = sender.name.split_once('@').filter(|_| *channel == Channel::Address);
        roster.email = roster.email.or(from.map(|_| sender.name.clone())).and_then(|typed| values::email(&typed).ok());
        let name = roster.name.clone().unwrap_or_else(|| Name::new(from.map_or(&sender.name, |(name, _)| name)));
        let salt = snapshot.campaign.keys.unit_id_salt(&name);
        let (receipt, army) = RosterReceipt::of(&snapshot.rules, roster, name, salt);
        let receipt = RosterReceipt { number: self.number(), ..receipt };
        Some(Application {
            receipt,
            nick: sender.name.clone(),
            account: sender.account.clone(),
            language,
            army,
            channel: *channel,
            lines: lines.clone(),
            from: from.map(|_| sender.name.clone()),
        })
    }
}

/// What an applicant would be told of a list, were it sent from an account of this name.
pub fn preview(snapshot: &Snapshot, nick: &str, reading: Reading) -> Option<RosterReceipt> {
    let roster = Submission {
        id: 0,
        channel: Channel::Page,
        source: String::new(),
        sender: Sender { name: nick.to_owned(), ..Sender::default() },
        seen_at: snapshot.now,
        counts_at: snapshot.now,
        reading,
    };
    Some(Papers { roster, answers: Vec::new() }.read(snapshot)?.receipt)
}

/// Whether these lines add anything to a list that their author sent before them, and that is still waiting.
pub fn are_answers(snapshot: &Snapshot, new: &Submission, lines: &[String]) -> Result<bool> {
    let own =
        undecided(snapshot)?.into_iter().find(|papers| applicant(&papers.roster.sender) == applicant(&new.sender));
    let own = own.filter(|papers| papers.roster.source != new.source && papers.roster.counts_at <= new.counts_at);
    let roster = own
        .as_ref()
        .and_then(|papers| block_in(&papers.roster, &Header::Roster))
        .filter(|block| !roster::is_plain(&block.lines));
    Ok(roster.is_some_and(|block| {
        lists::take_answers(&snapshot.rules, &mut lists::read(&snapshot.rules, &block.lines), lines)
    }))
}

/// Each applicant's latest roster, unless the GM has decided on it.
pub fn waiting(snapshot: &Snapshot) -> Result<Vec<Application>> {
    Ok(undecided(snapshot)?.iter().filter_map(|papers| papers.read(snapshot)).collect())
}

fn undecided(snapshot: &Snapshot) -> Result<Vec<Papers>> {
    let latest = papers(snapshot, i64::MAX)?;
    let mut decisions = BTreeMap::new();
    for Logged { id, action, .. } in snapshot.store.all_actions()? {
        match action {
            Action::Application { submission, .. } => drop(decisions.insert(id, submission)),
            Action::Undo { action } => drop(decisions.remove(&action)),
            _ => {}
        }
    }
    let decided: BTreeSet<i64> = decisions.into_values().collect();
    let contacts = snapshot.store.contacts()?;
    let is_playing =
        |sender: &Sender| sender.account.is_some() && contacts.iter().any(|one| one.account == sender.account);
    Ok(latest.into_values().filter(|one| !decided.contains(&one.number()) && !is_playing(&one.roster.sender)).collect())
}

/// Its sender's application, as this submission leaves it. None if it holds no roster and no answers.
pub fn made_by(snapshot: &Snapshot, submission: &Submission) -> Result<Option<Application>> {
    if [Header::Roster, Header::Answers].iter().all(|header| block_in(submission, header).is_none()) {
        return Ok(None);
    }
    let own = papers(snapshot, submission.id)?.remove(&applicant(&submission.sender));
    Ok(own.and_then(|papers| papers.read(snapshot)))
}
