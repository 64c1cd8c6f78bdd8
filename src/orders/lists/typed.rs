//! A list that a person typed, with whatever story and chat stand round it.

use std::ops::Range;

use super::list::{ArmyList, Entry, ListedGroup};
use super::vocabulary::{FIELDS, Field, ListWord, Vocabulary, WORDS, has_word};
use super::{answers, army_name, long_entries};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::orders::{SENSES, Sense};
use crate::orders::prose::scan::{Form, Mark, Text, Word};
use crate::orders::prose::sketch::{HINTS, KEYWORDS, Keyword, Setting, Sketch};
use crate::orders::words::Figure;
use crate::rules::group::GroupKind;
use crate::rules::unit::{Slot, UnitKind};

const MAX_KILOBYTES: usize = 64;
/// These are called Space Marines too.
const ALSO_MARINES: [&str; 6] =
    ["Black Templars", "Blood Angels", "Chaos Space Marines", "Dark Angels", "Grey Knights", "Space Wolves"];
/// With no slot beside it, a figure from this much is an army's or a group's.
const LEAST_TOTAL: u32 = 500;
/// In a line of several units, a smaller figure counts models.
const LEAST_PRICE_IN_A_RUN: u32 = 35;
const LEAST_PRICE: u32 = 10;
/// A single model among the Troops that costs no more than this is taken for a transport.
const TRANSPORT_PRICE: u32 = 70;
const LONGEST_NAME: usize = 7;
const LONGEST_HEADING: usize = 3;
/// In a long line with no slot, a figure up to this is a time of day.
const HOURS: u32 = 24;
/// Commas between two prices that are tried as the end of a unit. Each try reads its sentence again.
const MOST_JOINTS: usize = 3 * super::MAX_UNITS;

struct Reader<'a> {
    vocabulary: &'a Vocabulary<'a>,
    list: ArmyList,
    /// The slot of the heading above.
    heading: Option<Slot>,
    /// A line that may be another heading, in words that are not known, has come since.
    is_heading_in_doubt: bool,
    /// The field of the sheet whose text may go on in the next line.
    field: Option<Field>,
    /// Lines that are no unit, and may name the hero or the codex.
    asides: Vec<Text>,
    joints_tried: usize,
}

pub fn read(vocabulary: &Vocabulary, lines: &[String]) -> ArmyList {
    let mut reader = Reader {
        vocabulary,
        list: ArmyList::default(),
        heading: None,
        is_heading_in_doubt: false,
        field: None,
        asides: Vec::new(),
        joints_tried: 0,
    };
    let mut bytes = 0;
    let mut joined_until = 0;
    for (number, line) in (1..).zip(lines) {
        bytes += line.len();
        if bytes > MAX_KILOBYTES << 10 {
            reader.list.unread_from = Some(number);
            break;
        }
        if number <= joined_until {
            continue;
        }
        let entry = long_entries::starting(vocabulary, &lines[number - 1..]);
        joined_until = number + entry.as_ref().map_or(0, |(_, length)| length - 1);
        let line = entry.as_ref().map_or(line, |(whole, _)| whole);
        let text = vocabulary.scan(line);
        if !reader.take_field(&text, line) && !reader.take_heading(&text) && !reader.take_group(&text, number) {
            reader.take_units(text, line, number);
        }
    }
    let Reader { mut list, asides, .. } = reader;
    list.codex = list.codex.or_else(|| codex_among(vocabulary, &asides));
    list.name = list.name.or_else(|| asides.iter().find_map(army_name::stated));
    if list.name.is_none() {
        list.name = army_name::in_title(vocabulary, &list, lines);
    }
    asides.iter().for_each(|text| answers::take_aside(vocabulary, &mut list, text));
    list
}

