//! Turns a chosen file into the text of an army list, which the page then shows in its form.

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::page::Page;
use crate::i18n::Phrase;
use crate::orders::lists::file::{self, FileFault};

/// What a proxy lets through unless it is told otherwise.
const MAX_MEGABYTES: usize = 1;
pub const LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(MAX_MEGABYTES << 20);

/// With no `bytes`, the file was over the limit.
pub fn list_as_text(page: Page, bytes: Option<&[u8]>) -> Response {
    match bytes.ok_or(FileFault::TooLarge { megabytes: MAX_MEGABYTES }).and_then(file::lines) {
        Ok(lines) => lines.join("\n").into_response(),
        Err(fault) => (StatusCode::UNPROCESSABLE_ENTITY, page.word(Phrase::of("file_fault", &fault))).into_response(),
    }
}
