//! Sets a reply's own words apart from the mail that it answers, and from its signature.
//!
//! This matters more than in a post: a report ends in order blocks and a draft begins with its APPROVE line,
//! and many mail programs repeat the old mail with no quote marks.

use std::sync::LazyLock;

use regex::Regex;

use crate::orders::body::{Body, Passage};
use crate::text::document::reference_in;
use crate::text::pattern::pattern;

static OLD_MAIL_BEGINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:-{2,}\s*(?:original message|forwarded message|исходное сообщение|пересылаемое сообщение|пересланное сообщение|перенаправленное сообщение)|\*?(?:from|от|от кого):.*@)",
    )
});
/// "On Monday, X wrote:", and its like.
static ATTRIBUTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:wrote|писал|пишет|@|\d\d:\d\d).{0,200}:$|^On .{0,80}\d\d:\d\d"));
static BOILERPLATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:sent (?:from|with) |get outlook for |отправлено (?:с|из|со) |_{10,}$)"));

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Own,
    Code,
    Quoted,
    Divider,
}

pub fn set_apart(body: Body, subject: &str) -> Body {
    let mut lines: Vec<(Voice, &str)> = Vec::new();
    for passage in &body.0 {
        let (voice, text) = match passage {
            Passage::Prose(text) => (Voice::Own, text.as_str()),
            Passage::Code(text) => (Voice::Code, text.as_str()),
            Passage::Quote(text) => (Voice::Quoted, text.as_str()),
            Passage::Divider => (Voice::Divider, "-"),
        };
        let texts = text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.extend(texts.map(|line| (if line.starts_with('>') { Voice::Quoted } else { voice }, line)));
    }
    mark_history(&mut lines, subject);
    mark_signatures(&mut lines);
    let passage = |run: &[(Voice, &str)]| {
        let text = run.iter().map(|(_, line)| *line).collect::<Vec<_>>().join("\n");
        match run[0].0 {
            Voice::Own => Passage::Prose(text),
            Voice::Code => Passage::Code(text),
            Voice::Quoted => Passage::Quote(text),
            Voice::Divider => Passage::Divider,
        }
    };
    Body(lines.chunk_by(|one, other| one.0 == other.0).map(passage).collect())
}

/// An unquoted old mail runs from its header, or its title, to the reference that ends each of the daemon's mails.
fn mark_history(lines: &mut [(Voice, &str)], subject: &str) {
    let is_title =
        |line: &str| line.len() >= 12 && subject.contains(&format!("] {line} [")) && line.len() < subject.len();
    let mut begun = None;
    let mut after_last = 0;
    for at in 0..lines.len() {
        let (voice, line) = lines[at];
        if reference_in(line).is_some() && (voice != Voice::Quoted || begun.is_some()) {
            // With no sign of where it began, nothing above its end can be trusted.
            lines[begun.take().unwrap_or(after_last)..=at].iter_mut().for_each(|line| line.0 = Voice::Quoted);
            after_last = at + 1;
        } else if voice != Voice::Quoted && (OLD_MAIL_BEGINS.is_match(line) || is_title(line)) {
            begun.get_or_insert(at);
        }
    }
    lines.iter_mut().skip(begun.unwrap_or(usize::MAX)).for_each(|line| line.0 = Voice::Quoted);
    for at in (1..lines.len()).rev() {
        if lines[at].0 == Voice::Quoted && ATTRIBUTION.is_match(lines[at - 1].1) {
            lines[at - 1].0 = Voice::Quoted;
        }
    }
}

/// They are kept as somebody else's words, so that nothing in them is obeyed.
fn mark_signatures(lines: &mut [(Voice, &str)]) {
    let mut signing = false;
    for (voice, line) in lines {
        signing = *voice != Voice::Quoted && (signing || *line == "--");
        if signing || BOILERPLATE.is_match(line) {
            *voice = Voice::Quoted;
        }
    }
}
