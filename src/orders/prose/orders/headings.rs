//! Lines such as «Ремонт:» or «Орда:», which order nothing and say what the lines under them are about.

use super::Reader;
use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::recruits::buys;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::words::VERBS;
use crate::rules::name::Name;

fn act_of(item: &Item) -> Option<Act> {
    if let What::Upgrade(_, Some(Sense::Act(act))) = item.what { Some(act) } else { item.act() }
}

fn is_empty(item: &Item) -> bool {
    matches!(
        item.what,
        What::Mark(_) | What::Sense(Sense::Filler | Sense::Link(_) | Sense::Pronoun | Sense::And | Sense::Group)
    )
}

impl Reader<'_> {
    pub(super) fn take_heading(&mut self, line: &Clause) -> bool {
        let has_colon = line.items.last().is_some_and(|last| last.is_mark(Mark::Colon));
        let section = line.items.iter().find_map(act_of);
        let is_a_title = |item: &Item| item.bracketed || matches!(item.what, What::Sense(Sense::Kind(_)));
        let buys = |item: &Item| {
            buys(item) || item.act() == Some(Act::Replenish) && has_colon && line.has(Sense::Link(Link::To))
        };
        let names: Vec<&Item> =
            line.items.iter().filter(|item| !is_empty(item) && !is_a_title(item) && !buys(item)).collect();
        if let [name] = &names[..]
            && let [group] = name.groups()[..]
            && (has_colon || section.is_none() && name.is_rather_a_group() && self.is_only_located(line, group))
        {
            (self.section, self.headed_by) = (section.or(self.section), Some(group.clone()));
            return true;
        }
        let is_a_label =
            |item: &Item| is_empty(item) || act_of(item).is_some_and(|act| !matches!(act, Act::Hold | Act::Ready));
        // A verb alone is an order that lacks its object, unless it is a noun.
        let is_a_verb = |key: &str| section.is_some() && key.is_ascii() && VERBS.get(key).is_some();
        // «Восполняю потери» is whole as it is.
        let is_an_order = line.says(Cue::Losses) && !line.text.words[0].key.ends_with("ие");
        let is_heading = (line.items.len() <= 2 && !is_an_order || has_colon)
            && line.items.iter().all(is_a_label)
            && !(line.items.len() == 1 && is_a_verb(&line.text.words[0].key));
        if is_heading {
            (self.section, self.headed_by) = (section, None);
        }
        is_heading
    }

    /// «Орда (A1)» says nothing but where the group stands.
    fn is_only_located(&self, line: &Clause, group: &Name) -> bool {
        line.items.iter().all(|item| match item.what {
            What::Place(place) => self.position_of(group) == Some(place),
            What::Sense(sense) => matches!(sense, Sense::Group | Sense::Kind(_) | Sense::Filler),
            What::Mark(mark) => matches!(mark, Mark::Open | Mark::Close | Mark::Comma | Mark::Colon),
            _ => item.is_group() && !item.bracketed,
        })
    }
}
