//! One SQLite file: a log of inputs, a snapshot for each stage, what was published, and the outbox.
//!
//! Each file here adds the queries on its own tables to [`Reader`], and the changes to [`Writer`].

mod actions;
mod answers;
pub mod backup;
mod channels;
mod columns;
mod connection;
mod database;
mod drafts;
mod editions;
mod failure;
mod format;
mod members;
mod outbox;
mod people;
mod posts;
pub mod records;
mod replacing;
mod spending;
mod stages;
mod submissions;
mod tickets;

pub use connection::{Reader, Writer};
pub use database::Store;
pub use failure::explain;
pub use tickets::Ticket;