/// A sentence that names several leaves the question open, unless it goes on as «хотел эльдар, но буду ДЕ» does.
fn codex_among(vocabulary: &Vocabulary, asides: &[Text]) -> Option<String> {
    let named_in = |text: &Text| {
        let senses: Vec<(usize, Sense)> = SENSES.all_in(&text.words).collect();
        let wish = senses.iter().position(|(_, sense)| *sense == Sense::Doubt);
        let choice = wish.and_then(|wish| senses[wish..].iter().rfind(|(_, sense)| *sense == Sense::But));
        let taken = text.words.iter().rposition(|word| Cue::Taken.is(word));
        // «ХСМ, не демоны»
        let end =
            senses.iter().find(|&&(at, sense)| sense == Sense::Not && at > 0 && text.words[at - 1].is(Mark::Comma));
        let end =
            end.map(|&(at, _)| at).filter(|&at| vocabulary.codex_in(&text.words[..at]).is_some() && wish.is_none());
        let named = |from: usize| {
            vocabulary.codices_in(&text.words[from..end.filter(|&end| end > from).unwrap_or(text.words.len())])
        };
        let instead = taken.map(named).filter(|instead| !instead.is_empty());
        instead.unwrap_or_else(|| named(choice.map_or(0, |&(at, _)| at)))
    };
    let mut named = asides.iter().map(named_in).find(|named| !named.is_empty())?;
    named.sort();
    named.dedup();
    if named.iter().any(|codex| ALSO_MARINES.contains(&codex.as_str())) {
        named.retain(|codex| codex != "Space Marines");
    }
    named.pop().filter(|_| named.is_empty())
}

/// In «тактичка 180 + Рино 40» the second price is a unit's, and not wargear's.
fn is_a_vehicle(words: &[Word]) -> bool {
    HINTS.find(words).is_some_and(|(hint, _)| hint == Keyword::Kind(UnitKind::Vehicle))
}

