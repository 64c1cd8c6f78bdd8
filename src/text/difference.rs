//! What differs between two texts, line by line.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::document::{Document, Line};

/// Each line that only one of them has, and whether that is the new one.
pub fn changed_lines(old: &Document, new: &Document) -> Vec<(bool, String)> {
    let texts = |document: &Document| -> Vec<String> {
        document.lines().iter().map(Line::text).filter(|text| !text.is_empty()).collect()
    };
    let (old, new) = (texts(old), texts(new));
    let steps = capture_diff_slices(Algorithm::Patience, &old, &new);
    let changes = steps.iter().flat_map(|step| step.iter_changes(&old, &new));
    changes
        .filter(|one| one.tag() != ChangeTag::Equal)
        .map(|one| (one.tag() == ChangeTag::Insert, one.value()))
        .collect()
}
