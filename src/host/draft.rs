//! Drafts: making one, keeping it true to its inputs, and publishing it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::dossier::short_code;
use super::log::Log;
use super::{Desk, acknowledge, new_key};
use crate::orders::blocks::Header;
use crate::report::document::Document;
use crate::report::lines::OrdersView;
use crate::report::notice::{Caution, DraftNote, Notice};
use crate::report::player::PlayerView;
use crate::report::public::{Keys, PublicView};
use crate::report::texts::Language;
use crate::rules::dice::{Dice, Throw};
use crate::rules::economy::Common;
use crate::rules::event::QuestMet;
use crate::rules::name::{Name, fold_lookalikes};
use crate::rules::verdict::{Effect, Verdict};
use crate::stage::{self, Inputs, Phase, Played};
use crate::store::records::{Action, Channel, Draft, DraftContent, Message, Recipient, Stage, Submission};

impl Desk<'_> {
    pub fn waiting_draft(&self) -> Result<Option<Draft>> {
        self.store.draft(self.stage.id, "waiting")
    }

    pub(super) fn play(&self, inputs: &Inputs) -> Played {
        let dice = Dice::new(self.stage.turn, self.stage.key.clone(), self.host.key.clone());
        stage::play(self.world(), self.stage.game.clone(), self.stage.phase, inputs, dice)
    }

    /// A draft exists exactly when the stage is ready for one, and is always made from the inputs as they are now.
    pub(super) fn refresh_draft(&self) -> Result<()> {
        if self.stage.phase == Phase::Orders && !self.stage.closed {
            return Ok(());
        }
        let log = self.log()?;
        let inputs = log.inputs(self.world(), &self.game);
        let fingerprint = self.host.tag(&json!([&inputs, log.story(), &self.rules]).to_string(), 16);
        let all_settled = inputs.rulings.len() == self.game.battles.len();
        let is_ready = self.stage.closed
            || (all_settled
                && self
                    .store
                    .draft(self.stage.id, "rejected")?
                    .is_none_or(|rejected| rejected.fingerprint != fingerprint));
        match self.waiting_draft()? {
            Some(waiting) if is_ready && waiting.fingerprint == fingerprint => return Ok(()),
            Some(waiting) => self.discard(&waiting, "replaced")?,
            None => {}
        }
        if is_ready { self.make_draft(&log, &inputs, fingerprint) } else { Ok(()) }
    }

    pub(super) fn discard(&self, draft: &Draft, state: &str) -> Result<()> {
        self.store.set_draft_state(draft.id, state)?;
        self.store.cancel(&format!("draft {}", draft.id))
    }

    fn make_draft(&self, log: &Log, inputs: &Inputs, fingerprint: String) -> Result<()> {
        let (host, played, earlier) = (self.host, self.play(inputs), self.store.count_drafts(self.stage.id)?);
        // The count makes the code new even where a rejected draft comes back unchanged.
        let code = short_code(&host.key.sign(format!("draft {} {earlier} {fingerprint}", self.stage.id).as_bytes()), 6);
        let next_key = new_key(host.seed.as_ref(), &format!("stage {}", self.stage.id + 1));
        let keys = Keys { stage: &self.stage.key, next: &next_key, campaign: &host.key };
        let secret_dice = if played.game.winner.is_some() { self.earlier_secret_dice()? } else { Vec::new() };
        let post = host.texts.render(
            host.config.language,
            "results.txt",
            &PublicView::of(self.world(), &played, &keys, log.story(), secret_dice),
        )?;
        let (common, mut reports) = (Common::of(self.world(), &played.game), Vec::new());
        let was_out =
            |id: crate::rules::state::PlayerId| self.stage.game.players.get(id.0).is_some_and(|player| player.out);
        for id in played
            .game
            .player_ids()
            .into_iter()
            .filter(|&id| !(was_out(id) && played.game[id].out) || played.game.winner.is_some())
        {
            let name = played.game[id].name.clone();
            let language = host.language_of(&Recipient::Player(name.clone()))?;
            reports.push((
                name,
                language,
                host.texts.render(language, "report.txt", &PlayerView::of(&common, &played, id))?,
            ));
        }
        let mut cautions = self.cautions(log, inputs, &played)?;
        cautions.extend((earlier > 0).then_some(Caution::Rerun { earlier }));
        let note = DraftNote {
            turn: self.stage.turn,
            phase: self.stage.phase,
            code: code.clone(),
            cautions,
            novelties: novelties(&played),
            secret_dice: played.secret_dice,
        };
        let content = DraftContent {
            version: env!("CARGO_PKG_VERSION").into(),
            cut: self.store.cut()?,
            note,
            post,
            reports,
            game: played.game,
            next_key,
        };
        let draft = Draft { id: 0, code, fingerprint, made_at: self.now, content };
        let id = self.store.add_draft(self.stage.id, &draft)?;
        tracing::info!(turn = self.stage.turn, phase = %self.stage.phase, "a draft awaits the GM's approval");
        host.mail(self.now, &format!("draft {id}"), Recipient::Gm, |_, language| {
            self.whole_draft(&draft.content, language)
        })
    }

    fn earlier_secret_dice(&self) -> Result<Vec<Throw>> {
        let drafts = (1..self.stage.id).map(|stage| self.store.draft(stage, "approved")).collect::<Result<Vec<_>>>()?;
        Ok(drafts.into_iter().flatten().flat_map(|draft| draft.content.note.secret_dice).collect())
    }

    /// The covering note, then the post and every private mail as they will go out.
    pub fn whole_draft(&self, content: &DraftContent, language: Language) -> Result<Document> {
        let texts = &self.host.texts;
        let mut whole = texts
            .render(language, "draft.txt", &content.note)?
            .followed_by(&texts.render(language, "footer.draft_post", &json!({}))?)
            .followed_by(&content.post);
        for (player, _, report) in &content.reports {
            whole = whole
                .followed_by(&texts.render(language, "footer.draft_mail", &json!({ "player": player }))?)
                .followed_by(report);
        }
        Ok(whole.with_deadline(&texts.when(language, None)?))
    }

    fn cautions(&self, log: &Log, inputs: &Inputs, played: &Played) -> Result<Vec<Caution>> {
        let (game, turn) = (&self.game, self.stage.turn);
        let mut cautions: Vec<Caution> =
            played.objections.iter().map(|objection| Caution::Objection { objection: json!(objection) }).collect();
        if self.stage.phase == Phase::Battles {
            for battle in game.battles.iter().filter(|battle| !inputs.rulings.contains_key(&battle.number)) {
                let [attacker, defender] =
                    [&battle.attacker, &battle.defender].map(|side| game[side.player].name.clone());
                let dossier = log.dossier(self.world(), game, battle, i64::MAX).view(game, battle);
                cautions.push(Caution::Unsettled {
                    number: battle.number.clone(),
                    place: self.host.map.name(battle.place),
                    attacker,
                    defender,
                    dossier,
                });
            }
        } else {
            for late in log.late_changes() {
                let lines = late.orders_for(turn).flat_map(|block| block.lines.clone()).collect();
                cautions.extend(late.sender.player.clone().map(|player| Caution::LateChange {
                    player,
                    submission: late.id,
                    lines,
                }));
            }
            let seen_late = |one: &&Submission| {
                one.channel != Channel::Gm
                    && one.seen_at > self.stage.deadline
                    && one.counts_at <= self.stage.deadline
                    && one.orders_for(turn).next().is_some()
            };
            cautions.extend(
                log.counting(i64::MAX)
                    .into_iter()
                    .filter(seen_late)
                    .filter_map(|one| Some(Caution::FirstSeenLate { player: one.sender.player.clone()? })),
            );
            let missed: BTreeMap<Name, u32> = self.store.note("missed turns")?.unwrap_or_default();
            for (id, player) in self.active_players() {
                let lines = played.judged.get(&id).map_or(0, |judged| OrdersView::of(judged).refused);
                if !inputs.orders.contains_key(&id) {
                    cautions.push(Caution::Missed { turns: missed.get(&player).unwrap_or(&0) + 1, player });
                } else if lines > 0 {
                    cautions.push(Caution::Refused { player, lines });
                }
            }
        }
        cautions.extend(
            played.chronicle.quests_met.iter().cloned().map(|QuestMet { player, medal, text }| Caution::QuestMet {
                player,
                medal,
                text,
            }),
        );
        for (_, player) in self.active_players() {
            cautions.extend(self.host.contact(&player)?.email.is_none().then_some(Caution::Unreachable { player }));
        }
        Ok(cautions)
    }

    pub(super) fn take_approvals(&mut self, fresh: &[Submission]) -> Result<()> {
        for submission in fresh {
            for block in &submission.reading.blocks {
                let Header::Approve { turn, code } = &block.header else { continue };
                let waiting = self.waiting_draft()?.map(|draft| (self.stage.turn, draft.code));
                if waiting == Some((*turn, code.clone())) {
                    self.approve(code, "by a post")?;
                } else if !self.store.was_approved(code)? && submission.counts_at >= self.stage.since {
                    self.notify(
                        &format!("approval {}", submission.id),
                        Recipient::Gm,
                        &Notice::ApprovalRefused { typed: code.clone(), waiting },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Writes the new state and queues everything that goes out. A code works once.
    pub fn approve(&mut self, typed: &str, reason: &str) -> Result<()> {
        let code = fold_lookalikes(typed).to_uppercase();
        ensure!(!self.store.was_approved(&code)?, "draft {code} has been approved already, and is published once only");
        self.refresh_draft()?;
        let draft = self.waiting_draft()?.context("no draft is waiting. `turnwarden status` shows the deadline")?;
        ensure!(
            draft.code == code,
            "{code} is not the code of the waiting draft, which may have changed. Read it with `turnwarden draft`"
        );
        let DraftContent { note, post, reports, game, next_key, .. } = draft.content;
        self.store.set_draft_state(draft.id, "approved")?;
        self.record(&Action::Noted, &format!("approved draft {code}"), reason)?;
        if self.stage.phase == Phase::Orders {
            let missed = note.cautions.iter().filter_map(|caution| {
                if let Caution::Missed { player, turns } = caution { Some((player, turns)) } else { None }
            });
            self.store.set_note("missed turns", &missed.collect::<BTreeMap<_, _>>())?;
        }
        let (old, phase) = (&self.stage, self.stage.phase.next(&game));
        let (since, deadline) =
            (if old.phase == Phase::Orders { old.deadline } else { old.since }, self.next_deadline(phase)?);
        let dated = |document: Document, language| {
            anyhow::Ok(document.with_deadline(&self.host.texts.when(language, Some(deadline))?))
        };
        self.store.cancel(&acknowledge::label(old.id))?;
        self.post(&format!("results {}", old.id), dated(post, self.host.config.language)?)?;
        for (name, language, report) in reports {
            let label = format!("report {} {name}", old.id);
            self.store.queue(
                &label,
                &Message::Letter { to: Recipient::Player(name), language, document: dated(report, language)? },
                self.now,
            )?;
        }
        tracing::info!(turn = old.turn, phase = %old.phase, "approved");
        self.store.add_stage(&Stage {
            id: old.id + 1,
            turn: game.turn,
            phase,
            opened_at: self.now,
            since,
            deadline,
            closed: game.winner.is_some(),
            key: next_key,
            game,
        })?;
        self.reload()?;
        if self.is_over() { Ok(()) } else { self.answer_kept_orders() }
    }
}

fn novelties(played: &Played) -> Vec<(Name, crate::rules::unit::Description)> {
    let verdicts =
        played.judged.iter().flat_map(|(&id, judged)| judged.account.verdicts.iter().map(move |verdict| (id, verdict)));
    let novel = |(id, verdict): (crate::rules::state::PlayerId, &Verdict)| match verdict {
        Verdict::Accepted { effect: Effect::Recruited { description, novel: true, .. }, .. } => {
            Some((played.game[id].name.clone(), description.as_ref().clone()))
        }
        _ => None,
    };
    verdicts.filter_map(novel).collect()
}
