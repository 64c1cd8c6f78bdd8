//! A computer that was asleep or off at a deadline says so as it catches up.

use anyhow::Result;

use crate::campaign::Campaign;
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::store::Reader;
use crate::store::records::{Channel, Label, Recipient};
use crate::time::{Span, Time};

/// A restart, or a slow read, is not worth a word.
const NOTICEABLE: Span = Span::from_mins(15);

pub fn tell_of_a_missed_deadline(campaign: &Campaign, now: Time) -> Result<()> {
    let Some((deadline, since)) = campaign.store.read(|store| missed(store, now))? else { return Ok(()) };
    let label = Label::notice("overslept").and(deadline);
    campaign.with_outbox(now, |outbox| outbox.notify(&label, Recipient::Gm, &Notice::Overslept { deadline, since }))
}

/// The deadline, and the last read before it. A read that was tried and failed has left a trouble instead.
fn missed(store: &Reader, now: Time) -> Result<Option<(Time, Time)>> {
    let deadline = store.current_stage()?.closes_at(&store.progress()?);
    let times = deadline.zip(store.channel(Channel::Thread)?.read_at);
    let Some(missed) = times.filter(|&(deadline, read)| read < deadline && deadline + NOTICEABLE < now) else {
        return Ok(None);
    };
    let stops_reads = |topic| matches!(topic, Topic::Reading | Topic::Login | Topic::Wall | Topic::Daemon);
    Ok((!store.troubles()?.iter().any(|one| stops_reads(one.topic))).then_some(missed))
}
