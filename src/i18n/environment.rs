//! Sets up the template engine for one language: escaping, and the functions that templates can call.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Rest};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value, context};

use super::catalogue::Sources;
use super::language::Language;
use crate::text::document::{DEADLINE, escape_into};
use crate::text::story;
use crate::time::Zone;

/// Examples name these where there is no map, or the map has them.
pub const EXAMPLE_PLACES: [&str; 2] = ["B3", "C4"];

/// What every template may use.
#[derive(Clone, Debug, Default)]
pub struct Globals {
    pub campaign: String,
    pub zone: Zone,
    pub private_orders: bool,
    /// Replies to mail are read.
    pub reads_replies: bool,
    pub knows_gms_account: bool,
    pub public_url: String,
    /// The words are for a web page, where advice names a button and not a command.
    pub in_console: bool,
    /// The GM uses no terminal, so letters name no commands either.
    pub hides_commands: bool,
    /// Two neighbours on the campaign's map, for examples.
    pub example_places: Option<[String; 2]>,
}

/// The phrases with nothing to fill in. A report has thousands, and they need not be run as templates.
struct FixedPhrases(HashMap<String, Value>);

impl FixedPhrases {
    fn of(sources: &Sources) -> Self {
        let fixed = sources.iter().filter(|(_, text)| !text.contains(['{', '\n']));
        Self(fixed.map(|(name, text)| (name.clone(), Value::from_safe_string(text.clone()))).collect())
    }

    fn render(&self, state: &State, name: &str, facts: Value) -> Result<Value, Error> {
        self.0.get(name).cloned().map_or_else(|| render(state, name, facts), Ok)
    }
}

fn render(state: &State, name: &str, facts: Value) -> Result<Value, Error> {
    state.env().get_template(name)?.render(facts).map(Value::from_safe_string)
}

/// What documents and web pages share. A variable that is not there is an error.
pub fn plain() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.expect("the usual delimiters"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_auto_reload(false);
    environment
}

pub fn build(language: Language, globals: &Globals, sources: Sources) -> Environment<'static> {
    let mut environment = plain();
    add_wording(&mut environment, language, Arc::new(FixedPhrases::of(&sources)));
    environment.set_loader(move |name: &str| Ok(sources.get(name).cloned()));
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("document".into()));
    environment.set_formatter(write_value);
    environment.add_global("campaign", globals.campaign.clone());
    environment.add_global("private_orders", globals.private_orders);
    environment.add_global("mailbox", globals.reads_replies);
    environment.add_global("gm_account", globals.knows_gms_account);
    environment.add_global("public_url", globals.public_url.clone());
    environment.add_global("in_console", globals.in_console);
    environment.add_global("commands", !globals.in_console && !globals.hides_commands);
    let [place, next_place] = globals.example_places.clone().unwrap_or_else(|| EXAMPLE_PLACES.map(String::from));
    environment.add_global("example_place", place);
    environment.add_global("example_next_place", next_place);
    environment.add_global("next_deadline", Value::from_safe_string(DEADLINE.into()));
    for (filter, format) in [("when", "time.format"), ("when_briefly", "time.brief"), ("in_digits", "time.digits")] {
        let zone = globals.zone.clone();
        environment
            .add_filter(filter, move |state: &State, time: &str| render(state, format, date_parts(time, &zone)?));
    }
    environment
}

fn add_wording(environment: &mut Environment, language: Language, fixed: Arc<FixedPhrases>) {
    // `t("receipt.refused", lines=3)` is a phrase, filled in.
    let phrases = fixed.clone();
    environment
        .add_function("t", move |state: &State, name: &str, facts: Kwargs| phrases.render(state, name, facts.into()));
    // `event|say("public")` words a message by its `id`, and `kind|say("group_kind")` a bare name.
    let phrases = fixed.clone();
    environment.add_filter("say", move |state: &State, message: &Value, section: &str| {
        let (id, facts) = match message.as_str() {
            Some(_) => (message.clone(), Value::UNDEFINED),
            None => (message.get_attr("id")?, message.clone()),
        };
        phrases.render(state, &[section, ".", id.as_str().unwrap_or_default()].concat(), facts)
    });
    // The GM's story, with its own formatting.
    environment.add_filter("formatted", |lines: Vec<String>| {
        story::lines(&lines.join("\n")).into_iter().map(Value::from_safe_string).collect::<Vec<_>>()
    });
    // The ruleset names things in English and Russian. Another language translates the English name under [term].
    environment.add_filter("local", move |names: &Value| {
        let english = names.get_attr("en")?;
        let own = Some(names.get_attr(language.code())?).filter(|name| !name.is_undefined());
        Ok::<_, Error>(own.or_else(|| fixed.0.get(&format!("term.{english}")).cloned()).unwrap_or(english))
    });
    // `5|plural("model", "models")`; in Russian, `5|plural("модель", "модели", "моделей")`.
    environment.add_filter("plural", move |count: u64, forms: Rest<Value>| {
        let form = forms.get(language.plural_form(count)).or(forms.last());
        format!("{count} {}", form.and_then(Value::as_str).unwrap_or_default())
    });
}

/// Everything is escaped but a phrase, so that nobody's words can become markup.
fn write_value(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    let written = match value.as_str() {
        Some(text) if value.is_safe() => out.write_str(text),
        Some(text) => escape_into(text, out),
        None if value.is_none() || value.is_undefined() => Ok(()),
        None => match value.get_attr("phrase")?.as_str() {
            Some(name) => out.write_str(render(state, name, value.clone())?.as_str().unwrap_or_default()),
            None => escape_into(&value.to_string(), out),
        },
    };
    written.map_err(Error::from)
}

fn date_parts(time: &str, zone: &Zone) -> Result<Value, Error> {
    let time = time.parse().map_err(|_| Error::new(ErrorKind::InvalidOperation, format!("{time} is not a time")))?;
    let local = zone.local(time);
    Ok(context! {
        weekday => local.weekday().to_monday_zero_offset(),
        day => local.day(),
        month => local.month() - 1,
        year => local.year(),
        clock => local.strftime("%H:%M").to_string(),
        zone => zone.to_string(),
    })
}
