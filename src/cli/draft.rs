use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use chrono::Utc;
use serde_json::json;

use super::{Context, local_time, print_json, read_text};
use crate::report::document::Document;
use crate::schedule::parse_time;

#[derive(clap::Args)]
pub struct ApproveArgs {
    /// The draft's code, from its mail or from `turnwarden draft`
    code: String,
}

#[derive(clap::Args)]
pub struct RejectArgs {
    /// The new deadline, such as +24h or "2027-03-26 20:00"; by default the schedule's next
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
}

#[derive(clap::Args)]
pub struct StoryArgs {
    /// The text; without a file it is read from standard input
    file: Option<PathBuf>,
}

pub fn show(context: &Context) -> Result<()> {
    let host = context.host()?;
    let desk = host.desk(Utc::now())?;
    let content = desk.waiting_draft()?.context("no draft is waiting. `turnwarden status` shows the deadline")?.content;
    if !context.json {
        say!("{}", desk.whole_draft(&content, host.config.gm.language)?.plain());
        return Ok(());
    }
    let plain =
        |document: &Document, language| anyhow::Ok(document.with_deadline(&host.texts.when(language, None)?).plain());
    let reports: BTreeMap<_, _> = content
        .reports
        .iter()
        .map(|(name, language, report)| Ok((name, plain(report, *language)?)))
        .collect::<Result<_>>()?;
    let cautions: Vec<String> = content
        .note
        .cautions
        .iter()
        .map(|caution| Ok(host.texts.say(host.config.gm.language, "caution", caution)?.plain()))
        .collect::<Result<_>>()?;
    let note = &content.note;
    print_json(
        &json!({ "code": note.code, "turn": note.turn, "phase": note.phase, "warnings": cautions, "public": plain(&content.post, host.config.language)?, "reports": reports }),
    )
}

pub fn approve(context: &Context, args: &ApproveArgs) -> Result<()> {
    context.change(|desk| {
        let turn = desk.stage.turn;
        desk.approve(&args.code, &context.reason)?;
        let next = format!("The next deadline is {}.", local_time(desk.stage.deadline, desk.host.config.rhythm.zone));
        Ok(format!(
            "Approved. The results of turn {turn} are on their way. {}",
            if desk.is_over() { "The campaign is over." } else { &next }
        ))
    })
}

pub fn reject(context: &Context, args: &RejectArgs) -> Result<()> {
    context.change(|desk| {
        let zone = desk.host.config.rhythm.zone;
        desk.reject(
            args.until.as_ref().map(|time| parse_time(time, desk.now, desk.now, zone)).transpose()?,
            &context.reason,
        )?;
        Ok(format!(
            "Rejected. The {} of turn {} are open again until {}.",
            desk.stage.phase,
            desk.stage.turn,
            local_time(desk.stage.deadline, zone)
        ))
    })
}

pub fn story(context: &Context, args: &StoryArgs) -> Result<()> {
    let text = read_text(args.file.as_deref())?;
    context.change(|desk| desk.tell_story(text).map(|()| "The story will open the coming results post.".into()))
}
