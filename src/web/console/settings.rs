//! Changes the config and the ruleset in their own files, and has the program read them again.

use std::path::Path;

use anyhow::Result;
use axum::response::Response;
use serde_json::{Value, json};

use crate::campaign::gm::{Failure, Refusal};
use crate::campaign::settings::Settings;
use crate::config::Config;
use crate::config::editing::Editing;
use crate::files::source::Source;
use crate::files::{private, ruleset, values};
use crate::i18n::{Phrase, phrase};
use crate::rules::ruleset::{Ruleset, Term};
use crate::store::explain;
use crate::time::Zone;
use crate::web::deadline_form;
use crate::web::fields::Fields;
use crate::web::page::Page;
use crate::web::site::{Hosting, Site};

const HOURS: [&str; 3] = ["minimum_hours", "remind_hours", "grace_hours"];
const ADDRESSES: [&str; 2] = ["domain", "public_url"];
const RULES: [&str; 10] = [
    "army.starting_points",
    "army.territory_limit",
    "supply.repair_damaged_percent",
    "supply.repair_wreck_percent",
    "stealth.detect",
    "raids.intercept",
    "recovery.survive",
    "experience.took_part",
    "experience.won",
    "experience.kill",
];

/// None in the demo, whose files are its own.
pub fn view(site: &Site) -> Result<Option<Value>> {
    let Hosting::Real { config, .. } = &site.hosting else { return Ok(None) };
    let settings = &site.campaign.settings;
    let Settings { rhythm, gm, .. } = settings;
    let weekly = deadline_form::read(&rhythm.orders, &rhythm.zone, (site.clock)());
    let written = Editing::of(Source::read(config)?)?;
    let mut values = json!({
        "zone": rhythm.zone.to_string(),
        "clock": "20:00",
        "private_orders": settings.private_orders,
        "resolve_when_ready": rhythm.resolve_when_ready,
        "gm_email": gm.email.as_deref().unwrap_or_default(),
        "campaign_name": site.campaign.name,
    });
    for name in ADDRESSES {
        values[name] = written.get(&format!("web.{name}")).and_then(|value| value.as_str()).unwrap_or_default().into();
    }
    let hours =
        HOURS.into_iter().zip([rhythm.minimum, rhythm.remind, rhythm.grace].map(|span| span.as_hours().to_string()));
    weekly.iter().flatten().cloned().chain(hours).for_each(|(name, value)| values[name] = value.into());
    let rules = rules_file(settings, config)?;
    let numbers = numbers(&ruleset::parse(&rules.source())?);
    numbers.iter().for_each(|(path, _)| values[path] = number_at(&rules, path).into());
    let label = |(path, label): &(String, Phrase)| (path.clone(), site.texts.word(gm.language, label));
    let passwords = ["forum", "mail.smtp"].map(|section| written.get(&format!("{section}.password_file")).is_some());
    Ok(Some(json!({
        "values": values,
        "own_schedule": written.get("schedule.deadlines").and_then(|value| value.as_str()).filter(|_| weekly.is_none()),
        "zones": Zone::names(),
        "has_mail": settings.sends_letters(),
        "passwords": passwords,
        "numbers": numbers.iter().map(label).collect::<Vec<_>>(),
    })))
}

/// Where each is in the file, and what it is called.
fn numbers(rules: &Ruleset) -> Vec<(String, Phrase)> {
    let named = RULES
        .map(|path| (path.to_owned(), Phrase::named(&format!("page.{}", path.rsplit('.').next().unwrap_or(path)))));
    let incomes = rules
        .terrains
        .iter()
        .enumerate()
        .filter(|(_, row)| !row.impassable)
        .map(|(at, row)| (format!("terrains.{at}.income"), phrase!("page.income_of", name = row.name())));
    let costs = rules
        .buildings
        .iter()
        .enumerate()
        .map(|(at, row)| (format!("buildings.{at}.cost"), phrase!("page.cost_of", name = row.name())));
    let sizes = ["line", "raider", "stealth", "patrol"].into_iter().flat_map(|kind| {
        [
            (format!("groups.{kind}.min_points"), phrase!("page.min_points", kind)),
            (format!("groups.{kind}.max_points"), phrase!("page.max_points", kind)),
        ]
    });
    named.into_iter().chain(incomes).chain(costs).chain(sizes).collect()
}

fn number_at(rules: &Editing, path: &str) -> i64 {
    rules.get(path).and_then(|value| value.as_integer()).unwrap_or(0)
}

