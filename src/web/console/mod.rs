//! The GM's console.

mod armies;
mod changes;
mod forms;
mod house_forms;
mod map;
mod old_forms;
mod routes;
mod settings;
mod views;

pub use routes::{known_page, routes};
