//! The posts in a page's markup, and whose each is.

use std::collections::HashSet;

use scraper::{ElementRef, Html};
use serde::Deserialize;

use crate::campaign::post::{Flaw, Post};
use crate::i18n::{Phrase, phrase};
use crate::time::Time;
use crate::venues::html::select::{Css, Field, is_within};
use crate::venues::html::{self, text};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostRules {
    pub each: Css,
    pub id: Field,
    pub author: Field,
    pub author_id: Field,
    /// Marks a post that has no `author_id` because it is a guest's.
    pub guest: Option<Css>,
    /// Marks a member's post. If the page shows no `author_id`, the member is known by name.
    pub member: Option<Css>,
    /// Outside the body, but as much the author's to write: no name or id is taken from it.
    pub signature: Option<Css>,
    /// Holds other people's posts, inside this one's frame.
    pub replies: Option<Css>,
    pub time: Option<Field>,
    pub body: Css,
    /// Inside the body, but not the author's words.
    pub skip: Option<Css>,
    /// Quotes and code boxes other than `blockquote` and `pre`.
    pub quote: Option<Css>,
    pub code: Option<Css>,
    /// Marks a post that only its author sees until a moderator approves it.
    pub unapproved: Option<Css>,
}

/// A post whose id cannot be told has an empty one.
pub fn on_page(html: &Html, rules: &PostRules) -> Vec<Post> {
    let frames = html.select(&rules.each.0).filter(|element| !is_in_a_posts_text(*element, rules));
    let mut posts: Vec<Post> = frames.filter_map(|frame| read(frame, rules)).collect();
    // A theme may show a post twice, as the best answer or in a frame within its frame.
    let mut seen = HashSet::new();
    posts.retain(|post| post.id.is_empty() || seen.insert(post.id.clone()));
    if rules.guest.is_none() && posts.iter().any(|post| post.author_id.is_some()) {
        // This description knows a guest only as one who, unlike the others here, has no id.
        for post in posts.iter_mut().filter(|post| !post.author.is_empty()) {
            post.flaw.take_if(|flaw| *flaw == Flaw::NoAuthor);
        }
    }
    posts
}

/// A post may hold HTML that looks like a post.
fn is_in_a_posts_text(element: ElementRef, rules: &PostRules) -> bool {
    let mut above = element.ancestors().filter_map(ElementRef::wrap);
    above.any(|above| rules.body.0.matches(&above)) && above.any(|above| rules.each.0.matches(&above))
}

/// None if it has neither an id nor a text, and so is no post.
fn read(frame: ElementRef, rules: &PostRules) -> Option<Post> {
    let body = frame.select(&rules.body.0).next();
    // What the author wrote could name somebody else, and a reply shown inside the frame is somebody else's.
    let is_frames = |element: ElementRef| {
        let is_apart = |above: ElementRef| {
            rules.body.0.matches(&above)
                || [&rules.signature, &rules.replies].into_iter().flatten().any(|css| css.0.matches(&above))
        };
        !is_within(element, frame, is_apart)
    };
    let field = |field: &Field| field.within(frame, is_frames);
    let marked = |mark: &Option<Css>| {
        mark.as_ref().is_some_and(|mark| mark.0.matches(&frame) || frame.select(&mark.0).any(is_frames))
    };
    let (id, author) = (field(&rules.id), field(&rules.author).unwrap_or_default());
    if body.is_none() && (id.is_none() || (author.is_empty() && !html::is_cut(frame))) {
        return None;
    }
    let is_guest = marked(&rules.guest);
    let by_name = || (marked(&rules.member) && !is_guest && !author.is_empty()).then(|| account_by_name(&author));
    let author_id = field(&rules.author_id).or_else(by_name);
    let flaw = match body {
        _ if html::is_cut(body.unwrap_or(frame)) => Some(Flaw::TooLarge),
        None => Some(Flaw::NoText),
        Some(_) => (author_id.is_none() && !is_guest).then_some(Flaw::NoAuthor),
    };
    Some(Post {
        id: id.unwrap_or_default(),
        author_id,
        author,
        time: rules.time.as_ref().and_then(|time| exact_time(&field(time)?)),
        body: body.map(|body| text::body(body, &rules.marks())).unwrap_or_default(),
        links: body.map(text::links).unwrap_or_default(),
        unapproved: marked(&rules.unapproved),
        flaw,
    })
}

/// For a member whose id the forum does not show. No id begins with `@`.
fn account_by_name(name: &str) -> String {
    format!("@{}", name.replace('%', "%25").replace(' ', "%20"))
}

/// For someone who is writing a description.
pub fn why_none(html: &Html, rules: &PostRules) -> Phrase {
    match html.select(&rules.each.0).next() {
        None => phrase!("forum.nothing_matches"),
        Some(post) if post.select(&rules.body.0).next().is_none() => phrase!("forum.no_body"),
        Some(_) => phrase!("forum.no_id"),
    }
}

/// ISO with a zone, or Unix seconds.
pub fn exact_time(text: &str) -> Option<Time> {
    text.parse().ok().or_else(|| Time::from_second(text.parse().ok()?).ok())
}

impl PostRules {
    pub fn marks(&self) -> text::Marks<'_> {
        text::Marks { skip: self.skip.as_ref(), quote: self.quote.as_ref(), code: self.code.as_ref() }
    }
}
