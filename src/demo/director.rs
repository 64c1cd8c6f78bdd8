//! Plays the demo's other parts: the rivals, and with nobody watching, the visitor and the GM too.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::Instant;

use super::board::{Board, GM, Hint, visitor};
use super::rival::Rival;
use crate::campaign::gm::{Failure, GmCommand};
use crate::campaign::inputs::log::Log;
use crate::campaign::{Campaign, Snapshot, changes};
use crate::daemon::presence;
use crate::i18n::{Phrase, phrase};
use crate::rules::battle::Role;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Channel, Reason};
use crate::time::Clock;

/// Unattended, a demo that does nothing for this long has failed.
const STALLED: Duration = Duration::from_secs(120);

pub struct Director {
    campaign: Arc<Campaign>,
    board: Board,
    clock: Clock,
    /// With a last turn, nobody is watching.
    last_turn: Option<u32>,
    /// What has been done already, so that it is done once.
    done: HashSet<String>,
}

/// The script for a player.
struct Part<'a> {
    rival: Rival<'a>,
    account: u32,
    is_visitors: bool,
}

impl Director {
    pub fn new(campaign: Arc<Campaign>, board: Board, clock: Clock, last_turn: Option<u32>) -> Self {
        Self { campaign, board, clock, last_turn, done: HashSet::new() }
    }

    fn word(&self, phrase: Phrase) -> String {
        self.campaign.texts.word(self.campaign.settings.language, &phrase)
    }

    /// Returns when the last turn is published and all its mail has gone.
    pub async fn run(&mut self, mut tell: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let campaign = self.campaign.clone();
        let mut last_progress = Instant::now();
        let mut told = String::new();
        loop {
            tokio::time::sleep(Duration::from_millis(if self.last_turn.is_some() { 20 } else { 200 })).await;
            ensure!(self.last_turn.is_none() || last_progress.elapsed() < STALLED, phrase!("demo.stalled"));
            let done_before = self.done.len();
            let news = campaign.look((self.clock)(), |snapshot| {
                let is_busy = snapshot.stage.draft_is_due || !snapshot.store.waiting()?.is_empty();
                if is_busy { Ok(Some(told.clone())) } else { self.act(snapshot) }
            });
            let Some(news) = news? else { return tell(&self.word(phrase!("demo.done"))) };
            if self.done.len() > done_before {
                last_progress = Instant::now();
            }
            if news != told {
                tell(&news)?;
                told = news;
            }
        }
    }

    /// Does whatever the stage calls for, and says where things stand. None when the demo is over.
    fn act(&mut self, snapshot: &Snapshot) -> Result<Option<String>> {
        let turn = snapshot.stage.turn;
        let is_unattended = self.last_turn.is_some();
        if snapshot.is_over() && !is_unattended {
            // The pages stay up, to be looked at.
            self.board.contents().hint = Hint { advice: self.word(phrase!("page.state_over")), ..Hint::default() };
            return Ok(Some(self.word(phrase!("page.state_over"))));
        } else if snapshot.is_over() || self.last_turn.is_some_and(|last| turn > last) {
            return Ok(None);
        }
        let log = snapshot.log()?;
        let hint = match (snapshot.waiting_draft()?, snapshot.stage.phase) {
            (Some(draft), _) => {
                let text = format!("{} {turn} {}", self.word(phrase!("order_word.approve")), draft.code);
                if is_unattended {
                    self.post_once(GM, &text, &text);
                }
                Hint { advice: self.word(phrase!("demo.approve")), account: GM, text, may_skip: false }
            }
            (None, Phase::Orders) => self.give_orders(snapshot, &log)?,
            (None, Phase::Battles) => self.fight(snapshot, &log)?,
        };
        let is_asked = std::mem::take(&mut self.board.contents().skip);
        let skips = is_asked || (is_unattended && self.are_all_orders_in(snapshot, &log)?);
        if skips && hint.may_skip && snapshot.stage.deadline > snapshot.now && !snapshot.is_paused() {
            self.command(&GmCommand::Resolve { unread: false })?;
        }
        let kinds: Vec<_> = snapshot.game.battles.iter().map(|battle| battle.kind).collect();
        let news = self.word(phrase!("demo.news", turn, kinds, advice = Some(&hint.advice).filter(|_| !is_unattended)));
        self.board.contents().hint = hint;
        Ok(Some(news))
    }

