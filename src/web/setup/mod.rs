//! The pages that take a new GM from an empty folder to a campaign. They write the ordinary files, and check each
//! answer with the code that will later use it.

mod answers;
mod providers;
mod routes;
mod steps;

pub use routes::{Guide, serve};
