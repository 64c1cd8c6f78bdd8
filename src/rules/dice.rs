//! Dice that come from a key and a label, so that a correction re-rolls nothing else.

use std::collections::BTreeMap;
use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(Vec<u8>);

impl Key {
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }

    pub fn hex(&self) -> String {
        hex::encode(&self.0)
    }

    /// The SHA-256 of the key's bytes, which is posted before the key is used.
    pub fn commitment(&self) -> String {
        hex::encode(Sha256::digest(&self.0))
    }

    pub fn sign(&self, message: &[u8]) -> [u8; 32] {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        mac.update(message);
        mac.finalize().into_bytes().into()
    }

    /// One die, by the recipe in `docs/dice.md`. `sides` is at least 1.
    pub fn roll(&self, label: &str, sides: u32) -> u32 {
        let sides = u128::from(sides);
        let fair_below = (1 << 64) - (1 << 64) % sides;
        let mut counter = 0u32;
        loop {
            let digest = self.sign(&[label.as_bytes(), &[0], &counter.to_be_bytes()].concat());
            let x = digest[..8].iter().fold(0u128, |x, &byte| x << 8 | u128::from(byte));
            if x < fair_below {
                return (x % sides) as u32 + 1;
            }
            counter += 1;
        }
    }
}

impl TryFrom<String> for Key {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::decode(text.trim()).map(Self)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.hex()
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Purpose {
    Intel,
    Detect,
    Intercept,
    Outwit,
    Retreat,
    Wounds,
    Save,
    Hits,
    Penetrate,
    Damage,
    Survive,
    Salvage,
    Hero,
    RallyCount,
    Rally,
    Tie,
    Mission,
    Event,
}

impl Purpose {
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Intel | Self::Detect | Self::Intercept)
    }
}

/// Dice thrown together. The nth has the label `{label}/{n}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    pub label: String,
    pub sides: u32,
    pub faces: Vec<u32>,
    pub needed: Option<u32>,
}

/// A D6 and the face that it had to reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Test {
    pub roll: u32,
    pub needed: u32,
}

impl Test {
    pub fn passed(self) -> bool {
        self.roll >= self.needed
    }
}

pub struct Dice {
    turn: u32,
    stage_key: Key,
    campaign_key: Key,
    /// For scenarios: every D6 of a purpose shows this face.
    fixed: BTreeMap<Purpose, u32>,
    pub public: Vec<Throw>,
    pub secret: Vec<Throw>,
}

impl Dice {
    pub fn new(turn: u32, stage_key: Key, campaign_key: Key) -> Self {
        Self { turn, stage_key, campaign_key, fixed: BTreeMap::new(), public: Vec::new(), secret: Vec::new() }
    }

    pub fn with_fixed(self, fixed: BTreeMap<Purpose, u32>) -> Self {
        Self { fixed, ..self }
    }

    pub fn is_fixed(&self, purpose: Purpose) -> bool {
        self.fixed.contains_key(&purpose)
    }

    /// Throwing the same label again gives the same faces, and is recorded once.
    pub fn throw(&mut self, purpose: Purpose, who: &str, count: u32, sides: u32, needed: Option<u32>) -> Vec<u32> {
        let label = format!("turn{}/{purpose}/{who}", self.turn);
        let (key, record) = match purpose.is_secret() {
            true => (&self.campaign_key, &mut self.secret),
            false => (&self.stage_key, &mut self.public),
        };
        let face = |die| match self.fixed.get(&purpose) {
            Some(face) => (face - 1) % sides + 1,
            None => key.roll(&format!("{label}/{die}"), sides),
        };
        let faces: Vec<u32> = (1..=count).map(face).collect();
        if count > 0 {
            record.push(Throw { label, sides, faces: faces.clone(), needed });
        }
        faces
    }

    pub fn d6(&mut self, purpose: Purpose, who: &str) -> u32 {
        self.throw(purpose, who, 1, 6, None)[0]
    }

    /// A D3 or D2: a D6 scaled down, rounding up.
    pub fn small_die(&mut self, purpose: Purpose, who: &str, sides: u32) -> u32 {
        (self.d6(purpose, who) * sides).div_ceil(6)
    }

    pub fn test(&mut self, purpose: Purpose, who: &str, needed: u32) -> Test {
        Test { roll: self.throw(purpose, who, 1, 6, Some(needed))[0], needed }
    }

    /// The public and the secret throws, by label: the order of throwing would betray who is larger.
    pub fn into_record(mut self) -> (Vec<Throw>, Vec<Throw>) {
        for record in [&mut self.public, &mut self.secret] {
            record.sort_by(|one, other| one.label.cmp(&other.label));
            record.dedup();
        }
        (self.public, self.secret)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_match_the_published_recipe() {
        let key = Key::new(&(0..32).collect::<Vec<u8>>());
        let rolls = |sides| (0..8).map(|n| key.roll(&format!("turn1/roll{n}"), sides)).collect::<Vec<_>>();
        assert_eq!(rolls(6), [3, 5, 5, 2, 3, 1, 5, 2]);
        assert_eq!(rolls(100), [47, 23, 89, 90, 61, 61, 85, 80]);
    }

    #[test]
    fn secret_purposes_use_the_campaign_key_and_stay_off_the_public_record() {
        let stage = Key::new(b"stage");
        let campaign = Key::new(b"campaign");
        let mut dice = Dice::new(2, stage.clone(), campaign.clone());
        assert_eq!(dice.throw(Purpose::Detect, "x", 1, 1000, None), [campaign.roll("turn2/detect/x/1", 1000)]);
        assert_eq!(dice.throw(Purpose::Tie, "x", 1, 1000, None), [stage.roll("turn2/tie/x/1", 1000)]);
        let (public, secret) = dice.into_record();
        assert_eq!((public[0].label.as_str(), public.len()), ("turn2/tie/x", 1));
        assert_eq!((secret[0].label.as_str(), secret.len()), ("turn2/detect/x", 1));
    }
}
