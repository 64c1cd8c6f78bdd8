//! The GM's commands, as they are typed in a terminal.

mod arguments;
mod change;
mod request;
mod show;

pub use arguments::Args;
pub use change::run;
#[cfg(test)]
pub use request::parse;
