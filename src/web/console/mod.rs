//! The GM's console.

mod armies;
mod changes;
mod commands;
mod forms;
mod house_forms;
mod map;
mod old_forms;
mod pages;
mod routes;
mod settings;
mod views;

pub use pages::known_page;
pub use routes::routes;
