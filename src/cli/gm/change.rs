//! Carries out a command, prints its answer, and wakes the daemon to send whatever came of it.

use anyhow::Result;

use super::arguments::Args;
use super::request::{Request, request};
use super::show::show;
use crate::campaign::cycle::draft;
use crate::campaign::gm::{GmCommand, Outcome};
use crate::campaign::{Campaign, changes};
use crate::cli::context::Context;
use crate::daemon::presence;
use crate::i18n::phrase;
use crate::store::explain;
use crate::store::records::Reason;
use crate::time::Time;

pub fn run(context: &Context, args: Args) -> Result<()> {
    if let Args::Contact(contact) | Args::Replace(contact) = &args {
        contact.language.as_deref().map(|typed| context.language_named(typed)).transpose()?;
    }
    let campaign = context.campaign()?;
    match request(args)? {
        Request::Change(command) => change(context, &campaign, &command),
        Request::Show(subject) => campaign.look(Time::now(), |snapshot| show(context, snapshot, &subject)),
    }
}

fn change(context: &Context, campaign: &Campaign, command: &GmCommand) -> Result<()> {
    let waiting_code = || campaign.look(Time::now(), draft::current_code);
    let code_before = waiting_code()?;
    // A draft that cannot be made stops only its approval: the command may be what mends it.
    let checked = changes::check_draft(campaign, Time::now());
    presence::ring(&campaign.store);
    if matches!(command, GmCommand::Approve { .. }) {
        checked?;
    }

    let outcome = changes::command(campaign, Time::now(), command, &Reason::Given { text: context.reason.clone() })?;
    let drafted = draft::refresh(campaign, Time::now());
    presence::ring(&campaign.store);
    say!("{}", outcome.word(&campaign.texts, campaign.settings.gm.language));
    if let Err(error) = drafted {
        context.say(phrase!("cli.no_draft_yet", problem = explain(&error)))?;
    }
    if let Some(code) = waiting_code()?.filter(|code| Some(code) != code_before.as_ref()) {
        context.say(phrase!("cli.new_draft", code))?;
    }
    if matches!(outcome, Outcome::Changed(_)) && !presence::is_running(&campaign.settings.database) {
        context.say(phrase!("cli.not_running"))?;
    }
    Ok(())
}
