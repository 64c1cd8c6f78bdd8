//! The interface to a place where the players are. A venue fetches what is new, delivers one message, and says what
//! it can carry. When to do each, and what to do when it fails, is not its concern.

use async_trait::async_trait;

use super::outbox::parcel::Parcel;
use super::post::Post;
use super::secrets::Holder;
use super::state::Campaign;
use crate::i18n::Phrase;
use crate::orders::body::Body;
use crate::report::trouble::Topic;
use crate::store::records::Channel;
use crate::time::{Clock, Span, Time};

#[async_trait(?Send)]
pub trait Venue: Send {
    fn abilities(&self) -> Abilities;

    /// A read is whole, or says that it is not, or fails. `channel` is one of those that it reads.
    async fn fetch(&mut self, channel: Channel, campaign: &Campaign) -> Result<Arrivals, Setback>;

    /// Sends the message, or its next part.
    async fn deliver(&mut self, parcel: &Parcel, campaign: &Campaign, clock: &Clock) -> Result<Delivery, Setback>;

    /// Called once what it fetched is safely stored.
    async fn tidy(&mut self, _channel: Channel, _campaign: &Campaign, _now: Time) -> anyhow::Result<()> {
        Ok(())
    }

    /// When it will next take a message.
    fn ready_at(&self, now: Time) -> Time {
        now
    }
}

pub struct Abilities {
    /// In this order. If the first cannot be read, the venue is taken to be down, and nothing else is tried.
    pub reads: Vec<Service>,
    pub sends: Vec<Service>,
    /// Between two reads.
    pub poll: Span,
}

#[derive(Clone, Copy)]
pub struct Service {
    pub channel: Channel,
    /// The troubles that are over once it has worked.
    pub topics: &'static [Topic],
}

pub enum Arrivals {
    Thread(ThreadRead),
    Messages {
        fresh: Vec<Post>,
        extent: Extent,
    },
    /// `bookmark` is kept for the venue's next read.
    Letters {
        fresh: Vec<Letter>,
        /// Those that cannot be had, and are no longer waited for: a name for each, and since when.
        unreadable: Vec<(String, Time)>,
        extent: Extent,
        bookmark: serde_json::Value,
    },
    /// The venue turns out not to have this channel.
    NotOffered(Channel),
}

impl Arrivals {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Thread(_) => Channel::Thread,
            Self::Messages { .. } => Channel::Account,
            Self::Letters { .. } => Channel::Address,
            Self::NotOffered(channel) => *channel,
        }
    }

    pub fn extent(&self) -> Extent {
        match self {
            Self::Messages { extent, .. } | Self::Letters { extent, .. } => *extent,
            Self::Thread(_) | Self::NotOffered(_) => Extent::Whole,
        }
    }
}

/// Every page of the current turn.
pub struct ThreadRead {
    /// The same for every address of this thread.
    pub identity: String,
    /// In the thread's order.
    pub posts: Vec<Post>,
    /// The ids of known posts that are no longer there.
    pub gone: Vec<String>,
    /// The daemon cannot post there, so the GM does.
    pub by_hand: bool,
}

/// No deadline closes on a read that is not whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// The rest can be had at once.
    MoreWaiting,
    /// The venue is keeping the rest back.
    HeldBack,
}

/// What came to the campaign's address.
#[derive(Clone, Debug)]
pub struct Letter {
    /// The same if it is fetched or delivered again, and unlike that of anything from another venue.
    pub source: String,
    /// By the venue's clock, which the sender cannot set.
    pub arrived: Option<Time>,
    /// In lower case. Anyone can write anything here.
    pub from: Option<String>,
    pub origin: Origin,
    /// Whose key it carries.
    pub holder: Option<Holder>,
    pub body: Body,
    /// Its first file that is no picture, which may be an army list.
    pub attachment: Option<Vec<u8>>,
    /// A limit fell inside its text.
    pub cut_short: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Person,
    /// An absence notice, a list, or the daemon itself. It is never answered.
    Machine,
    /// With the addresses that it names.
    Bounce(Vec<String>),
}

pub enum Delivery {
    Done,
    /// It has been given up, as not worth holding up the rest for.
    Dropped,
    /// One part has gone, and the next can follow.
    PartSent,
    /// Nothing is wrong, but there is more to do at this time.
    Later(Time),
    /// An earlier try may have got through, and only a new read can tell.
    AfterRead,
}

pub enum Setback {
    Venue(Outage),
    /// It will not take messages for this one recipient.
    Recipient(Phrase),
    /// The daemon's own, such as a full disk.
    Own(anyhow::Error),
}

pub struct Outage {
    pub topic: Topic,
    pub detail: Phrase,
    /// It will not mend by itself.
    pub is_lasting: bool,
    /// The venue has asked to be left alone for this long.
    pub retry_after: Option<Span>,
}

impl Setback {
    /// One that may well pass.
    pub fn passing(topic: Topic, detail: Phrase) -> Self {
        Self::Venue(Outage { topic, detail, is_lasting: false, retry_after: None })
    }
}

impl From<anyhow::Error> for Setback {
    fn from(error: anyhow::Error) -> Self {
        Self::Own(error)
    }
}
