//! What the store holds. The types here that can be deserialized, and those inside them, are the stored format.

mod channel;
mod entry;
mod inputs;
mod outbox;
mod people;
mod stages;

pub use channel::{Channel, ChannelState, Thread};
pub use entry::{Entry, Reason};
pub use inputs::{Action, Cut, IdleRun, Logged, Sender, Submission};
pub use outbox::{Content, Kind, Label, Message, Outgoing, Posting, Recipient, Trouble};
pub use people::{Claim, Member, RejectedLogin, Seat, Story};
pub use stages::{
    Basis, Charter, Draft, DraftState, Edition, Filed, Keys, Ledger, Past, PastTiming, Progress, Restored, Stage,
};
