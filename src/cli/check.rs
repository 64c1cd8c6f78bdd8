use anyhow::Result;
use serde_json::json;

use super::context::{Context, block_on, print_json};
use crate::campaign::founding::Files;
use crate::campaign::post::Post;
use crate::config::Config;
use crate::files::fairness;
use crate::i18n::{Language, Phrase, phrase};
use crate::rules::World;
use crate::rules::composition::check_whole;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Player;
use crate::time::Time;
use crate::venues::forum::client::Forum;
use crate::venues::forum::{Reach, Words};
use crate::venues::mail::mailbox::Mailbox;
use crate::venues::mail::outgoing::{Mail, Mailer};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    online: bool,
}

#[derive(Default)]
struct Findings {
    facts: Vec<Phrase>,
    warnings: Vec<Phrase>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let config = context.config()?;
    let files = Files::read(&config.settings)?;
    let mut found = Findings::default();
    found.in_campaign(&config, &files);
    found.in_config(&config);
    found.in_players(&files);
    let online = if args.online { block_on(found.online(context, &config, &files.name)) } else { Ok(()) };
    if context.json {
        let texts = config.settings.texts(&files.name);
        let english =
            |phrases: &[Phrase]| phrases.iter().map(|one| texts.word(Language::ENGLISH, one)).collect::<Vec<_>>();
        print_json(&json!({ "facts": english(&found.facts), "warnings": english(&found.warnings) }))?;
    } else {
        found.facts.iter().try_for_each(|fact| context.say(phrase!("check.ok", fact)))?;
        found.warnings.iter().try_for_each(|warning| context.say(phrase!("check.warning", warning)))?;
    }
    online
}

impl Findings {
    fn in_campaign(&mut self, config: &Config, Files { name, rules, setup }: &Files) {
        let players = &setup.game.players;
        self.facts.push(phrase!("check.size", name, territories = setup.map.size(), players = players.len()));
        let rhythm = &config.settings.rhythm;
        let first = rhythm.orders.after(Time::now() + rhythm.minimum);
        let times: Vec<Time> = std::iter::successors(first, |&time| rhythm.orders.after(time)).take(3).collect();
        self.facts.push(phrase!("check.deadlines", times));
        let starts: Vec<_> = players.iter().map(|player| (player.name.to_string(), player.citadel)).collect();
        self.warnings.extend(fairness::faults(World { rules, map: &setup.map }, &starts));
    }

    fn in_config(&mut self, config: &Config) {
        let settings = &config.settings;
        if settings.private_orders && !settings.reads_replies && settings.public_url.is_none() {
            self.warnings.push(phrase!("check.only_messages"));
        }
        if settings.public_url.as_ref().is_some_and(|url| url.scheme() == "http") {
            self.warnings.push(phrase!("check.not_https"));
        }
        if settings.thread.host_str().is_some_and(|host| host.ends_with(".example.org")) {
            self.warnings.push(phrase!("check.sample_thread"));
        }
        self.warnings.extend(config.missing_credentials());
        if settings.gm.account.is_none() {
            self.warnings.push(phrase!("check.no_gm_account"));
        }
        self.warnings.extend(settings.texts("").omissions());
    }

    fn in_players(&mut self, Files { rules, setup, .. }: &Files) {
        for (army, contact) in setup.game.players.iter().zip(&setup.contacts) {
            let player = &army.name;
            if contact.account.is_none() {
                self.warnings.push(phrase!("check.no_account", player));
            }
            match &contact.email {
                None => self.warnings.push(phrase!("check.no_email", player)),
                Some(email) if email.ends_with("@example.org") => {
                    self.warnings.push(phrase!("check.sample_email", player))
                }
                Some(_) => {}
            }
            if setup.game.turn == 1 {
                self.in_starting_army(army, rules);
            }
        }
    }

    /// It may break the rules if the GM wants it so, but that is more often a slip.
    fn in_starting_army(&mut self, army: &Player, rules: &Ruleset) {
        let player = &army.name;
        self.warnings.extend(army.lacks(rules).into_iter().map(|essential| phrase!("check.lacks", player, essential)));
        let refusals = army.groups.iter().filter_map(|group| check_whole(group, rules).err());
        self.warnings.extend(refusals.map(|refusal| phrase!("check.wrong_group", player, refusal)));
        let points: u64 = army.groups.iter().map(|group| group.points()).sum();
        if points > rules.army.starting_points {
            self.warnings.push(phrase!("check.too_many_points", player, points, limit = rules.army.starting_points));
        }
    }

    async fn online(&mut self, context: &Context, config: &Config, campaign: &str) -> Result<()> {
        self.on_forum(context, config).await?;
        self.in_mail(config, campaign).await
    }

    async fn on_forum(&mut self, context: &Context, config: &Config) -> Result<()> {
        let in_section = |fault| Phrase::from(fault).at("[forum]");
        let mut forum = Forum::new(&config.forum)?;
        let read = forum.read(&Reach::default(), |_: &Post| false).await;
        // Asking for this check is what lets a rejected password be tried again.
        if let Ok(campaign) = context.campaign() {
            forum.note_rejection(&campaign)?;
        }
        let posts = read.map_err(in_section)?.posts.len();
        self.facts.push(phrase!(
            "check.thread_read",
            posts,
            engine = forum.site().await.map_err(in_section)?.engine.name
        ));
        if forum.may_post() {
            forum.prepare(&Words::default()).await.map_err(in_section)?;
        }
        self.facts.push(if forum.may_post() { phrase!("check.may_reply") } else { phrase!("check.by_hand") });
        if forum.has_messages() {
            match forum.read_messages(|_| true).await {
                Ok(_) => self.facts.push(phrase!("check.messages_read")),
                Err(fault) => self.warnings.push(phrase!("check.messages_unread", problem = Phrase::from(fault))),
            }
        }
        Ok(())
    }

    async fn in_mail(&mut self, config: &Config, campaign: &str) -> Result<()> {
        let Some(settings) = &config.mail else { return Ok(()) };
        if let Some(server) = &settings.imap {
            Mailbox::new(server)?.check(Time::now()).await.map_err(|problem| problem.at("[mail.imap]"))?;
            self.facts.push(phrase!("check.mailbox_read", host = server.host));
        }
        let mail = Mail::test(&config.settings, campaign, Time::now())?;
        Mailer::new(settings)?.send(&mail).await.map_err(Phrase::from)?;
        self.facts.push(phrase!("check.mail_sent", email = mail.address));
        Ok(())
    }
}
