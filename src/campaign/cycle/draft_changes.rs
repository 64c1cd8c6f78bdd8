//! What the GM is sent when a draft replaces one that they have already read: only the difference.

use anyhow::Result;
use serde::Serialize;

use crate::campaign::outbox::parcel::undated;
use crate::campaign::snapshot::Snapshot;
use crate::i18n::phrase;
use crate::report::draft::{Caution, DraftNote};
use crate::rules::name::Name;
use crate::store::records::{Draft, Edition};
use crate::text::difference::changed_lines;
use crate::text::document::Document;

const LAYOUT: &str = "draft-change.txt";
const LINES_SHOWN: usize = 12;

#[derive(Serialize)]
struct Change<'a> {
    turn: u32,
    code: &'a str,
    earlier: &'a str,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    /// Whose report it is.
    reader: Option<Name>,
    is_post: bool,
    lines: Vec<ChangedLine>,
    more: usize,
}

#[derive(Serialize)]
struct ChangedLine {
    is_new: bool,
    text: String,
}

pub fn since(snapshot: &Snapshot, earlier: &Draft, note: &DraftNote, editions: &[Edition]) -> Result<Document> {
    let campaign = snapshot.campaign;
    let language = campaign.settings.gm.language;
    let covering = |own: &DraftNote| {
        let mut same = DraftNote { code: String::new(), ..own.clone() };
        same.cautions.retain(|caution| !matches!(caution, Caution::Rerun { .. }));
        campaign.texts.render(language, super::DRAFT_LAYOUT, &same)
    };
    let mut parts = vec![difference(&covering(&earlier.note)?, &covering(note)?)];
    // It heads this part already.
    let heading = campaign.texts.word(language, &phrase!("draft.cautions"));
    parts[0].lines.retain(|line| line.text != heading);
    let before = snapshot.store.editions_of(earlier.id)?;
    for edition in editions {
        let reader = edition.picture.reader();
        let was = before.iter().find(|one| one.picture.reader() == reader).map(|was| undated(campaign, was));
        let part = difference(&was.unwrap_or_default(), &undated(campaign, edition));
        parts.push(Part { reader: edition.picture.readers_name().cloned(), is_post: reader.is_none(), ..part });
    }
    parts.retain(|part| !part.lines.is_empty());
    Ok(campaign.texts.render(
        language,
        LAYOUT,
        &Change { turn: note.turn, code: &note.code, earlier: &earlier.code, parts },
    )?)
}

/// Of what is read, which the folded rolls are not.
fn difference(old: &Document, new: &Document) -> Part {
    let changed = changed_lines(&old.unfolded(), &new.unfolded());
    let mut lines: Vec<_> = changed.into_iter().map(|(is_new, text)| ChangedLine { is_new, text }).collect();
    let more = lines.len().saturating_sub(LINES_SHOWN);
    lines.truncate(LINES_SHOWN);
    Part { reader: None, is_post: false, lines, more }
}
