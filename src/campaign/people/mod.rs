//! Who the players are, how they are reached, and how they join.

pub mod access;
pub mod addresses;
pub mod applications;
pub mod contacts;
pub mod members;
pub mod replies;
