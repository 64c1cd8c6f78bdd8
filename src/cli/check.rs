use anyhow::{Context as _, Result};
use chrono::Utc;
use serde::Serialize;

use super::{Context, block_on, local_time, print_json};
use crate::forum::client::Forum;
use crate::forum::{Post, Reach};
use crate::host::Host;
use crate::mail::{Letter, Mailer, Undelivered};
use crate::report::notice::Notice;
use crate::report::texts::Texts;
use crate::rules::composition::check_whole;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Player;
use crate::setup::campaign::Setup;
use crate::setup::config::Config;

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
    let texts = Texts::load(&name, config.rhythm.zone, config.templates.as_deref())?;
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
        self.facts.push(format!("{name}: {} territories, {} players", map.size(), game.players.len()));
        let deadlines =
            std::iter::successors(config.rhythm.orders.after(Utc::now() + config.rhythm.minimum), |&time| {
                config.rhythm.orders.after(time)
            });
        self.facts.push(format!(
            "deadlines: {}",
            deadlines.take(3).map(|time| local_time(time, config.rhythm.zone)).collect::<Vec<_>>().join("; ")
        ));
        let steps = map.distances(map.places().take(1));
        if let Some(place) = map.places().find(|place| steps[place.0] == crate::rules::map::UNREACHABLE) {
            self.warnings.push(format!(
                "the map is in pieces: nothing joins {} to {}",
                map.name(place),
                map.name(crate::rules::map::Place(0))
            ));
        }
        if config.gm.account.is_none() {
            self.warnings.push("[gm] has no account_id, so you can approve only with `turnwarden approve`".into());
        }
        for (player, contact) in game.players.iter().zip(&setup.contacts) {
            let placeholder = contact.email.as_ref().is_none_or(|email| email.ends_with("@example.org"));
            let unreachable = [
                (contact.account.is_none(), "has no account_id, so their posts are ignored"),
                (placeholder, "has no real email, so they get no reports"),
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
        let posts = read.context("the forum")?.posts;
        self.facts.push(format!(
            "read the last {} posts of the thread, which runs on {}",
            posts.len(),
            forum.site().await?.engine.name
        ));
        forum.prepare("", None).await.context("the forum")?;
        self.facts.push("the account may reply (nothing was posted)".into());
        let (language, address) = (config.gm.language, config.gm.email.clone());
        let (document, id) =
            (texts.say(language, "notice", &Notice::TestMail)?, format!("test-{:016x}", rand::random::<u64>()));
        let letter = Letter {
            file_name: id.clone(),
            id,
            date: Utc::now(),
            name: None,
            address,
            reply_to: None,
            subject: format!("[{name}] {}", document.title()),
            language,
            document,
        };
        Mailer::new(&config.mail)?
            .send(&letter)
            .await
            .map_err(|(Undelivered::Address(why) | Undelivered::Server(why))| anyhow::anyhow!(why))?;
        self.facts.push(format!("sent a test mail to {}", config.gm.email));
        Ok(())
    }
}

/// A starting army may break the rules if the GM wants it so, but it is more often a slip.
fn army_faults(player: &Player, rules: &Ruleset) -> Vec<String> {
    let points: u64 = player.groups.iter().map(|group| group.points()).sum();
    let lacks =
        player.lacks(rules).into_iter().map(|essential| format!("lacks {}", Texts::explain("essential", &essential)));
    let groups = player
        .groups
        .iter()
        .filter_map(|group| check_whole(group, rules).err())
        .map(|refusal| format!("has a group against the rules: {}", Texts::explain("refusal", &refusal)));
    let dear = (points > rules.army.starting_points)
        .then(|| format!("starts with {points} pts, over the limit of {}", rules.army.starting_points));
    lacks.chain(groups).chain(dear).collect()
}
