//! Puts any error into words that a GM can act on.

use rusqlite::ErrorCode;

use crate::i18n::{Phrase, phrase};

/// A fault of the program's own has no phrase, and keeps its technical wording.
pub fn explain(error: &anyhow::Error) -> Phrase {
    if let Some(phrase) = error.downcast_ref::<Phrase>() {
        phrase.clone()
    } else if let Some(error) = error.downcast_ref::<std::io::Error>() {
        error.into()
    } else if let Some(error) = error.downcast_ref::<rusqlite::Error>() {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => phrase!("database.full"),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => phrase!("database.read_only"),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => phrase!("database.busy"),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => phrase!("database.damaged"),
            _ => phrase!("database.failed", detail = error.to_string()),
        }
    } else {
        phrase!("error.internal", detail = format!("{error:#}"))
    }
}
