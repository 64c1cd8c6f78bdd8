//! Languages, and everything that depends on one: phrases, plurals and dates.
//!
//! The code holds no wording. It names a layout or a phrase in `templates/`, and gives it facts.

pub mod catalogue;
mod english;
mod environment;
pub mod html;
mod language;
mod phrase;
mod texts;

pub use environment::{EXAMPLE_PLACES, Globals};
pub use language::Language;
pub use phrase::Phrase;
pub(crate) use phrase::phrase;
pub use texts::{Overrides, Texts};
