//! Builds a command from a form. The form's `command` says which, and each other field is named as its label is.

use super::old_forms;
use crate::campaign::gm::{ContactChange, Correction, GmCommand, Settlement, Terms};
use crate::files::source::Source;
use crate::i18n::{Phrase, phrase};
use crate::orders::lists::file;
use crate::web::fields::Fields;

impl Fields {
    /// A form of the console. One from a page of an earlier release is given today's names.
    pub fn new(mut fields: Vec<(String, String)>) -> Self {
        fields.extend(old_forms::named_fields(&fields));
        Self(fields)
    }

    fn source(&self) -> Source {
        Source::typed(self.text("text"))
    }

    /// The page sends a chosen file in hexadecimal, so that the form stays an ordinary one.
    fn roster(&self) -> Result<String, Phrase> {
        let chosen = self.optional("file").and_then(|file| hex::decode(file).ok());
        let lines = file::lines(&chosen.unwrap_or_else(|| self.source().text.into_bytes()));
        Ok(lines.map_err(|fault| Phrase::of("file_fault", &fault))?.join("\n"))
    }

    pub fn command(&self) -> Result<GmCommand, Phrase> {
        let player = || self.required("player");
        let settle = |how| Ok::<_, Phrase>(GmCommand::Settle { battle: self.offered("battle")?, how });
        Ok(match self.text("command") {
            "start" => GmCommand::Start,
            "approve" => GmCommand::Approve { code: self.offered("code")? },
            "reject" => GmCommand::Reject { until: self.optional("until") },
            "deadline" => GmCommand::MoveDeadline { time: self.required("until")? },
            "resolve" => GmCommand::Resolve { unread: self.is_ticked("unread_too") },
            "pause" => GmCommand::Pause,
            "resume" => {
                GmCommand::Resume { unsent: self.optional("unsent").map(|_| self.offered("unsent")).transpose()? }
            }
            "rollback" => self.rollback().ok_or_else(|| phrase!("form.garbled"))?,
            "story" => GmCommand::Story { text: self.source().text },
            "posted" => GmCommand::Posted,
            "submit" => GmCommand::Submit { player: player()?, text: self.source().text },
            "accept-late" => GmCommand::AcceptLate { number: self.offered("number")? },
            "undo" => GmCommand::Undo { number: self.offered("number")? },
            "battle result" => settle(Settlement::Result { report: self.source().text })?,
            "battle uphold" => settle(Settlement::Uphold { player: player()? })?,
            "battle forfeit" => settle(Settlement::Forfeit { winner: self.required("winner")? })?,
            "battle void" => settle(Settlement::Void)?,
            "battle carry" => settle(Settlement::Carry)?,
            "set retreat" => GmCommand::DirectRetreat {
                player: player()?,
                group: self.required("group")?,
                territory: self.required("territory")?,
            },
            "application add" => GmCommand::AddApplication {
                name: self.required("army")?,
                account: self.optional("account"),
                email: self.optional("email"),
                roster: self.roster()?,
            },
            "application accept" => {
                let terms = Terms {
                    citadel: self.required("citadel")?,
                    name: None,
                    email: self.optional("email"),
                    quest: self.source(),
                };
                GmCommand::AcceptApplication { number: self.offered("number")?, terms }
            }
            "application decline" => GmCommand::DeclineApplication { number: self.offered("number")? },
            "contact" => GmCommand::ChangeContact(self.contact()?),
            "replace" => GmCommand::ReplacePlayer(self.contact()?),
            "award" => {
                GmCommand::Award { player: player()?, medal: self.offered("level")?, bonus: self.number("bonus")? }
            }
            "retire" => GmCommand::Retire { player: player()? },
            "resend" => GmCommand::Resend { player: player()? },
            "revoke" => GmCommand::Revoke { player: self.optional("player") },
            other => GmCommand::Correct(self.correction(other)?),
        })
    }

    fn correction(&self, command: &str) -> Result<Correction, Phrase> {
        let player = || self.required("player");
        let group = || self.required("group");
        let territory = || self.required("territory");
        Ok(match command {
            "set treasury" => Correction::Treasury { player: player()?, points: self.required("points")? },
            "set owner" => Correction::Owner { territory: territory()?, player: self.optional("player") },
            "set building" => Correction::Building {
                territory: territory()?,
                building: self.required("building")?,
                remove: self.is_ticked("remove_it"),
            },
            "set unit" => Correction::Unit {
                player: player()?,
                group: group()?,
                description: self.required("description")?,
                new_group: self.optional("new_group"),
            },
            "set no-unit" => Correction::RemoveUnit { player: player()?, unit: self.required("unit")? },
            "set group" => Correction::MoveGroup { player: player()?, group: group()?, territory: territory()? },
            "set no-group" => Correction::RemoveGroup { player: player()?, group: group()? },
            "set citadel" => Correction::Citadel { player: player()?, territory: territory()? },
            "set quest" => Correction::Quest { player: player()?, quest: self.source() },
            _ => return Err(phrase!("form.garbled")),
        })
    }

    fn contact(&self) -> Result<ContactChange, Phrase> {
        let [account, email, language] = ["account", "email", "language"].map(|name| self.optional(name));
        Ok(ContactChange { player: self.required("player")?, account, email, language })
    }

    fn rollback(&self) -> Option<GmCommand> {
        let (turn, phase) = self.text("back_to").split_once(' ')?;
        Some(GmCommand::RollBack {
            turn: turn.parse().ok()?,
            phase: phase.parse().ok()?,
            confirmed: self.is_ticked("understood"),
        })
    }
}
