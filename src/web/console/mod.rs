//! The GM's console.

mod changes;
mod forms;
mod old_forms;
mod routes;
mod views;

pub use routes::{known_page, routes};