    fn are_all_orders_in(&self, snapshot: &Snapshot, log: &Log) -> Result<bool> {
        let last_post = self.board.contents().posts.last().map(|post| post.time);
        let is_read = snapshot.store.channel(Channel::Thread)?.read_at > last_post;
        let orders = log.orders();
        Ok(snapshot.stage.phase == Phase::Orders
            && is_read
            && snapshot.active_players().all(|(_, army)| orders.contains_key(&army)))
    }

    /// The visitor may have changed the campaign since it was looked at, so a refusal is no fault.
    fn command(&self, command: &GmCommand) -> Result<()> {
        if let Err(Failure::Internal(error)) = changes::command(&self.campaign, (self.clock)(), command, &Reason::Demo)
        {
            return Err(error);
        }
        presence::ring(&self.campaign.store);
        Ok(())
    }

    fn post_once(&mut self, account: u32, occasion: &str, text: &str) {
        if self.done.insert(format!("{account} {occasion}")) {
            self.board.post(account, text);
        }
    }

    /// None for an army with no account on the practice forum, which the script leaves alone.
    fn part<'a>(&self, snapshot: &'a Snapshot, id: PlayerId) -> Result<Option<Part<'a>>> {
        let contact = snapshot.store.contact(&snapshot.game[id].army_id())?;
        let own = contact.account.and_then(|id| id.parse().ok());
        let Some(account) = own.or(id.is_garrison().then_some(GM)) else { return Ok(None) };
        let language = contact.language.unwrap_or(self.campaign.settings.language);
        let is_visitors = self.last_turn.is_none() && account == visitor(self.campaign.settings.language).0;
        Ok(Some(Part {
            rival: Rival { world: snapshot.world(), game: &snapshot.game, id, language },
            account,
            is_visitors,
        }))
    }

    fn give_orders(&mut self, snapshot: &Snapshot, log: &Log) -> Result<Hint> {
        let stage = snapshot.stage.id;
        let mut hint = Hint { may_skip: true, ..Hint::default() };
        for (id, army) in snapshot.active_players() {
            let Some(Part { rival, account, is_visitors }) = self.part(snapshot, id)? else { continue };
            let standing = log.orders_of(&army, None);
            let (public, private) = rival.orders();
            if let Some(text) = private
                && standing.private.is_empty()
                && self.done.insert(format!("{account} private {stage}"))
            {
                self.command(&GmCommand::Submit { player: snapshot.game[id].name.to_string(), text, adds: false })?;
            }
            if is_visitors {
                let advice = if standing.public.is_empty() {
                    phrase!("demo.post_orders")
                } else {
                    phrase!("demo.orders_posted")
                };
                hint = Hint { advice: self.word(advice), account, text: public, may_skip: true };
            } else {
                self.post_once(account, &format!("orders {stage}"), &public);
            }
        }
        Ok(hint)
    }

    fn fight(&mut self, snapshot: &Snapshot, log: &Log) -> Result<Hint> {
        let mut hint = Hint { advice: self.word(phrase!("demo.being_reported")), may_skip: true, ..Hint::default() };
        for battle in &snapshot.game.battles {
            let dossier = log.dossier(snapshot.world(), &snapshot.game, battle);
            for role in Role::BOTH.into_iter().filter(|_| dossier.ruling().is_none()) {
                let Some(Part { rival, account, is_visitors }) = self.part(snapshot, battle.side(role).player)? else {
                    continue;
                };
                let faces_visitor =
                    self.part(snapshot, battle.side(role.other()).player)?.is_none_or(|other| other.is_visitors);
                match (dossier.to_confirm(battle, role), is_visitors) {
                    (Some(code), false) => self.post_once(account, &code, &rival.confirmation(battle, &code)),
                    (None, false) if role == Role::Attacker || faces_visitor => {
                        self.post_once(account, &battle.number, &rival.report(battle))
                    }
                    (Some(code), true) => {
                        let advice = self.word(phrase!("demo.confirm"));
                        hint = Hint { advice, account, text: rival.confirmation(battle, &code), may_skip: true };
                    }
                    (None, _) => {}
                }
            }
        }
        Ok(hint)
    }
}
