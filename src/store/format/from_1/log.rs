//! Format 1 kept the GM's log as English sentences. They are read back into entries, to be worded in any language.

use std::sync::LazyLock;

use jiff::ZonedDateTime;
use regex::Regex;
use serde_json::{Value, json};

use crate::text::pattern::pattern;

/// Each entry's id and its sentence. The first that fits is taken, so the loosest come last.
const SENTENCES: [(&str, &str); 41] = [
    ("undone", "undid action <number> \\(<entry>\\)"),
    ("secrets_replaced", "replaced the secrets of (?:the GM|<player>)"),
    ("roster_entered", "entered a roster for <name>"),
    ("block_entered", "entered a block for <player>"),
    ("application_accepted", "accepted application <number>"),
    ("application_declined", "declined application <number>"),
    ("approved", "approved draft <code>"),
    ("rejected", "rejected draft <code>"),
    ("late_accepted", "accepted a late change from <name>"),
    ("rules_changed", "a changed ruleset applies from turn <turn>"),
    ("first_turn_opened", "opened the first turn"),
    ("deadline_moved", "moved the deadline to <deadline>"),
    ("stage_closed", "closed the stage"),
    ("not_waited", "did not wait for a last read"),
    ("story_set", "set the story of the results post"),
    ("posted_by_hand", "posted by hand"),
    ("contact_changed", "changed how <player> is reached"),
    ("resent", "sent <player> the last report again"),
    ("restored", "restored from a backup"),
    ("grace", "grace for <players>"),
    ("grace_over", "the grace is over"),
    ("paused", "paused the campaign"),
    ("resumed", "resumed the campaign"),
    ("rolled_back", "rolled back to the (?<phase>orders|battles) of turn <turn>"),
    ("result_entered", "battle <battle>: the GM's result stands"),
    ("upheld", "battle <battle>: the report of <player> stands"),
    ("forfeited", "battle <battle>: forfeit to <player>"),
    ("voided", "battle <battle>: void"),
    ("carried", "battle <battle>: carried into the next turn"),
    ("treasury", "the treasury of <player>: <points>"),
    ("citadel", "the citadel of <player> is <place>"),
    ("replaced", "<player> has a new player"),
    ("quest", "<player> has a new quest"),
    ("retired", "<player> leaves the campaign"),
    ("awarded", "<player> is awarded (?<medal>bronze|silver|gold)"),
    ("joined", "<name> joins at <citadel>"),
    ("retreat", "<group> retreats to <place>"),
    ("owner", "<place> belongs to (?:nobody|<player>)"),
    ("unit_removed", "<player> loses the unit <unit>"),
    ("group_removed", "<player> loses the group <group>"),
    ("building", "<place> (?<stands>gains|loses) its <building>"),
];
/// A name with " of " in it makes these ambiguous, but either reading is worded as it was.
const LOOSEST: [(&str, &str); 2] =
    [("group_moved", "<group> of <player> is at <place>"), ("unit", "<group> of <player> has <description>")];

pub fn entry(summary: &str) -> Value {
    static PATTERNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
        let blank = pattern(r"(^|[^?])<(\w+)>");
        let compile = |sentence| pattern(&format!("^{}$", blank.replace_all(sentence, "$1(?<$2>.+?)")));
        SENTENCES.into_iter().chain(LOOSEST).map(|(id, sentence)| (id, compile(sentence))).collect()
    });
    let read = |(id, sentence): &(&str, Regex)| {
        let found = sentence.captures(summary)?;
        let mut entry = json!({ "id": id });
        for (name, text) in sentence.capture_names().flatten().filter_map(|name| Some((name, found.name(name)?))) {
            entry[name] = field(name, text.as_str())?;
        }
        Some(entry)
    };
    PATTERNS.iter().find_map(read).unwrap_or_else(|| json!({ "id": "verbatim", "text": summary }))
}

fn field(name: &str, text: &str) -> Option<Value> {
    Some(match name {
        "number" | "turn" => text.parse::<u32>().ok()?.into(),
        "entry" => entry(text),
        "players" => text.split(", ").collect(),
        "stands" => (text == "gains").into(),
        "building" => json!({ "en": text, "ru": text }),
        "deadline" => json!(ZonedDateTime::strptime("%a %d %b %Y, %H:%M (%Q)", text).ok()?.timestamp()),
        _ => text.into(),
    })
}

pub fn reason(text: &str) -> Value {
    match text {
        "by a post" => json!({ "id": "sent", "channel": "thread" }),
        "by a forum message" => json!({ "id": "sent", "channel": "account" }),
        "by mail" => json!({ "id": "sent", "channel": "address" }),
        "by time-out" => json!({ "id": "time_out" }),
        "everyone is ready" => json!({ "id": "everyone_ready" }),
        "as before the restore" => json!({ "id": "as_before" }),
        "they were posted in the thread" => json!({ "id": "leaked" }),
        "the demo" => json!({ "id": "demo" }),
        _ => json!({ "id": "given", "text": text }),
    }
}
