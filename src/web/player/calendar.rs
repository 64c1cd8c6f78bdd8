//! The deadline as a file for a calendar. It holds no link, since calendars are often shared.

use anyhow::Result;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use ics::properties::{Description, DtStart, Sequence, Summary, Trigger};
use ics::{Alarm, Event, ICalendar, escape_text};

use crate::campaign::Snapshot;
use crate::i18n::phrase;
use crate::time::Time;
use crate::web::page::Page;

pub fn file(page: Page, Snapshot { campaign, stage, now, .. }: &Snapshot, deadline: Option<Time>) -> Result<Response> {
    let Some(deadline) = deadline else { return page.not_found() };
    let stamp = |time: Time| time.strftime("%Y%m%dT%H%M%SZ").to_string();
    let title = escape_text(page.word(phrase!("page.calendar_event", turn = stage.turn, phase = stage.phase)));
    // With the same id and a higher sequence, a moved deadline replaces the one that was added before.
    let mut event = Event::new(campaign.keys.tag(&format!("deadline {} {}", stage.turn, stage.phase), 12), stamp(*now));
    event.push(Sequence::new((now.as_second() - stage.opened_at.as_second()).max(0).to_string()));
    event.push(DtStart::new(stamp(deadline)));
    event.push(Summary::new(title.clone()));
    event.add_alarm(Alarm::display(Trigger::new("-PT3H"), Description::new(title)));
    let mut calendar = ICalendar::new("2.0", "-//turnwarden//EN");
    calendar.add_event(event);
    Ok(([(header::CONTENT_TYPE, "text/calendar; charset=utf-8")], calendar.to_string()).into_response())
}
