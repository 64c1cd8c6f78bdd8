use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, print_json};

pub fn run(context: &Context) -> Result<()> {
    let replays = context.host()?.verify()?;
    let differing = replays.iter().filter(|replay| !replay.matches).count();
    if context.json {
        print_json(&json!({ "ok": differing == 0, "stages": replays }))?;
    } else {
        for replay in replays.iter().filter(|replay| !replay.matches) {
            let other_release = replay.resolved_by != env!("CARGO_PKG_VERSION");
            let cause = if other_release {
                format!("It was resolved by release {}, and stands as published", replay.resolved_by)
            } else {
                "The database has been altered".into()
            };
            say!("Turn {}, {}: the replay differs. {cause}.", replay.turn, replay.phase);
        }
        say!("{} of {} published stages replay exactly.", replays.len() - differing, replays.len());
    }
    ensure!(differing == 0, "the replay differs from the stored campaign");
    Ok(())
}
