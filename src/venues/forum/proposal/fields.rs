//! Finds where, in each of a page's posts, its id, its author and its text stand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use scraper::ElementRef;

use super::sorts::{Sort, is_nearly_all, prose};
use crate::text::pattern::pattern;
use crate::venues::forum::posts::exact_time;
use crate::venues::html::select::{Css, words};

/// How links to a member look, and where the member is in each.
const PROFILES: [&str; 3] = [
    r"(?i)[?&;](?:u|uid|user|userid|user_id|showuser|member|memberid|author)=(\d+)",
    r"(?i)(?:profil|user|member|membre|people|author)[^#\d]*?[/=.-](\d+)(?:[/&.#?-]|$)",
    r"(?i)(?:/|^)(?:u|profile?s?|users?|members?|membres?|people|authors?)/([^/?#]+)",
];

fn field(select: Option<&str>, attribute: &str, pattern: Option<&str>) -> String {
    let select = select.map(|select| format!("select = \"{select}\", ")).unwrap_or_default();
    let pattern = pattern.map(|pattern| format!(", pattern = '{pattern}'")).unwrap_or_default();
    format!("{{ {select}attribute = \"{attribute}\"{pattern} }}")
}

fn is_inside(element: ElementRef, sort: &Sort) -> bool {
    element.ancestors().any(|above| sort.elements.iter().any(|one| one.id() == above.id()))
}

/// A number that differs in every post. One that grows is preferred, and then a long one: a short one is a position.
pub fn id(frame: &Sort, inner: &[Sort]) -> Option<String> {
    const NUMBER: &str = r"(\d+)\D*$";
    static LAST_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(NUMBER));
    let sorts = std::iter::once((None, frame)).chain(inner.iter().map(|sort| (Some(sort.selector.as_str()), sort)));
    let mut best = None;
    for (select, sort) in sorts {
        let mut numbers: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for (key, value) in sort.elements.iter().flat_map(|element| element.value().attrs()) {
            let is_anchor = key == "href" && value.contains('#');
            let names_a_post = matches!(key, "id" | "name") || (key.starts_with("data-") && key.ends_with("id"));
            if is_anchor || (names_a_post && !key.contains("user") && !key.contains("author")) {
                numbers
                    .entry(key)
                    .or_default()
                    .extend(LAST_NUMBER.captures(value).and_then(|n| n[1].parse::<u64>().ok()));
            }
        }
        for (key, numbers) in numbers {
            if is_nearly_all(numbers.len(), frame.elements.len())
                && BTreeSet::from_iter(&numbers).len() == numbers.len()
            {
                let is_position = numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1) && numbers[0] < 100;
                let rank = (!is_position, numbers.is_sorted(), numbers.len(), key != "href");
                if best.as_ref().is_none_or(|(other, _)| rank > *other) {
                    best = Some((rank, field(select, key, Some(NUMBER))));
                }
            }
        }
    }
    best.map(|(_, field)| field)
}

/// The part whose words vary the most from post to post, and of those the tightest.
pub fn body<'s, 'a>(frame: &Sort, inner: &'s [Sort<'a>]) -> Option<&'s Sort<'a>> {
    let common = words_in_most(&frame.elements);
    let own_words = |element: &ElementRef| {
        let texts = element.text().map(str::trim).filter(|text| !common.contains(text));
        texts.map(str::len).sum::<usize>().min(prose(*element))
    };
    let is_a_paragraph = |sort: &&Sort| sort.selector.ends_with("> p");
    let weighed: Vec<(usize, &Sort)> = inner
        .iter()
        .filter(|sort| !is_a_paragraph(sort))
        .map(|sort| (sort.elements.iter().map(own_words).sum(), sort))
        .collect();
    let most = weighed.iter().map(|(weight, _)| *weight).max().filter(|most| *most > 0)?;
    let fullest = weighed
        .iter()
        .filter(|(weight, sort)| weight * 10 >= most * 6 && sort.elements.len() * 10 >= frame.elements.len() * 9);
    fullest
        .min_by_key(|(_, sort)| sort.elements.iter().map(|one| one.descendants().count()).sum::<usize>())
        .map(|(_, sort)| *sort)
}

/// Labels, buttons and the like.
fn words_in_most<'a>(frames: &[ElementRef<'a>]) -> BTreeSet<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for text in frames.iter().flat_map(|frame| BTreeSet::from_iter(frame.text().map(str::trim))) {
        *counts.entry(text).or_default() += 1;
    }
    counts.into_iter().filter(|(_, count)| *count >= 2 && count * 2 > frames.len()).map(|(text, _)| text).collect()
}

/// The lines for `author` and `author_id`: from a link to a profile, or failing that from the name alone.
pub fn author(frame: &Sort, inner: &[Sort], body: &Sort) -> Option<Vec<String>> {
    let is_name =
        |element: &ElementRef| (1..=40).contains(&words(*element).chars().count()) && !is_inside(*element, body);
    let names: Vec<&Sort> = inner
        .iter()
        .filter(|sort| is_nearly_all(sort.elements.iter().filter(|one| is_name(one)).count(), frame.elements.len()))
        .collect();
    let variety = |sort: &&&Sort| BTreeSet::from_iter(sort.elements.iter().map(|one| words(*one))).len();
    let has_figures =
        |sort: &&&Sort| sort.elements.iter().all(|one| words(*one).contains(|c: char| c.is_ascii_digit()));
    for profile in PROFILES {
        let link = pattern(profile);
        let account = |element: &ElementRef| Some(link.captures(element.attr("href")?)?[1].to_owned());
        let fits = |sort: &&&Sort| {
            let pairs: BTreeSet<_> =
                sort.elements.iter().filter_map(|one| Some((account(one)?, words(*one)))).collect();
            is_nearly_all(sort.elements.iter().filter_map(account).count(), frame.elements.len())
                && BTreeSet::from_iter(pairs.iter().map(|(account, _)| account)).len() == pairs.len()
                && BTreeSet::from_iter(pairs.iter().map(|(_, name)| name)).len() == pairs.len()
        };
        if let Some(sort) = names.iter().filter(fits).max_by_key(|sort| (!has_figures(sort), variety(sort))) {
            let id = field(Some(&sort.selector), "href", Some(profile));
            return Some(vec![format!("author = {{ select = \"{}\" }}", sort.selector), format!("author_id = {id}")]);
        }
    }
    let says_so = |sort: &&&Sort| {
        ["author", "user", "nick", "poster", "member"].iter().any(|sign| sort.selector.to_lowercase().contains(sign))
    };
    let rank = |sort: &&&Sort| (sort.selector.to_lowercase().contains("name"), variety(sort));
    let select = &names.iter().filter(says_so).filter(|sort| !has_figures(sort)).max_by_key(rank)?.selector;
    Some(vec![
        format!("author = {{ select = \"{select}\" }}"),
        "author_id = []".into(),
        format!("member = \"{select}\""),
    ])
}

/// Only where each post has just one exact time, so that it cannot be when its author joined.
pub fn time(frame: &Sort, body: &Sort) -> Option<String> {
    static TIMES: LazyLock<Css> = LazyLock::new(|| Css::built_in("time[datetime]"));
    let has_one = |post: &ElementRef| {
        let times: BTreeSet<_> = post
            .select(&TIMES.0)
            .filter(|time| !is_inside(*time, body))
            .map(|time| exact_time(time.attr("datetime")?))
            .collect();
        times.len() == 1 && !times.contains(&None)
    };
    frame.elements.iter().all(has_one).then(|| field(Some("time"), "datetime", None))
}
