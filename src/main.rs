mod daemon;
mod forum;
mod host;
mod mail;
mod orders;
mod report;
mod rules;
mod scenario;
mod schedule;
mod setup;
mod stage;
mod store;
fn main() {}
