//! Plays the demo's other parts: the rivals, and with nobody watching, the visitor and the GM too.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use std::collections::HashSet;

use super::rival::Rival;
use super::{Board, GM, Hint};
use crate::campaign::{Desk, Host};
use crate::daemon::{Clock, presence};
use crate::i18n::Language;
use crate::rules::battle::Role;
use crate::rules::state::PlayerId;
use crate::stage::Phase;

/// Unattended, a demo that does nothing for this long has failed.
const STALLED: Duration = Duration::from_secs(120);

/// The account and the address of the army that the visitor plays.
pub fn visitor(language: Language) -> (u32, &'static str) {
    if language == Language::RUSSIAN { (103, "dozor@example.org") } else { (101, "ember@example.org") }
}

pub struct Director {
    host: Rc<Host>,
    board: Board,
    clock: Clock,
    /// With a last turn, nobody is watching.
    last_turn: Option<u32>,
    /// What has been done already, so that it is done once.
    done: HashSet<String>,
}

impl Director {
    pub fn new(host: Rc<Host>, board: Board, clock: Clock, last_turn: Option<u32>) -> Self {
        Self { host, board, clock, last_turn, done: HashSet::new() }
    }

    fn words(&self, english: &str, russian: &str) -> String {
        if self.host.config.language == Language::RUSSIAN { russian } else { english }.to_owned()
    }

    pub fn welcome(&self, console: &str, address: &str, dir: &Path) -> String {
        let config = dir.join("config.toml");
        let english = format!(
            "The demo is running. Open the GM's console in a browser:\n\n  {console}\n\nYou are the GM, and you play the Ember Guard too. The console leads you through a turn.\nThe practice forum, with your first orders ready to post and your mail, is at {address}\n\nThe GM's commands work from another terminal, for example:\n  turnwarden status --config {}\n\nPress Ctrl-C to stop.\n",
            config.display()
        );
        let russian = format!(
            "Учебная кампания запущена. Откройте в браузере пульт мастера:\n\n  {console}\n\nВы мастер, и вы же играете за Северный Дозор. Пульт проведёт вас по первому ходу.\nУчебный форум с заготовкой приказов и вашей почтой: {address}\n\nКоманды мастера работают из другого терминала, например:\n  turnwarden status --config {}\n\nЧтобы остановить, нажмите Ctrl-C.\n",
            config.display()
        );
        self.words(&english, &russian)
    }

    /// Returns when the last turn is published and all its mail has gone.
    pub async fn run(&mut self, mut tell: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let (mut progress, mut told) = ((0, tokio::time::Instant::now()), String::new());
        loop {
            tokio::time::sleep(Duration::from_millis(if self.last_turn.is_some() { 20 } else { 200 })).await;
            if self.done.len() != progress.0 {
                progress = (self.done.len(), tokio::time::Instant::now());
            }
            ensure!(self.last_turn.is_none() || progress.1.elapsed() < STALLED, "the demo has stalled");
            if !self.host.store.waiting()?.is_empty() {
                continue;
            }
            let Some(news) = self.act()? else { return tell(&self.words("Done.", "Готово.")) };
            if news != told {
                tell(&news)?;
                told = news;
            }
        }
    }

    /// Does whatever the stage calls for, and says where things stand. None when the demo is over.
    pub fn act(&mut self) -> Result<Option<String>> {
        let host = self.host.clone();
        let desk = host.desk((self.clock)())?;
        let (turn, unattended) = (desk.stage.turn, self.last_turn.is_some());
        if desk.is_over() || self.last_turn.is_some_and(|last| turn > last) {
            return Ok(None);
        }
        let hint = match (desk.waiting_draft()?, desk.stage.phase) {
            (Some(draft), _) => {
                let text = format!("{} {turn} {}", self.words("APPROVE", "УТВЕРДИТЬ"), draft.code);
                if unattended {
                    self.post_once(GM, &text, &text);
                }
                let advice = self.words(
                    "The draft is ready. As the GM, approve it in the console, or read it in your mail and post this line.",
                    "Черновик готов. Утвердите его на пульте или прочтите в почте мастера и отправьте эту строку.",
                );
                Hint { advice, account: GM, text, may_skip: false }
            }
            (None, Phase::Orders) => self.give_orders(&desk)?,
            (None, Phase::Battles) => self.fight(&desk)?,
        };
        let all_ordered =
            || anyhow::Ok(desk.status()?.players.iter().all(|player| player.out || player.lines.is_some()));
        let was_read = host.store.note("last read")? > self.board.contents().posts.last().map(|post| post.time);
        let skip = std::mem::take(&mut self.board.contents().skip)
            || (unattended && desk.stage.phase == Phase::Orders && was_read && all_ordered()?);
        if skip && hint.may_skip && desk.stage.deadline > desk.now {
            host.work(desk.now, |desk| desk.move_deadline(desk.now, "the demo"))?;
            presence::ring(&host.store);
        }
        let kinds: Vec<String> = desk
            .game
            .battles
            .iter()
            .map(|battle| Ok(host.texts.say(host.config.language, "battle_kind", &battle.kind)?.plain()))
            .collect::<Result<_>>()?;
        let stage = if kinds.is_empty() {
            self.words("orders", "приказы")
        } else {
            format!("{} ({})", self.words("battles", "бои"), kinds.join(", "))
        };
        let news = format!("{} {turn}: {}", self.words("Turn", "Ход"), if unattended { &stage } else { &hint.advice });
        self.board.contents().hint = hint;
        Ok(Some(news))
    }

