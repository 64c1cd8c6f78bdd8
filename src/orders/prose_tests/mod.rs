//! Free wording: what it means, what is refused, and that its plain form reads back.

mod headers;
mod orders;
mod reading_back;
mod reports;

use serde_json::json;

use super::lines::Line;
use super::plain;
use super::sheet::{self, Standing};
use crate::files::campaign::{CampaignFile, Setup};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::rules::World;
use crate::rules::order::Order;
use crate::rules::ruleset::Ruleset;

const ARMY: &str = r#"
map = """
city field field field field field
field field field field field field
field field field field field field
"""
[[player]]
name = "Orks"
citadel = "A1"
group = [
  { name = "Орда", kind = "line", units = ["Босс hq 100 pts hero", "Парни troops 20 models 120 pts lost 6", "Вагон heavy vehicle 100 pts damaged", "\"Стрелки «Гром»\" elite 5 models 90 pts"] },
  { name = "Гонщики", kind = "raider", units = ["\"Злые байки\" fast bike 5 models 200 pts", "\"Злые коптеры\" fast 3 models 135 pts"] },
  { name = "Hammer", kind = "line", units = ["\"Squad 2\" troops 10 models 100 pts lost 3", "Tank heavy vehicle 150 pts", "\"'Ard Boyz\" troops 90 pts"] },
  { name = "Hammer Two", kind = "stealth", units = ["\"Move and Fire\" elite 100 pts scout"] },
]
"#;

struct Camp {
    rules: Ruleset,
    setup: Setup,
}

impl Camp {
    fn new() -> Self {
        Self::of(ARMY)
    }

    fn of(armies: &str) -> Self {
        let (source, rules) = (Source::new("army", armies), ruleset::load(None).unwrap());
        Self { setup: source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap(), rules }
    }

    fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.setup.map }
    }

    fn read(&self, text: &str) -> Vec<Line<Order>> {
        sheet::read(self.world(), &self.setup.game.players[0], &Standing::public(text))
    }

    /// Each order in the plain form, and each mistake by its name. Remarks are left out.
    fn meaning(&self, text: &str) -> String {
        let word = |line: Line<Order>| match line.reading {
            Ok(Order::Remark) => None,
            Ok(Order::Sums(sums)) => Some(format!("{sums:?}")),
            Ok(order) => Some(plain::write(self.world(), &order).ru),
            Err(mistake) => Some(format!("✗{}", json!(mistake)["id"].as_str().unwrap())),
        };
        self.read(text).into_iter().filter_map(word).collect::<Vec<_>>().join("; ")
    }

    fn assert_means(&self, table: &[(&str, &str)]) {
        let read = table.iter().map(|&(text, meant)| (text, self.meaning(text), meant));
        let wrong: Vec<_> = read.filter(|(_, read, meant)| read != meant).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
