//! The command line. Results go to stdout and errors to stderr; the exit code is 1 for a failure and 2 for wrong usage.

/// `println!`, but a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($words)*)?
    }};
}

mod arguments;
mod backup;
mod check;
mod commands;
mod console;
mod context;
mod demo;
mod draft;
mod export;
pub mod gm;
mod help;
mod init;
mod log;
mod manual;
mod map;
mod roll;
mod roster;
mod run;
mod scan;
mod schedule;
mod setup;
mod simulate;
mod status;
mod verify;

pub use commands::main;
