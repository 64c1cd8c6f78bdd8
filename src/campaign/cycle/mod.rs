//! The turn cycle: orders are answered, the deadline closes, a draft is made, and its approval opens the next stage.

pub mod absence;
pub mod acknowledgement;
pub mod answers;
pub mod approval;
pub mod battle_receipts;
pub mod catch_up;
mod cautions;
pub mod draft;
mod draft_changes;
pub mod editions;
pub mod garrisons;
mod grace;
pub mod opening;
pub mod outlook;
mod queries;
pub mod receipts;
pub mod reminders;
pub mod rhythm;

/// Of the GM's covering note.
pub const DRAFT_LAYOUT: &str = "draft.txt";
const RESULTS_LAYOUT: &str = "results.txt";
