//! What each of the editor's tools does to a plan.

use super::plan::{HOLE, MAX_TERRITORIES, Plan};
use crate::campaign::remapping::Freedom;
use crate::files::{generate, values};
use crate::i18n::{Phrase, phrase};
use crate::rules::map::{Place, Spot};
use crate::rules::ruleset::Ruleset;
use crate::web::fields::Fields;

/// One touch or button. `chosen` is the territory that the touch before it picked.
pub struct Stroke<'a> {
    pub fields: &'a Fields,
    pub rules: &'a Ruleset,
    pub freedom: Freedom,
    pub chosen: Option<Place>,
}

impl Stroke<'_> {
    /// Returns the territory that is chosen now.
    pub fn apply(&self, plan: &mut Plan) -> Result<Option<Place>, Phrase> {
        let touched = plan.with_holes().find(self.fields.text("place"));
        let tool = self.fields.text("tool");
        self.require(match tool {
            "name" | "set_title" | "start" => Freedom::Titles,
            "paint" if self.terrain()? != HOLE => Freedom::Surface,
            _ => Freedom::Whole,
        })?;
        match (tool, touched, self.chosen) {
            ("paint", Some(place), _) => self.paint(plan, place)?,
            ("start", Some(place), _) => plan.toggle_start(place),
            ("name", _, _) => return Ok(touched.filter(|place| plan.territories[place.0].terrain != HOLE)),
            ("set_title", _, Some(place)) => self.set_title(plan, place)?,
            ("resize", ..) => self.resize(plan)?,
            ("generate", ..) => {
                let players = self.fields.offered("players").ok().filter(|count| generate::PLAYERS.contains(count));
                let (map, starts) = generate::map(players.ok_or_else(|| phrase!("form.garbled"))?, rand::random())?;
                *plan = Plan::of(&map, &starts, None);
            }
            _ if plan.grid().is_some() => {}
            ("add", None, _) => {
                let (x, y) = self.point()?;
                return plan.add(x, y, &self.land_terrain()?).map(Some);
            }
            ("add" | "link" | "move", Some(_), None) | ("add", Some(_), _) => return Ok(touched),
            ("link", Some(one), Some(other)) if one != other => plan.toggle_road(one, other),
            ("move", _, Some(place)) => {
                let (x, y) = self.point()?;
                plan.territories[place.0].spot = Spot::Point { x, y };
            }
            ("remove", Some(place), _) => plan.remove(place),
            _ => {}
        }
        Ok(None)
    }

    fn require(&self, freedom: Freedom) -> Result<(), Phrase> {
        if self.freedom >= freedom { Ok(()) } else { Err(phrase!("editor.fixed", freedom = self.freedom)) }
    }

    fn terrain(&self) -> Result<String, Phrase> {
        self.fields.optional("terrain").map_or(Ok(HOLE.into()), |typed| values::terrain(self.rules, &typed))
    }

    /// For where there can be no hole.
    fn land_terrain(&self) -> Result<String, Phrase> {
        let terrains = &self.rules.terrains;
        let first = terrains.get("field").or(terrains.iter().next()).map(|row| row.id.clone());
        Ok(Some(self.terrain()?).filter(|terrain| terrain != HOLE).or(first).unwrap_or_default())
    }

    /// In hundredths of the picture's sides.
    fn point(&self) -> Result<(f64, f64), Phrase> {
        let share =
            |name| self.fields.offered(name).map(|share: f64| f64::from(((share * 10.0) as u16).min(1000)) / 10.0);
        Ok((share("x")?, share("y")?))
    }

    fn paint(&self, plan: &mut Plan, place: Place) -> Result<(), Phrase> {
        if plan.territories[place.0].terrain == HOLE {
            self.require(Freedom::Whole)?;
        }
        let terrain = if plan.grid().is_some() { self.terrain()? } else { self.land_terrain()? };
        let territory = &mut plan.territories[place.0];
        if terrain == HOLE {
            territory.titles.clear();
        }
        territory.terrain = terrain;
        plan.drop_lost_starts();
        Ok(())
    }

    fn set_title(&self, plan: &mut Plan, place: Place) -> Result<(), Phrase> {
        let title = self.fields.optional("place_title").map(|typed| values::title(&plan.with_holes(), place, &typed));
        plan.territories[place.0].titles = Vec::from_iter(title.transpose()?.map(|title| (0, title)));
        Ok(())
    }

    fn resize(&self, plan: &mut Plan) -> Result<(), Phrase> {
        let [columns, rows] = ["columns", "rows"].map(|name| self.fields.required_number(name));
        let (columns, rows) = (columns?.max(1) as usize, rows?.max(1) as usize);
        if columns.saturating_mul(rows) > MAX_TERRITORIES {
            return Err(phrase!("editor.too_many", limit = MAX_TERRITORIES));
        }
        if plan.grid().is_none() {
            *plan = Plan::default();
        }
        plan.set_grid(columns, rows, &self.land_terrain()?);
        Ok(())
    }
}
