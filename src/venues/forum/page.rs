//! One page of a thread: its bytes -> its posts and its links to other pages.

use std::sync::LazyLock;

use scraper::ElementRef;
use url::Url;

use super::engine::Engine;
use super::fault::Fault;
use super::posts;
use super::response::Response;
use crate::campaign::post::{Flaw, Post};
use crate::i18n::phrase;
use crate::orders::blocks;
use crate::venues::html::select::{Css, Field, words};

#[derive(Default)]
pub struct Page {
    pub posts: Vec<Post>,
    /// They look like posts, but have no id. Most are adverts.
    pub without_id: Vec<Post>,
    pub next: Option<Url>,
    pub previous: Option<Url>,
    /// The farthest page that this one links to.
    pub last: Option<Url>,
    pub canonical: Option<Url>,
}

impl Page {
    pub fn of(found: Vec<Post>) -> Self {
        let (without_id, posts) = found.into_iter().partition(|post| post.id.is_empty());
        Self { posts, without_id, ..Self::default() }
    }

    /// Orders with no id could be neither kept nor told from an edit, so the page counts as unread.
    pub fn checked(self) -> Result<Self, Fault> {
        let is_members = |post: &&Post| post.author_id.is_some() || post.flaw == Some(Flaw::NoAuthor);
        match self.without_id.iter().filter(is_members).find(|post| !blocks::read(&post.body).blocks.is_empty()) {
            Some(post) => Err(Fault::Unreadable(phrase!("forum.post_without_id", author = post.author))),
            None => Ok(self),
        }
    }
}

pub fn posts_in(response: &Response, engine: &Engine) -> Vec<Post> {
    let from_json = engine.json.as_ref().and_then(|json| json.posts_in(response, &engine.posts));
    from_json.unwrap_or_else(|| posts::on_page(&response.html, &engine.posts))
}

pub fn read(response: &Response, engine: &Engine) -> Page {
    static CANONICAL: LazyLock<Css> = LazyLock::new(|| Css::built_in("link[rel=canonical]"));
    let links = |selector: Option<&Css>| -> Vec<ElementRef> {
        let found = selector.into_iter().flat_map(|selector| response.html.select(&selector.0));
        let leads_away = |link: &ElementRef| {
            link.attr("href")
                .is_some_and(|href| !(href.is_empty() || href.starts_with('#') || href.starts_with("javascript:")))
        };
        found.filter(|link| leads_away(link) && !is_in_a_post(*link, engine)).collect()
    };
    let whole = |link: Option<&ElementRef>| response.link(link?.attr("href")?);
    let pages = &engine.pages;
    let numbered = links(pages.numbered.as_ref().and_then(Field::selector));
    let number = |link: &&ElementRef| pages.numbered.as_ref()?.of(**link)?.parse::<u64>().ok();
    let current = numbered.iter().find_map(|link| current_page(*link));
    let labelled =
        |label: Option<u32>| whole(numbered.iter().find(|link| label.is_some() && label_of(**link) == label));
    Page {
        next: whole(links(pages.next.as_ref()).first()).or_else(|| labelled(current?.checked_add(1))),
        previous: whole(links(pages.previous.as_ref()).last()).or_else(|| labelled(current?.checked_sub(1))),
        last: whole(numbered.iter().filter(|link| number(link).is_some()).max_by_key(number)),
        canonical: whole(links(Some(&CANONICAL)).first()),
        ..Page::of(posts_in(response, engine))
    }
}

fn is_in_a_post(element: ElementRef, engine: &Engine) -> bool {
    element.ancestors().filter_map(ElementRef::wrap).any(|above| engine.posts.each.0.matches(&above))
}

fn label_of(element: ElementRef) -> Option<u32> {
    words(element).trim_matches(['[', ']']).parse().ok()
}

/// Where a theme has no "next" link: the number beside this link that is not itself one.
fn current_page(link: ElementRef) -> Option<u32> {
    label_of(link)?;
    let is_link = |element: ElementRef| element.value().name() == "a";
    let is_plain = |element: &ElementRef| {
        !element.descendent_elements().chain(element.ancestors().filter_map(ElementRef::wrap)).any(is_link)
    };
    let bars = link.ancestors().filter_map(ElementRef::wrap).take(2);
    bars.into_iter().find_map(|bar| {
        let linked: Vec<u32> = bar.descendent_elements().filter(|one| is_link(*one)).filter_map(label_of).collect();
        let is_beside =
            |number: &u32| !linked.contains(number) && linked.iter().any(|other| other.abs_diff(*number) == 1);
        bar.child_elements().filter(is_plain).filter_map(label_of).filter(is_beside).last()
    })
}
