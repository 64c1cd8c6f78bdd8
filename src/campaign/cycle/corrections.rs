//! What the GM is sent when a draft replaces one that they have already read: only the difference.

use anyhow::Result;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::campaign::outbox::parcel::undated;
use crate::campaign::snapshot::Snapshot;
use crate::report::notice::{Caution, DraftNote};
use crate::rules::name::Name;
use crate::store::records::{Draft, Edition};
use crate::text::document::{Document, Kind};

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
    let texts = |document: &Document| -> Vec<String> {
        document.unfolded().lines().iter().filter(|line| line.kind != Kind::Blank).map(|line| line.text()).collect()
    };
    let (old, new) = (texts(old), texts(new));
    let mut lines = Vec::new();
    for (tag, removed, added) in
        capture_diff_slices(Algorithm::Patience, &old, &new).iter().map(|step| step.as_tag_tuple())
    {
        let changed = old[removed].iter().map(|text| (false, text)).chain(new[added].iter().map(|text| (true, text)));
        lines.extend(
            changed.filter(|_| tag != DiffTag::Equal).map(|(is_new, text)| ChangedLine { is_new, text: text.clone() }),
        );
    }
    let more = lines.len().saturating_sub(LINES_SHOWN);
    lines.truncate(LINES_SHOWN);
    Part { reader: None, is_post: false, lines, more }
}
