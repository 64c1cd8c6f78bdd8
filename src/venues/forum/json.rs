//! Posts that come as JSON, from an API or from a script on the page.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::posts::{PostRules, exact_time};
use super::response::Response;
use crate::campaign::post::{Flaw, Post};
use crate::venues::html::select::Css;
use crate::venues::html::{self, text};

/// Places are JSON pointers: from the whole for `each` and `error`, and from one post for the rest.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JsonRules {
    /// Lists the thread's posts from the newest, leaving out the first `{skip}`.
    pub newest: Option<String>,
    /// The script that holds it, on a page of the thread.
    embedded: Option<Css>,
    each: String,
    #[serde(default)]
    only: Conditions,
    /// If any post has this, those that lack it belong to other pages.
    in_full: Option<String>,
    id: String,
    author: Option<String>,
    author_id: String,
    /// Where a post gives only its author's id, and the same list holds the accounts.
    accounts: Option<Accounts>,
    /// What a guest's post has for its author's id.
    #[serde(default)]
    guests: Vec<String>,
    time: Option<String>,
    body: String,
    unapproved: Option<String>,
    error: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Accounts {
    only: Conditions,
    name: String,
}

/// What must stand at each place: a word, or a pointer to it in the whole.
#[derive(Clone, Default, Deserialize)]
struct Conditions(BTreeMap<String, String>);

impl Conditions {
    fn hold(&self, item: &Value, whole: &Value) -> bool {
        let expected = |word: &String| if word.starts_with('/') { word_at(whole, word) } else { Some(word.clone()) };
        self.0.iter().all(|(place, word)| word_at(item, place) == expected(word))
    }
}

fn word_at(json: &Value, place: &str) -> Option<String> {
    match json.pointer(place)? {
        Value::String(word) => Some(word.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

impl JsonRules {
    /// None if the answer holds no list of posts, not even an empty one.
    pub fn posts_in(&self, response: &Response, marks: &PostRules) -> Option<Vec<Post>> {
        let Some(script) = &self.embedded else { return self.posts(response.json.as_ref()?, marks) };
        let text: String = response.html.select(&script.0).next_back()?.text().collect();
        self.posts(&serde_json::from_str(&text).ok()?, marks)
    }

    pub fn complaint(&self, response: &Response) -> Option<String> {
        Some(word_at(response.json.as_ref()?, self.error.as_ref()?)?.chars().take(300).collect())
    }

    fn posts(&self, whole: &Value, marks: &PostRules) -> Option<Vec<Post>> {
        let items = whole.pointer(&self.each)?.as_array()?;
        let name_of = |account: &Option<String>| {
            let Accounts { only, name } = self.accounts.as_ref()?;
            word_at(items.iter().find(|item| only.hold(item, whole) && word_at(item, &self.id) == *account)?, name)
        };
        let post = |item: &Value| {
            let account = word_at(item, &self.author_id);
            let author = self.author.as_ref().and_then(|place| word_at(item, place)).or_else(|| name_of(&account));
            let is_guest = self.guests.contains(&account.clone().unwrap_or_default());
            let body = word_at(item, &self.body).map(|body| html::parse_message(&body));
            let flaw = match &body {
                None => Some(Flaw::NoText),
                Some(body) if html::is_cut(body.root_element()) => Some(Flaw::TooLarge),
                Some(_) => (account.is_none() && !is_guest).then_some(Flaw::NoAuthor),
            };
            let body = body.as_ref().map(|body| body.root_element());
            Post {
                id: word_at(item, &self.id).unwrap_or_default(),
                author_id: account.filter(|_| !is_guest),
                author: author.unwrap_or_default(),
                time: self.time.as_ref().and_then(|place| exact_time(&word_at(item, place)?)),
                body: body.map(|body| text::body(body, &marks.marks())).unwrap_or_default(),
                links: body.map(text::links).unwrap_or_default(),
                unapproved: self.unapproved.as_ref().is_some_and(|place| item.pointer(place) == Some(&true.into())),
                flaw,
            }
        };
        let mut listed: Vec<&Value> = items.iter().filter(|item| self.only.hold(item, whole)).collect();
        let is_in_full = |item: &&Value| self.in_full.as_ref().is_some_and(|place| item.pointer(place).is_some());
        if listed.iter().any(is_in_full) {
            listed.retain(is_in_full);
        }
        Some(listed.into_iter().map(post).collect())
    }
}
