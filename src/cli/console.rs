use anyhow::Result;
use serde_json::json;

use super::{Context, print_json};
use crate::daemon::presence;
use crate::store::records::Recipient;

pub fn run(context: &Context) -> Result<()> {
    let host = context.host()?;
    let local = host.store.note::<String>("console")?.filter(|_| presence::is_running(&host.config.database));
    let public = host.config.web.public_url.as_ref().map(ToString::to_string);
    let [local, public] = [local, public].map(|site| site.map(|site| format!("{site}gm/")));
    let password = host.secrets_of(&Recipient::Gm)?.pass;
    if context.json {
        return print_json(&json!({ "address": local, "public_address": public, "password": password }));
    }
    say!("On this computer: {}", local.as_deref().unwrap_or("start the daemon first"));
    if let Some(public) = public {
        say!("From anywhere:    {public}");
    }
    say!("Password:         {password}");
    Ok(())
}
