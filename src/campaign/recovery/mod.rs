//! When something has gone wrong: checking the campaign, going back in it, or finishing it by hand.

pub mod handover;
pub mod restore;
pub mod rollback;
pub mod verify;
