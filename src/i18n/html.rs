//! Sets up the template engine for the HTML in `templates/web/`.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, ErrorKind, Value};

use super::language::Language;
use super::texts::Texts;
use super::{catalogue, environment};

/// In it, `t("title", turn=3)` is the phrase `page.title`. A name with a dot in it is taken as it is.
pub fn environment(texts: Arc<Texts>, language: Language) -> Environment<'static> {
    let mut environment = environment::plain();
    environment.set_loader(|name| Ok(catalogue::web_file(name).map(str::to_owned)));
    environment.add_global("lang", language.code());
    // A phrase comes back as plain text, so it is escaped like any other value.
    environment.add_function("t", move |key: &str, facts: Kwargs| {
        let facts = facts.args().map(|name| Ok((name, facts.get::<Value>(name)?)));
        let facts = facts.collect::<Result<BTreeMap<_, _>, Error>>()?;
        let name = if key.contains('.') { key.to_owned() } else { format!("page.{key}") };
        let worded = texts.render(language, &name, &facts);
        worded.map(|words| words.plain()).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    });
    environment
}
