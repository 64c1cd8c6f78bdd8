//! Groups a page's elements by the short selectors that match them.

use std::collections::{BTreeMap, BTreeSet};

use scraper::{ElementRef, Html};

/// More than a page has posts.
const MAX_POSTS: usize = 200;

pub struct Sort<'a> {
    pub selector: String,
    pub elements: Vec<ElementRef<'a>>,
}

/// A name that needs no escaping, and holds no number of one post's own.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        && name.chars().filter(char::is_ascii_digit).count() < 3
}

pub fn selectors_of(element: ElementRef) -> Vec<String> {
    let name = element.value().name();
    let mut found: Vec<String> =
        element.value().classes().filter(|class| is_plain(class)).map(|class| format!("{name}.{class}")).collect();
    if let Some(id) = element.attr("id").filter(|id| id.ends_with(|c: char| c.is_ascii_digit())) {
        match id.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "" => found.push(format!("{name}[id]")),
            stem if is_plain(stem) => found.push(format!("{name}[id^={stem}]")),
            _ => {}
        }
    }
    found.extend(element.attr("itemprop").filter(|role| is_plain(role)).map(|role| format!("{name}[itemprop={role}]")));
    let data =
        element.value().attrs().map(|(key, _)| key).filter(|key| key.starts_with("data-") && key.ends_with("id"));
    found.extend(data.filter(|key| is_plain(key)).map(|key| format!("{name}[{key}]")));
    if found.is_empty() {
        let parent = element.parent().and_then(ElementRef::wrap);
        let class = parent.and_then(|parent| parent.value().classes().find(|class| is_plain(class)));
        found.extend(class.map(|class| format!(".{class} > {name}")));
    }
    found.retain(|_| is_plain(name));
    found
}

/// The length of its text outside links and scripts.
pub fn prose(element: ElementRef) -> usize {
    let is_prose =
        |parent: ElementRef| !matches!(parent.value().name(), "a" | "script" | "style" | "option" | "button");
    let texts = element.descendants().filter(|node| node.parent().and_then(ElementRef::wrap).is_some_and(is_prose));
    texts.filter_map(|node| node.value().as_text()).map(|text| text.trim().len()).sum()
}

/// The sorts that could be the post, those with the most words first.
pub fn repeated(html: &Html) -> Vec<Sort<'_>> {
    let mut sorts: BTreeMap<String, Vec<ElementRef>> = BTreeMap::new();
    for element in html.root_element().descendent_elements() {
        selectors_of(element).into_iter().for_each(|selector| sorts.entry(selector).or_default().push(element));
    }
    let mut seen = BTreeSet::new();
    sorts.retain(|_, elements| {
        (2..=MAX_POSTS).contains(&elements.len())
            && seen.insert(elements.iter().map(|one| one.id()).collect::<Vec<_>>())
    });
    let mut sorts: Vec<Sort> = sorts.into_iter().map(|(selector, elements)| Sort { selector, elements }).collect();
    sorts.sort_by_cached_key(|sort| {
        let mut lengths: Vec<usize> = sort.elements.iter().map(|element| prose(*element).isqrt()).collect();
        lengths.sort();
        std::cmp::Reverse(lengths[(lengths.len() - 1) / 2] * lengths.len())
    });
    sorts
}

/// The sorts that nearly every frame has, with the first of the sort from each.
pub fn within<'a>(frames: &[ElementRef<'a>]) -> Vec<Sort<'a>> {
    let mut sorts: BTreeMap<String, Vec<ElementRef>> = BTreeMap::new();
    for frame in frames {
        let mut seen = BTreeSet::new();
        for element in frame.descendent_elements().skip(1) {
            for selector in selectors_of(element).into_iter().filter(|selector| seen.insert(selector.clone())) {
                sorts.entry(selector).or_default().push(element);
            }
        }
    }
    sorts.retain(|_, elements| is_nearly_all(elements.len(), frames.len()));
    sorts.into_iter().map(|(selector, elements)| Sort { selector, elements }).collect()
}

/// A guest's post or an advert may lack what the others have.
pub fn is_nearly_all(count: usize, of: usize) -> bool {
    count >= 2 && count * 4 >= of * 3
}

/// One selector for whatever inside them has one of these in a class.
pub fn named_like(elements: &[ElementRef], signs: &[&str]) -> Option<String> {
    let classes =
        elements.iter().flat_map(|one| one.descendent_elements().skip(1)).flat_map(|one| one.value().classes());
    let is_like = |class: &&str| is_plain(class) && signs.iter().any(|sign| class.to_lowercase().contains(sign));
    let found: BTreeSet<String> = classes.filter(is_like).map(|class| format!(".{class}")).collect();
    (!found.is_empty()).then(|| Vec::from_iter(found).join(", "))
}
