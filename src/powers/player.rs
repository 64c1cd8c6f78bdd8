//! Quests, contacts, and who is in the game.

use anyhow::Result;

use crate::campaign::Desk;
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::rules::decree::Decree;
use crate::rules::quest::Medal;
use crate::store::records::Recipient;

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
    /// The address for reports, or "none" to send them as forum messages
    #[arg(long)]
    email: Option<String>,
    /// The id of their forum account
    #[arg(long)]
    account: Option<String>,
    /// en or ru
    #[arg(long)]
    language: Option<Language>,
}

impl ContactArgs {
    pub fn changes_nothing(&self) -> bool {
        self.email.is_none() && self.account.is_none() && self.language.is_none()
    }

    pub fn current(&self, desk: &Desk) -> Result<Contact> {
        let game = desk.latest_game()?;
        desk.host.contact(&game[crate::files::values::player(&game, &self.player)?].name)
    }

    fn laid_over(&self, old: Contact) -> Result<Contact> {
        let email = match self.email.as_deref() {
            Some("none") => None,
            typed => typed.map(crate::files::values::email).transpose()?.or(old.email),
        };
        let account = self.account.as_deref().map(crate::files::values::account).transpose()?.or(old.account);
        Ok(Contact { player: old.player, email, account, language: self.language.or(old.language) })
    }
}

pub fn describe(desk: &Desk, contact: &Contact) -> String {
    let [account, email] = [&contact.account, &contact.email].map(|value| value.as_deref().unwrap_or("none"));
    let language = contact.language.unwrap_or(desk.host.config.language);
    format!("{}: account {account}, email {email}, language {language}", contact.player)
}

pub fn award(desk: &mut Desk, args: &AwardArgs, reason: &str) -> Result<String> {
    let game = desk.latest_game()?;
    let player = crate::files::values::player(&game, &args.player)?;
    let summary = format!("{} is awarded {}", game[player].name, args.level);
    desk.decree(Decree::Award { player, medal: args.level, bonus: args.bonus.map(Into::into) }, &summary, reason)?;
    Ok(format!("{summary} with the coming results."))
}

pub fn retire(desk: &mut Desk, typed: &str, reason: &str) -> Result<String> {
    let player = crate::files::values::player(&desk.game, typed)?;
    let summary = format!("{} leaves the campaign", desk.game[player].name);
    desk.decree(Decree::Retire { player }, &summary, reason)?;
    Ok(format!("{summary} with the coming results."))
}

pub fn contact(desk: &Desk, args: &ContactArgs, reason: &str) -> Result<String> {
    let new = args.laid_over(args.current(desk)?)?;
    desk.set_contact(new.clone(), reason)?;
    Ok(describe(desk, &new))
}

pub fn replace(desk: &Desk, args: &ContactArgs, reason: &str) -> Result<String> {
    let new = args.laid_over(Contact { email: None, account: None, ..args.current(desk)? })?;
    desk.replace_player(crate::files::values::player(&desk.game, &args.player)?, new.clone(), reason)?;
    Ok(format!("{}. The old player's orders, link and key no longer count.", describe(desk, &new)))
}

pub fn resend(desk: &Desk, typed: &str, reason: &str) -> Result<String> {
    desk.resend(crate::files::values::player(&desk.game, typed)?, reason)
        .map(|()| "The last report is on its way again.".into())
}

pub fn revoke(desk: &Desk, typed: Option<&str>, reason: &str) -> Result<String> {
    let Some(typed) = typed else {
        desk.revoke(&Recipient::Gm, false, reason)?;
        return Ok("You are logged out everywhere. `turnwarden console` shows your new password.".into());
    };
    let name = desk.game[crate::files::values::player(&desk.game, typed)?].name.clone();
    desk.revoke(&Recipient::Player(name.clone()), false, reason)?;
    Ok(format!("The old link and key no longer work, and {name} is being sent new ones."))
}
