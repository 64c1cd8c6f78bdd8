//! Mail out by SMTP, and in by IMAP.

mod history;
mod imap;
pub mod incoming;
pub mod mailbox;
pub mod outgoing;
pub mod settings;
#[cfg(test)]
mod tests;
mod venue;
mod wrapping;

pub use venue::MailVenue;
