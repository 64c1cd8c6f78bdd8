//! A login on a server. Its password comes from the config, the environment or a file, and is never printed.

use std::path::{Path, PathBuf};

use secrecy::SecretString;

use crate::files::source::{read_bytes, text_of};
use crate::i18n::{Phrase, phrase};

#[derive(Clone)]
pub struct Login {
    pub username: String,
    pub password: Password,
}

#[derive(Clone, Debug)]
pub enum Password {
    Written(SecretString),
    Variable(String),
    File { name: String, path: PathBuf },
}

impl Password {
    pub fn fetch(&self) -> Result<SecretString, Phrase> {
        let text = match self {
            Self::Written(secret) => return Ok(secret.clone()),
            // The name is not repeated: it may be the password itself, under the wrong key.
            Self::Variable(name) => std::env::var(name).map_err(|_| phrase!("config.no_variable"))?,
            Self::File { name, path } => {
                let bytes = read_bytes(&credential(name).unwrap_or_else(|| path.clone())).ok();
                let text =
                    bytes.and_then(|bytes| text_of(&bytes).ok()).ok_or_else(|| phrase!("config.no_password_file"))?;
                text.lines().next().unwrap_or_default().to_owned()
            }
        };
        if text.is_empty() { Err(phrase!("config.empty_password")) } else { Ok(text.into()) }
    }
}

/// The copy that systemd hands over. The unit loads a whole folder, whose files get the prefix `passwords_`.
fn credential(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("CREDENTIALS_DIRECTORY")?;
    let file = Path::new(name).file_name()?.to_str()?;
    [format!("passwords_{file}"), file.to_owned()]
        .into_iter()
        .map(|file| Path::new(&folder).join(file))
        .find(|path| path.is_file())
}
