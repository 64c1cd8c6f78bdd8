//! Notices lines that were meant as orders or as a report, and stand under no header.

use super::tokens::{Token, is_coordinate, short_tokens, split_figures};
use super::words::{ANSWERS, Answer, EVERYONE, FIGURES, Figure, HEADINGS, Heading, LOSSES, VERBS};

/// The line after an `ORDERS` that names no turn.
pub fn under_a_bare_header<'a>(lines: &[&'a str]) -> Option<&'a str> {
    lines.windows(2).find(|pair| HEADINGS.whole(&short_tokens(pair[0])) == Some(Heading::Orders)).map(|pair| pair[1])
}

/// The first line that was plainly meant for a BATTLE block.
pub fn headless_report<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let is_loss = |tokens: &[Token]| {
        (1..tokens.len().min(4)).any(|at| LOSSES.prefix(&tokens[at..]).is_some_and(|(_, rest)| rest.len() <= 2))
    };
    let has_losses = lines.iter().any(|line| is_loss(&short_tokens(line)));
    let is_meant = |tokens: &[Token]| match (HEADINGS.prefix(tokens), ANSWERS.prefix(tokens)) {
        (Some((Heading::Battle, [number, rest @ ..])), _) => {
            number.word().starts_with(|c: char| c.is_ascii_digit()) && ANSWERS.prefix(rest).is_some()
        }
        (_, Some((Answer::Confirm, [code]))) => {
            code.word().chars().count() == 4 && !code.text.contains(char::is_lowercase)
        }
        (_, Some((Answer::Winner | Answer::Draw, rest))) => rest.len() <= 3 && has_losses,
        _ => false,
    };
    lines.iter().copied().find(|line| is_meant(&short_tokens(line)))
}

/// The first line that was plainly meant as an order or a header.
pub fn headless_order<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let lines: Vec<(&str, Vec<Token>)> = lines.iter().map(|&line| (line, short_tokens(line))).collect();
    let begins_with_verb = |tokens: &[Token]| VERBS.prefix(tokens).is_some() && tokens.len() <= 6;
    let is_heading = |tokens: &[Token]| matches!(HEADINGS.prefix(tokens), Some((Heading::Orders, _)));
    let several = lines
        .iter()
        .filter(|(_, tokens)| begins_with_verb(tokens) || (is_heading(tokens) && tokens.len() <= 2))
        .count()
        > 1;
    let is_order = |tokens: &[Token]| {
        let has_verb = (0..tokens.len().min(4)).any(|at| VERBS.prefix(&tokens[at..]).is_some());
        let priced = split_figures(tokens).iter().any(|part| FIGURES.get(part.word()) == Some(Figure::Points));
        let numbered_heading = is_heading(tokens) && tokens.iter().take(4).any(|token| token.number().is_some());
        let placed = tokens.len() <= 8 && tokens.last().is_some_and(is_coordinate);
        let after_verb = VERBS.prefix(tokens).map_or(&[][..], |(_, rest)| rest);
        let headed = HEADINGS.prefix(tokens).is_some_and(|(_, rest)| is_heading(tokens) && begins_with_verb(rest));
        (has_verb && (placed || numbered_heading))
            || headed
            || (after_verb.len() <= 3 && after_verb.iter().skip(1).any(is_coordinate))
            || EVERYONE.whole(after_verb).is_some()
            || (priced && VERBS.prefix(tokens).is_some())
            || (several && begins_with_verb(tokens))
    };
    lines.into_iter().find(|(line, tokens)| is_order(tokens) && !line.ends_with('?')).map(|(line, _)| line)
}
