//! The mail servers of the common providers.

use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    provider: Vec<Provider>,
}

#[derive(Deserialize)]
pub struct Provider {
    pub name: String,
    domains: Vec<String>,
    /// None if it lets no program log in with a password.
    pub servers: Option<Servers>,
}

#[derive(Deserialize)]
pub struct Servers {
    pub smtp: String,
    pub port: u16,
    pub imap: String,
    pub advice: String,
}

pub fn domain_of(address: &str) -> String {
    address.rsplit('@').next().unwrap_or_default().trim().to_lowercase()
}

pub fn of(address: &str) -> Option<Provider> {
    let file: File = toml::from_str(include_str!("../../../data/mail-providers.toml")).expect("a test parses it");
    file.provider.into_iter().find(|provider| provider.domains.contains(&domain_of(address)))
}

#[cfg(test)]
mod tests {
    use crate::i18n::{Phrase, Texts};

    #[test]
    fn each_provider_has_its_servers_and_its_advice_or_takes_no_password() {
        for (address, smtp) in
            [("a@Gmail.com ", "smtp.gmail.com"), ("a@ya.ru", "smtp.yandex.ru"), ("a@bk.ru", "smtp.mail.ru")]
        {
            let servers = super::of(address).unwrap().servers.unwrap();
            assert_eq!(servers.smtp, smtp);
            assert!(Texts::built_in().has(&Phrase::named(&format!("setup.{}", servers.advice))));
        }
        assert!(super::of("a@hotmail.com").unwrap().servers.is_none() && super::of("a@example.org").is_none());
    }
}
