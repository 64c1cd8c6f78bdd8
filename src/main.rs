//! turnwarden hosts a play-by-post campaign on a web forum. `docs/architecture.md` is the map of this code.

mod campaign;
mod cli;
mod config;
mod daemon;
mod demo;
mod files;
mod i18n;
mod orders;
mod report;
mod rules;
mod scenario;
mod stage;
mod store;
mod text;
mod time;
mod venues;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
