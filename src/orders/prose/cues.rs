//! Words that settle what stands beside them. Each is explained in `data/words/cues.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::glossary::Glossary;
use super::scan::Word;
use crate::orders::word_files::{self, CUES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    And,
    Collective,
    Thither,
    RefersBack,
    Particle,
    Instead,
    Without,
    New,
    Command,
    Leader,
    Relative,
    Square,
    Leads,
    Fallen,
    Men,
    Purpose,
    InCase,
    After,
    Puts,
    Absorbs,
    Losses,
    More,
    Each,
    Half,
    Own,
    InFavour,
    Opponent,
    Victory,
    Congratulation,
    Lose,
    Article,
    He,
    Engaged,
    Routed,
    Elsewhen,
    Field,
    YieldsTo,
    Object,
    FemininePeople,
    Preposition,
    Got,
    Beats,
    Defeat,
    Became,
    Cause,
    Harmless,
    Squads,
    This,
    Onto,
    ForTurn,
    One,
    Until,
    Exists,
    Initiative,
    Finishing,
    Transport,
    Except,
    Death,
    Opinion,
    Now,
    Reckon,
    Gives,
    Their,
    LeadsUp,
    Recipient,
    AsSoonAs,
    PutOff,
    Future,
    Afterwards,
    They,
    Possessive,
    Better,
    TheRest,
    Taken,
    So,
    Flies,
    TakesOff,
    Routs,
    NoMore,
    Fewer,
    Wounds,
    Dice,
    Both,
    Fatally,
    Managed,
    Sergeant,
    Skips,
    Makes,
    ComesTo,
    Thrashed,
    Shot,
}

static SPELLINGS: LazyLock<HashMap<Cue, Glossary<()>>> = LazyLock::new(|| {
    let mut rows: HashMap<Cue, Vec<_>> = HashMap::new();
    for (cue, spelling) in word_files::rows(&CUES, "cues") {
        rows.entry(cue).or_default().push(((), spelling));
    }
    rows.into_iter().map(|(cue, rows)| (cue, Glossary::new(rows))).collect()
});

impl Cue {
    pub fn begins(self, words: &[Word]) -> bool {
        SPELLINGS[&self].find(words).is_some()
    }

    pub fn is(self, word: &Word) -> bool {
        self.begins(std::slice::from_ref(word))
    }

    pub fn is_in(self, words: &[Word]) -> bool {
        SPELLINGS[&self].all_in(words).next().is_some()
    }
}
