//! The whole campaign as text and pictures, secrets included, for a GM who has to finish it by hand.

use anyhow::Result;

use super::Desk;
use crate::report::picture::Chart;
use crate::stage::{Phase, Played};

impl Desk<'_> {
    /// Each file's name, and its text.
    pub fn handover(&self) -> Result<Vec<(String, String)>> {
        let (host, language) = (self.host, self.host.config.gm.language);
        let played = Played::nothing(self.game.clone(), Phase::Battles);
        let chart = Chart::public(self.world(), &played).at_the_start();
        let mut files = vec![("map.svg".to_owned(), host.svg(&chart, language)?)];
        let mut index = format!(
            "{}: turn {}, {}\nDeadline: {}\nKey of this stage's dice: {}\nKey of the secret rolls: {}\n\nPlayers\n",
            host.name,
            self.stage.turn,
            self.stage.phase,
            host.config.rhythm.zone.show(self.stage.deadline),
            self.stage.key.hex(),
            host.key.hex()
        );
        for id in self.game.player_ids() {
            let (contact, file) = (host.contact(&self.game[id].name)?, format!("player-{}", id.0 + 1));
            let [account, email] = [contact.account, contact.email].map(|value| value.unwrap_or_else(|| "none".into()));
            let land: Vec<String> = self.game.owned_by(id).map(|place| host.map.name(place)).collect();
            index += &format!(
                "  {} ({file}.txt): account {account}, email {email}; owns {}\n",
                contact.player,
                land.join(" ")
            );
            let portrait = self.portrait(id)?;
            let mut text = self.dated(&portrait)?.plain();
            if let Some(receipt) = self.standing_receipt(id)? {
                text += &format!("\n\n{}", host.texts.render(portrait.language, "receipt.txt", &receipt)?.plain());
            }
            let units = self.game[id].units().map(|unit| format!("\n{}", crate::orders::description::write_unit(unit)));
            files.push((format!("{file}.txt"), format!("{text}\n{}\n", units.collect::<String>())));
            files.push((format!("{file}.svg"), host.svg(&portrait.chart, language)?));
        }
        for battle in &self.game.battles {
            let receipt = self.battle_receipt(battle)?;
            index += &format!("\n{}\n", host.texts.render(language, "battle-receipt.txt", &receipt)?.plain());
        }
        index += "\nThe GM's log\n";
        for one in self.store.all_actions()? {
            index += &format!("  {}\n", one.describe(&host.config.rhythm.zone));
        }
        let posts = self.store.part_of_each_edition::<crate::text::document::Document>(None, "$.document")?;
        let history: Vec<String> = posts.iter().map(|(_, post)| post.plain()).collect();
        files.extend([("campaign.txt".into(), index), ("results.txt".into(), history.join("\n\n\n") + "\n")]);
        Ok(files)
    }
}
