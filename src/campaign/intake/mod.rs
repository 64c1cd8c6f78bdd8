//! Turns what a venue, a page or the GM has brought into submissions.

pub mod applicants;
pub mod arrivals;
pub mod budget;
mod keyless;
mod letters;
mod messages;
pub mod order_box;
mod own_posts;
mod private;
mod skipped;
pub mod submissions;
mod thread;
pub mod tickets;
