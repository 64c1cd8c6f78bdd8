//! Reads a file however it was saved, and points at the line when something in it is wrong.

use std::fmt::Display;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1251};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _};
use toml::Spanned;

use crate::rules::name::{closest, is_quote_mark};

pub const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_limited(file, size).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_limited(source: impl Read, likely_size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(likely_size.min(MAX_FILE_BYTES + 1) as usize);
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is over the limit of {} MB", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

/// UTF-8, UTF-16 or windows-1251, with any kind of line end.
pub fn decode(bytes: &[u8]) -> String {
    let zeros = |offset: usize| bytes.as_chunks::<2>().0.iter().filter(|pair| pair[offset] == 0).count();
    let encoding = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if zeros(1) > bytes.len() / 16 && zeros(1) > zeros(0) => UTF_16LE,
        None if zeros(0) > bytes.len() / 16 => UTF_16BE,
        None if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        None => WINDOWS_1251,
    };
    let text = encoding.decode(bytes).0;
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']).to_owned()
}

pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), text: plain_spaces(decode(&read_bytes(path)?)) })
    }

    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: path.into(), text: plain_spaces(text.to_owned()) }
    }

    /// A path that this file names.
    pub fn beside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// The offending line itself is never shown, since it may hold a password.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line_of(span.start) - 1).unwrap_or_default();
            self.error(span, explain(error.message(), line))
        })
    }

    pub fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        anyhow!("{}, line {}: {message:#}", self.path.display(), self.line_of(span.start))
    }

    /// Checks a value, and blames its line if the check fails.
    pub fn check<V, T, E: Display>(&self, value: &Spanned<V>, check: impl FnOnce(&V) -> Result<T, E>) -> Result<T> {
        check(value.get_ref()).map_err(|error| self.error(value.span(), error))
    }

    /// Blames the first line that holds `needle`.
    pub fn error_near(&self, needle: &str, message: impl Display) -> Error {
        let at =
            self.text.lines().scan(0, |start, line| Some((std::mem::replace(start, *start + line.len() + 1), line)));
        let start = at
            .filter(|(_, line)| !line.trim_start().starts_with('#'))
            .find(|(_, line)| line.contains(needle))
            .map_or(0, |(start, _)| start);
        self.error(start..start, message)
    }

    /// For an error in a section that was taken apart after parsing, and so knows only its path of keys.
    pub fn error_in(&self, section: &str, error: &toml::de::Error) -> Error {
        let (whole, message) = (error.to_string(), error.message());
        let path = whole.rsplit_once("\nin `").map_or("", |(_, path)| path.trim_end_matches(['`', '\n']));
        let unknown = message.strip_prefix("unknown field `").and_then(|rest| rest.split('`').next());
        let find = |from: usize, key: &str| {
            let pattern = regex::Regex::new(&format!(r"(?m)^[^#\n]*?\b({})\b", regex::escape(key))).ok()?;
            Some(pattern.captures_at(&self.text, from)?.get(1)?.start())
        };
        let start = self.text.find(&format!("\n[{section}")).map_or(0, |at| at + 1);
        let line_start = |at: usize| self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let keys = path.split('.').chain(unknown).filter(|key| !key.is_empty());
        let at = keys.fold(start, |at, key| find(line_start(at), key).unwrap_or(at));
        self.error(at..at, if message.starts_with('"') { message.to_owned() } else { explain(message, "") })
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

/// Text pasted from a web page has no-break spaces round its keys. Those inside values are kept.
fn plain_spaces(text: String) -> String {
    let line = |line: &str| {
        let (head, tail) = line.split_at(line.find(['"', '\'']).unwrap_or(line.len()));
        let value = tail.trim_end_matches(['\u{a0}', '\u{200b}', '\n', ' ']);
        head.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
            + value
            + if tail.ends_with('\n') { "\n" } else { "" }
    };
    if ["\u{a0}", "\u{200b}", "\u{feff}"].iter().any(|odd| text.contains(odd)) {
        text.split_inclusive('\n').map(line).collect()
    } else {
        text
    }
}

fn explain(message: &str, line: &str) -> String {
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    match names.split_first() {
        Some((typed, known)) if message.starts_with("unknown field") => {
            format!("there is no key \"{typed}\" here. {}", offer(typed, known))
        }
        Some((typed, known)) if message.starts_with("unknown variant") => {
            format!("\"{typed}\" is not a choice here. {}", offer(typed, known))
        }
        Some((key, _)) if message.starts_with("missing field") => {
            format!("the key \"{key}\" is missing from the section that begins here. Add it")
        }
        _ if message.starts_with("invalid type: string") && message.contains("expected u") => {
            "this takes a whole number: write digits only, with no quotes".into()
        }
        _ if message.contains("expected a boolean") => "this takes true or false, with no quotes".into(),
        _ if message.contains("expected f64") => "this takes a number such as 12 or 0.5, with no quotes".into(),
        _ if message.contains("expected struct Field") => {
            "write this as { select = \".name\" }, with an `attribute` and a `pattern` if they are needed".into()
        }
        _ if message.contains("expected u") => "this takes a whole number, 0 or more".into(),
        _ if line.contains(|c| is_quote_mark(c) && c != '"') && !value.starts_with(['"', '\'']) => {
            "this line has curly quotes. Use straight ones: \"like this\"".into()
        }
        _ if message.contains("escape") || message.contains("unicode value") => {
            "a backslash is special between double quotes. Use single quotes: 'C:\\folder'".into()
        }
        _ if message.contains("unquoted key") => {
            "a key with spaces or Russian letters needs quotes, as in orders.\"Гвардия\"".into()
        }
        _ if ["[player]", "[player.group]", "[territory]", "[turn]"].contains(&line.trim()) => {
            format!("this section needs double brackets: [{}]", line.trim())
        }
        _ if message.contains("duplicate key") => "this key or section is given twice. Keep one".into(),
        _ if message.contains("must be quoted") => "text needs quotes round it, as in name = \"Guard\"".into(),
        _ if line.trim_start().starts_with("```") => {
            "this line is Markdown from a page that was copied. Remove it".into()
        }
        _ if message.starts_with("there is no") => message.trim_end().into(),
        _ => format!("{}. A line should look like: key = \"text\", or key = 12", message.trim_end()),
    }
}

/// "Did you mean...?", or failing that the choices.
pub fn offer(typed: &str, known: &[&str]) -> String {
    match closest(typed, known.iter().copied()) {
        Some(near) => format!("Did you mean \"{near}\"?"),
        None if known.is_empty() => "Remove it".into(),
        None => format!("The choices are: {}", known.iter().take(30).copied().collect::<Vec<_>>().join(", ")),
    }
}

/// Text that may be written as a bare number, such as an account id. Its errors never repeat the value.
#[derive(Clone, Debug, PartialEq)]
pub struct Loose(pub String);

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Integer(number) => Ok(Self(number.to_string())),
            _ => Err(D::Error::custom("string values must be quoted")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        name: Loose,
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "# Кампания\nname = \"Спорная планета\"\n";
        let utf16 = |bom: &str, to_bytes: fn(u16) -> [u8; 2]| {
            format!("{bom}{text}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
        };
        for bytes in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace("name = ", "\u{a0}name\u{a0}=\u{a0}").into_bytes(),
            WINDOWS_1251.encode(text).0.into_owned(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
        ] {
            assert_eq!(Source::new("f", &decode(&bytes)).parse::<Sample>().unwrap().name.0, "Спорная планета");
        }
    }

    #[test]
    fn errors_give_the_line_and_a_fix_but_never_the_value() {
        for (text, expected) in [
            ("\nnmae = \"hunter2\"", "f, line 2: there is no key \"nmae\" here. Did you mean \"name\"?"),
            ("name = hunter2", "line 1: text needs quotes"),
            ("name = “hunter2”", "curly quotes"),
            ("name = \"hunter2\\q\"", "backslash"),
            ("name = [\"hunter2\"]", "text needs quotes"),
            ("", "\"name\" is missing"),
        ] {
            let error = Source::new("f", text).parse::<Sample>().unwrap_err().to_string();
            assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
        }
    }
}
