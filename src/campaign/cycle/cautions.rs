//! What the GM should look at before approving a draft.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;

use crate::campaign::inputs::log::Log;
use crate::campaign::outbox::routing;
use crate::campaign::snapshot::Snapshot;
use crate::orders::blocks::Warning;
use crate::report::draft::{Caution, DraftNote};
use crate::report::lines::OrdersView;
use crate::rules::battle::Battle;
use crate::rules::event::{PublicEvent, QuestMet};
use crate::rules::name::Name;
use crate::rules::state::{ArmyId, PlayerId};
use crate::rules::unit::Description;
use crate::rules::verdict::{Effect, Verdict};
use crate::stage::{Inputs, Phase, Played};
use crate::store::records::{Channel, DraftState, Submission};

const REFUSALS_QUOTED: usize = 3;
const QUOTED_CHARS: usize = 120;

pub fn of(snapshot: &Snapshot, log: &Log, inputs: &Inputs, played: &Played) -> Result<Vec<Caution>> {
    let mut cautions = cornered(played);
    cautions.extend(played.objections.iter().map(|objection| Caution::Objection { objection: json!(objection) }));
    if snapshot.stage.phase == Phase::Battles {
        let unsettled = snapshot.game.battles.iter().filter(|battle| !inputs.rulings.contains_key(&battle.number));
        cautions.extend(unsettled.map(|battle| unsettled_battle(snapshot, log, battle)));
    } else {
        cautions.extend(lateness(snapshot, log));
        cautions.extend(unread(snapshot, log));
        cautions.extend(missed_or_refused(snapshot, inputs, played)?);
    }
    let met = |QuestMet { player, medal, text }| Caution::QuestMet { player, medal, text };
    cautions.extend(played.chronicle.quests_met.iter().cloned().map(met));
    for (id, army) in snapshot.active_players() {
        if routing::whereabouts(snapshot.campaign, snapshot.store, &army)?.is_none() {
            cautions.push(Caution::Unreachable { player: snapshot.game[id].name.clone() });
        }
    }
    Ok(cautions)
}

fn cornered(played: &Played) -> Vec<Caution> {
    let events = played.chronicle.public.iter().flat_map(|(&id, events)| events.iter().map(move |event| (id, event)));
    let caution = |(id, event): (PlayerId, &PublicEvent)| match event {
        PublicEvent::Destroyed { group, cornered: true } => {
            Some(Caution::Cornered { player: played.game[id].name.clone(), group: group.clone() })
        }
        _ => None,
    };
    events.filter_map(caution).collect()
}

fn unsettled_battle(snapshot: &Snapshot, log: &Log, battle: &Battle) -> Caution {
    let game = &snapshot.game;
    Caution::Unsettled {
        number: battle.number.clone(),
        place: snapshot.campaign.map.name(battle.place),
        attacker: game[battle.attacker.player].name.clone(),
        defender: game[battle.defender.player].name.clone(),
        dossier: log.dossier(snapshot.world(), game, battle).view(game, battle),
    }
}

fn lateness(snapshot: &Snapshot, log: &Log) -> Vec<Caution> {
    let stage = &snapshot.stage;
    let changed = |late: &Submission| {
        Some(Caution::LateChange {
            player: snapshot.game.name_of(late.sender.player.as_ref()?),
            submission: late.id,
            lines: late.lines_for(stage.turn),
        })
    };
    // Only a post can have been edited between its date and the read that first saw it.
    let is_seen_late = |one: &&Submission| {
        let spans_the_deadline = one.counts_at <= stage.deadline && one.seen_at > stage.deadline;
        one.channel == Channel::Thread && spans_the_deadline && one.has_orders_for(stage.turn)
    };
    let seen_late = log.counting().into_iter().filter(is_seen_late).filter_map(|one| one.sender.player.clone());
    log.late_changes()
        .into_iter()
        .filter_map(changed)
        .chain(seen_late.map(|army| Caution::FirstSeenLate { player: snapshot.game.name_of(&army) }))
        .collect()
}

/// What looked like orders and was not read as such, unless its author has sent orders since.
fn unread(snapshot: &Snapshot, log: &Log) -> Vec<Caution> {
    let mut last: BTreeMap<&ArmyId, Option<&String>> = BTreeMap::new();
    let mut messages = log.counting();
    messages.sort_by_key(|one| one.id);
    for (one, player) in messages.into_iter().filter_map(|one| Some((one, one.sender.player.as_ref()?))) {
        let line = one.reading.warnings.iter().find_map(|warning| match warning {
            Warning::NoHeader { line } | Warning::Outside { line } => Some(line),
            _ => None,
        });
        if line.is_some() && one.counts_at >= snapshot.stage.since || one.has_orders_for(snapshot.stage.turn) {
            last.insert(player, line);
        }
    }
    let caution = |(army, line): (&ArmyId, Option<&String>)| {
        Some(Caution::Unread { player: snapshot.game.name_of(army), line: line?.chars().take(QUOTED_CHARS).collect() })
    };
    last.into_iter().filter_map(caution).collect()
}

fn missed_or_refused(snapshot: &Snapshot, inputs: &Inputs, played: &Played) -> Result<Vec<Caution>> {
    let stages = snapshot.store.standing_stages()?;
    let last_turn = stages.iter().rev().skip(1).find(|stage| stage.phase == Phase::Orders);
    let last_draft = last_turn.map(|stage| snapshot.store.draft(stage.id, DraftState::Approved)).transpose()?.flatten();
    let missed: BTreeMap<&Name, u32> =
        last_draft.iter().map(|draft| &draft.note).flat_map(DraftNote::absentees).collect();
    let caution = |(id, _): (PlayerId, _)| {
        let player = &snapshot.game[id].name;
        if !inputs.orders.contains_key(&id) {
            return Some(Caution::Missed { turns: missed.get(player).unwrap_or(&0) + 1, player: player.clone() });
        }
        let orders = OrdersView::of(played.judged.get(&id)?);
        let causes = orders.lines.iter().filter(|line| line.is_refused() && !line.follows);
        let texts = causes.take(REFUSALS_QUOTED).map(|line| line.text.chars().take(QUOTED_CHARS).collect()).collect();
        (orders.refused > 0).then(|| Caution::Refused { player: player.clone(), lines: orders.refused, texts })
    };
    Ok(snapshot.active_players().filter_map(caution).collect())
}

/// The descriptions that their players had not used before.
pub fn novelties(played: &Played) -> Vec<(Name, Description)> {
    let mut found = Vec::new();
    for (&id, judged) in &played.judged {
        for verdict in &judged.account.verdicts {
            if let Verdict::Accepted { effect: Effect::Recruited { description, novel: true, .. }, .. } = verdict {
                found.push((played.game[id].name.clone(), description.as_ref().clone()));
            }
        }
    }
    found
}
