//! The GM hears of a trouble once, and again when it clears.

use anyhow::Result;

use super::queue::Outbox;
use crate::i18n::Phrase;
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::rules::state::ArmyId;
use crate::store::records::{Channel, Kind, Label, Recipient, Trouble};
use crate::time::Span;

/// A server that is down for a moment is not worth an alert.
const PATIENCE: Span = Span::from_mins(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// It will not mend by itself, or is holding up a deadline.
    AtOnce,
    IfItLasts,
}

pub fn report(outbox: Outbox, topic: Topic, detail: Phrase, urgency: Urgency) -> Result<()> {
    report_for(outbox, topic, None, detail, urgency)
}

pub fn clear(outbox: Outbox, topic: Topic) -> Result<()> {
    clear_for(outbox, topic, None)
}

/// For a trouble that no longer matters, though it has not mended.
pub fn drop_quietly(outbox: Outbox, topic: Topic) -> Result<()> {
    find(outbox, topic, None)?.map_or(Ok(()), |trouble| outbox.store.remove_trouble(&trouble))
}

fn find(outbox: Outbox, topic: Topic, player: Option<&ArmyId>) -> Result<Option<Trouble>> {
    Ok(outbox.store.troubles()?.into_iter().find(|one| one.topic == topic && one.player.as_ref() == player))
}

pub(super) fn report_for(
    outbox: Outbox,
    topic: Topic,
    player: Option<&ArmyId>,
    detail: Phrase,
    urgency: Urgency,
) -> Result<()> {
    let known = find(outbox, topic, player)?;
    if known.as_ref().is_none_or(|known| known.detail != detail) {
        tracing::warn!(%topic, "{detail}");
    }
    let (since, told) = known.map_or((outbox.now, false), |known| (known.since, known.told));
    let mut trouble = Trouble { topic, player: player.cloned(), since, detail, told };
    if !told && (urgency == Urgency::AtOnce || outbox.now >= since + PATIENCE) {
        trouble.told = true;
        let detail = outbox.campaign.texts.word(outbox.campaign.settings.gm.language, &trouble.detail);
        tell_gm(outbox, topic, &label(&trouble), &Notice::Trouble { topic, detail })?;
    }
    outbox.store.save_trouble(&trouble)
}

pub fn clear_for(outbox: Outbox, topic: Topic, player: Option<&ArmyId>) -> Result<()> {
    let Some(trouble) = find(outbox, topic, player)? else { return Ok(()) };
    if trouble.told {
        tell_gm(outbox, topic, &label(&trouble).and("is over"), &Notice::TroubleOver { topic })?;
    }
    tracing::info!(%topic, "the trouble is over");
    outbox.store.remove_trouble(&trouble)
}

fn label(trouble: &Trouble) -> Label {
    Label::new(Kind::Trouble, trouble.name()).and(trouble.since)
}

/// At their address, unless that is what the trouble keeps from working.
fn tell_gm(outbox: Outbox, topic: Topic, label: &Label, notice: &Notice) -> Result<()> {
    let gm = &outbox.campaign.settings.gm;
    let by_account = topic.stops_letters() && outbox.store.channel(Channel::Account)?.in_use;
    let to = gm.account.clone().filter(|_| by_account).map_or(Recipient::Gm, Recipient::Account);
    outbox.notify_in(gm.language, label, to, notice)
}
