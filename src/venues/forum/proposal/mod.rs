//! Proposes a description for an unknown forum from what repeats on one of its pages.
//!
//! Posts are elements of one sort, each with a number of its own and a link to its author. Every sort on the page
//! is tried as the post, and the one that accounts for the most of the page's words is proposed.

mod fields;
mod sorts;

use std::sync::LazyLock;

use scraper::ElementRef;

use super::engine::{CUSTOM, Engine};
use super::page;
use super::response::Response;
use crate::venues::html::select::{Css, words};
use sorts::Sort;

/// Of the sorts that hold the most words.
const SORTS_TRIED: usize = 40;

/// The `[engine]` section, and the engine that it describes.
pub fn of(response: &Response) -> Option<(String, Engine)> {
    let described = |frame: Sort| {
        let section = describe(&frame, response)?;
        let mut table: toml::Table = section.parse().ok()?;
        table.get_mut("engine")?.as_table_mut()?.insert("name".into(), CUSTOM.into());
        let engine: Engine = table.remove("engine")?.try_into().ok()?;
        let posts = page::read(response, &engine).posts;
        let told = posts.iter().filter(|post| post.author_id.is_some());
        let score: usize = told.map(|post| post.body.text().len().isqrt()).sum();
        (posts.len() >= 2 && score > 0).then_some((score, section, engine))
    };
    let best = sorts::repeated(&response.html).into_iter().take(SORTS_TRIED).filter_map(described);
    best.min_by_key(|(score, ..)| std::cmp::Reverse(*score)).map(|(_, section, engine)| (section, engine))
}

fn describe(frame: &Sort, response: &Response) -> Option<String> {
    let inner = sorts::within(&frame.elements);
    let id = fields::id(frame, &inner)?;
    let body = fields::body(frame, &inner)?;
    let quoted = |selector: &str| toml::Value::from(selector).to_string();
    let mut lines =
        vec!["[engine.posts]".to_owned(), format!("each = {}", quoted(&frame.selector)), format!("id = {id}")];
    lines.extend(fields::author(frame, &inner, body)?);
    lines.extend(fields::time(frame, body).map(|time| format!("time = {time}")));
    lines.push(format!("body = {}", quoted(&body.selector)));
    for (key, signs) in
        [("quote", &["quote", "citat"][..]), ("skip", &["signat", "sig-", "-sig", "lastedit", "edited"])]
    {
        lines.extend(sorts::named_like(&body.elements, signs).map(|selector| format!("{key} = {}", quoted(&selector))));
    }
    if let Some(next) = next_page(response) {
        lines.extend([String::new(), "[engine.pages]".into(), format!("next = {}", quoted(&next))]);
    }
    Some(lines.join("\n") + "\n")
}

fn next_page(response: &Response) -> Option<String> {
    static LINKS: LazyLock<Css> = LazyLock::new(|| Css::built_in("a[href]"));
    let usual = ["link[rel=next]", "a[rel=next]", "a.next", ".next > a"];
    let is_next = |link: &ElementRef| {
        let label = words(*link).to_lowercase();
        label.chars().count() < 20
            && ["next", "след", "далее", "вперед", "вперёд"].iter().any(|word| label.starts_with(word))
    };
    let is_only_next = |selector: &String| {
        Css::try_from(selector.clone()).is_ok_and(|css| response.html.select(&css.0).all(|link| is_next(&link)))
    };
    let labelled = || response.html.select(&LINKS.0).filter(is_next).flat_map(sorts::selectors_of).find(is_only_next);
    usual.into_iter().find(|selector| Css::built_in(selector).is_in(&response.html)).map(Into::into).or_else(labelled)
}
