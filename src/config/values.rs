//! Values that several sections have.

use crate::time::Span;
use toml::Spanned;

use crate::files::source::{Loose, Source};
use crate::i18n::{Phrase, phrase};
use crate::venues::login::{Login, Password};

pub fn number(
    source: &Source,
    written: Option<&Spanned<f64>>,
    default: f64,
    min: f64,
    max: f64,
) -> Result<f64, Phrase> {
    let refusal = || phrase!("value.out_of_range", min = min.to_string(), max = max.to_string());
    let within = |&value: &f64| (min..=max).contains(&value).then_some(value).ok_or_else(refusal);
    written.map_or(Ok(default), |written| source.check(written, within))
}

pub fn seconds(seconds: f64) -> Span {
    Span::from_millis((seconds * 1000.0) as i64)
}

/// From a section's `password`, `password_env` and `password_file`, of which at most one is given.
pub fn password(
    source: &Source,
    written: Option<Loose>,
    variable: Option<String>,
    file: Option<String>,
) -> Result<Option<Password>, Phrase> {
    Ok(match (written, variable, file) {
        (None, None, None) => None,
        (Some(text), None, None) => Some(Password::Written(text.0.into())),
        (None, Some(name), None) => Some(Password::Variable(name.trim().to_owned())),
        (None, None, Some(name)) => {
            Some(Password::File { path: source.beside(name.trim()), name: name.trim().to_owned() })
        }
        _ => return Err(phrase!("config.two_passwords")),
    })
}

pub fn login(username: Option<Loose>, password: Result<Option<Password>, Phrase>) -> Result<Option<Login>, Phrase> {
    match (username, password?) {
        (Some(username), Some(password)) => Ok(Some(Login { username: username.0.trim().to_owned(), password })),
        (None, None) => Ok(None),
        _ => Err(phrase!("config.half_a_login")),
    }
}