/// A campaign on the built-in rules is given a copy of them to change.
fn rules_file(settings: &Settings, config: &Path) -> Result<Editing, Phrase> {
    let copy = || Ok(Source::new(config.with_file_name("own-rules.toml"), ruleset::BUILT_IN));
    Editing::of(settings.ruleset_file.as_deref().map_or_else(copy, Source::read)?)
}

pub fn save(site: &Site, page: Page, fields: &Fields) -> Result<Response, Failure> {
    let Hosting::Real { config, reload, .. } = &site.hosting else { return Ok(page.not_found()?) };
    save_files(site, config, fields).map_err(|problem| Refusal::Mistyped { problem })?;
    reload.asked.notify_one();
    Ok(page.show("saved.html", json!({ "next": "./settings" }))?)
}

/// None if no number has been changed.
fn changed_rules(settings: &Settings, config: &Path, fields: &Fields) -> Result<Option<Editing>, Phrase> {
    let mut rules = rules_file(settings, config)?;
    let mut is_changed = false;
    for (path, label) in numbers(&ruleset::parse(&rules.source())?) {
        let Some(typed) = fields.optional(&path) else { continue };
        let number: u32 = typed.parse().map_err(|_| phrase!("form.not_a_number", field = label, typed))?;
        if i64::from(number) != number_at(&rules, &path) {
            rules.set(&path, i64::from(number));
            is_changed = true;
        }
    }
    if !is_changed {
        return Ok(None);
    }
    // It may name a turn that has been played.
    rules.remove("from_turn");
    ruleset::parse(&rules.source())?;
    Ok(Some(rules))
}

/// Nothing is written until all of the form has passed.
fn save_files(site: &Site, config: &Path, fields: &Fields) -> Result<(), Phrase> {
    let rhythm = &site.campaign.settings.rhythm;
    let now = (site.clock)();
    let mut written = Editing::of(Source::read(config)?)?;
    // Writing the same choice again could shift a fortnightly schedule by a week.
    let is_changed = |present: [(&str, String); 4]| present.iter().any(|(name, value)| fields.text(name) != value);
    if deadline_form::read(&rhythm.orders, &rhythm.zone, now).map_or(fields.is_ticked("replace_schedule"), is_changed) {
        deadline_form::write(&mut written, fields, now)?;
    }
    for (name, present) in HOURS.into_iter().zip([rhythm.minimum, rhythm.remind, rhythm.grace]) {
        let hours = i64::from(fields.required_number(name)?);
        if hours != present.as_hours() {
            written.set(&format!("schedule.{name}"), hours);
        }
    }
    written.set("private_orders", fields.is_ticked("private_orders"));
    written.set("schedule.resolve_when_ready", fields.is_ticked("resolve_when_ready"));
    if site.campaign.settings.sends_letters() {
        written.set("gm.email", fields.required("gm_email")?);
    }
    for name in ADDRESSES {
        let path = format!("web.{name}");
        match fields.optional(name) {
            Some(address) => written.set(&path, address),
            None => written.remove(&path),
        }
    }
    let name = fields.optional("campaign_name").map(|typed| values::name(&typed)).transpose()?;
    let source = written.source();
    Config::parse(&source)?.missing_credentials().next().map_or(Ok(()), Err)?;
    if let Some(rules) = changed_rules(&site.campaign.settings, config, fields)? {
        rules.save()?;
        if site.campaign.settings.ruleset_file.is_none() {
            written.set("ruleset", "own-rules.toml");
        }
    }
    for (field, section) in [("new_forum_password", "forum"), ("new_mail_password", "mail.smtp")] {
        let file = written.get(&format!("{section}.password_file")).and_then(|value| value.as_str());
        if let Some(file) = file.filter(|_| fields.is_ticked(field)) {
            private::write(&source.beside(file.trim()), fields.text(field))?;
        }
    }
    if fields.is_ticked("new_forum_password") {
        // Even the same password is tried again, since the GM may have unlocked the account.
        site.campaign.store.write(|store| store.set_rejected_login(None)).map_err(|error| explain(&error))?;
    }
    if let Some(name) = name.filter(|name| name.as_str() != site.campaign.name) {
        let mut file = Editing::of(Source::read(&site.campaign.settings.campaign_file)?)?;
        file.set("name", name.as_str());
        file.save()?;
    }
    written.save()
}
