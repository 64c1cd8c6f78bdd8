//! The fixed words of the order language. The first English and the first Russian spelling are the usual ones.

use std::sync::LazyLock;

use serde::Serialize;
use std::collections::{HashMap, HashSet};

use super::tokens::Token;
use crate::rules::group::GroupKind;
use crate::rules::name::{closest, fold};
use crate::rules::unit::{Slot, Tag, UnitKind};

/// Spellings, separated by commas, for each meaning.
pub struct Lexicon<T: 'static> {
    rows: &'static [(T, &'static str)],
    index: HashMap<String, T>,
    /// The first words of the spellings that have several.
    openers: HashSet<String>,
}

/// No spelling has more words than this.
const LONGEST: usize = 3;

impl<T: Copy> Lexicon<T> {
    fn new(rows: &'static [(T, &'static str)]) -> Self {
        let spellings =
            rows.iter().flat_map(|&(meaning, words)| words.split(", ").map(move |word| (fold(word), meaning)));
        let index: HashMap<String, T> = spellings.collect();
        let openers = index.keys().filter_map(|spelling| Some(spelling.split_once(' ')?.0.to_owned())).collect();
        Self { rows, index, openers }
    }

    pub fn get(&self, word: &str) -> Option<T> {
        self.index.get(word).copied()
    }

    /// The longest spelling that the tokens begin with, and the tokens after it.
    pub fn prefix<'a>(&self, tokens: &'a [Token]) -> Option<(T, &'a [Token])> {
        let first = tokens.first().filter(|token| !token.quoted)?.word();
        let longest = if self.openers.contains(first) || first.contains(' ') { LONGEST } else { 1 };
        let unquoted = tokens.iter().take(longest).take_while(|token| !token.quoted).count();
        let several = (2..=unquoted).rev().find_map(|length| {
            let words: Vec<&str> = tokens[..length].iter().map(Token::word).collect();
            Some((self.get(&words.join(" "))?, &tokens[length..]))
        });
        several.or_else(|| Some((self.get(first)?, &tokens[1..])))
    }

    pub fn whole(&self, tokens: &[Token]) -> Option<T> {
        self.prefix(tokens).filter(|(_, rest)| rest.is_empty()).map(|(meaning, _)| meaning)
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        self.rows.iter().flat_map(|(_, words)| words.split(", "))
    }

    pub fn suggest(&self, typed: &str) -> Option<String> {
        closest(typed, self.spellings())
    }
}

