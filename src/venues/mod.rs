//! Where the players are: a forum, and mail.

pub mod forum;
pub mod html;
pub mod login;
pub mod mail;
pub mod network;
