//! The GM's commands. The command line, the console and an APPROVE line each build one, and word what comes of it.

mod applications;
mod battles;
mod command;
mod corrections;
mod decrees;
mod execute;
mod house;
pub mod lookup;
mod members;
mod orders;
mod outcome;
mod players;
mod rosters;
mod stages;
pub mod status;
mod withdrawal;

pub use command::{ContactChange, Correction, GmCommand, HouseRule, NewMember, Part, Settlement, Terms, Unsent};
pub use decrees::undoable;
pub use execute::execute;
pub use house::coming_events;
pub use outcome::{Answer, Failure, Outcome, Refusal};
