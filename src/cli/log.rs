use anyhow::Result;
use serde_json::json;

use super::{Context, print_json};

pub fn show(context: &Context) -> Result<()> {
    let host = context.host()?;
    let actions = host.store.all_actions()?;
    if context.json {
        return print_json(
            &actions
                .iter()
                .map(|one| json!({ "number": one.id, "time": one.at, "summary": one.summary, "reason": one.reason }))
                .collect::<Vec<_>>(),
        );
    }
    for one in actions {
        say!("{:>4}  {}", one.id, one.describe(&host.config.rhythm.zone));
    }
    Ok(())
}
