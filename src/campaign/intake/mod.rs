//! Turns what a venue, a page or the GM has brought into submissions.

pub mod arrivals;
mod letters;
mod messages;
pub mod order_box;
mod private;
pub mod submissions;
mod thread;
