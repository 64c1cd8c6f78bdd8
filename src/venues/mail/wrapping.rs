//! Joins the lines of a plain mail that its sender's program broke.

use crate::orders::blocks::begins_a_statement;

/// Programs break a line before the word that would pass a column between these.
const NARROWEST: usize = 70;
const WIDEST: usize = 80;

/// For text that marks its breaks (RFC 3676).
pub fn unflow(text: &str, drop_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let runs_on = line.ends_with(' ')
            && line != "-- "
            && !line.starts_with('>')
            && lines.peek().is_some_and(|next| !next.starts_with('>'));
        let line = line.strip_prefix(' ').unwrap_or(line);
        joined.push_str(if runs_on && drop_space { line.strip_suffix(' ').unwrap_or(line) } else { line });
        joined.push_str(if runs_on { "" } else { "\n" });
    }
    joined
}

/// For text that does not. An order runs on if the next word would not have fitted, and begins nothing of its own.
pub fn unwrap(text: &str) -> String {
    let width = |text: &str| text.trim_end().chars().count();
    // A long link is left whole by every program.
    let is_unbroken = |line: &str| width(line) > WIDEST && line.trim().contains(' ') && !line.starts_with('>');
    if text.lines().take_while(|line| !line.starts_with('>')).any(is_unbroken) {
        return text.to_owned();
    }
    let mut joined = String::with_capacity(text.len());
    let mut lines = text.lines().peekable();
    let mut runs_on = false;
    while let Some(line) = lines.next() {
        let next = lines.peek().copied().unwrap_or_default();
        let word = next.split(' ').next().unwrap_or_default();
        let is_full = !word.is_empty() && width(line) + 1 + width(word) > NARROWEST;
        runs_on = is_full
            && !word.starts_with(['>', '-', '*', '•', '_', '#'])
            && (runs_on || begins_a_statement(line))
            && !begins_a_statement(next);
        joined.push_str(line.trim_end());
        joined.push(if runs_on { ' ' } else { '\n' });
    }
    joined
}