impl Reader<'_> {
    /// A line of the sign-up sheet, such as «Характер: суровый».
    fn take_field(&mut self, text: &Text, line: &str) -> bool {
        let Some((field, length)) = FIELDS.find(&text.words) else { return false };
        let has_mark = text.words.get(length).is_none_or(|next| next.is(Mark::Colon) || next.is(Mark::Dash));
        let start = length + usize::from(has_mark);
        let value = (start < text.words.len()).then(|| text.from(start));
        match field {
            Field::Codex => match self.vocabulary.codex_in(&text.words[length..]) {
                Some(codex) => self.list.codex = Some(codex),
                None if has_mark && self.vocabulary.rules.codices.is_empty() => self.list.codex = value,
                // «Армия: 8-й полк»
                None if has_mark && has_word(&text.words[..length], ListWord::Army) => {
                    self.list.name = self.list.name.take().or(value)
                }
                None => return false,
            },
            Field::Email if line.contains('@') => self.list.email = answers::address_in(line),
            _ if !has_mark => return false,
            Field::Name => self.list.name = value,
            Field::Character | Field::Leader => self.list.character.extend(value),
            Field::History => self.list.history.extend(value),
            // «Инвентарь: Вожак - 135» goes on with a unit.
            Field::List | Field::Email if value.is_some() => {
                self.field = None;
                return false;
            }
            Field::List | Field::Email => {}
        }
        self.field = Some(field);
        true
    }

    /// A slot alone on its line, perhaps with what it comes to.
    fn take_heading(&mut self, text: &Text) -> bool {
        let sketch = Sketch::of(text, 0..text.words.len(), &[], Setting::List);
        // «Пехота (troops)»
        let name = Text::of(&sketch.name).words;
        let is_nameless = name.is_empty()
            || sketch.figure(Figure::Points).is_none()
                && KEYWORDS.find(&name).is_some_and(|(_, length)| length == name.len());
        // «Крутые (Elites):»
        let is_glossed = name.len() == 1
            && sketch.figure(Figure::Points).is_none()
            && text.words.last().is_some_and(|last| last.is(Mark::Colon))
            && text.words.iter().any(|word| word.bracketed);
        let is_heading = sketch.slot.is_some() && (is_nameless || is_glossed) && sketch.details.wargear.is_empty();
        if is_heading {
            (self.heading, self.field, self.is_heading_in_doubt) = (sketch.slot, None, false);
        }
        is_heading
    }

    /// As in «Линейная "Молот", 730» or "Force two (raider)".
    fn take_group(&mut self, text: &Text, line: usize) -> bool {
        let words = &text.words;
        let kind = SENSES
            .all_in(words)
            .find_map(|(at, sense)| if let Sense::Kind(kind) = sense { Some((at, kind)) } else { None });
        let opens_with = |at: usize| {
            at == 0 || at == 1 && words[0].number().is_some() || at == 1 && matches!(words[0].form, Form::Ordinal(_))
        };
        let is_named_so = WORDS.all_in(words).any(|(at, word)| word == ListWord::Group && opens_with(at))
            || kind.is_some_and(|(at, _)| opens_with(at) || words[at].bracketed);
        if !is_named_so || words.iter().filter(|word| !word.is_mark()).count() > LONGEST_NAME + 1 {
            return false;
        }
        let sketch = Sketch::of(text, 0..words.len(), &[], Setting::List);
        let is_a_unit = sketch.figure(Figure::Points).is_some_and(|price| price < LEAST_TOTAL)
            && !has_word(words, ListWord::Group)
            || sketch.slot.is_some() && sketch.figure(Figure::Points).is_some_and(|price| price < LEAST_TOTAL);
        if is_a_unit {
            return false;
        }
        let quoted = (0..words.len()).find_map(|at| text.quotation(at));
        let end = words
            .iter()
            .position(|word| word.is_mark() && !word.is(Mark::Hash) || word.number() >= Some(100))
            .unwrap_or(words.len());
        let name = text.typed(quoted.unwrap_or(0..end.max(1)));
        self.list.groups.push(ListedGroup { name, kind: kind.map_or(GroupKind::Line, |(_, kind)| kind), line });
        (self.heading, self.field) = (None, None);
        true
    }

    fn take_units(&mut self, text: Text, line: &str, number: usize) {
        let count = self.list.units.len();
        let mut asides = Vec::new();
        for sentence in text.sentences() {
            let start = FIELDS
                .find(&text.words[sentence.clone()])
                .filter(|(field, _)| *field == Field::List)
                .map_or(0, |(_, length)| length);
            let sentence = sentence.start + start..sentence.end;
            let mut slot = None;
            let before = self.list.units.len();
            for words in self.stretches(&text, sentence.clone()) {
                self.take_unit(&text, words, number, &mut slot);
            }
            if self.list.units.len() == before && !sentence.is_empty() {
                asides.push(text.typed(sentence));
            }
        }
        let has_units = self.list.units.len() > count;
        match self.field {
            _ if has_units => self.field = None,
            Some(Field::History) => return self.list.history.push(line.to_owned()),
            Some(Field::Character) => self.list.character.push(line.to_owned()),
            _ => {}
        }
        if !has_units && self.take_wargear(&text, line, number) {
            return;
        }
        let words = text.words.iter().filter(|word| !word.is_mark() && !word.bracketed);
        self.is_heading_in_doubt |= !has_units && (1..=LONGEST_HEADING).contains(&words.count());
        if line.contains('@') {
            self.list.email = self.list.email.take().or(answers::address_in(line));
        }
        for aside in asides {
            let aside = self.vocabulary.scan(&aside);
            if has_units && self.take_field(&aside, line) {
                continue;
            }
            self.asides.push(aside);
        }
    }

    /// A bulleted line with no price, straight under a unit.
    fn take_wargear(&mut self, text: &Text, line: &str, number: usize) -> bool {
        let is_part =
            line.starts_with(['-', '+', '•', '*', '.', '–', '—', '(']) && text.words.len() <= 2 * LONGEST_NAME;
        let is_priced = text.words.iter().any(|word| word.number() >= Some(100));
        let last = self
            .list
            .units
            .last_mut()
            .filter(|last| is_part && !is_priced && number - last.line <= last.sketch.details.wargear.len() + 1);
        let start = text.words.iter().position(|word| !word.is_mark());
        last.zip(start)
            .map(|(last, start)| last.sketch.details.wargear.push(text.from(start).trim_end_matches(')').to_owned()))
            .is_some()
    }

    fn setting(&self) -> Setting {
        if self.heading.is_some() { Setting::UnderHeading } else { Setting::List }
    }

    /// Cuts a sentence after each price, where a name and another price follow.
    fn stretches(&mut self, text: &Text, sentence: Range<usize>) -> Vec<Range<usize>> {
        let is_a_unit = |words: Range<usize>| {
            let sketch = Sketch::of(text, words, &[], Setting::List);
            !sketch.name.is_empty() && sketch.figure(Figure::Points) >= Some(LEAST_PRICE_IN_A_RUN)
        };
        let is_joint = |&at: &usize| {
            let word = &text.words[at];
            !word.bracketed
                && word.quote.is_none()
                && (word.is(Mark::Comma)
                    || Cue::And.is(word)
                    || word.is(Mark::Plus) && is_a_vehicle(&text.words[at + 1..]))
        };
        let has_sum = text.words[sentence.clone()].iter().any(|word| word.is(Mark::Equals));
        let mut stretches = Vec::new();
        let mut start = sentence.start;
        let has_a_price =
            |words: Range<usize>| text.words[words].iter().any(|word| word.number() >= Some(LEAST_PRICE_IN_A_RUN));
        for at in sentence.clone().filter(is_joint).filter(|_| !has_sum).take(4 * LONGEST_NAME) {
            if !has_a_price(start..at) || !has_a_price(at + 1..sentence.end) || self.joints_tried == MOST_JOINTS {
                continue;
            }
            self.joints_tried += 1;
            if is_a_unit(start..at) && is_a_unit(at + 1..sentence.end) {
                stretches.push(start..at);
                start = at + usize::from(!text.words[at].is(Mark::Plus));
            }
        }
        stretches.push(start..sentence.end);
        stretches
    }

    /// `slot` is that of the unit before it in the sentence.
    fn take_unit(&mut self, text: &Text, words: Range<usize>, line: usize, slot: &mut Option<Slot>) {
        let mut sketch = Sketch::of(text, words.clone(), &[], self.setting());
        let own_slot = sketch.slot;
        let start = words.start;
        let typed = &text.words[words];
        let is_question = typed.last().is_some_and(|last| last.is(Mark::Question));
        let name_words = sketch.name.split_whitespace().count();
        // As a line made from a file is: a unit, however long its name or high its price.
        let is_spelt_out =
            typed.first().is_some_and(|first| first.quote.is_some()) && sketch.figure(Figure::Models).is_some();
        let is_wordy = name_words > LONGEST_NAME && !is_spelt_out || sketch.name.chars().count() > MAX_NAME_CHARS;
        let Some(price) = sketch.figure(Figure::Points) else {
            if own_slot.is_some()
                && (1..=4).contains(&name_words)
                && !is_question
                && KEYWORDS.find(typed).is_some_and(|(keyword, _)| matches!(keyword, Keyword::Slot(_)))
                && !typed.iter().any(|word| word.is(Mark::Slash))
            {
                self.list.unpriced.push(Entry::new(sketch, line));
            }
            return;
        };
        let is_a_sum = |units: &[Entry]| {
            units.len() > 1 && units.iter().map(|unit| u64::from(unit.points())).sum::<u64>() == u64::from(price)
        };
        let group_start = self
            .list
            .units
            .iter()
            .position(|unit| unit.group.is_some_and(|group| group + 1 == self.list.groups.len()))
            .unwrap_or(0);
        // «Ратлинги, 5 человек (ну, получеловек)»
        let open = &typed[..typed.iter().position(|word| word.bracketed).filter(|&at| at > 0).unwrap_or(typed.len())];
        let says_total = has_word(&typed[..typed.len().min(3)], ListWord::Total)
            || has_word(open, ListWord::Total) && name_words <= 2;
        if own_slot.is_none()
            && !is_spelt_out
            && (says_total
                || price >= LEAST_TOTAL && (self.heading.is_none() || name_words == 0 || sketch.models_guessed)
                || is_a_sum(&self.list.units) && (sketch.models_guessed || price >= LEAST_TOTAL)
                || is_a_sum(&self.list.units[group_start..]) && name_words == 0)
        {
            return self.take_total(typed, price, says_total || name_words == 0, group_start);
        }
        let is_in_a_story = matches!(self.field, Some(Field::History | Field::Character))
            && own_slot.is_none()
            && typed.last().is_some_and(|last| last.is(Mark::Stop));
        // «В вассале могу после 20:00», under the total.
        let is_an_hour = price <= HOURS && typed.iter().filter(|word| !word.is_mark()).count() > LONGEST_HEADING + 2;
        let is_a_postscript = own_slot.is_none()
            && !is_spelt_out
            && (is_an_hour || self.list.stated_total.is_some() && name_words > LONGEST_HEADING);
        // «Некроны, стартовая линейка на 750»
        let is_a_title = price >= LEAST_TOTAL && sketch.models_guessed && self.list.units.is_empty();
        // «Ленд рейдер выкинул, 230 очков жалко.»
        let is_a_sentence = own_slot.is_none()
            && !sketch.details.wargear.is_empty()
            && typed.last().is_some_and(|last| last.is(Mark::Stop))
            && sketch
                .name
                .split(' ')
                .skip(1)
                .any(|word| word.starts_with(char::is_lowercase) && endings::is_past(word));
        if name_words == 0
            || is_a_sentence
            || is_a_title && self.vocabulary.codex_in(typed).is_some()
            || is_a_postscript
            || price < LEAST_PRICE && own_slot.is_none() && !is_spelt_out
            || is_wordy
            || is_question
            || is_in_a_story
        {
            return;
        }
        // «+ Рино = 40» under a squad.
        let is_added = typed.first().is_some_and(|first| first.is(Mark::Plus)) && !self.list.units.is_empty();
        if is_added && own_slot.is_none() && price < LEAST_PRICE_IN_A_RUN {
            if let Some(last) = self.list.units.last_mut() {
                last.sketch.details.figures.insert(Figure::Points, last.points() + price);
                last.sketch.details.wargear.push(sketch.name);
            }
            return;
        }
        let is_added = is_added || self.is_a_transport(&sketch, typed, price);
        *slot = own_slot.or(is_added.then_some(Slot::None)).or(*slot);
        // In «лорд 150 (штаб), 12 воинов 205 и…» each slot follows its units.
        let follows_brackets = text.words[..start].iter().rfind(|word| !word.is_mark()).is_some_and(|word| {
            word.bracketed && matches!(KEYWORDS.find(std::slice::from_ref(word)), Some((Keyword::Slot(_), _)))
        });
        sketch.slot_guessed |= slot.is_none() && self.is_heading_in_doubt || own_slot.is_none() && follows_brackets;
        sketch.slot = slot.or(self.heading);
        if sketch.slot == Some(Slot::None) && sketch.kind_guessed && sketch.figure(Figure::Models) <= Some(1) {
            sketch.details.kind = Some(UnitKind::Vehicle);
        }
        // «11 бойзов + ноб»
        let adds_a_leader = sketch
            .addition
            .as_ref()
            .is_some_and(|added| matches!(&Text::of(added).words[..], [word] if Cue::Sergeant.is(word)));
        if let Some(models) = sketch.figure(Figure::Models).filter(|_| adds_a_leader && !sketch.models_guessed) {
            sketch.details.figures.insert(Figure::Models, models + 1);
            sketch.models_guessed = true;
        }
        let copies = sketch.copies as usize;
        let entry = Entry { group: self.list.groups.len().checked_sub(1), ..Entry::new(sketch, line) };
        let entry = Entry { slot_guessed: entry.slot_guessed || is_added && own_slot.is_none(), ..entry };
        self.list.units.extend(std::iter::repeat_n(entry, copies));
    }

    /// A single model that follows a squad, and is cheap among the Troops or is called a transport.
    fn is_a_transport(&self, sketch: &Sketch, words: &[Word], price: u32) -> bool {
        let follows_a_squad = self.list.units.last().is_some_and(|last| last.models() > 1);
        let is_cheap =
            self.heading == Some(Slot::Troops) && price <= TRANSPORT_PRICE && sketch.figure(Figure::Models).is_none();
        follows_a_squad && (is_cheap || sketch.figure(Figure::Models) <= Some(1) && Cue::Transport.is_in(words))
    }

    /// Only a total that follows the units can be theirs: one above them is as often the limit.
    fn take_total(&mut self, words: &[Word], stated: u32, is_plain: bool, group_start: usize) {
        let is_a_remainder = SENSES.all_in(words).any(|(_, sense)| matches!(sense, Sense::Sum(_)));
        let of_the_group = self.list.units[group_start..].iter().map(Entry::points).fold(0, u32::saturating_add)
            == stated
            && group_start > 0;
        // «1485/1500» gives the limit last.
        let first =
            words.iter().find_map(|word| word.number().filter(|_| words.iter().any(|word| word.is(Mark::Slash))));
        if is_plain && !is_a_remainder && !of_the_group && !self.list.units.is_empty() {
            self.list.stated_total = first.or(Some(stated));
        }
    }
}
