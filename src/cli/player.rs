use anyhow::Result;
use chrono::Utc;

use super::{Context, print_json};
use crate::report::texts::Language;
use crate::rules::decree::Decree;
use crate::rules::quest::Medal;
use crate::setup::campaign::{self, Contact};

#[derive(clap::Args)]
pub struct AwardArgs {
    player: String,
    /// bronze, silver or gold
    level: Medal,
    /// Points for the treasury, in place of the quest's own bonus
    #[arg(long)]
    bonus: Option<u32>,
}

#[derive(clap::Args)]
pub struct ContactArgs {
    player: String,
    #[arg(long)]
    email: Option<String>,
    /// The id of their forum account
    #[arg(long)]
    account: Option<String>,
    /// en or ru
    #[arg(long)]
    language: Option<Language>,
}

#[derive(clap::Args)]
pub struct RetireArgs {
    player: String,
}

pub fn award(context: &Context, args: &AwardArgs) -> Result<()> {
    context.change(|desk| {
        let game = desk.latest_game()?;
        let player = campaign::player(&game, &args.player)?;
        let summary = format!("{} is awarded {}", game[player].name, args.level);
        desk.decree(
            Decree::Award { player, medal: args.level, bonus: args.bonus.map(Into::into) },
            &summary,
            &context.reason,
        )?;
        Ok(format!("{summary} with the coming results."))
    })
}

pub fn retire(context: &Context, args: &RetireArgs) -> Result<()> {
    context.change(|desk| {
        let player = campaign::player(&desk.game, &args.player)?;
        let summary = format!("{} leaves the campaign", desk.game[player].name);
        desk.decree(Decree::Retire { player }, &summary, &context.reason)?;
        Ok(format!("{summary} with the coming results."))
    })
}

pub fn contact(context: &Context, args: &ContactArgs) -> Result<()> {
    let host = context.host()?;
    let game = host.desk(Utc::now())?.latest_game()?;
    let old = host.contact(&game[campaign::player(&game, &args.player)?].name)?;
    let new = Contact {
        email: args.email.as_deref().map(campaign::email).transpose()?.or(old.email.clone()),
        account: args.account.as_deref().map(campaign::account).transpose()?.or(old.account.clone()),
        language: args.language.or(old.language),
        ..old.clone()
    };
    let [account, email] = [&new.account, &new.email].map(|value| value.clone().unwrap_or_else(|| "none".into()));
    let shown = format!(
        "{}: account {account}, email {email}, language {}",
        new.player,
        new.language.unwrap_or(host.config.language)
    );
    if new != old {
        return context.change(|desk| desk.set_contact(new, &context.reason).map(|()| shown));
    } else if context.json {
        return print_json(&new);
    }
    say!("{shown}");
    Ok(())
}
