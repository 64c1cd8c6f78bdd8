//! What a line of a battle block can say.

use crate::rules::battle::report::Claim;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Claim(Claim),
    Confirm(String),
    Dispute(String),
    Concede,
    Log(String),
    /// The line was worded freely. What it says follows.
    Prose,
}
