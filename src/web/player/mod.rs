//! A player's own pages. The secret in the address says whose they are, and nothing else in a request does.
//!
//! The page has no rules of its own. A touch sends the order box and one command; the server changes the text, judges
//! it with the one parser, and sends back the parts of the page that follow from it.

mod battles;
mod calendar;
mod editor;
mod home;
mod notices;
mod records;
mod routes;
mod turn_view;
mod writing;

pub use routes::routes;
