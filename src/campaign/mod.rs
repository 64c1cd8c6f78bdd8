//! What happens in a campaign, as transactions. It has no network and no clock: the time is passed in.
//!
//! A function that takes a [`Snapshot`] only looks, and waits for nobody. One that takes a `Transaction` changes
//! the campaign, and is called through [`changes`], which goes on to do all that follows from the change.

pub mod changes;
pub mod cycle;
pub mod founding;
pub mod gm;
pub mod inputs;
pub mod intake;
pub mod keys;
pub mod outbox;
pub mod people;
pub mod post;
pub mod recovery;
pub mod remapping;
pub mod secrets;
pub mod settings;
mod snapshot;
mod state;
pub mod venue;

pub use snapshot::{Arrival, Snapshot};
pub use state::Campaign;
