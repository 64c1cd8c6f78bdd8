//! The ways in which a typed word may differ from the one that is meant: clipped, derived, or spelt by ear.

use super::scan::Word;
use crate::rules::name::stem;

/// The fewest letters of a clipped word.
const SHORTEST_CLIP: usize = 3;
/// A shorter root says too little.
const SHORTEST_BY_EAR: usize = 5;
/// An ordinary word has no more, and the work on a longer one is kept small.
const LONGEST_BY_EAR: usize = 20;

/// The beginnings and ends that a word may be clipped to. In English a beginning is more often a slip.
pub fn clips(word: &Word) -> Vec<&str> {
    let cuts = |text: &str| text.char_indices().map(|(at, _)| at).skip(1).collect::<Vec<_>>();
    let ends = shortenings(word).flat_map(|key| cuts(key).into_iter().skip(2).map(move |at| &key[at..]));
    let mut clips: Vec<&str> =
        ends.filter(|end| end.chars().count() > SHORTEST_CLIP + usize::from(end.is_ascii())).collect();
    let beginnings = cuts(&word.key).into_iter().skip(SHORTEST_CLIP - 1).map(|at| &word.key[..at]);
    clips.extend(beginnings.filter(|beginning| !beginning.is_ascii()));
    clips
}

/// The clips that a typed word may be, with an ending of its own.
pub fn as_clips(word: &Word) -> impl Iterator<Item = &str> {
    shortenings(word).filter(|key| key.chars().count() > SHORTEST_CLIP || word.letters() > SHORTEST_CLIP + 1)
}

/// What a Russian word may be made from, as «штурмовики» is from «штурмовой». The longest comes first.
pub fn roots(word: &Word) -> impl Iterator<Item = &str> {
    let ends = word.stem.char_indices().map(|(at, _)| at).skip(SHORTEST_CLIP + 2);
    ends.filter(|_| !word.stem.is_ascii()).collect::<Vec<_>>().into_iter().rev().take(3).map(|end| &word.stem[..end])
}

/// «Вальдорцы» are the men of something that begins with «вальдор».
pub fn homeland(word: &Word) -> Option<&str> {
    ["ц", "ец", "ник", "ч", "чан", "ян", "ан"]
        .iter()
        .find_map(|suffix| word.stem.strip_suffix(suffix))
        .filter(|root| root.chars().count() >= SHORTEST_BY_EAR)
}

/// The stemmer leaves the ending on «алому», and so does not see «Алый» in it.
pub fn short_adjective_forms(word: &Word) -> impl Iterator<Item = String> {
    let root = ["ый", "ий", "ой", "ая", "ое", "ые"].iter().find_map(|ending| word.key.strip_suffix(ending));
    let root = root.filter(|root| root.chars().count() <= SHORTEST_CLIP);
    root.into_iter()
        .flat_map(|root| ["ого", "ому", "ым", "ом", "ой", "ую", "ых", "ыми"].map(|ending| format!("{root}{ending}")))
}

/// The word with less and less of its ending.
fn shortenings(word: &Word) -> impl Iterator<Item = &str> {
    let ends = word.key.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
    ends.take_while(|&end| end >= word.stem.len()).take(4).map(|end| &word.key[..end])
}

/// A Russian stem without the differences that are not heard: of unstressed vowels, and of doubled letters.
pub fn as_heard(word: &Word) -> Option<String> {
    let vowel = |letter| match letter {
        'о' => 'а',
        'е' | 'э' => 'и',
        other => other,
    };
    let mut letters: Vec<char> = word.stem.chars().map(vowel).collect();
    letters.dedup();
    // A stem of three letters is all that is left of both «мораль» and «Маруся».
    let says_enough =
        letters.len() > SHORTEST_CLIP || letters.len() == SHORTEST_CLIP && word.letters() == SHORTEST_CLIP + 1;
    (!word.key.is_ascii() && says_enough).then(|| letters.into_iter().collect())
}

