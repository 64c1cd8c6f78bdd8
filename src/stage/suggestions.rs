//! A suggestion is made only if the line would be accepted with it.

use crate::orders::lines::Line;
use crate::orders::mistake::Mistake;
use crate::orders::sheet::Standing;
use crate::rules::order::Order;
use crate::rules::verdict::{Refusal, Verdict};

/// Each takes a rehearsal of the whole block. Later lines get no suggestion.
const TRIED: usize = 8;

/// What was typed and what is suggested instead.
type Suggestion<'a> = (&'a str, &'a mut Option<String>);

fn in_mistake(mistake: &mut Mistake) -> Option<Suggestion<'_>> {
    match mistake {
        Mistake::UnknownOrder { typed, suggestion }
        | Mistake::NoSuchPlace { typed, suggestion }
        | Mistake::NoSuchUpgrade { typed, suggestion }
        | Mistake::NotInDescription { typed, suggestion } => Some((typed, suggestion)),
        _ => None,
    }
}

fn in_verdict(verdict: &mut Verdict) -> Option<Suggestion<'_>> {
    match verdict {
        Verdict::Refused(
            Refusal::NoSuchGroup { typed, suggestion }
            | Refusal::NoSuchUnit { typed, suggestion }
            | Refusal::NeverDescribed { typed, suggestion },
        ) => Some((typed.as_str(), suggestion)),
        _ => None,
    }
}

pub fn keep_the_sound(
    lines: &mut [Line<Order>],
    verdicts: &mut [Verdict],
    standing: &Standing,
    rehearse: impl Fn(&Standing) -> (Vec<Line<Order>>, Vec<Verdict>),
) {
    let mut verdicts = verdicts.iter_mut();
    let mut tried = 0;
    for line in lines {
        let found = match &mut line.reading {
            Ok(_) => verdicts.next().and_then(in_verdict),
            Err(mistake) => in_mistake(mistake),
        };
        let Some((typed, suggestion)) = found.filter(|(_, suggestion)| suggestion.is_some()) else { continue };
        tried += 1;
        let mended = line.text.replacen(typed, suggestion.as_deref().unwrap_or_default(), 1);
        let is_accepted = || {
            let mut standing = standing.clone();
            let lines = if line.private { &mut standing.private } else { &mut standing.public };
            lines[line.number - 1] = lines[line.number - 1].replacen(&line.text, &mended, 1);
            let (again, verdicts) = rehearse(&standing);
            let mut verdicts = verdicts.iter();
            let is_refused = again
                .iter()
                .map(|own| (own, own.reading.is_err() || matches!(verdicts.next(), Some(Verdict::Refused(_)))));
            let mut own = is_refused.filter(|(own, _)| (own.number, own.private) == (line.number, line.private));
            own.any(|(own, is_refused)| {
                !is_refused && own.text == mended && own.reading.as_ref().is_ok_and(|order| !order.is_idle())
            })
        };
        if tried > TRIED || !is_accepted() {
            *suggestion = None;
        }
    }
}
