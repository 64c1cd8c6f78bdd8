//! What answers orders: the private receipt, and the public acknowledgement.

use serde::Serialize;

use super::lines::OrdersView;
use crate::rules::name::Name;
use crate::time::Time;

#[derive(Serialize)]
pub struct Receipt {
    pub player: Name,
    pub turn: u32,
    /// None once it has passed.
    pub deadline: Option<Time>,
    pub dry_run: bool,
    /// A post that held orders was deleted, or no longer holds any.
    pub withdrawn: bool,
    /// The message that this answers has been replaced by a later one.
    pub superseded: bool,
    pub by_gm: bool,
    /// Which of the army's players changed them, if it has several.
    pub by: Option<String>,
    /// It is sent because the GM changed the game under these orders.
    pub amended: bool,
    pub dropped: Vec<String>,
    /// Hidden groups that a public line gives away.
    pub exposed: Vec<Name>,
    pub orders: OrdersView,
}

/// The public sign that orders were seen. It knows only what was posted in the thread.
#[derive(PartialEq, Serialize)]
pub struct Acknowledgement {
    pub turn: u32,
    pub seen: Vec<Name>,
    pub unread: Vec<Name>,
}
