//! Someone who opens the web pages, with no browser.

use reqwest::header::{COOKIE, LOCATION, SET_COOKIE};

use super::*;

pub struct Visitor {
    pub client: reqwest::Client,
    pub site: String,
    pub cookie: String,
}

impl Table {
    pub async fn visitor(&self) -> Visitor {
        let listener = crate::web::listen(Some(([127, 0, 0, 1], 0).into())).unwrap();
        let Process { config, campaign, daemon } = &self.process;
        let site = crate::web::serve(
            &listener,
            campaign.clone(),
            self.clock.clone(),
            daemon.alarm.clone(),
            config.forum.poll,
            crate::web::Hosting::Real {
                config: self.folder.path().join("config.toml"),
                reload: Arc::default(),
                domain: None,
            },
        )
        .unwrap();
        let client =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        Visitor { client: client.build().unwrap(), site, cookie: String::new() }
    }

    pub fn writes(&self) -> u64 {
        self.process.campaign.store.tamper(|database| Ok(database.total_changes()))
    }
}

impl Visitor {
    pub async fn send(&mut self, request: reqwest::RequestBuilder) -> (u16, String) {
        let response = request.header(COOKIE, &self.cookie).send().await.unwrap();
        let header = |name| response.headers().get(name).map(|value| value.to_str().unwrap().to_owned());
        self.cookie = header(SET_COOKIE).map_or(self.cookie.clone(), |cookie| cookie.split(';').next().unwrap().into());
        let status = response.status().as_u16();
        let location = header(LOCATION);
        (status, location.unwrap_or(response.text().await.unwrap()))
    }

    pub async fn get(&mut self, path: &str) -> (u16, String) {
        self.send(self.client.get(format!("{}{path}", self.site))).await
    }

    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> reqwest::RequestBuilder {
        let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.client
            .post(format!("{}{path}", self.site))
            .header("content-type", "application/x-www-form-urlencoded")
            .body(body)
    }

    pub async fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> (u16, String) {
        self.send(self.form(path, fields)).await
    }

    /// Returns the forms' token.
    pub async fn log_in(&mut self, table: &Table) -> String {
        assert_eq!(
            self.post("login", &[("password", &table.secrets("gm").pass), ("next", "//evil")]).await,
            (303, "gm/".into())
        );
        self.get("gm/powers").await.1.split("name=\"token\" value=\"").nth(1).unwrap()[..64].to_owned()
    }
}

pub fn texts_of(page: &str, selector: &str) -> String {
    let html = scraper::Html::parse_document(page);
    html.select(&scraper::Selector::parse(selector).unwrap()).flat_map(|element| element.text()).collect()
}

pub fn value_of(page: &str, field: &str) -> String {
    page.split(&format!("name=\"{field}\" value=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned()
}
