//! turnwarden hosts a play-by-post campaign on a web forum. `docs/architecture.md` is the map of this code.

mod cli;
mod daemon;
mod forum;
#[cfg(test)]
mod fuzz;
mod host;
mod mail;
mod orders;
mod pattern;
mod powers;
mod practice;
mod report;
mod rules;
mod scenario;
mod schedule;
mod setup;
mod stage;
mod store;
mod web;
mod zone;

fn main() -> std::process::ExitCode {
    cli::main()
}
