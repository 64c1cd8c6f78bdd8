//! A unit's name out of the words that follow its count: «20 чумных десантников» are «Чумные десантники».

/// Only regular endings are changed, and only up to the noun: what follows it is as it should be.
pub fn after_a_count(typed: &str, count: u32) -> String {
    let is_a_few = matches!(count % 10, 2..=4) && !matches!(count % 100, 12..=14);
    let mut is_past_the_noun = count == 1;
    let mut words = Vec::new();
    for word in typed.split(' ') {
        let adjective = [("ых", "ые"), ("их", "ие")]
            .into_iter()
            .find_map(|(old, new)| Some(format!("{}{new}", word.strip_suffix(old)?)));
        let noun = || plural(word, is_a_few);
        words.push(adjective.clone().or_else(noun).filter(|_| !is_past_the_noun).unwrap_or_else(|| word.to_owned()));
        is_past_the_noun |= adjective.is_none() && !word.starts_with(|c: char| c.is_ascii());
    }
    capitalised(&words.join(" "))
}

fn plural(word: &str, is_a_few: bool) -> Option<String> {
    let soft = ["ей", "ев"].into_iter().chain(is_a_few.then_some("я")).find_map(|ending| word.strip_suffix(ending));
    let hard = ["ов"].into_iter().chain(is_a_few.then_some("а")).find_map(|ending| word.strip_suffix(ending));
    let stem = soft.or(hard).filter(|stem| stem.chars().count() > 2)?;
    let takes_i = stem.ends_with(['г', 'к', 'х', 'ж', 'ш', 'ч', 'щ']) || (soft.is_some() && !stem.ends_with('ц'));
    Some(format!("{stem}{}", if takes_i { 'и' } else { 'ы' }))
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counted_name_is_put_in_the_plural() {
        for (count, typed, name) in [
            (20, "парней", "Парни"),
            (7, "чумных десантников", "Чумные десантники"),
            (3, "коптера", "Коптеры"),
            (3, "стражей улья", "Стражи улья"),
            (5, "гвардейцев", "Гвардейцы"),
            (10, "скарабеев", "Скарабеи"),
            (12, "Fire Warriors", "Fire Warriors"),
            (1, "химера", "Химера"),
        ] {
            assert_eq!(after_a_count(typed, count), name);
        }
    }
}
