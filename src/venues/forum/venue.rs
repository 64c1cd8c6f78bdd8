//! The forum as a venue: the thread, and the private messages of the daemon's account.

use anyhow::Result;
use async_trait::async_trait;

use super::client::Forum;
use super::fault::{Failed, Fault};
use super::messenger::Messenger;
use super::paging::Reach;
use super::publisher::Publisher;
use super::settings::ForumConfig;
use crate::campaign::Campaign;
use crate::campaign::outbox::parcel::{Destination, Parcel};
use crate::campaign::post::Post;
use crate::campaign::venue::{Abilities, Arrivals, Delivery, Outage, Service, Setback, ThreadRead, Venue};
use crate::orders::blocks::{self, Header};
use crate::report::trouble::Topic;
use crate::store::Reader;
use crate::store::records::Channel;
use crate::time::{Clock, Time};

/// How many posts are tried as the turn's start, in case some have been deleted.
const ANCHORS: u32 = 5;

pub struct ForumVenue {
    forum: Forum,
    publisher: Publisher,
    messenger: Messenger,
    /// A rejected login is noted only once, so that `check --online` can take it back.
    is_rejection_noted: bool,
}

impl ForumVenue {
    /// `heartbeat` is called at each request, so that a long read does not look like a hang.
    pub fn new(config: &ForumConfig, campaign: &Campaign, heartbeat: fn(), now: Time) -> Result<Self> {
        let mut forum = Forum::new(config)?;
        forum.http.heartbeat = heartbeat;
        forum.recall_rejection(campaign)?;
        // The last run may have sent something until its next read was due, and the forum's flood interval outlives it.
        if let Some(read_at) = campaign.store.read(|store| store.channel(Channel::Thread))?.read_at {
            forum.last_sent = now.min(read_at + config.poll);
        }
        let is_rejection_noted = forum.rejected.is_some();
        Ok(Self { forum, publisher: Publisher::default(), messenger: Messenger::default(), is_rejection_noted })
    }

    async fn read_thread(&mut self, campaign: &Campaign) -> Result<Arrivals, Failed> {
        let identity = self.forum.site().await?.identity();
        let (turn, reach) =
            campaign.store.read(|store| anyhow::Ok((store.current_stage()?.turn, reach(store, &identity)?)))?;
        let is_current = |header: &Header| match *header {
            Header::Orders { turn: named, .. } => named == turn,
            _ => *header == Header::Roster,
        };
        let wanted = |post: &Post| blocks::read(&post.body).blocks.iter().any(|block| is_current(&block.header));
        let found = self.forum.read(&reach, wanted).await?;
        Ok(Arrivals::Thread(ThreadRead {
            identity,
            posts: found.posts,
            gone: found.gone,
            by_hand: !self.forum.may_post(),
        }))
    }

    fn setback(&mut self, campaign: &Campaign, topic: Topic, failed: Failed) -> Setback {
        let fault = match failed {
            Failed::Forum(fault) => fault,
            Failed::Own(error) => return Setback::Own(error),
        };
        if matches!(fault, Fault::Login(_)) && !self.is_rejection_noted {
            if let Err(error) = self.forum.note_rejection(campaign) {
                return Setback::Own(error);
            }
            self.is_rejection_noted = self.forum.rejected.is_some();
        }
        let (topic, is_lasting) = match fault {
            Fault::Login(_) => (Topic::Login, true),
            Fault::Unreadable(_) => (topic, true),
            Fault::Wall => (Topic::Wall, true),
            _ => (topic, topic == Topic::Posting && self.publisher.is_shut_out()),
        };
        let retry_after = if let Fault::Unavailable { retry_after, .. } = fault { retry_after } else { None };
        Setback::Venue(Outage { topic, detail: fault.into(), is_lasting, retry_after })
    }
}

/// The turn begins after the last post from before it, or failing that at the first post known.
fn reach(store: &Reader, identity: &str) -> Result<Reach> {
    if store.thread()?.identity != identity {
        return Ok(Reach::default());
    }
    let since = store.current_stage()?.since;
    let known = store.posts_since(since)?;
    let mut anchors = store.posts_until(since, ANCHORS)?;
    if anchors.is_empty() {
        anchors.extend(known.iter().take(ANCHORS as usize).cloned());
    }
    Ok(Reach { anchors, known })
}

#[async_trait(?Send)]
impl Venue for ForumVenue {
    fn abilities(&self) -> Abilities {
        Abilities {
            reads: vec![
                Service { channel: Channel::Thread, topics: &[Topic::Reading, Topic::Login, Topic::Wall] },
                Service { channel: Channel::Account, topics: &[Topic::Messages] },
            ],
            sends: vec![
                Service { channel: Channel::Thread, topics: &[Topic::Posting] },
                Service { channel: Channel::Account, topics: &[] },
            ],
            poll: self.forum.config.poll,
        }
    }

    async fn fetch(&mut self, channel: Channel, campaign: &Campaign) -> Result<Arrivals, Setback> {
        let (topic, fetched) = match channel {
            Channel::Thread => (Topic::Reading, self.read_thread(campaign).await),
            _ => (Topic::Messages, self.messenger.read(&mut self.forum, campaign).await),
        };
        fetched.map_err(|failed| self.setback(campaign, topic, failed))
    }

    async fn deliver(&mut self, parcel: &Parcel, campaign: &Campaign, clock: &Clock) -> Result<Delivery, Setback> {
        let Destination::Account(account) = &parcel.to else {
            let posted = self.publisher.publish(&mut self.forum, parcel, campaign, clock).await;
            return posted.map_err(|failed| self.setback(campaign, Topic::Posting, failed));
        };
        let sent = Messenger::send(&mut self.forum, account, parcel, campaign).await;
        self.forum.last_sent = clock();
        sent.map_err(|failed| match failed {
            Failed::Forum(Fault::Refused(why)) => Setback::Recipient(why),
            failed => self.setback(campaign, Topic::Messages, failed),
        })
    }

    async fn tidy(&mut self, channel: Channel, campaign: &Campaign, now: Time) -> Result<()> {
        match channel {
            Channel::Account => self.messenger.make_room(&mut self.forum, campaign, now).await,
            _ => Ok(()),
        }
    }

    fn ready_at(&self, now: Time) -> Time {
        self.forum.last_sent.min(now) + self.forum.flood_interval()
    }
}
