//! Mail out by SMTP, and in by IMAP.

mod history;
pub mod incoming;
pub mod mailbox;
pub mod outgoing;
pub mod settings;
#[cfg(test)]
mod tests;
mod venue;

pub use venue::MailVenue;
