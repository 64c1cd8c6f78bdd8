//! Where the players are: a forum, and mail.

pub mod forum;
#[cfg(test)]
mod fuzz_tests;
pub mod html;
pub mod login;
pub mod mail;
pub mod network;
