//! Puts a player's page together.

use anyhow::Result;
use axum::response::Response;
use serde_json::{Value, json};

use super::editor::Editor;
use super::notices::Notice;
use super::{battles, records, turn_view};
use crate::campaign::Snapshot;
use crate::campaign::cycle::outlook::Outlook;
use crate::campaign::cycle::receipts;
use crate::campaign::inputs::log::Log;
use crate::campaign::intake::order_box;
use crate::campaign::secrets::Holder;
use crate::report::lines::OrdersView;
use crate::report::picture::{Chart, Picture, Secrets};
use crate::report::player::PlayerView;
use crate::rules::economy::Common;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};
use crate::web::fields::Fields;
use crate::web::page::Page;
use crate::web::site::Site;

/// A request by a player's link.
pub struct Visit<'a> {
    pub site: &'a Site,
    pub page: Page<'a>,
    pub snapshot: &'a Snapshot<'a>,
    pub log: Log<'a>,
    pub id: PlayerId,
    /// Which of the army's players it is.
    pub holder: Holder,
}

impl Visit<'_> {
    /// Those that follow from the order box and from what was touched.
    pub fn changing_parts(&self, fields: &Fields) -> Result<Response> {
        let outlook = Outlook::of(self.snapshot, &self.log, self.id)?;
        self.page.show("player/changing.html", self.turn(&outlook, fields, fields.text("text"))?)
    }

    pub fn whole_page(&self, fields: &Fields, notices: &[Notice]) -> Result<Response> {
        let Self { site, page, snapshot, log, id, .. } = self;
        let outlook = Outlook::of(snapshot, log, *id)?;
        let world = outlook.world();
        let as_it_stands = Played::nothing(outlook.game.clone(), Phase::Battles);
        let me = json!(PlayerView::welcome(&Common::of(world, &outlook.game), &as_it_stands, *id, Phase::Orders));
        let first_text = self.first_text(&outlook, &me)?;
        let typed = fields.all("text").next();
        let mut values = self.turn(&outlook, fields, typed.unwrap_or(&first_text))?;

        let scouted =
            snapshot.store.secrets_filed_for(&outlook.player())?.into_iter().next().map(|(_, secrets)| secrets);
        let secrets = Secrets::of(world, &as_it_stands, *id).remembering(scouted);
        let mut shown = as_it_stands;
        shown.game.battles.clone_from(&snapshot.game.battles);
        let picture = Picture::public(Chart::public(world, &shown)).with(secrets);
        let sent = OrdersView::of(&outlook.worksheet(&Default::default()).judged());
        values["home"] = json!({
            "me": me,
            "stage": { "turn": snapshot.stage.turn, "phase": snapshot.stage.phase },
            "deadline": receipts::deadline_for(snapshot, log, *id),
            "paused": snapshot.is_paused(),
            "signing_up": snapshot.progress.signing_up,
            "sent": { "lines": sent.lines.len(), "refused": sent.refused },
            "notices": notices,
            "offered_turn": fields.offered("turn").unwrap_or(outlook.game.turn),
            "version": fields.optional("version").unwrap_or_else(|| order_box::version(&outlook.sent.private)),
            "first_text": first_text,
            "is_typed": typed.is_some(),
            "size": site.tabletop().size(),
            "board": site.tabletop().board(&picture, world, "../../map.jpg"),
            "targets": site.tabletop().targets(world.map),
            "battles": battles::views(snapshot, log, *id, fields),
            "records": records::all(snapshot, &outlook)?,
        });
        page.show("player/page.html", values)
    }

    /// What the box holds before anything is typed: the private orders that stand, or lines to begin from.
    fn first_text(&self, outlook: &Outlook, me: &Value) -> Result<String> {
        let lists = if self.snapshot.campaign.settings.private_orders {
            &["public_steps", "private_steps"][..]
        } else {
            &["private_steps"]
        };
        // A line to begin from would replace what the player has ordered in the thread.
        let is_fresh = outlook.sent.public.is_empty() && !outlook.is_provisional;
        let steps: Vec<&Value> =
            lists.iter().filter_map(|list| me[list].as_array()).flatten().filter(|_| is_fresh).collect();
        let block = json!({ "turn": outlook.game.turn, "lines": outlook.sent.private, "steps": steps });
        Ok(self.page.texts.render(self.page.language, "page.block", &block)?.plain())
    }

    fn turn(&self, outlook: &Outlook, fields: &Fields, text: &str) -> Result<Value> {
        let mut editor = Editor::new(self.page, outlook, fields, text);
        editor.obey(fields);
        turn_view::of(self.site, self.snapshot, &editor, fields)
    }
}
