//! Writes a document in the forum's markup, in as many parts as its length limit calls for.

use anyhow::Result;

use crate::campaign::Campaign;
use crate::campaign::outbox::parcel::reference_line;
use crate::store::records::Label;
use crate::text::document::Document;
use crate::text::markup::Markup;

/// Room for the lines with the reference and the picture.
const FOOTER_CHARS: usize = 160;

pub struct Part {
    pub reference: String,
    /// It ends in the reference.
    pub text: String,
}

pub fn split(
    campaign: &Campaign,
    markup: &Markup,
    document: &Document,
    label: &Label,
    limit: usize,
) -> Result<Vec<Part>> {
    let parts = markup.split(document.lines(), limit.saturating_sub(FOOTER_CHARS));
    let count = parts.len();
    let part = |(number, lines): (usize, Vec<_>)| {
        let reference = campaign.keys.reference(label, number);
        Ok(Part { text: markup.write_part(&lines, &reference_line(campaign, &reference, number, count)?), reference })
    };
    (1..).zip(parts).map(part).collect()
}
