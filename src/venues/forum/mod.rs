//! Pages -> posts; logging in, replying and private messages. Engines differ by their descriptions in `data/engines`.

pub mod client;
mod discourse;
pub mod engine;
mod fault;
mod form;
pub mod http;
mod messages;
pub mod page;
mod paging;
mod post;
mod posting;
mod reading;
pub mod response;
pub mod settings;
pub mod site;
#[cfg(test)]
mod tests;
mod words;

pub use fault::Fault;
pub use messages::Inbox;
pub use paging::Reach;
pub use post::{Post, post_order};
pub use reading::Snapshot;
pub use words::{Sent, Words};
