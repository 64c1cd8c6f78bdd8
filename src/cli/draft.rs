use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;
use serde_json::json;

use super::{Context, print_json};
use crate::store::records::Edition;

pub fn show(context: &Context) -> Result<()> {
    let host = context.host()?;
    let desk = host.desk(Utc::now())?;
    let content = desk.waiting_draft()?.context("no draft is waiting. `turnwarden status` shows the deadline")?.content;
    if !context.json {
        say!("{}", desk.whole_draft(&content, host.config.gm.language)?.plain());
        return Ok(());
    }
    let plain = |one: &Edition| anyhow::Ok(desk.undated(one)?.plain());
    let reports: BTreeMap<_, _> =
        content.reports.iter().map(|(name, report)| Ok((name, plain(report)?))).collect::<Result<_>>()?;
    let cautions: Vec<String> = content
        .note
        .cautions
        .iter()
        .map(|caution| Ok(host.texts.say(host.config.gm.language, "caution", caution)?.plain()))
        .collect::<Result<_>>()?;
    let note = &content.note;
    print_json(
        &json!({ "code": note.code, "turn": note.turn, "phase": note.phase, "warnings": cautions, "public": plain(&content.post)?, "reports": reports }),
    )
}

pub fn paste(context: &Context) -> Result<()> {
    let texts = context.host()?.desk(Utc::now())?.status()?.to_paste;
    if context.json {
        return print_json(&texts);
    }
    ensure!(!texts.is_empty(), "no post is waiting to be pasted");
    say!("{}", texts.join("\n\n-------- the next post --------\n\n"));
    Ok(())
}
