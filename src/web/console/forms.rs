//! Builds a command from a form. The form's `command` says which, and each other field is named as its label is.

use super::old_forms;
use crate::campaign::Snapshot;
use crate::campaign::gm::{ContactChange, Correction, GmCommand, Settlement, Terms};
use crate::files::source::Source;
use crate::i18n::{Phrase, phrase};
use crate::orders::lists::file;
use crate::orders::plain;
use crate::web::battle_form;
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

    /// The same, with the rows of a battle's form written out as the report that could have been typed.
    pub fn with_report(&self, snapshot: &Snapshot) -> Self {
        let game = &snapshot.game;
        let battle = game.battles.iter().find(|battle| battle.number == self.text("battle"));
        let report = battle.filter(|_| !self.is_ticked("text")).map(|battle| {
            let line = |claim| plain::write_statement(snapshot.world(), game, battle, &claim).en;
            (
                "text".to_owned(),
                battle_form::claims(game, battle, self).into_iter().map(line).collect::<Vec<_>>().join("\n"),
            )
        });
        Self(report.into_iter().chain(self.0.iter().cloned()).collect())
    }

    /// From the figures of a unit's own form, unless it was typed.
    fn description(&self) -> Result<String, Phrase> {
        let Some(unit) = self.optional("unit") else { return self.required("description") };
        let mut words = vec![plain::quoted(&unit)];
        words.extend(["slot", "unit_kind", "condition"].into_iter().filter_map(|name| self.optional(name)));
        for figure in ["points", "models", "lost", "xp", "speed", "toughness", "wounds", "save", "armour"] {
            words.extend(self.number(figure)?.map(|value| format!("{figure} {value}")));
        }
        Ok(words.join(" "))
    }

    /// As a quest file would have it, unless one was typed.
    fn quest(&self) -> Result<Source, Phrase> {
        let mut quest = toml::Table::new();
        for medal in ["bronze", "silver", "gold"] {
            let field = |name| format!("{name}-{medal}");
            let mut goal = toml::Table::new();
            let places: Vec<&str> =
                self.text(&field("hold")).split([',', ';']).map(str::trim).filter(|name| !name.is_empty()).collect();
            goal.extend((!places.is_empty()).then(|| ("hold".to_owned(), places.into())));
            for name in ["terrain", "building"] {
                goal.extend(self.optional(&field(name)).map(|id| (name.to_owned(), id.into())));
            }
            for (name, key) in
                [("turns", "turns"), ("count", "count"), ("income", "income"), ("wins", "wins"), ("reward", "bonus")]
            {
                goal.extend(self.number(&field(name))?.map(|value| (key.to_owned(), value.into())));
            }
            if !goal.is_empty() || self.is_ticked(&field("goal")) {
                goal.insert("text".into(), self.required(&field("goal"))?.into());
                quest.insert(medal.into(), goal.into());
            }
        }
        Ok(if quest.is_empty() { self.source() } else { Source::typed(&quest.to_string()) })
    }

    pub fn command(&self) -> Result<GmCommand, Phrase> {
        if let Some(command) = self.house_command()? {
            return Ok(command);
        }
        let player = || self.required("player");
        let settle = |how| Ok::<_, Phrase>(GmCommand::Settle { battle: self.offered("battle")?, how });
        Ok(match self.text("command") {
            "start" => GmCommand::Start,
            "approve" => GmCommand::Approve { code: self.offered("code")? },
            "reject" => GmCommand::Reject { until: self.optional("until") },
            "deadline" => {
                GmCommand::MoveDeadline { time: self.required("until")?, confirmed: self.is_ticked("discard_draft") }
            }
            "resolve" => GmCommand::Resolve { unread: self.is_ticked("unread_too") },
            "read" => GmCommand::ReadNow,
            "pause" => GmCommand::Pause,
            "resume" => {
                GmCommand::Resume { unsent: self.optional("unsent").map(|_| self.offered("unsent")).transpose()? }
            }
            "rollback" => self.rollback().ok_or_else(|| phrase!("form.garbled"))?,
            "story" => GmCommand::Story { text: self.source().text },
            "posted" => GmCommand::Posted,
            "submit" => GmCommand::Submit {
                player: player()?,
                text: self.source().text,
                adds: self.text("earlier_orders") == "keep",
            },
            "accept-late" => GmCommand::AcceptLate { number: self.offered("number")? },
            "undo" => GmCommand::Undo { number: self.offered("number")? },
            "battle result" => settle(Settlement::Result { report: self.source().text })?,
            "battle uphold" => settle(Settlement::Uphold { player: player()?, code: self.optional("code") })?,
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
                    name: self.optional("army"),
                    confirmed: self.is_ticked("take_their_land"),
                    email: self.optional("email"),
                    quest: self.quest()?,
                };
                GmCommand::AcceptApplication { number: self.offered("number")?, terms }
            }
            "application answer" => {
                GmCommand::AnswerApplication { number: self.offered("number")?, text: self.source().text }
            }
            "application decline" => GmCommand::DeclineApplication { number: self.offered("number")? },
            "contact" => GmCommand::ChangeContact(self.contact()?),
            "replace" => GmCommand::ReplacePlayer(self.contact()?),
            "award" => {
                GmCommand::Award { player: player()?, medal: self.offered("level")?, bonus: self.number("bonus")? }
            }
            "retire" => GmCommand::Retire { player: player()? },
            "rename" => GmCommand::Rename { player: player()?, name: self.required("army")? },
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
                description: self.description()?,
                new_group: self.optional("new_group"),
            },
            "set no-unit" => Correction::RemoveUnit { player: player()?, unit: self.required("unit")? },
            "set group" => Correction::MoveGroup { player: player()?, group: group()?, territory: territory()? },
            "set no-group" => Correction::RemoveGroup { player: player()?, group: group()? },
            "set citadel" => Correction::Citadel { player: player()?, territory: territory()? },
            "set quest" => Correction::Quest { player: player()?, quest: self.quest()? },
            _ => return Err(phrase!("form.garbled")),
        })
    }

    fn contact(&self) -> Result<ContactChange, Phrase> {
        let [account, email, language, nick] = ["account", "email", "language", "nick"].map(|name| self.optional(name));
        Ok(ContactChange { player: self.required("player")?, account, email, language, nick })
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
