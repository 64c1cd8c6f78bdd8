//! What goes out: queueing it, addressing it when its turn comes, and telling the GM when it cannot go.

pub mod merging;
pub mod parcel;
mod queue;
pub mod routing;
pub mod trouble;

pub use queue::Outbox;
