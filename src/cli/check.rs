use anyhow::{Context as _, Result};
use chrono::Utc;
use serde::Serialize;

use super::{Context, block_on, print_json};
use crate::campaign::Host;
use crate::config::Config;
use crate::files::campaign::Setup;
use crate::files::fairness;
use crate::i18n::Texts;
use crate::report::notice::Notice;
use crate::rules::composition::check_whole;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Player;
use crate::venues::forum::client::Forum;
use crate::venues::forum::{Post, Reach, Words};
use crate::venues::mail::mailbox::{Cursor, Mailbox};
use crate::venues::mail::outgoing::{Letter, Mailer};

#[derive(clap::Args)]
pub struct Args {
    /// Also log in, read the thread, and send the GM a test mail
    #[arg(long)]
    online: bool,
}

#[derive(Default, Serialize)]
struct Findings {
    facts: Vec<String>,
    warnings: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let config = Config::load(&context.config)?;
    let (name, rules, setup) = Host::read_files(&config)?;
    let texts = config.texts(&name)?;
    let mut found = Findings::default();
    found.files(&config, &name, &rules, &setup);
    let online = if args.online { block_on(found.online(&config, &name, &texts)) } else { Ok(()) };
    if context.json {
        print_json(&found)?;
    } else {
        for line in found
            .facts
            .iter()
            .map(|fact| format!("ok: {fact}"))
            .chain(found.warnings.iter().map(|warning| format!("warning: {warning}")))
        {
            say!("{line}");
        }
    }
    online
}

impl Findings {
    fn files(&mut self, config: &Config, name: &str, rules: &Ruleset, setup: &Setup) {
        let (map, game) = (&setup.map, &setup.game);
        self.facts.push(format!(
            "{name}: {} territories, {} player{}",
            map.size(),
            game.players.len(),
            if game.players.len() == 1 { "" } else { "s" }
        ));
        let deadlines =
            std::iter::successors(config.rhythm.orders.after(Utc::now() + config.rhythm.minimum), |&time| {
                config.rhythm.orders.after(time)
            });
        self.facts.push(format!(
            "deadlines: {}",
            deadlines.take(3).map(|time| config.rhythm.zone.show(time)).collect::<Vec<_>>().join("; ")
        ));
        let starts: Vec<_> = game.players.iter().map(|player| (player.name.to_string(), player.citadel)).collect();
        self.warnings
            .extend(fairness::faults(crate::rules::World { rules, map }, &starts).iter().map(ToString::to_string));
        if config.private_orders && config.mail.imap.is_none() && config.web.public_url.is_none() {
            self.warnings.push(
                "orders must be private, but with no [mail.imap] or public_url they can come only as forum messages"
                    .into(),
            );
        }
        if config.web.public_url.as_ref().is_some_and(|url| url.scheme() == "http") {
            self.warnings.push(
                "public_url is not https, so the players' links and your password would travel unprotected".into(),
            );
        }
        if config.forum.thread.host_str().is_some_and(|host| host.ends_with(".example.org")) {
            self.warnings.push("[forum] still has the sample thread".into());
        }
        let passwords = [Forum::new(&config.forum).err(), Mailer::new(&config.mail).err()];
        self.warnings.extend(passwords.into_iter().flatten().map(|error| format!("{error:#}")));
        if config.gm.account.is_none() {
            self.warnings.push("[gm] has no account_id, so you cannot approve by a post".into());
        }
        for (player, contact) in game.players.iter().zip(&setup.contacts) {
            let placeholder = contact.email.as_ref().is_some_and(|email| email.ends_with("@example.org"));
            let unreachable = [
                (contact.account.is_none(), "has no account_id, so their posts are ignored"),
                (contact.email.is_none(), "has no email, so reports go as forum messages if the forum has them"),
                (placeholder, "still has the sample email"),
            ];
            let faults = unreachable.into_iter().filter(|(applies, _)| *applies).map(|(_, fault)| fault.to_owned());
            let starting = army_faults(player, rules).into_iter().filter(|_| game.turn == 1);
            self.warnings.extend(faults.chain(starting).map(|fault| format!("{} {fault}", player.name)));
        }
    }

    async fn online(&mut self, config: &Config, name: &str, texts: &Texts) -> Result<()> {
        let mut forum = Forum::new(&config.forum)?;
        let read = forum.read(&Reach::default(), |_: &Post| false).await;
        // Asking for this check is what lets a rejected password be tried again.
        if let Ok(host) = Host::open(config.clone()) {
            host.note_login(&forum)?;
        }
        let posts = read.context("[forum]")?.posts;
        self.facts.push(format!(
            "read the last {} posts of the thread, which runs on {}",
            posts.len(),
            forum.site().await?.engine.name
        ));
        if forum.may_post() {
            forum.prepare(&Words::default()).await.context("[forum]")?;
            self.facts.push("the account may reply (nothing was posted)".into());
        } else {
            self.facts.push("the daemon will not post here: it will hand you each post to paste".into());
        }
        if forum.has_messages() {
            match forum.read_messages(|_| true).await {
                Ok(_) => self.facts.push("the account's private messages can be read".into()),
                Err(fault) => {
                    self.warnings.push(format!("private messages: {fault}. If there are none, set messages = false"))
                }
            }
        }
        if let Some(server) = &config.mail.imap {
            Mailbox::new(server)?
                .fetch(Cursor::default(), Utc::now())
                .await
                .map_err(anyhow::Error::msg)
                .context("[mail.imap]")?;
            self.facts.push(format!("the mailbox at {} can be read", server.host));
        }
        Mailer::new(&config.mail)?
            .send(&Letter::to_gm(config, name, texts, &Notice::TestMail, Utc::now())?)
            .await
            .map_err(crate::i18n::Phrase::from)?;
        self.facts.push(format!("sent a test mail to {}", config.gm.email));
        Ok(())
    }
}

/// A starting army may break the rules if the GM wants it so, but it is more often a slip.
fn army_faults(player: &Player, rules: &Ruleset) -> Vec<String> {
    let points: u64 = player.groups.iter().map(|group| group.points()).sum();
    let lacks = player
        .lacks(rules)
        .into_iter()
        .map(|essential| format!("lacks {}", crate::i18n::Phrase::of("essential", &essential)));
    let groups = player
        .groups
        .iter()
        .filter_map(|group| check_whole(group, rules).err())
        .map(|refusal| format!("has a group against the rules: {}", crate::i18n::Phrase::of("refusal", &refusal)));
    let dear = (points > rules.army.starting_points)
        .then(|| format!("starts with {points} pts, over the limit of {}", rules.army.starting_points));
    lacks.chain(groups).chain(dear).collect()
}
