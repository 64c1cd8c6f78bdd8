//! The running daemon: one loop for each venue and one for drafts, each on a thread of its own, so that a slow
//! server or a large turn holds up nothing else.

pub mod alarm;
mod drafter;
mod loops;
pub mod presence;
mod runner;
#[cfg(test)]
mod tests;

pub use loops::Daemon;
