//! The GM's console, each player's page, and the public pages. All are rendered here, and load nothing from outside.
//!
//! Every link is relative, so the pages work under any path of a reverse proxy.

mod battle_form;
mod chronicle;
mod connections;
mod console;
mod deadline_form;
mod fields;
mod https;
mod join;
mod lanes;
mod login;
mod page;
mod player;
mod plot;
mod public;
mod server;
mod session;
pub mod setup;
mod site;
mod uploads;
mod workbench;

#[cfg(test)]
pub use fields::Fields;
pub use page::stage_file;
pub use public::static_site;
#[cfg(test)]
pub use server::MAX_FORM_BYTES;
pub use server::{listen, serve};
pub use site::{Hosting, Reload};