/// The word with «о» for its first «а», its second, or both.
pub fn respellings(word: &Word) -> impl Iterator<Item = Word> {
    let is_eligible = (SHORTEST_BY_EAR + 1..=LONGEST_BY_EAR).contains(&word.letters());
    let spots: Vec<usize> = word
        .key
        .match_indices('а')
        .map(|(at, _)| at)
        .filter(|&at| is_eligible && at < word.stem.len())
        .take(2)
        .collect();
    (1..1_usize << spots.len()).map(move |chosen| {
        let mut key = word.key.clone();
        for (_, &at) in spots.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1) {
            key.replace_range(at..at + 'а'.len_utf8(), "о");
        }
        Word { stem: stem(&key), key, ..word.clone() }
    })
}

/// The same word, in one alphabet or in two.
pub fn is_alike(word: &Word, own: &Word) -> bool {
    match word.key.is_ascii() == own.key.is_ascii() {
        true => {
            word.stem == own.stem
                || without_a_fleeting_vowel(own).is_some_and(|stem| stem == word.stem)
                || as_heard(word).is_some_and(|heard| Some(heard) == as_heard(own))
        }
        false => word.stem == own.stem || sounds(word).iter().any(|sound| sounds(own).contains(sound)),
    }
}

/// The stem of «когтя», from «коготь».
fn without_a_fleeting_vowel(word: &Word) -> Option<String> {
    let (at, last) = word.stem.char_indices().next_back()?;
    Some(format!("{}{last}", word.stem[..at].strip_suffix(['о', 'е'])?))
}

/// How a word sounds in either alphabet, with its ending and without. None if too little is left to go by.
pub fn sounds(word: &Word) -> Vec<String> {
    let spelt: Vec<String> = match word.key.is_ascii() {
        true => {
            let spelt =
                word.key.replace("gh", "").replace("ph", "f").replace("kh", "").replace('x', "ks").replace("ce", "se");
            vec![spelt.trim_end_matches('s').to_owned()]
        }
        false => shortenings(word).map(|key| key.replace("дж", "g")).collect(),
    };
    let mut sounds: Vec<String> = spelt.iter().filter_map(|spelt| consonants(spelt)).chain(in_latin(word)).collect();
    sounds.dedup();
    sounds
}

fn consonants(spelt: &str) -> Option<String> {
    const RUSSIAN: &str = "бвгджзклмнпрстфцчшщ";
    const LATIN: &str = "bvgdgsklmnprstfskss";
    let sound = |letter| match letter {
        'c' | 'q' => Some('k'),
        'z' => Some('s'),
        'w' => Some('v'),
        'j' => Some('g'),
        _ if LATIN.contains(letter) => Some(letter),
        _ => LATIN.chars().nth(RUSSIAN.chars().position(|russian| russian == letter)?),
    };
    let mut sounds: Vec<char> = spelt.chars().filter_map(sound).collect();
    sounds.dedup();
    (sounds.len() >= 3).then(|| sounds.into_iter().collect())
}

/// Letter for letter, for a short name such as «Агата» or «Ульф», whose consonants say too little.
fn in_latin(word: &Word) -> Option<String> {
    const RUSSIAN: &str = "абвгдезийклмнопрстуфыэ";
    const LATIN: &str = "abvgdeziiklmnoprstufie";
    let letter = |letter: char| match RUSSIAN.chars().position(|russian| russian == letter) {
        Some(at) => LATIN.chars().nth(at),
        None => letter.is_ascii_lowercase().then_some(letter),
    };
    let spelt: String = word.key.chars().filter(|&letter| letter != 'ь').map(letter).collect::<Option<_>>()?;
    Some(spelt.trim_end_matches(['a', 'e', 'i', 'u']).to_owned()).filter(|root| {
        (SHORTEST_CLIP..=SHORTEST_BY_EAR).contains(&root.len())
            && word.letters() > SHORTEST_CLIP - usize::from(word.key.is_ascii())
    })
}
