//! Sets up the template engine for the HTML in `templates/web/`.

use std::sync::Arc;

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, ErrorKind, Value, context};

use super::language::Language;
use super::texts::Texts;
use super::{catalogue, environment};

/// In it, `t("title", turn=3)` is the phrase `page.title`. A name with a dot in it is taken as it is. The filters `say`
/// and `local` are as in documents. Each gives plain text, which is escaped like any other value.
pub fn environment(texts: Arc<Texts>, language: Language) -> Environment<'static> {
    let mut environment = environment::plain();
    environment.set_loader(|name| Ok(catalogue::web_file(name).map(str::to_owned)));
    environment.add_global("lang", language.code());
    let word = move |name: &str, facts: Value| {
        let worded = texts.render(language, name, &facts);
        worded.map(|words| words.plain()).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    };
    let (say, local) = (word.clone(), word.clone());
    environment.add_function("t", move |key: &str, facts: Kwargs| {
        word(&if key.contains('.') { key.to_owned() } else { format!("page.{key}") }, facts.into())
    });
    environment.add_filter("say", move |message: Value, section: &str| match message.as_str() {
        Some(id) => say(&format!("{section}.{id}"), context! {}),
        None => say(&format!("{section}.{}", message.get_attr("id")?), message),
    });
    environment.add_filter("local", move |name: Value| local("map.term", context! { name }));
    environment
}
