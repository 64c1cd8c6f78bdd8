use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::json;

use super::context::{Context, print_json};
use crate::campaign::cycle::DRAFT_LAYOUT;
use crate::campaign::gm::{lookup, status};
use crate::campaign::outbox::parcel::{undated, whole_draft};
use crate::campaign::{Campaign, Snapshot, changes};
use crate::daemon::presence;
use crate::i18n::phrase;
use crate::time::Time;

/// The campaign, with a draft that is what approving it would send.
pub fn up_to_date(context: &Context) -> Result<Campaign> {
    let campaign = context.campaign()?;
    changes::check_draft(&campaign, Time::now())?;
    presence::ring(&campaign.store);
    Ok(campaign)
}

pub fn show(context: &Context) -> Result<()> {
    up_to_date(context)?.look(Time::now(), |snapshot| print(context, snapshot))
}

fn print(context: &Context, snapshot: &Snapshot) -> Result<()> {
    let campaign = snapshot.campaign;
    let language = campaign.settings.gm.language;
    let waiting = lookup::draft(snapshot)?;
    let editions = snapshot.store.editions_of(waiting.id)?;
    let note = &waiting.note;
    if !context.json {
        let covering = campaign.texts.render(language, DRAFT_LAYOUT, note)?;
        say!("{}", whole_draft(campaign, covering, &editions, language)?.plain());
        return Ok(());
    }
    let mut texts: BTreeMap<_, _> =
        editions.iter().map(|one| (one.picture.readers_name(), undated(campaign, one).plain())).collect();
    let public = texts.remove(&None);
    let warnings = note.cautions.iter().map(|caution| Ok(campaign.texts.say(language, "caution", caution)?.plain()));
    let warnings: Vec<String> = warnings.collect::<Result<_>>()?;
    let reports: BTreeMap<_, _> = texts.into_iter().filter_map(|(reader, text)| Some((reader?, text))).collect();
    print_json(
        &json!({ "code": note.code, "turn": note.turn, "phase": note.phase, "warnings": warnings, "public": public, "reports": reports }),
    )
}

pub fn paste(context: &Context) -> Result<()> {
    let postings = context.campaign()?.look(Time::now(), status::posts_to_paste)?;
    let texts: Vec<String> = postings.into_iter().map(|posting| posting.text).collect();
    if context.json {
        return print_json(&texts);
    }
    ensure!(!texts.is_empty(), phrase!("refused.nothing_to_paste"));
    say!("{}", texts.join(&format!("\n\n-------- {} --------\n\n", context.word(phrase!("cli.next_post")))));
    Ok(())
}
