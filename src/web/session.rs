//! A GM's session is a sealed cookie, so none has to be stored, and logging out or `revoke` ends them all.

use anyhow::Result;
use axum::http::{HeaderMap, HeaderName, header};
use cookie::{Cookie, SameSite};

use crate::campaign::Campaign;
use crate::campaign::keys::same_secret;
use crate::campaign::secrets::{self, Holder};
use crate::time::{Span, Time};

const LIFE: Span = Span::from_hours(30 * 24);

/// A request with this header came by the public address, and not over loopback.
pub const PROXIED: &str = "x-forwarded-for";

pub type SetCookie = [(HeaderName, String); 1];

/// Browsers share cookies between ports, so each campaign's has its own name.
fn name(campaign: &Campaign) -> String {
    format!("turnwarden-{}", campaign.keys.tag("cookie", 4))
}

fn seal(campaign: &Campaign, text: &str) -> Result<String> {
    campaign.store.read(|store| match store.logouts()? {
        0 => secrets::seal(&campaign.keys, store, text),
        logouts => secrets::seal(&campaign.keys, store, &format!("{text} after {logouts}")),
    })
}

fn set(campaign: &Campaign, headers: &HeaderMap, value: String, life: Span) -> SetCookie {
    // The console may also be opened directly, over plain HTTP on loopback.
    let is_https = campaign.settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let cookie = Cookie::build((name(campaign), value))
        .max_age(cookie::time::Duration::seconds(life.as_secs()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https && headers.contains_key(PROXIED));
    [(header::SET_COOKIE, cookie.to_string())]
}

/// A second GM's is good only for as long as their own password is.
fn proof(campaign: &Campaign, gm: &Holder, end: &str) -> Result<String> {
    let own = match gm {
        Holder::Member(member) => format!(" {} {}", member.nick.key(), member.salt),
        Holder::Gm | Holder::Player(_) => String::new(),
    };
    seal(campaign, &format!("session {end}{own}"))
}

pub fn begin(campaign: &Campaign, gm: &Holder, headers: &HeaderMap, now: Time) -> Result<SetCookie> {
    let end = (now + LIFE).as_second().to_string();
    Ok(set(campaign, headers, format!("{end}.{}", proof(campaign, gm, &end)?), LIFE))
}

pub fn end(campaign: &Campaign, headers: &HeaderMap, now: Time) -> Result<SetCookie> {
    if form_token(campaign, headers, now)?.is_some() {
        campaign.store.write(|store| store.set_logouts(store.logouts()? + 1))?;
    }
    Ok(set(campaign, headers, String::new(), Span::ZERO))
}

/// If a GM is logged in, the token that this session's forms must carry.
pub fn form_token(campaign: &Campaign, headers: &HeaderMap, now: Time) -> Result<Option<String>> {
    Ok(of(campaign, headers, now)?.map(|(_, token)| token))
}

/// The same, and which GM it is.
pub fn of(campaign: &Campaign, headers: &HeaderMap, now: Time) -> Result<Option<(Holder, String)>> {
    let members = campaign.store.read(|store| store.members())?.into_iter().map(Holder::Member);
    let gms: Vec<Holder> = members.filter(Holder::is_gm).chain([Holder::Gm]).collect();
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let name = name(campaign);
    for cookie in lines.flat_map(Cookie::split_parse).flatten().filter(|cookie| cookie.name() == name) {
        let Some((end, given)) = cookie.value().split_once('.') else { continue };
        let is_live = end.parse().is_ok_and(|end: i64| end > now.as_second());
        for gm in gms.iter().filter(|_| is_live) {
            if same_secret(given, &proof(campaign, gm, end)?) {
                return Ok(Some((gm.clone(), seal(campaign, &format!("form {end}"))?)));
            }
        }
    }
    Ok(None)
}
