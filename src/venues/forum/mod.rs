//! Pages -> posts; logging in, replying and private messages. Engines differ by their descriptions in `data/engines`.

pub mod client;
mod discourse;
pub mod engine;
mod fault;
mod form;
pub mod http;
mod json;
mod messages;
mod messenger;
pub mod page;
mod paging;
mod parts;
mod posting;
pub mod posts;
pub mod proposal;
mod publisher;
mod reading;
pub mod recognition;
pub mod response;
pub mod settings;
pub mod site;
#[cfg(test)]
mod tests;
mod venue;
mod words;

pub use paging::Reach;
pub use venue::ForumVenue;
pub use words::Words;
