use anyhow::{Result, ensure};
use serde_json::json;

use super::context::{Context, print_json};
use crate::campaign::recovery::verify::verify;
use crate::i18n::phrase;
use crate::time::Time;

pub fn run(context: &Context) -> Result<()> {
    let replays = context.campaign()?.look(Time::now(), verify)?;
    let differing: Vec<_> = replays.iter().filter(|replay| !replay.matches).collect();
    if context.json {
        print_json(&json!({ "ok": differing.is_empty(), "stages": replays }))?;
    } else {
        for replay in &differing {
            let release = Some(&replay.resolved_by).filter(|release| *release != env!("CARGO_PKG_VERSION"));
            context.say(phrase!("cli.replay_differs", turn = replay.turn, phase = replay.phase, release))?;
        }
        context.say(phrase!("cli.replayed", exactly = replays.len() - differing.len(), all = replays.len()))?;
    }
    ensure!(differing.is_empty(), phrase!("cli.not_verified"));
    Ok(())
}
