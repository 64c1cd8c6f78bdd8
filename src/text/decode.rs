//! Bytes -> text, for files, forum pages and mail alike.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    /// Some bytes did not fit the encoding, and stand in the text as U+FFFD.
    pub is_damaged: bool,
}

/// `declared` is what a header or a tag says. A byte order mark overrules it.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Decoded {
    let encoding = if is_meant_as_utf8(bytes) { UTF_8 } else { declared.unwrap_or_else(|| detect(bytes)) };
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    Decoded { text: text.into_owned(), encoding, is_damaged }
}

/// The detector rules UTF-8 out at the first bad byte, which would turn every other letter into nonsense.
fn is_meant_as_utf8(bytes: &[u8]) -> bool {
    let letters: usize = bytes.utf8_chunks().map(|run| run.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    letters > 0 && letters >= bytes.utf8_chunks().filter(|run| !run.invalid().is_empty()).count()
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{KOI8_R, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn an_undeclared_encoding_is_recognised() {
        for (encoding, text) in [
            (WINDOWS_1251, "name = \"Спорная планета\""),
            (WINDOWS_1251, "name = \"Орки\""),
            (WINDOWS_1251, "ПРИКАЗЫ 3\nдвижение Тени B1"),
            (KOI8_R, "ПРИКАЗЫ 3\nдвижение Тени B1"),
            (WINDOWS_1252, "name = \"Légion Étrangère\" # Käse, déjà vu"),
            (WINDOWS_1252, "name = \"Café\""),
        ] {
            assert_eq!(decode(&encoding.encode(text).0, None).text, text);
        }
    }

    #[test]
    fn one_bad_byte_spoils_only_itself() {
        let decoded = decode(&["Орки ".as_bytes(), b"\xff", " идут".as_bytes()].concat(), None);
        assert_eq!((decoded.text.as_str(), decoded.is_damaged), ("Орки \u{fffd} идут", true));
    }
}
