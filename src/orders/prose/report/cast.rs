//! Who did what to whom in a clause, by the verb's voice, the cases and the order of the words.

use super::clauses::Clause;
use super::items::{Fighter, Item, SENSES, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings::{self, Agreement};
use crate::orders::prose::scan::{Text, Word};
use crate::rules::battle::Role;

/// The unit that was harmed and the one that did it, each as where it stands in the clause.
pub struct Cast {
    pub victim: Option<usize>,
    pub killer: Option<usize>,
    /// The verb is said of the one who did it.
    pub is_active: bool,
}

impl Clause<'_> {
    pub fn is_uninflected(&self, at: usize) -> bool {
        matches!(&self.items[at].what, What::Unit(mention) if mention.uninflected)
    }

    pub fn is_a_likeness(&self, at: usize) -> bool {
        matches!(&self.items[at].what, What::Unit(mention) if mention.is_loose())
            && !self.text.is_capitalised(self.items[at].words.start)
    }

    /// The unit that an item fits best.
    pub fn likeliest(&self, at: usize) -> Option<&Fighter> {
        if let What::Unit(mention) = &self.items[at].what { Some(&mention.things[0].0) } else { None }
    }

    /// As in «уничтожен Нобами» or "killed by Nobz".
    pub fn is_agent(&self, at: usize) -> bool {
        let before = self.items[..at].iter().rfind(|item| !item.is(Sense::Filler) && item.side().is_none());
        let is_single = self.likeliest(at).is_none_or(|unit| unit.models == 1);
        before.is_some_and(|item| item.is(Sense::By))
            || self.is_the_cause(at)
            || !self.is_uninflected(at)
                && self.text.words[self.items[at].words.clone()]
                    .iter()
                    .take_while(|word| !Cue::Preposition.is(word))
                    .any(|word| endings::is_instrumental(&word.key, is_single))
    }

    /// «…потеряли троих от веспидов», but not «от веспидов осталось трое».
    fn is_the_cause(&self, at: usize) -> bool {
        let mut before =
            (0..at).rev().take_while(|&at| self.items[at].is(Sense::Filler) || self.items[at].side().is_some());
        [Sense::Lost, Sense::Died, Sense::KilledOrDied, Sense::Damaged, Sense::Fled]
            .into_iter()
            .any(|verb| self.items[..at].iter().any(|item| item.is(verb)))
            && before.any(|at| Cue::Cause.is(self.word(at)))
    }

    pub fn follows_a_number(&self, at: usize) -> bool {
        self.items[..at]
            .iter()
            .rfind(|item| !matches!(item.what, What::Sense(Sense::Filler | Sense::OutOf) | What::Side(_)))
            .is_some_and(|item| item.number().is_some())
    }

    /// «Убил терминатора» and "killed a biker" are said of one model, and not of its squad.
    pub fn is_one_model(&self, at: usize) -> bool {
        let Some(unit) = self.likeliest(at).filter(|unit| unit.models > 1 && !self.has(Sense::Whole)) else {
            return false;
        };
        let word = self.word(at);
        let name = Text::of(unit.name.as_str()).words;
        let is_a_plural = |own: &Word| endings::of_subject(&own.key) == Some(Agreement::Plural);
        let is_of_the_head = name.iter().any(|own| is_a_plural(own) && own.stem == word.stem && own.key != word.key)
            || name.iter().any(is_a_plural) && name.iter().all(|own| own.stem != word.stem);
        let verb = self.position(|item| item.is(Sense::Died)).and_then(|verb| endings::of_verb(&self.word(verb).key));
        // «Минус байкер»
        let verb = verb.or(self.has(Sense::Minus).then_some(Agreement::Masculine));
        at > 0 && Cue::One.is(self.word(at - 1))
            || is_of_the_head
                && !word.key.is_ascii()
                && (endings::is_singular(&word.key)
                    || verb == Some(Agreement::Masculine)
                        && endings::is_nominative(&word.key, "")
                        && endings::of_subject(&word.key) == verb)
    }

    /// Whether a unit is in the nominative, and agrees with the verb.
    pub fn may_be_the_subject(&self, at: usize) -> bool {
        let verb = self.position(Item::is_harm).and_then(|verb| endings::of_verb(&self.word(verb).key));
        let is_single = self.likeliest(at).is_some_and(|unit| unit.models == 1);
        let agrees = match (endings::of_subject(&self.word(at).key), verb) {
            (_, None) => true,
            // «Fire Warriors Beta накрыл Василиск»
            (None, Some(verb)) if !is_single && self.word(at).key.is_ascii() => {
                verb == Agreement::Plural || Cue::Squads.is_in(&self.text.words[self.items[at].words.clone()])
            }
            (None, Some(verb)) => verb != Agreement::Plural || !is_single,
            // A person's name need not show their sex.
            (Some(own), Some(verb)) if self.likeliest(at).is_some_and(Fighter::is_a_person) => {
                (own == Agreement::Plural) == (verb == Agreement::Plural)
            }
            (Some(own), Some(verb)) => own == verb,
        };
        self.is_uninflected(at) && agrees && !self.follows_a_number(at)
    }

    /// In Russian, only a thing keeps its nominative as an object: «сжёг Предатор», but «убил карнифекса».
    pub fn may_be_the_object(&self, at: usize) -> bool {
        let word = self.word(at);
        let is_a_thing = self.likeliest(at).is_some_and(|unit| unit.is_vehicle) || Cue::Collective.is(word);
        match endings::of_subject(&word.key) {
            _ if !self.is_uninflected(at) || word.key.is_ascii() || self.follows_a_number(at) => true,
            Some(Agreement::Feminine) => false,
            Some(Agreement::Masculine | Agreement::Plural) => is_a_thing,
            Some(Agreement::Neuter) | None => true,
        }
    }

    /// Russian may put the object first, so the endings must show which is which, or else a list of one side's losses.
    /// Failing both, only the plain order of subject, verb and object is trusted. None if it could be either.
    fn is_object_first(&self, first: usize, second: usize, verb: usize, listed: Option<Role>) -> Option<bool> {
        let fits = |subject, object| self.may_be_the_subject(subject) && self.may_be_the_object(object);
        let is_listed = |at| self.likeliest(at).map(|unit| unit.role) == listed;
        // «Драконам удалось взорвать…»
        let is_an_infinitive = endings::is_an_infinitive(&self.word(verb).key);
        match () {
            () if self.word(verb).key.is_ascii() => Some(false),
            // «…копий: их перебил Vanguard» has one object too many.
            () if (first..self.items.len()).any(|at| self.is_a_lone_pronoun(at)) && !self.has(Sense::Whole) => None,
            () if self.follows_a_number(second) => Some(false),
            () if self.follows_a_number(first) => Some(true),
            () if is_an_infinitive && self.is_dative(first) => Some(false),
            // «Стая закусила библиарием», but «Предатор сжёг драконами».
            () if self.is_agent(second) && !self.is_agent(first) => Some(self.may_be_the_object(first)),
            () if self.is_agent(first) && !self.is_agent(second) && self.may_be_the_object(second) => Some(false),
            () if fits(first, second) != fits(second, first) => Some(fits(second, first)),
            () if listed.is_some() && is_listed(first) != is_listed(second) => Some(is_listed(first)),
            // Where neither fits, a nickname may have hidden a case, or both may be spelt as on the sheet.
            () if !fits(first, second) => match [first, second].map(|at| self.has_a_subjects_ending(at, verb)) {
                [true, true] => self.is_in_the_plain_order(first, verb, second).then_some(false),
                [false, false] => {
                    (self.is_uninflected(first) != self.is_uninflected(second)).then(|| self.is_uninflected(second))
                }
                [_, is_the_second] => Some(is_the_second),
            },
            () => self.is_in_the_plain_order(first, verb, second).then_some(false),
        }
    }

    pub fn is_dative(&self, at: usize) -> bool {
        let (word, name) = (&self.word(at).key, self.likeliest(at).map_or("", |unit| unit.name.as_str()));
        let is_feminine = name.split(' ').any(|own| own.trim_end_matches(['»', '"']).ends_with(['а', 'я', 'a']));
        !self.is_uninflected(at) && endings::is_dative(word) && !(is_feminine && word.ends_with(['у', 'ю']))
    }

    fn has_a_subjects_ending(&self, at: usize, verb: usize) -> bool {
        let key = &self.word(at).key;
        let agrees =
            endings::of_subject(key).zip(endings::of_verb(&self.word(verb).key)).is_some_and(|(own, verb)| own == verb);
        agrees && endings::is_nominative(key, key)
    }

    /// «Багги взорвал Экзорцист» and «вагон мне взорвал демолишер» only look so.
    fn is_in_the_plain_order(&self, first: usize, verb: usize, second: usize) -> bool {
        let key = &self.word(first).key;
        let is_unbending = key.ends_with(['и', 'о'])
            && endings::of_subject(key).is_none()
            && !self.likeliest(first).is_some_and(Fighter::is_a_person);
        first < verb && verb < second && !is_unbending && !self.says(Cue::Object)
    }

    /// `listed` is the side whose losses are being listed. None if the clause has no one reading.
    pub fn cast(&self, verb: Option<Sense>, listed: Option<Role>) -> Option<Cast> {
        let units = self.units();
        let verb_at = self.position(|item| verb.is_some_and(|verb| item.is(verb))).or(self.position(Item::is_harm));
        let is_after_the_verb = |at: usize| verb_at.is_none_or(|verb| at > verb);
        let is_english = self.word(verb_at.unwrap_or(0)).key.is_ascii();
        let is_active = match verb {
            Some(Sense::Killed | Sense::Damages) => !self.has(Sense::By) || !is_english,
            Some(Sense::KilledOrDied | Sense::Damaged) => {
                // "Defiler tore it open"
                let has_a_pronoun =
                    verb_at.and_then(|verb| self.items.get(verb + 1)).is_some_and(|next| next.is(Sense::Pronoun));
                (has_a_pronoun || units.iter().any(|&at| is_after_the_verb(at) && !self.is_the_cause(at)))
                    && !self.has(Sense::By)
                    && is_english
            }
            // «Когти обратили в бегство Бессмертных»
            None => self.has(Sense::Fled) && units.len() == 2 && !units.iter().any(|&at| self.is_agent(at)),
            _ => false,
        };
        let cast = |victim, killer| Some(Cast { victim, killer, is_active });
        let pair = |is_reversed, first, second| {
            if is_reversed { cast(Some(second), Some(first)) } else { cast(Some(first), Some(second)) }
        };
        match (&units[..], is_active) {
            ([], _) => cast(None, None),
            (&[only], true) if self.has(Sense::Pronoun) && !self.says(Cue::They) || self.items[only].bracketed => {
                cast(None, Some(only))
            }
            (&[only], true) if self.may_be_the_subject(only) && !is_after_the_verb(only) => None,
            (&[only], false) if self.has(Sense::By) && self.is_agent(only) || self.is_the_cause(only) => {
                cast(None, Some(only))
            }
            (&[only], _) => cast(Some(only), None),
            // «Дуэль Барки с Веномом закончилась гибелью…»
            ([_, _], false) if self.says(Cue::Death) && !self.has(Sense::By) => None,
            (&[first, second], true) => {
                pair(!self.is_object_first(first, second, verb_at.unwrap_or(0), listed)?, first, second)
            }
            (&[first, second], false) if verb.is_none() && self.is_agent(second) => pair(false, first, second),
            (&[first, second], false)
                if matches!(
                    verb,
                    Some(Sense::Died | Sense::KilledOrDied | Sense::Damaged | Sense::Lost | Sense::Minus)
                ) =>
            {
                let is_first_the_agent = self.is_agent(first)
                    || !self.is_uninflected(first)
                        && self.may_be_the_subject(second)
                        && is_after_the_verb(second)
                        && self.numbers().is_empty();
                pair(is_first_the_agent && !self.is_agent(second), first, second)
            }
            _ => None,
        }
    }

    /// A Russian pronoun that stands for a unit, as «его» does in «его сожгли» and does not in «его Рино».
    fn is_a_lone_pronoun(&self, at: usize) -> bool {
        self.items[at].is(Sense::Pronoun)
            && !self.items.get(at + 1).is_some_and(Item::is_unit)
            && !self.word(at).key.is_ascii()
    }

    /// Whether its words give cause to doubt who the victim is. `has_a_killer` counts one from an earlier clause.
    pub fn may_mean_another(&self, cast: &Cast, has_a_killer: bool) -> bool {
        let pronouns = (0..self.items.len()).filter(|&at| self.is_a_lone_pronoun(at)).count();
        match cast.victim {
            _ if cast.killer.is_some() => false,
            Some(at) => {
                self.numbers().is_empty()
                    && (self.is_in_no_victims_case(at) || has_a_killer && self.may_be_the_killer(at))
            }
            // «…и те их вырезали», «…за что та её и сбила»
            None => cast.is_active && has_a_killer && (pronouns > 1 || pronouns == 0 && self.follows_an_object()),
        }
    }

    fn is_in_no_victims_case(&self, at: usize) -> bool {
        let is_one_word = self.position(Item::is_harm).is_some_and(|verb| self.items[verb].words.len() == 1);
        // «Рейдеру отстрелили копьё»
        let is_dative = self.has(Sense::Killed) && is_one_word && !self.has(Sense::Part) && self.is_dative(at);
        // «…сбитый "Упрямым"»
        let is_instrumental = !(at > 0 && Cue::Preposition.is(self.word(at - 1))) && self.is_agent(at);
        // «…и разбился после залпа гарпии»
        let is_in_a_phrase = self.has(Sense::Circumstance) && !self.is_uninflected(at) && self.follows_and();
        is_dative || self.has(Sense::Died) && (is_instrumental || is_in_a_phrase)
    }

    /// «…их догнали и добили Assault Marines»
    fn may_be_the_killer(&self, at: usize) -> bool {
        let is_in_russian = self.position(Item::is_harm).is_some_and(|verb| !self.word(verb).key.is_ascii());
        is_in_russian && self.word(at).key.is_ascii() && self.may_be_the_subject(at) && self.follows_an_object()
    }

    /// «…её и сбила» and «их догнали и добили» are cut at the "and", after their pronoun.
    fn follows_an_object(&self) -> bool {
        let before = &self.text.words[self.words().start.saturating_sub(3)..self.words().start];
        self.follows_and() && SENSES.all_in(before).any(|(_, sense)| sense == Sense::Pronoun)
    }

    /// Of several verbs of harm, the one that says most.
    pub fn verb(&self) -> Option<Sense> {
        use Sense::*;
        let verb = [Remain, KilledOrDied, Killed, Died, Damages, Damaged, Lost, Minus]
            .into_iter()
            .find(|&verb| self.has(verb) && (verb != Remain || !self.numbers().is_empty()))?;
        // «Снесли пушку» is no kill.
        Some(match verb {
            Damages if self.says(Cue::Fatally) => Killed,
            Damaged if self.says(Cue::Fatally) => Died,
            Killed if self.has(Part) => Damages,
            KilledOrDied | Died | Lost | Minus if self.has(Part) && !self.has(By) => Damaged,
            verb => verb,
        })
    }
}
