//! Making a draft, and keeping it true to its inputs.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::Desk;
use super::access::short_code;
use super::log::Log;
use crate::i18n::Language;
use crate::report::lines::OrdersView;
use crate::report::notice::{Caution, DraftNote};
use crate::report::picture::Chart;
use crate::report::player::PlayerView;
use crate::report::public::{Keys, PublicView};
use crate::rules::dice::{Dice, Throw};
use crate::rules::economy::Common;
use crate::rules::event::QuestMet;
use crate::rules::name::Name;
use crate::rules::verdict::{Effect, Verdict};
use crate::stage::{self, Inputs, Phase, Played};
use crate::store::records::{Channel, Draft, DraftContent, Edition, Recipient, Submission};
use crate::text::document::Document;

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
        let waits = self.stage.phase == Phase::Orders || (self.host.is_paused()? && self.waiting_draft()?.is_none());
        if waits && !self.stage.closed {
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
        let next_key = host.stage_key(self.stage.id + 1)?;
        let keys = Keys { stage: &self.stage.key, next: &next_key, campaign: &host.key };
        let secret_dice = if played.game.winner.is_some() { self.earlier_secret_dice()? } else { Vec::new() };
        let (chart, view) = (
            Chart::public(self.world(), &played),
            PublicView::of(self.world(), &played, &keys, log.story(), secret_dice),
        );
        let post = self.edition(host.config.language, "results.txt", &view, chart.clone())?;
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
            let (view, chart) =
                (PlayerView::of(&common, &played, id), chart.clone().with_secrets_of(self.world(), &played, id));
            let chart = chart.remembering(self.store.edition(Some(&name), None)?.map(|(_, earlier)| earlier.chart));
            reports.push((name, self.edition(language, "report.txt", &view, chart)?));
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
        host.mail(self.now, &format!("draft {id}"), Recipient::Gm, Some(chart), |_, language| {
            self.whole_draft(&draft.content, language)
        })
    }

    pub(super) fn edition(
        &self,
        language: Language,
        template: &str,
        view: &impl Serialize,
        chart: Chart,
    ) -> Result<Edition> {
        Ok(Edition { language, document: self.host.texts.render(language, template, view)?, chart, data: json!(view) })
    }

    /// The notes on the approved drafts that stand, the latest first.
    fn earlier_notes(&self, wanted: fn(Phase) -> bool) -> Result<impl Iterator<Item = Result<DraftNote>>> {
        let stages = self.store.standing_stages()?.into_iter().rev().filter(move |&(.., phase)| wanted(phase));
        Ok(stages
            .filter_map(|(id, ..)| self.store.draft(id, "approved").transpose())
            .map(|draft| Ok(draft?.content.note)))
    }

    fn earlier_secret_dice(&self) -> Result<Vec<Throw>> {
        let notes = self.earlier_notes(|_| true)?.collect::<Result<Vec<_>>>()?;
        Ok(notes.into_iter().rev().flat_map(|note| note.secret_dice).collect())
    }

    /// As it stands in a draft, before there is a next deadline.
    pub fn undated(&self, edition: &Edition) -> Result<Document> {
        Ok(edition.document.with_deadline(&self.host.texts.when(edition.language, None)))
    }

    /// The covering note, then the post and every private mail as they will go out.
    pub fn whole_draft(&self, content: &DraftContent, language: Language) -> Result<Document> {
        let texts = &self.host.texts;
        let mut whole = texts
            .render(language, "draft.txt", &content.note)?
            .followed_by(&texts.render(language, "footer.draft_post", &json!({}))?)
            .followed_by(&self.undated(&content.post)?);
        for (player, report) in &content.reports {
            whole = whole
                .followed_by(&texts.render(language, "footer.draft_mail", &json!({ "player": player }))?)
                .followed_by(&self.undated(report)?);
        }
        Ok(whole)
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
                // A mail's time is the mailbox's, and a mail cannot be edited.
                one.channel == Channel::Thread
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
            let last_turn = self.earlier_notes(|phase| phase == Phase::Orders)?.next().transpose()?;
            let missed: BTreeMap<&Name, u32> = last_turn.iter().flat_map(DraftNote::absentees).collect();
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
            cautions.extend((!self.host.can_reach(&player)?).then_some(Caution::Unreachable { player }));
        }
        Ok(cautions)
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
