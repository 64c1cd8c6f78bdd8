//! Gives each command to its handler.

use super::command::GmCommand;
use super::outcome::Handled;
use super::{applications, battles, corrections, decrees, house, members, orders, players, rosters, stages};
use crate::campaign::snapshot::Transaction;
use crate::store::records::Reason;

pub fn execute(tx: &mut Transaction, command: &GmCommand, reason: &Reason) -> Handled {
    match command {
        GmCommand::Start => stages::start(tx, reason),
        GmCommand::Approve { code } => stages::approve(tx, code, reason),
        GmCommand::Reject { until } => stages::reject(tx, until.as_deref(), reason),
        GmCommand::MoveDeadline { time, confirmed } => stages::move_deadline(tx, time, *confirmed, reason),
        GmCommand::Resolve { unread } => stages::resolve(tx, *unread, reason),
        GmCommand::ReadNow => stages::read_now(tx),
        GmCommand::Pause => stages::pause(tx, reason),
        GmCommand::Resume { unsent } => stages::resume(tx, *unsent, reason),
        GmCommand::RollBack { turn, phase, confirmed } => stages::roll_back(tx, *turn, *phase, *confirmed, reason),
        GmCommand::Story { text } => stages::story(tx, text, reason),
        GmCommand::Posted => stages::posted(tx, reason),
        GmCommand::Submit { player, text, adds } => orders::submit(tx, player, text, *adds, reason),
        GmCommand::AcceptLate { number } => orders::accept_late(tx, *number, reason),
        GmCommand::Settle { battle, how } => battles::settle(tx, battle, how, reason),
        GmCommand::DirectRetreat { player, group, territory } => {
            battles::direct_retreat(tx, player, group, territory, reason)
        }
        GmCommand::Correct(correction) => corrections::correct(tx, correction, reason),
        GmCommand::Undo { number } => decrees::undo(tx, *number, reason),
        GmCommand::AddApplication { name, account, email, roster } => {
            rosters::add(tx, name, account.as_deref(), email.as_deref(), roster, reason)
        }
        GmCommand::AnswerApplication { number, text } => rosters::answer(tx, *number, text, reason),
        GmCommand::AcceptApplication { number, terms } => applications::accept(tx, *number, terms, reason),
        GmCommand::DeclineApplication { number } => applications::decline(tx, *number, reason),
        GmCommand::ChangeContact(change) => players::change_contact(tx, change, reason),
        GmCommand::ReplacePlayer(change) => players::replace(tx, change, reason),
        GmCommand::Award { player, medal, bonus } => players::award(tx, player, *medal, *bonus, reason),
        GmCommand::Retire { player } => players::retire(tx, player, reason),
        GmCommand::Rename { player, name } => players::rename(tx, player, name, reason),
        GmCommand::Resend { player } => players::resend(tx, player, reason),
        GmCommand::Revoke { player } => players::revoke(tx, player.as_deref(), reason),
        GmCommand::AddMember(new) => members::add(tx, new, reason),
        GmCommand::RemoveMember { nick } => members::remove(tx, nick, reason),
        GmCommand::Chronicle { player, is_public, story } => {
            players::chronicle(tx, player, *is_public, story.as_deref(), reason)
        }
        GmCommand::House(rule) => house::change(tx, rule, reason),
        GmCommand::Announce { text } => house::announce(tx, text, reason),
    }
}
