//! What is derived from the campaign's keys.

use subtle::ConstantTimeEq;

use crate::rules::dice::Key;
use crate::rules::name::Name;
use crate::store::records::{Keys, Label};
use crate::time::Time;

fn derived(seed: &Key, purpose: &str) -> Key {
    Key::new(&seed.sign(purpose.as_bytes()))
}

impl Keys {
    /// A `seed` fixes the dice.
    pub fn draw(seed: Option<Key>) -> Self {
        let random = || Key::new(&rand::random::<[u8; 32]>());
        let seed = seed.unwrap_or_else(random);
        Self { dice: derived(&seed, "campaign"), seed, secret: random() }
    }

    /// A restored campaign gets the same keys again. One that has been rolled back gets keys that nobody has seen.
    pub fn of_stage(&self, stage: i64, rolled_back_at: Option<Time>) -> Key {
        let after = rolled_back_at.map(|time| format!(" after {}", spelt_for_keys(time)));
        derived(&self.seed, &format!("stage {stage}{}", after.unwrap_or_default()))
    }

    pub fn unit_id_salt(&self, player: &Name) -> String {
        derived(&self.seed, &format!("unit ids of {}", player.key())).hex()
    }

    /// A short text that is always the same for one label, and that nobody can foresee.
    pub fn tag(&self, label: &str, bytes: usize) -> String {
        hex::encode(&self.dice.sign(format!("tag\n{label}").as_bytes())[..bytes])
    }

    /// By this a part of one of the daemon's messages is known again.
    pub fn reference(&self, label: &Label, part: usize) -> String {
        format!("tw{}", self.tag(&format!("post {} {part}", label.text), 5))
    }
}

/// Running campaigns have keys that were derived from this very spelling.
fn spelt_for_keys(time: Time) -> String {
    let nanoseconds = time.subsec_nanosecond();
    let digits = [0, 3, 6].into_iter().find(|digits| nanoseconds % 10_i32.pow(9 - digits) == 0).unwrap_or(9) as usize;
    format!("{time:.digits$}").replace('T', " ").replace('Z', " UTC")
}

/// Letters and digits that are hard to mistake for one another.
pub fn short_code(bytes: &[u8], length: usize) -> String {
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    bytes.iter().take(length).map(|&byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()])).collect()
}

/// Takes the same time wherever the two differ.
pub fn same_secret(one: &str, other: &str) -> bool {
    one.as_bytes().ct_eq(other.as_bytes()).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rollbacks_time_is_spelt_as_format_1_spelt_it() {
        for clock in ["12:00:00", "12:00:00.120", "12:00:00.000120", "12:00:00.123456780"] {
            let time = format!("2027-03-01T{clock}Z").parse().unwrap();
            assert_eq!(super::spelt_for_keys(time), format!("2027-03-01 {clock} UTC"));
        }
    }
}
