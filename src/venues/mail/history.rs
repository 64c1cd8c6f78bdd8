//! Sets a reply's own words apart from the mail that it answers, and from its signature.
//!
//! This matters more than in a post: a report ends in order blocks and a draft begins with its APPROVE line,
//! and many mail programs repeat the old mail with no quote marks.

use std::sync::LazyLock;

use regex::Regex;

use crate::orders::blocks::begins_a_statement;
use crate::orders::body::{Body, Passage};
use crate::text::document::reference_in;
use crate::text::pattern::pattern;

static OLD_MAIL_BEGINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:-{2,}\s*(?:original message|forwarded message|исходное сообщение|пересылаемое сообщение|пересланное сообщение|перенаправленное сообщение)|\*?(?:from|от|от кого|від|von|de|da|van|od)\s?:.*@)",
    )
});
/// "Subject: …" in any language.
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\*?\p{L}[\p{L}\s.-]{0,24}:\*?\s*(.*?);?$"));
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d:\d\d"));
/// "On Monday, X wrote:" and its like, or the first half of one that has been wrapped.
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:wrote|писал|пишет|писав|schrieb|écrit|escribió|scritto|napisał|@|\d:\d\d).*:$|^On .*\d:\d\d|20\d\d[^\d].*\d:\d\d",
    )
});
static BOILERPLATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:sent (?:from|with) |get outlook for |отправлено (?:с|из|со) |_{10,}$)"));

/// A shorter value could be in the subject by chance.
const SUBJECT_BYTES: usize = 8;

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
    let bare_headers = mark_headers(&mut lines, subject);
    mark_history(&mut lines, subject, &bare_headers);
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

/// Marks each header that a program has put above the old mail. Returns where those begin that no quote follows.
fn mark_headers(lines: &mut [(Voice, &str)], subject: &str) -> Vec<usize> {
    let is_rule = |line: &str| line.len() > 2 && (line.starts_with("--") || line.starts_with("__"));
    let may_belong = |&(voice, line): &(Voice, &str)| {
        voice != Voice::Quoted
            && (is_rule(line) || FIELD.is_match(line) || ATTRIBUTION.is_match(line))
            && !begins_a_statement(line)
    };
    let mut bare = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let end = at + lines[at..].iter().take_while(|line| may_belong(line)).count();
        if is_header(&lines[at..end], subject) {
            lines[at..end].iter_mut().for_each(|line| line.0 = Voice::Quoted);
            bare.extend(lines.get(end).is_some_and(|next| next.0 != Voice::Quoted).then_some(at));
        }
        at = end + 1;
    }
    bare
}

/// It is known by its first words, or by fields that repeat the subject, or that give an address and a time.
fn is_header(lines: &[(Voice, &str)], subject: &str) -> bool {
    let values: Vec<&str> = lines.iter().filter_map(|(_, line)| Some(FIELD.captures(line)?.get(1)?.as_str())).collect();
    let has = |test: &dyn Fn(&str) -> bool| values.iter().any(|value| test(value));
    lines.iter().any(|(_, line)| OLD_MAIL_BEGINS.is_match(line))
        || (values.len() >= 2 && has(&|value| value.len() >= SUBJECT_BYTES && subject.contains(value)))
        || (values.len() >= 3 && has(&|value| value.contains('@')) && has(&|value| CLOCK.is_match(value)))
}

/// An unquoted old mail runs from its header, or its title, to the reference that ends each of the daemon's mails.
fn mark_history(lines: &mut [(Voice, &str)], subject: &str, bare_headers: &[usize]) {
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
        } else if bare_headers.binary_search(&at).is_ok() || (voice != Voice::Quoted && is_title(line)) {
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
