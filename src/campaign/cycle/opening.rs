//! The first turn's opening post, and a player's first report.

use anyhow::Result;

use super::{editions, receipts, rhythm};
use crate::campaign::people::members;
use crate::campaign::snapshot::Transaction;
use crate::report::public::{Keys, PublicView};
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Entry, Kind, Label, Reason};

/// What the editions of the campaign's start are filed under.
const START: i64 = 0;

/// Ends the sign-up, if there was one.
pub fn open_first_turn(tx: &mut Transaction, reason: &Reason) -> Result<()> {
    let now = tx.now;
    let deadline = rhythm::next_deadline(tx, Phase::Orders)?;
    tx.update_progress(|progress| progress.signing_up = false)?;
    tx.update_stage(|stage| {
        stage.opened_at = now;
        stage.deadline = deadline;
    })?;
    tx.note(&Entry::FirstTurnOpened, reason)?;
    let (played, picture) = editions::as_it_stands(tx);
    let keys = Keys { stage: &tx.stage.key, next: &tx.stage.key, campaign: &tx.campaign.keys.dice };
    let view = PublicView::opening(tx.world(), &played, &keys).with_nicks(&members::nicks(tx, &tx.game)?);
    let post = editions::write(&tx.campaign.texts, tx.campaign.settings.language, "opening.txt", &view, picture)?;
    editions::publish_new(tx, &[post], Some(START), &Label::notice("opening"))?;
    let players: Vec<PlayerId> = tx.active_players().map(|(id, _)| id).collect();
    editions::publish_new(tx, &editions::portraits(tx, &players)?, Some(START), &Label::of(Kind::Welcome))?;
    receipts::send_for_kept_orders(tx)
}

/// For one who joins later. It is filed under the stage that ended before they came.
pub fn welcome(tx: &Transaction, id: PlayerId, label: &Label) -> Result<()> {
    let last_published = tx.store.standing_stages()?.iter().rev().nth(1).map_or(START, |stage| stage.id);
    editions::publish_new(tx, &editions::portraits(tx, &[id])?, Some(last_published), label)
}
