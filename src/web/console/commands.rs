//! Carries out the command of a form, once.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::PoisonError;

use super::pages::page;
use crate::campaign::changes;
use crate::campaign::cycle::draft;
use crate::campaign::gm::{self, Failure, Outcome, Refusal};
use crate::campaign::secrets::Holder;
use crate::store::records::Reason;
use crate::time::Time;
use crate::web::fields::Fields;
use crate::web::site::Site;

const ANSWERS_KEPT: usize = 20;

/// The same form from the same showing of a page is a double click, and gets the first one's answer. Returns the
/// number that the answer is kept under.
pub fn carry_out_once(site: &Site, who: &Holder, fields: &Fields, now: Time) -> Result<u32, Failure> {
    let mut said = site.said.lock().unwrap_or_else(PoisonError::into_inner);
    let number = match fields.is_ticked("visit") {
        true => BuildHasherDefault::<DefaultHasher>::new().hash_one(&fields.0) as u32,
        false => rand::random(),
    };
    if said.iter().all(|(earlier, _)| *earlier != number) {
        let outcome = carry_out(site, who, fields, now)?;
        let answer = outcome.document(&site.texts, page(site).language);
        said.push_front((number, answer.map(|answer| answer.html()).unwrap_or_default()));
        said.truncate(ANSWERS_KEPT);
    }
    Ok(number)
}

fn carry_out(site: &Site, who: &Holder, fields: &Fields, now: Time) -> Result<Outcome, Failure> {
    let reason = Reason::Given { text: fields.text("reason").trim().to_owned() };
    let outcome = changes::make(&site.campaign, now, |tx| {
        Refusal::MovedOn.unless(fields.text("stage") == tx.stage.id.to_string())?;
        let command = fields.with_report(tx).command().map_err(|problem| Refusal::Mistyped { problem })?;
        let second_gm = if let Holder::Member(member) = who { Some(member.nick.as_str()) } else { None };
        tx.signed(second_gm, |tx| gm::execute(tx, &command, &reason))
    })?;
    // So that the next page shows the new draft. If this fails, the daemon's own try will tell the GM.
    let _ = draft::refresh(&site.campaign, now);
    site.note_a_change();
    Ok(outcome)
}
