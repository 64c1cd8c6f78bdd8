//! Tells a player what really became of what they sent.

use anyhow::Result;
use axum::http::StatusCode;
use serde::Serialize;

use super::writing;
use crate::campaign::Snapshot;
use crate::campaign::cycle::outlook::Outlook;
use crate::campaign::inputs::log::Log;
use crate::campaign::intake::budget::Excess;
use crate::campaign::intake::order_box::Rejection;
use crate::i18n::{Phrase, phrase};
use crate::orders::battle;
use crate::orders::blocks::{Block, Header};
use crate::report::lines::OrdersView;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::Channel;
use crate::web::page::Page;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Tone {
    Said,
    Attention,
    Alarm,
}

#[derive(Serialize)]
pub struct Notice {
    tone: Tone,
    /// The first is its heading.
    sentences: Vec<String>,
    /// Lines of orders that it is about.
    lines: Vec<String>,
    /// The tab to open with it.
    tab: &'static str,
    /// The page's own copy of the unsent text is no longer needed.
    is_taken: bool,
}

impl Notice {
    fn new(page: Page, tone: Tone, phrases: impl IntoIterator<Item = Phrase>) -> Self {
        let sentences = phrases.into_iter().map(|phrase| page.word(phrase)).collect();
        Self { tone, sentences, lines: Vec::new(), tab: "orders", is_taken: false }
    }

    pub fn not_saved(page: Page, cause: Phrase) -> Self {
        Self::new(page, Tone::Alarm, [phrase!("page.not_saved"), phrase!("page.not_saved_advice"), cause])
    }
}

pub fn of_rejection(page: Page, rejection: Rejection) -> (StatusCode, Notice) {
    let notice =
        |why: Vec<Phrase>| Notice::new(page, Tone::Alarm, [phrase!("page.no_orders_found")].into_iter().chain(why));
    let unsound = |why| (StatusCode::UNPROCESSABLE_ENTITY, notice(vec![why]));
    match rejection {
        Rejection::NoOrders => unsound(phrase!("page.no_orders_found_advice")),
        Rejection::NothingAccepted => unsound(phrase!("page.nothing_accepted")),
        Rejection::Outside { line } => unsound(phrase!("page.outside_a_block", line)),
        Rejection::NoSuchBattle => unsound(phrase!("page.which_battle")),
        Rejection::Report(refusal) => {
            let mistakes = refusal.mistakes.iter().filter_map(|line| Some(writing::cause(line)?.at(&line.text)));
            let faults = refusal.faults.iter().map(|fault| Phrase::of("report_fault", fault));
            let stale = refusal.stale_code.map(|code| phrase!("battle_receipt.stale_code", code));
            (
                StatusCode::UNPROCESSABLE_ENTITY,
                Notice { tab: "battles", ..notice(mistakes.chain(faults).chain(stale).collect()) },
            )
        }
        Rejection::Overtaken { lines } => {
            (StatusCode::CONFLICT, Notice { lines, ..notice(vec![phrase!("page.overtaken")]) })
        }
        Rejection::Excess(Excess::TooMany { .. }) => {
            (StatusCode::TOO_MANY_REQUESTS, notice(vec![phrase!("page.too_many_advice")]))
        }
        Rejection::Excess(Excess::TooLong) => {
            (StatusCode::PAYLOAD_TOO_LARGE, notice(vec![phrase!("page.too_long_advice")]))
        }
    }
}

#[derive(Default)]
pub struct Sent {
    pub notices: Vec<Notice>,
    /// Lines that were only checked, as a block that would order them.
    pub unsent: Option<String>,
}

/// It is worked out from the log, so no address can make the page say "received".
pub fn of_last_sent(page: Page, snapshot: &Snapshot, log: &Log, id: PlayerId) -> Result<Sent> {
    let outlook = Outlook::of(snapshot, log, id)?;
    let mut own = log.submissions.iter().filter(|one| one.sender.player == Some(outlook.player()));
    let Some(last) = own.rfind(|one| one.channel == Channel::Page) else { return Ok(Sent::default()) };
    let notice = |tone, phrase| Notice::new(page, tone, [phrase]);
    let expected = outlook.game.turn;
    let is_open = |turn| snapshot.stage.phase == Phase::Orders && turn == snapshot.stage.turn;
    let mut sent = Sent::default();
    for Block { header, lines } in &last.reading.blocks {
        let given_back = |phrase| Notice { lines: lines.clone(), ..notice(Tone::Alarm, phrase) };
        let told = match *header {
            Header::Orders { turn, .. } if is_open(turn) && !log.is_in_time(last) => {
                given_back(phrase!("page.sent_late", turn))
            }
            Header::Orders { turn, .. } if turn == expected && outlook.is_provisional => {
                notice(Tone::Said, phrase!("page.sent_early", turn))
            }
            Header::Orders { turn, .. } if turn == expected => {
                match OrdersView::of(&outlook.worksheet(&Default::default()).judged()).refused {
                    0 => notice(Tone::Said, phrase!("page.sent")),
                    refused => notice(Tone::Attention, phrase!("page.sent_in_part", refused)),
                }
            }
            Header::Orders { turn, .. } if is_open(turn) => notice(Tone::Said, phrase!("page.sent")),
            Header::Orders { turn, .. } => given_back(phrase!("page.sent_for_another_turn", turn, expected)),
            Header::Check { .. } => {
                sent.unsent = Some(page.word(phrase!("page.block", turn = expected, lines, steps = [(); 0])));
                notice(Tone::Attention, phrase!("page.only_checked"))
            }
            Header::Battle { battle: ref typed } => {
                let Some(found) = battle::find(snapshot.world(), &snapshot.game, typed) else { continue };
                let state = log.dossier(snapshot.world(), &snapshot.game, found).state();
                Notice {
                    tab: "battles",
                    ..notice(Tone::Said, phrase!("page.sent_report", number = found.number, state))
                }
            }
            Header::Query { .. } => notice(Tone::Said, phrase!("page.sent_query")),
            Header::Roster | Header::Answers | Header::Approve { .. } => given_back(phrase!("page.sent_no_orders")),
        };
        sent.notices.push(Notice { is_taken: !matches!(header, Header::Battle { .. }), ..told });
    }
    Ok(sent)
}
