//! Tells what is said of another time, only spoken of, or said to another player, so that it is not obeyed.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::{Form, Mark};

impl Clause<'_> {
    pub(super) fn is_remote(&self) -> bool {
        self.is_of_the_past() || self.names_another_turn() || self.is_a_plan() || self.is_only_spoken_of()
    }

    /// In «грозится уйти на H7» and «восполнять их дороже», an unknown word says what is thought of the order.
    fn is_only_spoken_of(&self) -> bool {
        let verbs: Vec<&Item> = self.items.iter().filter(|item| item.act().is_some() && !item.bracketed).collect();
        let Some(first) = verbs.first().filter(|first| endings::is_an_infinitive(self.key(first))) else {
            return false;
        };
        let is_a_finite_verb = |item: &Item| {
            let key = self.key(item);
            item.words.start < first.words.start && endings::is_a_verb(key) && !endings::is_an_infinitive(key)
        };
        let is_an_opinion = |item: &Item| self.is_cue(item, Cue::Opinion);
        self.unknown().any(|item| is_a_finite_verb(item) && !self.is_cue(item, Cue::LeadsUp) || is_an_opinion(item))
    }

    /// «Грызь, …» opens a sentence that is said to another player.
    pub(super) fn is_an_address(&self) -> bool {
        let is_called = self.text.words.get(self.words().end).is_some_and(|next| next.is(Mark::Comma));
        let is_a_name = |item: &Item| item.what == What::Unknown && self.text.is_capitalised(item.words.start);
        is_called && matches!(&self.items[..], [name] if is_a_name(name))
    }

    /// «Мек всю ночь бегал по H1», «тогда всё ушло на ремонт Химеры». A plain «купил Химеру» is an order.
    fn is_of_the_past(&self) -> bool {
        let is_past = |item: &Item| {
            let key = self.key(item);
            match item.what {
                _ if item.bracketed || key.is_ascii() => false,
                What::Unknown => endings::is_surely_past(key) && !self.text.is_capitalised(item.words.start),
                What::Sense(Sense::Act(Act::Move)) => {
                    endings::is_past(key) && (self.unknown().count() > 0 || self.says(Cue::Exists))
                }
                _ => false,
            }
        };
        // What stands before a colon or a dash may be story that leads up to the order.
        let verb = self.items.iter().rposition(|item| item.act().is_some()).unwrap_or(0);
        let start = self.items[..verb].iter().rposition(|item| matches!(item.what, What::Mark(_))).unwrap_or(0);
        // «Сервиторы начали возводить», «заслужили улучшение»
        let leads_up = |item: &Item| self.is_cue(item, Cue::LeadsUp);
        self.items[start..=verb].iter().any(|item| is_past(item) && !leads_up(item))
    }

    /// «К восьмому», «на седьмом», «на тринадцатый ход»
    fn names_another_turn(&self) -> bool {
        self.items.windows(2).any(|pair| {
            let (link, at) = (self.key(&pair[0]), pair[1].words.start);
            let is_of_a_turn = self.text.words.get(at + 1).is_some_and(|next| next.key.starts_with("ход"));
            matches!(self.text.words[at].form, Form::Ordinal(2..))
                && pair[0].is(Sense::Link(Link::To))
                && !pair[1].is_name()
                && (is_of_a_turn || link == "к" || link == "на" && self.key(&pair[1]).ends_with("ом"))
        })
    }

    /// «Им потом возьму…»
    fn is_a_plan(&self) -> bool {
        let start = self.words().start;
        let before = &self.text.words[start.saturating_sub(3)..start];
        let own = &self.text.words[self.words()];
        (Cue::Afterwards.is_in(before) || Cue::Afterwards.is_in(own)) && Cue::Future.is_in(own)
    }

    /// «…, переезжает на следующий ход» is said of what stands before it.
    pub(super) fn puts_off_the_rest(&self) -> bool {
        self.is_cue(&self.items[0], Cue::PutOff) && !self.any(Item::is_place)
    }

    /// «Аванпост на C3, заложенный ходом раньше, …» tells of what is there.
    pub(super) fn describes_the_last(&self) -> bool {
        self.items[0].act() == Some(Act::Build)
            && ["нный", "нная", "нную"].iter().any(|ending| self.key(&self.items[0]).ends_with(ending))
    }

    /// «Как подрастёт, …»
    pub(super) fn waits_for_something(&self) -> bool {
        matches!(&self.items[..], [how, verb] if Cue::AsSoonAs.begins(&self.text.words[how.words.start..])
            && verb.what == What::Unknown
            && endings::is_third_person(self.key(verb)))
    }
}
