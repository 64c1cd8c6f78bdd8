use anyhow::Result;
use serde_json::json;

use super::context::{Context, print_json};
use crate::i18n::{Language, Phrase};
use crate::store::Reader;
use crate::store::records::Logged;

pub fn show(context: &Context) -> Result<()> {
    let campaign = context.campaign()?;
    let actions = campaign.store.read(Reader::all_actions)?;
    if context.json {
        let english = |phrase| campaign.texts.word(Language::ENGLISH, &phrase);
        let line = |one: &Logged| {
            let summary = english(Phrase::of("log", &one.entry));
            json!({ "number": one.id, "time": one.at, "summary": summary, "reason": english(Phrase::of("reason", &one.reason)) })
        };
        return print_json(&actions.iter().map(line).collect::<Vec<_>>());
    }
    for one in actions {
        say!("{:>4}  {}", one.id, context.word(one.line()));
    }
    Ok(())
}