macro_rules! lexicon {
    ($name:ident: $meaning:ty = $rows:expr) => {
        pub static $name: LazyLock<Lexicon<$meaning>> = LazyLock::new(|| Lexicon::new(&$rows));
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verb {
    Move,
    Raid,
    Sabotage,
    Hold,
    Form,
    Recruit,
    Replenish,
    Repair,
    Equip,
    Transfer,
    Merge,
    Disband,
    Build,
    Upgrade,
    Hero,
    Leader,
    Fallback,
    Evade,
    Ready,
}

lexicon!(VERBS: Verb = [
    (Verb::Move, "move, march, go, advance, движение, двигать, двигаться, идти, марш, переместить, передвинуть, передвижение"),
    (Verb::Raid, "raid, рейд, набег"),
    (Verb::Sabotage, "sabotage, диверсия, диверсию, саботаж"),
    (Verb::Hold, "hold, stay, wait, pass, стоять, стоим, ждать, держать, пас"),
    (Verb::Form, "form, create, создать, создаю, сформировать"),
    (Verb::Recruit, "recruit, hire, buy, нанять, нанимаю, найм, наём, купить"),
    (Verb::Replenish, "replenish, reinforce, восполнить, восполняю, восполнение, пополнить"),
    (Verb::Repair, "repair, fix, ремонт, ремонтировать, отремонтировать, починить, чинить"),
    (Verb::Equip, "equip, снарядить, снаряжение, экипировать"),
    (Verb::Transfer, "transfer, перевести, перевожу, перевод"),
    (Verb::Merge, "merge, объединить, объединяю, слить"),
    (Verb::Disband, "disband, dismiss, распустить, расформировать"),
    (Verb::Build, "build, construct, строить, построить, строю, строим, стройка"),
    (Verb::Upgrade, "upgrade, улучшение, улучшить, апгрейд"),
    (Verb::Hero, "hero, герой"),
    (Verb::Leader, "leader, лидер"),
    (Verb::Fallback, "fallback, fall back, отступать, отступление, отход"),
    (Verb::Evade, "evade, уклоняться, уклониться"),
    (Verb::Ready, "ready, done, готов, готова, готово, готовы"),
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Orders,
    Check,
    Battle,
    Roster,
    Approve,
    End,
}

lexicon!(HEADINGS: Heading = [
    (Heading::Orders, "orders, order, my orders, приказы, приказ, мои приказы"),
    (Heading::Check, "check, проверка, проверить"),
    (Heading::Battle, "battle, бой, битва, сражение"),
    (Heading::Roster, "roster, ростер"),
    (Heading::Approve, "approve, утвердить, утверждаю"),
    (Heading::End, "end, end orders, end of orders, конец, конец приказов"),
]);

lexicon!(TURN_WORDS: () = [((), "turn, for, no, n, ход, хода, ходу, на, для, й, ий, ый, ой, го, st, nd, rd, th")]);

lexicon!(FILLERS: () = [((), "to, into, at, on, in, via, through, from, then, and, with, в, во, на, к, из, с, со, до, через, затем, потом, и")]);

/// Fillers that say where in a route the next territory lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waypoint {
    Start,
    Middle,
}

lexicon!(WAYPOINTS: Waypoint = [(Waypoint::Start, "from, из, с, со"), (Waypoint::Middle, "via, through, через")]);

lexicon!(NOUNS: () = [((), "the, a, an, group, unit, группа, группу, группы, группировка, группировку, группировки, отряд, отряда, отряду")]);

lexicon!(EVERYONE: () = [((), "all, everyone, everything, всех, все, всем")]);

lexicon!(SWITCHES: bool = [(true, "on, yes, вкл, да"), (false, "off, no, выкл, нет, отмена")]);

lexicon!(GROUP_KINDS: GroupKind = [
    (GroupKind::Line, "line, линейная, линейную, линейный, линия"),
    (GroupKind::Raider, "raider, raiders, raiding, рейдерская, рейдерскую, рейдерский, рейдеры"),
    (GroupKind::Stealth, "stealth, hidden, скрытая, скрытую, скрытый, скрытная, скрытную"),
    (GroupKind::Patrol, "patrol, патруль, патрульная, патрульную"),
]);

lexicon!(SLOTS: Slot = [
    (Slot::Hq, "hq, штаб, командование, хк"),
    (Slot::Troops, "troops, troop, войска, трупс"),
    (Slot::Elite, "elite, elites, элита"),
    (Slot::Fast, "fast, fast attack, быстрые, быстрая атака, фаст"),
    (Slot::Heavy, "heavy, heavy support, тяжёлые, тяжёлая поддержка, поддержка, хэви"),
    (Slot::None, "none, transport, нет, без слота, транспорт"),
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Models,
    Points,
    Speed,
    Min,
    Toughness,
    Wounds,
    Save,
    Armour,
    Lost,
    Xp,
}

lexicon!(FIGURES: Figure = [
    (Figure::Models, "models, model, x, ×, моделей, модели, модель, х, шт"),
    (Figure::Points, "pts, pt, points, point, очков, очка, очко, очки, оч, птс"),
    (Figure::Speed, "speed, inches, скорость, дюймов"),
    (Figure::Min, "min, minimum, мин, минимум"),
    (Figure::Toughness, "toughness, t, стойкость, выносливость"),
    (Figure::Wounds, "wounds, wound, w, раны, ран, рана"),
    (Figure::Save, "save, sv, спасбросок, спас, сейв"),
    (Figure::Armour, "armour, armor, av, броня"),
    (Figure::Lost, "lost, потери"),
    (Figure::Xp, "xp, опыт"),
]);

/// The words of a unit description that take no number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    Kind(UnitKind),
    Tag(Tag),
    Transport,
    Has,
    Free,
    Damaged,
    Wreck,
}

lexicon!(TRAITS: Trait = [
    (Trait::Kind(UnitKind::Infantry), "infantry, пехота"),
    (Trait::Kind(UnitKind::Jump), "jump, jump infantry, прыжковая, прыжковая пехота, прыжковые"),
    (Trait::Kind(UnitKind::Bike), "bike, bikes, мотоциклы, мотоцикл, байки, байк"),
    (Trait::Kind(UnitKind::Cavalry), "cavalry, beasts, кавалерия"),
    (Trait::Kind(UnitKind::Monster), "monster, monstrous creature, монстр, чудовище"),
    (Trait::Kind(UnitKind::Vehicle), "vehicle, техника, машина"),
    (Trait::Tag(Tag::Character), "character, персонаж"),
    (Trait::Tag(Tag::Named), "named, именной"),
    (Trait::Tag(Tag::Hero), "hero, герой"),
    (Trait::Tag(Tag::Tank), "tank, танк"),
    (Trait::Tag(Tag::FastVehicle), "fast-vehicle, быстроходная, быстрая техника, быстроходный"),
    (Trait::Tag(Tag::OpenTopped), "open-topped, открытая, открытый верх, открытый"),
    (Trait::Tag(Tag::Infiltrate), "infiltrate, infiltrators, проникновение, инфильтрация"),
    (Trait::Tag(Tag::Stealth), "stealth, скрытность"),
    (Trait::Tag(Tag::Scout), "scout, scouts, разведка, разведчики, скаут"),
    (Trait::Transport, "in, в, во"),
    (Trait::Has, "has, имеет"),
    (Trait::Free, "free, бесплатно"),
    (Trait::Damaged, "damaged, повреждён, повреждена"),
    (Trait::Wreck, "wreck, обломки"),
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Winner,
    Draw,
    Confirm,
    Dispute,
    Concede,
    Log,
}

lexicon!(ANSWERS: Answer = [
    (Answer::Winner, "winner, victory, победа, победитель, победил, победила, победили"),
    (Answer::Draw, "draw, tie, ничья"),
    (Answer::Confirm, "confirm, confirmed, подтверждаю, подтвердить, подтверждено"),
    (Answer::Dispute, "dispute, спор, оспариваю"),
    (Answer::Concede, "concede, i concede, surrender, сдаюсь"),
    (Answer::Log, "log, лог"),
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Lost,
    Fled,
    Damaged,
    Destroyed,
    Absent,
}

lexicon!(LOSSES: Loss = [
    (Loss::Lost, "lost, loses, losses, потери, потерял, потеряла, потеряли"),
    (Loss::Fled, "fled, бежал, бежала, бежали"),
    (Loss::Damaged, "damaged, повреждён, повреждена, повреждено, повреждены"),
    (Loss::Destroyed, "destroyed, killed, уничтожен, уничтожена, уничтожено, уничтожены, убит, убита, убиты"),
    (Loss::Absent, "absent, не участвовал, не участвовала, не участвовало, не участвовали"),
]);

lexicon!(BY: () = [((), "by, отрядом")]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RosterField {
    Codex,
    Name,
    About,
    Email,
}

lexicon!(ROSTER_FIELDS: RosterField = [
    (RosterField::Codex, "codex, кодекс, раса"),
    (RosterField::Name, "name, army, имя, армия, название"),
    (RosterField::About, "about, character, характер, о лидере"),
    (RosterField::Email, "email, e-mail, mail, почта, адрес"),
]);
