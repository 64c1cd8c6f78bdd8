use anyhow::Result;
use serde_json::json;

use super::context::{Context, print_json};
use crate::campaign::secrets::{self, Holder};
use crate::daemon::presence;
use crate::i18n::phrase;
use crate::store::Reader;

pub fn run(context: &Context) -> Result<()> {
    let campaign = context.campaign()?;
    let settings = &campaign.settings;
    let served = campaign.store.read(Reader::console)?.filter(|_| presence::is_running(&settings.database));
    let local = served.map(|site| format!("{site}gm/"));
    let public = settings.public_url.as_ref().map(|site| format!("{site}gm/"));
    let password = campaign.store.read(|store| secrets::of(&campaign.keys, store, Holder::Gm))?.pass;
    if context.json {
        return print_json(&json!({ "address": local, "public_address": public, "password": password }));
    }
    context.say(phrase!("cli.console", local, public, password))
}
