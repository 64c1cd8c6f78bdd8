//! What differs between two drafts, line by line.

use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::rules::name::Name;
use crate::store::records::Edition;
use crate::text::document::Line;

#[derive(Serialize)]
pub struct Change {
    /// None for the public post.
    reader: Option<Name>,
    /// Each line, and whether it is new.
    lines: Vec<(bool, String)>,
    map: bool,
}

pub fn between(old: &[Edition], new: &[Edition]) -> Vec<Change> {
    let earlier = |edition: &Edition| old.iter().find(|one| one.picture.reader() == edition.picture.reader());
    let all = new.iter().map(|edition| change(earlier(edition), edition));
    all.filter(|change| change.map || !change.lines.is_empty()).collect()
}

fn change(old: Option<&Edition>, new: &Edition) -> Change {
    let texts = |edition: &Edition| {
        let document = edition.document.with_deadline("…");
        document.lines().iter().map(Line::text).filter(|text| !text.is_empty()).collect::<Vec<_>>()
    };
    let before = old.map(texts).unwrap_or_default();
    let after = texts(new);
    let steps = capture_diff_slices(Algorithm::Patience, &before, &after);
    let changed =
        steps.iter().flat_map(|step| step.iter_changes(&before, &after)).filter(|one| one.tag() != ChangeTag::Equal);
    Change {
        reader: new.picture.readers_name().cloned(),
        lines: changed.map(|one| (one.tag() == ChangeTag::Insert, one.value())).collect(),
        map: old.is_some_and(|old| {
            old.picture.secrets != new.picture.secrets || (new.picture.reader().is_none() && old.picture != new.picture)
        }),
    }
}
