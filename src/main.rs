mod orders;
mod report;
mod rules;
mod scenario;
mod schedule;
mod setup;
mod stage;
fn main() {}
