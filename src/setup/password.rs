//! A password from the config, the environment or a file. It is fetched only when needed, and never printed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use secrecy::SecretString;

use super::file::{Loose, Source, decode, read_bytes};

#[derive(Clone, Debug)]
pub enum Password {
    Written(SecretString),
    Variable(String),
    File { name: String, path: PathBuf },
}

impl Password {
    /// From a section's `password`, `password_env` and `password_file`, of which at most one is given.
    pub fn choose(
        source: &Source,
        written: Option<Loose>,
        variable: Option<String>,
        file: Option<String>,
    ) -> Result<Option<Self>> {
        Ok(match (written, variable, file) {
            (None, None, None) => None,
            (Some(text), None, None) => Some(Self::Written(text.0.into())),
            (None, Some(name), None) => Some(Self::Variable(name.trim().to_owned())),
            (None, None, Some(name)) => {
                Some(Self::File { path: source.beside(name.trim()), name: name.trim().to_owned() })
            }
            _ => bail!("give only one of password, password_env and password_file"),
        })
    }

    pub fn fetch(&self) -> Result<SecretString> {
        let text = match self {
            Self::Written(secret) => return Ok(secret.clone()),
            // The name is not repeated: it may be the password itself, under the wrong key.
            Self::Variable(name) => {
                std::env::var(name).ok().context("the environment variable that password_env names is not set")?
            }
            Self::File { name, path } => {
                let bytes = read_bytes(&credential(name).unwrap_or_else(|| path.clone())).ok();
                let bytes = bytes
                    .context("the file that password_file names cannot be read. Check its name and who may read it")?;
                decode(&bytes).lines().next().unwrap_or_default().to_owned()
            }
        };
        ensure!(!text.is_empty(), "the password is empty");
        Ok(text.into())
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
