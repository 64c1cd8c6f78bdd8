//! The check of each step.

use std::path::Path;

use super::answers::{Answers, SeenPost};
use super::providers;
use crate::campaign::post::Post;
use crate::config::Config;
use crate::files::private;
use crate::i18n::{Phrase, phrase};
use crate::time::Time;
use crate::venues::forum::client::Forum;
use crate::venues::forum::{Reach, Words};
use crate::venues::mail::mailbox::Mailbox;
use crate::venues::mail::outgoing::{Mail, Mailer};
use crate::web::fields::Fields;

pub const STEPS: [&str; 6] = ["thread", "account", "gm", "mail", "deadline", "map"];
const POSTS_SHOWN: usize = 3;
const CHARS_SHOWN: usize = 140;

/// `at` is the step's place among them, and `fields` are its form's.
pub async fn check(answers: &mut Answers, dir: &Path, at: usize, fields: &Fields, now: Time) -> Result<(), Phrase> {
    let config = Config::parse(&answers.config(dir, at + 1, now)?)?;
    let keep_password = |field, file| match dir.join(file) {
        // It is never shown again, so an empty field means the one that was given before.
        path if path.exists() && !fields.is_ticked(field) => Ok(()),
        path => fields.required(field).and_then(|_| private::write(&path, fields.text(field))),
    };
    match STEPS[at] {
        "thread" => {
            let mut forum = Forum::new(&config.forum)?;
            forum.site().await?;
            // A forum that shows guests nothing is read at the next step.
            note(
                answers,
                &forum.read(&Reach::default(), |_: &Post| false).await.map(|read| read.posts).unwrap_or_default(),
            );
            Ok(())
        }
        "account" => {
            config.forum.login.iter().try_for_each(|_| keep_password("forum_password", "forum-password"))?;
            read_thread(answers, &config).await
        }
        "mail" if config.mail.is_some() => {
            keep_password("mail_password", "mail-password")?;
            let provider = providers::of(fields.text("mailbox")).filter(|_| !fields.is_ticked("smtp_host"));
            send_test_mail(&config, now).await.map_err(|problem| match provider {
                Some(providers::Provider { name, servers: Some(servers), .. }) => {
                    phrase!(
                        "setup.app_password",
                        problem,
                        name,
                        how = Phrase::named(&format!("setup.{}", servers.advice))
                    )
                }
                _ => phrase!("setup.mail_failed", problem),
            })
        }
        "mail" if !answers.has_messages => Err(phrase!("forum.no_messages")),
        "map" => answers.campaign(dir).map(drop),
        _ => Ok(()),
    }
}

/// As the daemon will, with all that it must be able to do there.
pub async fn read_thread(answers: &mut Answers, config: &Config) -> Result<(), Phrase> {
    let mut forum = Forum::new(&config.forum)?;
    note(answers, &forum.read(&Reach::default(), |_: &Post| false).await?.posts);
    if forum.may_post() {
        forum.prepare(&Words::default()).await?;
    }
    answers.has_messages = forum.has_messages() && forum.read_messages(|_| true).await.is_ok();
    Ok(())
}

fn note(answers: &mut Answers, posts: &[Post]) {
    let seen = |post: &Post| SeenPost {
        author: post.author.clone(),
        text: post.body.text().chars().take(CHARS_SHOWN).collect(),
    };
    answers.posts = posts[posts.len().saturating_sub(POSTS_SHOWN)..].iter().map(seen).collect();
    answers.posters.clear();
    for poster in posts.iter().filter_map(|post| Some((post.author_id.clone()?, post.author.clone()))) {
        if !answers.posters.contains(&poster) {
            answers.posters.push(poster);
        }
    }
}

async fn send_test_mail(config: &Config, now: Time) -> Result<(), Phrase> {
    let Some(mail) = &config.mail else { return Ok(()) };
    if let Some(server) = &mail.imap {
        Mailbox::new(server)?.check(now).await?;
    }
    let name = config.settings.texts("").word(config.settings.language, &phrase!("campaign_file.usual_name"));
    Ok(Mailer::new(mail)?.send(&Mail::test(&config.settings, &name, now)?).await?)
}