    fn post_once(&mut self, account: u32, occasion: &str, text: &str) {
        if self.done.insert(format!("{account} {occasion}")) {
            self.board.post(account, text);
        }
    }

    /// The script for a player, their account, and whether the visitor is playing them.
    fn rival<'a>(&self, desk: &'a Desk, id: PlayerId) -> Result<(Rival<'a>, u32, bool)> {
        let contact = self.host.contact(&desk.game[id].name)?;
        let account =
            contact.account.and_then(|id| id.parse().ok()).context("a player has no account on the practice forum")?;
        let rival = Rival {
            world: desk.world(),
            game: &desk.game,
            id,
            language: contact.language.unwrap_or(Language::ENGLISH),
        };
        Ok((rival, account, self.last_turn.is_none() && account == visitor(self.host.config.language).0))
    }

    fn give_orders(&mut self, desk: &Desk) -> Result<Hint> {
        let mut hint = Hint { may_skip: true, ..Hint::default() };
        for id in desk.game.player_ids().into_iter().filter(|&id| !desk.game[id].out) {
            let (rival, account, is_visitor) = self.rival(desk, id)?;
            let (public, private) = rival.orders();
            let private = private.filter(|_| desk.standing(id).is_ok_and(|standing| standing.private.is_empty()));
            if let Some(private) = private.filter(|_| self.done.insert(format!("{account} private {}", desk.stage.id)))
            {
                self.host.work(desk.now, |desk| desk.submit(id, &private, "the demo"))?;
                presence::ring(&self.host.store);
            }
            if !is_visitor {
                self.post_once(account, &format!("orders {}", desk.stage.id), &public);
                continue;
            }
            let has_posted = !desk.standing(id)?.public.is_empty();
            hint.advice = match has_posted {
                false => self.words(
                    "Post your orders. Change them as you like, or make a mistake and see the receipt. Your hidden groups have had theirs.",
                    "Отправьте приказы. Меняйте их как угодно или ошибитесь и посмотрите квитанцию. Скрытые группировки свои приказы уже получили.",
                ),
                true => self.words(
                    "Your receipt is in the mail. Post again to change your orders, or skip to the deadline.",
                    "Квитанция уже в почте. Отправьте новые приказы или перемотайте время к сроку.",
                ),
            };
            (hint.account, hint.text) = (account, public);
        }
        Ok(hint)
    }

    fn fight(&mut self, desk: &Desk) -> Result<Hint> {
        let advice = self.words(
            "The battles are being reported. Reload in a moment.",
            "Идут отчёты о боях. Обновите страницу через пару секунд.",
        );
        let mut hint = Hint { advice, may_skip: true, ..Hint::default() };
        for battle in &desk.game.battles {
            let dossier = desk.dossier(battle)?;
            for role in Role::BOTH.into_iter().filter(|_| dossier.ruling().is_none()) {
                let (rival, account, is_visitor) = self.rival(desk, battle.side(role).player)?;
                let faces_visitor = self.rival(desk, battle.side(role.other()).player)?.2;
                match (dossier.to_confirm(battle, role), is_visitor) {
                    (Some(code), false) => self.post_once(account, &code, &rival.confirmation(battle, &code)),
                    (None, false) if role == Role::Attacker || faces_visitor => {
                        self.post_once(account, &battle.number, &rival.report(battle))
                    }
                    (Some(code), true) => {
                        let advice = self.words(
                            "You have a battle, and your rival has reported it. Confirm the report, or send your own from the battle sheet in your mail.",
                            "У вас бой, и соперник уже прислал отчёт. Подтвердите его или отправьте свой по листу боя из почты.",
                        );
                        hint = Hint { advice, account, text: rival.confirmation(battle, &code), may_skip: true };
                    }
                    (None, _) => {}
                }
            }
        }
        Ok(hint)
    }
}
