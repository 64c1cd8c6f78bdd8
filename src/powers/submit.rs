//! Entering a player's block.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Given;
use crate::campaign::Desk;
use crate::orders::blocks::{self, Header};
use crate::orders::body::Body;

#[derive(clap::Args)]
pub struct Args {
    player: String,
    /// The player's block; without a file it is read from standard input
    pub file: Option<PathBuf>,
}

pub fn apply(desk: &mut Desk, args: &Args, given: &Given) -> Result<String> {
    let text = &given.text.text;
    let (id, turn) = (crate::files::values::player(&desk.game, &args.player)?, desk.stage.turn);
    let wanted = desk.first_unplayed_turn();
    let headers: Vec<Header> = blocks::read(&Body::plain(text)).blocks.into_iter().map(|block| block.header).collect();
    for header in &headers {
        match header {
            Header::Orders { turn: named, .. } if ![wanted, desk.turn_to_order()].contains(named) => {
                bail!("the block is headed turn {named}, but orders are wanted for turn {wanted}. Correct its header")
            }
            Header::Battle { battle } => drop(desk.battle(battle)?),
            _ => {}
        }
    }
    desk.submit(id, text, given.reason)?;
    let is_this_turn = headers.is_empty()
        || headers.iter().any(|header| matches!(header, Header::Orders { turn: named, .. } if *named == turn));
    Ok(match desk.standing_receipt(id)?.filter(|_| is_this_turn) {
        Some(receipt) => desk.host.texts.render(desk.host.config.gm.language, "receipt.txt", &receipt)?.plain(),
        None => format!("Entered for {}, who will be mailed the answer.", desk.game[id].name),
    })
}
