//! What differs between two drafts, line by line.

use serde::Serialize;

use crate::rules::name::Name;
use crate::store::records::Edition;
use crate::text::difference::changed_lines;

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
    let undated = |edition: &Edition| edition.document.with_deadline("…");
    Change {
        reader: new.picture.readers_name().cloned(),
        lines: changed_lines(&old.map(undated).unwrap_or_default(), &undated(new)),
        map: old.is_some_and(|old| {
            old.picture.secrets != new.picture.secrets || (new.picture.reader().is_none() && old.picture != new.picture)
        }),
    }
}
