//! What the ending of a Russian word shows of its case, gender and number.

/// What a subject and its verb in the past agree in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    Masculine,
    Feminine,
    Neuter,
    Plural,
}

fn ends_in(word: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| word.ends_with(ending))
}

/// «Марусей» is, and «егерей» is not.
pub fn is_instrumental(word: &str, is_single: bool) -> bool {
    ends_in(word, "ами ями ом ем ой ым ыми ими") || is_single && word.ends_with("ей")
}

/// As «одним», «двумя» and «пятью» are.
pub fn is_an_instrumental_number(word: &str) -> bool {
    ends_in(word, "им ой мя ью")
}

/// By the endings that few nouns have.
pub fn is_a_verb(word: &str) -> bool {
    ends_in(word, "аю яю ую аем яем уем ает яет ует ают яют уют тся ать ять ить")
        || word.is_ascii() && word.len() > 5 && word.ends_with("ing") && !word.ends_with("wing")
}

/// By the endings that no name has.
pub fn is_surely_past(word: &str) -> bool {
    ends_in(word, "али яли или ыли шли шло ыло лся лась лось лись")
}

pub fn is_past(word: &str) -> bool {
    is_surely_past(word)
        || ends_in(word, "ал ял ил ыл нул шел ала яла ила ыла нула шла")
        || word.is_ascii() && ends_in(word, "ed went took built bought sent was were blew")
}

/// As «расстреляв» is.
pub fn is_a_gerund(word: &str) -> bool {
    word.chars().count() > 5 && ends_in(word, "ав яв ив вшись")
}

pub fn is_first_person(verb: &str) -> bool {
    ends_in(verb, "ю у ем им юсь усь емся имся")
}

pub fn is_third_person_singular(verb: &str) -> bool {
    ends_in(verb, "ет ит")
}

/// Of a verb that is not in the past.
pub fn is_third_person(verb: &str) -> bool {
    ends_in(verb, "ет ит ут ют ат ят тся")
}

pub fn is_an_infinitive(verb: &str) -> bool {
    ends_in(verb, "ть ться йти сти зти чь")
}

pub fn is_adjective(word: &str) -> bool {
    ends_in(word, "ый ий ой ая яя ое ее ые ие ую юю ым им ых их ыми ими ого его ому ему ей ья ью")
}

/// By the endings that no plural has.
pub fn is_singular(word: &str) -> bool {
    ends_in(word, "а я у ю ого") && !ends_in(word, "ья")
}

/// As a noun is after «пять».
pub fn is_a_counted_plural(word: &str) -> bool {
    ends_in(word, "ов ев ей")
}

pub fn is_dative(word: &str) -> bool {
    ends_in(word, "ам ям ым им ому ему у ю ии") && word != "тау"
}

/// Whether a word may be a subject. «Архонта» is not and «пиранья» is, which only the name that it stands for shows.
pub fn is_nominative(word: &str, name: &str) -> bool {
    match () {
        () if ends_in(word, "а я") => ends_in(name, "а я a y ie"),
        () => !is_instrumental(word, true) && !ends_in(word, "ов ев ам ям ах ях ых их ого у ю"),
    }
}

/// None if the word does not show it.
pub fn of_subject(word: &str) -> Option<Agreement> {
    match () {
        () if word.is_ascii() => (ends_in(word, "s z") && !word.ends_with("ss")).then_some(Agreement::Plural),
        () if ends_in(word, "ние ское") => Some(Agreement::Neuter),
        () if ends_in(word, "з о ь ья гги") => None,
        () if ends_in(word, "ы и ые ие") => Some(Agreement::Plural),
        () if ends_in(word, "а я") => Some(Agreement::Feminine),
        () => word.ends_with(char::is_alphabetic).then_some(Agreement::Masculine),
    }
}

/// None for a verb that is not in the past.
pub fn of_verb(word: &str) -> Option<Agreement> {
    match () {
        () if word.is_ascii() || ends_in(word, "ть чь ти т в") => None,
        () if ends_in(word, "ли лись") => Some(Agreement::Plural),
        () if ends_in(word, "ла лась") => Some(Agreement::Feminine),
        () if ends_in(word, "ло лось") => Some(Agreement::Neuter),
        () => Some(Agreement::Masculine),
    }
}
