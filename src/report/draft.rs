//! The GM's covering note to a draft.

use serde::{Deserialize, Serialize};

use super::battle::DossierView;
use crate::i18n::{Phrase, phrase};
use crate::rules::dice::Throw;
use crate::rules::name::Name;
use crate::rules::quest::Medal;
use crate::rules::unit::Description;
use crate::stage::Phase;

/// What stands above each part of a draft.
pub fn draft_heading(reader: Option<&Name>) -> Phrase {
    reader.map_or_else(|| phrase!("footer.draft_post"), |player| phrase!("footer.draft_mail", player))
}

/// What the GM should look at before approving.
#[derive(Clone, Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Caution {
    Cornered {
        player: Name,
        group: Name,
    },
    Unsettled {
        number: String,
        place: String,
        attacker: Name,
        defender: Name,
        dossier: DossierView,
    },
    LateChange {
        player: Name,
        submission: i64,
        lines: Vec<String>,
    },
    FirstSeenLate {
        player: Name,
    },
    Missed {
        player: Name,
        turns: u32,
    },
    Refused {
        player: Name,
        lines: usize,
        #[serde(default)]
        texts: Vec<String>,
    },
    Unread {
        player: Name,
        line: String,
    },
    QuestMet {
        player: Name,
        medal: Medal,
        text: String,
    },
    Objection {
        objection: serde_json::Value,
    },
    Unreachable {
        player: Name,
    },
    Rerun {
        earlier: u32,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DraftNote {
    pub turn: u32,
    pub phase: Phase,
    pub code: String,
    pub cautions: Vec<Caution>,
    /// Descriptions that their players had not used before.
    pub novelties: Vec<(Name, Description)>,
    pub secret_dice: Vec<Throw>,
}

impl DraftNote {
    /// Those who sent no orders, and for how many turns in a row.
    pub fn absentees(&self) -> impl Iterator<Item = (&Name, u32)> {
        self.cautions
            .iter()
            .filter_map(|one| if let Caution::Missed { player, turns } = one { Some((player, *turns)) } else { None })
    }
}
