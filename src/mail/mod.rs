//! Mail out by SMTP, and in by IMAP.

mod history;
pub mod incoming;
pub mod mailbox;
pub mod outgoing;
#[cfg(test)]
mod tests;

use std::time::Duration;

/// For a whole exchange with a server: the libraries' own time-outs cover only the connecting.
pub const TIMEOUT: Duration = Duration::from_secs(60);
