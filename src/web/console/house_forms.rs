//! Builds the commands of the house rules and of the members from their forms.

use toml::Table;

use crate::campaign::gm::{GmCommand, HouseRule, NewMember, Part};
use crate::files::source::Source;
use crate::i18n::{Phrase, phrase};
use crate::rules::name::is_dash;
use crate::web::fields::Fields;

impl Fields {
    /// None if the form is of some other command.
    pub(super) fn house_command(&self) -> Result<Option<GmCommand>, Phrase> {
        let text = || Source::typed(self.text("text")).text;
        Ok(Some(match self.text("command") {
            "diplomacy" => GmCommand::House(HouseRule::Diplomacy { on: self.offered("on")? }),
            "garrison set" => GmCommand::House(HouseRule::Garrison {
                name: self.required("garrison_name")?,
                territory: self.required("territory")?,
                units: text(),
            }),
            "garrison remove" => GmCommand::House(HouseRule::RemoveGarrison { name: self.required("garrison_name")? }),
            "event add" => GmCommand::House(HouseRule::Events(self.event()?)),
            "event deck" => GmCommand::House(HouseRule::BuiltInDeck),
            "event remove" => GmCommand::House(HouseRule::RemoveEvent { number: self.offered("number")? }),
            "event no-deck" => GmCommand::House(HouseRule::EmptyDeck),
            "announce" => GmCommand::Announce { text: text() },
            "member add" => GmCommand::AddMember(self.member()?),
            "member remove" => GmCommand::RemoveMember { nick: self.required("nick")? },
            "chronicle" => GmCommand::Chronicle {
                player: self.required("player")?,
                is_public: self.is_ticked("player_agrees"),
                story: Some(text()),
            },
            _ => return Ok(None),
        }))
    }

    fn member(&self) -> Result<NewMember, Phrase> {
        let part = match self.text("part").split_once(' ').unwrap_or((self.text("part"), "")) {
            ("army", name) => Part::Army(name.to_owned()),
            ("gm", _) => Part::Gm,
            ("garrisons", _) => Part::Garrisons,
            _ => return Err(phrase!("form.garbled")),
        };
        let [account, email, until] = ["account", "email", "until"].map(|name| self.optional(name));
        Ok(NewMember { nick: self.required("nick")?, part, account, email, until })
    }

    fn signed(&self, name: &str) -> Result<Option<i64>, Phrase> {
        let read = |typed: String| {
            let digits = typed.replace(is_dash, "-").replace(|c: char| c.is_whitespace() || c == '%', "");
            digits
                .parse()
                .map_err(|_| phrase!("form.not_a_number", field = Phrase::named(&format!("page.{name}")), typed))
        };
        self.optional(name).map(read).transpose()
    }

    /// As a file of events would have it.
    fn event(&self) -> Result<Source, Phrase> {
        let mut event = Table::from_iter([("text".to_owned(), self.required("event_text")?.into())]);
        for (field, key) in [("event_turn", "turn"), ("event_turns", "turns")] {
            event.extend(self.number(field)?.map(|value| (key.to_owned(), value.into())));
        }
        if let Some(percent) = self.signed("event_percent")? {
            let mut income = Table::from_iter([("percent".to_owned(), percent.into())]);
            income.extend(self.text("whose").split_once(' ').map(|(scope, which)| (scope.to_owned(), which.into())));
            income.extend(self.optional("only_at").map(|place| ("territory".to_owned(), place.into())));
            event.insert("income".into(), income.into());
        }
        let closed = self.text("event_close").split([',', ';']).map(str::trim).filter(|place| !place.is_empty());
        event.insert("close".into(), closed.collect::<Vec<_>>().into());
        if let Some(points) = self.signed("event_points")? {
            event.insert("points".into(), Table::from_iter([(self.required("player")?, points.into())]).into());
        }
        if ["garrison_name", "territory", "text"].iter().any(|name| self.is_ticked(name)) {
            let units: Vec<&str> = self.text("text").lines().filter(|line| !line.trim().is_empty()).collect();
            let garrison = [
                ("name".to_owned(), self.required("garrison_name")?.into()),
                ("at".to_owned(), self.required("territory")?.into()),
                ("units".to_owned(), units.into()),
            ];
            event.insert("garrison".into(), Table::from_iter(garrison).into());
        }
        Ok(Source::typed(&Table::from_iter([("event".to_owned(), vec![event].into())]).to_string()))
    }
}
