//! Reads a file however it was saved, and points at the line when something in it is wrong.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _};
use toml::Spanned;

use super::toml_errors::explain;
use crate::i18n::{Phrase, phrase};
use crate::text::decode::decode;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Phrase> {
    let bytes = std::fs::File::open(path).map_err(Phrase::from).and_then(read_limited);
    bytes.map_err(|problem| phrase!("file.cannot_read", path, problem))
}

pub fn read_limited(source: impl Read) -> Result<Vec<u8>, Phrase> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    let fits = bytes.len() as u64 <= MAX_FILE_BYTES;
    fits.then_some(bytes).ok_or_else(|| phrase!("file.too_large", megabytes = MAX_FILE_BYTES >> 20))
}

/// Makes the folders above it too.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Phrase> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, contents));
    written.map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, error: std::io::Error) -> Phrase {
    phrase!("file.cannot_write", path, problem = Phrase::from(error))
}

/// With any kind of line end. The error is the first line that is not text.
pub fn text_of(bytes: &[u8]) -> Result<String, usize> {
    let decoded = decode(bytes, None);
    let text = decoded.text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let is_spoilt = |line: &str| line.contains('\0') || (decoded.is_damaged && line.contains('\u{fffd}'));
    text.lines().position(is_spoilt).map_or_else(|| Ok(text.to_owned()), |at| Err(at + 1))
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    /// None for text that was typed or piped in.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Phrase> {
        Self::from_bytes(Some(path), &read_bytes(path)?)
    }

    pub fn from_bytes(path: Option<&Path>, bytes: &[u8]) -> Result<Self, Phrase> {
        let text =
            text_of(bytes).map_err(|line| phrase!("file.at_line", path, line, problem = phrase!("file.not_text")))?;
        Ok(Self { path: path.map(Into::into), text: plain_spaces(text) })
    }

    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: Some(path.into()), ..Self::typed(text) }
    }

    pub fn typed(text: &str) -> Self {
        Self { path: None, text: plain_spaces(text.replace("\r\n", "\n").replace('\r', "\n")) }
    }

    /// A path that this file names.
    pub fn beside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(path)
    }

    /// The offending line itself is never shown, since it may hold a password.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Phrase> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line_of(span.start) - 1).unwrap_or_default();
            self.error(span, explain(error.message(), line))
        })
    }

    pub fn error(&self, span: Range<usize>, problem: Phrase) -> Phrase {
        phrase!("file.at_line", path = self.path, line = self.line_of(span.start), problem)
    }

    /// Checks a value, and blames its line if the check fails.
    pub fn check<V, T, E: Into<Phrase>>(
        &self,
        value: &Spanned<V>,
        check: impl FnOnce(&V) -> Result<T, E>,
    ) -> Result<T, Phrase> {
        check(value.get_ref()).map_err(|problem| self.error(value.span(), problem.into()))
    }

    /// Blames the first line that holds `needle`.
    pub fn error_near(&self, needle: &str, problem: Phrase) -> Phrase {
        let at =
            self.text.lines().scan(0, |start, line| Some((std::mem::replace(start, *start + line.len() + 1), line)));
        let start = at
            .filter(|(_, line)| !line.trim_start().starts_with('#'))
            .find(|(_, line)| line.contains(needle))
            .map_or(0, |(start, _)| start);
        self.error(start..start, problem)
    }

    /// For an error in a section that was taken apart after parsing, and so knows only its path of keys.
    pub fn error_in(&self, section: &str, error: &toml::de::Error) -> Phrase {
        let whole = error.to_string();
        let message = error.message();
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
        self.error(at..at, explain(message, ""))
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
            encoding_rs::WINDOWS_1251.encode(text).0.into_owned(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
        ] {
            assert_eq!(Source::from_bytes(None, &bytes).unwrap().parse::<Sample>().unwrap().name.0, "Спорная планета");
        }
    }

    #[test]
    fn bytes_that_are_not_text_are_refused_with_their_line() {
        let bad_byte = ["# Кампания\nname = 'Ор".as_bytes(), b"\xff", "ки'".as_bytes()].concat();
        for (bytes, line) in [(&bad_byte[..], "f, line 2: "), (b"n\0a\0m\0e\0", "f, line 1: ")] {
            let error = Source::from_bytes(Some(Path::new("f")), bytes).unwrap_err().to_string();
            assert!(error.starts_with(line) && error.contains("UTF-8"), "{error}");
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
            ("name = \"hunter2", "not closed"),
            ("", "\"name\" is missing"),
        ] {
            let error = Source::new("f", text).parse::<Sample>().unwrap_err().to_string();
            assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
        }
    }
}
