//! Changes values in a TOML file, and keeps its comments.

use std::path::PathBuf;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use crate::files::private;
use crate::files::source::Source;
use crate::i18n::Phrase;

pub struct Editing {
    source: Source,
    document: DocumentMut,
}

impl Editing {
    pub fn of(source: Source) -> Result<Self, Phrase> {
        let document = source.text.parse().map_err(|error| Phrase::verbatim(error).at(&source.path))?;
        Ok(Self { source, document })
    }

    pub fn source(&self) -> Source {
        Source::new(self.path(), &self.document.to_string())
    }

    /// Only its owner may read it, since a config can hold passwords.
    pub fn save(&self) -> Result<(), Phrase> {
        private::write(&self.path(), &self.document.to_string())
    }

    fn path(&self) -> PathBuf {
        self.source.path.clone().unwrap_or_default()
    }

    /// A `path` is keys with dots between them. A number in it is a place in an array.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let step = |item, key: &str| key.parse::<usize>().map_or_else(|_| Item::get(item, key), |at| item.get(at));
        path.split('.').try_fold(self.document.as_item(), step)?.as_value()
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let mut value = value.into();
        let Some(item) = self.item(path) else { return };
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
    }

    pub fn set_tables(&mut self, key: &str, tables: ArrayOfTables) {
        self.document[key] = Item::ArrayOfTables(tables);
    }

    pub fn remove(&mut self, path: &str) {
        let mut keys: Vec<&str> = path.split('.').collect();
        let last = keys.pop().unwrap_or_default();
        let section =
            keys.into_iter().try_fold(self.document.as_item_mut(), |item, key| item.as_table_like_mut()?.get_mut(key));
        section.and_then(Item::as_table_like_mut).map(|table| table.remove(last));
    }

    /// The sections on the way to it are made if they are missing.
    fn item(&mut self, path: &str) -> Option<&mut Item> {
        path.split('.').try_fold(self.document.as_item_mut(), |item, key| {
            if item.is_none() {
                *item = Table::new().into();
            }
            match key.parse::<usize>() {
                Ok(at) => item.get_mut(at),
                Err(_) => item.get_mut(key),
            }
        })
    }
}
