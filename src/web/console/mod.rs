//! The GM's console.

mod armies;
mod changes;
mod forms;
mod map;
mod old_forms;
mod routes;
mod settings;
mod views;

pub use routes::{known_page, routes};
