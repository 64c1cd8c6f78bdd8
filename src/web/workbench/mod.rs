//! What the map editor is working on. Each touch changes a plan, which is kept beside the campaign file until the GM
//! saves it into that.

pub mod plan;
mod saving;
mod strokes;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use self::plan::Plan;
use self::strokes::Stroke;
use super::fields::Fields;
use crate::campaign::founding::Files;
use crate::campaign::remapping::Freedom;
use crate::campaign::{Campaign, Snapshot};
use crate::config::editing::Editing;
use crate::files::campaign::CampaignFile;
use crate::files::source::{self, Source};
use crate::files::{fairness, picture, private};
use crate::i18n::{Phrase, phrase};
use crate::rules::map::{Backdrop, Place};
use crate::rules::ruleset::Ruleset;

const UNSAVED: &str = "map-unsaved.json";
const STEPS_KEPT: usize = 100;

pub struct Workbench {
    campaign_file: PathBuf,
    /// The campaign's own is first, and the one on show is last.
    steps: Vec<Plan>,
    pub chosen: Option<Place>,
    /// The last picture that was read, under its file's name.
    backdrop: Option<(String, Backdrop)>,
}

pub fn has_unsaved_changes(campaign: &Campaign) -> bool {
    campaign.settings.campaign_file.with_file_name(UNSAVED).exists()
}

impl Workbench {
    pub fn open(Snapshot { campaign, rules, .. }: &Snapshot, freedom: Freedom) -> Result<Self> {
        let Campaign { map, settings, .. } = campaign;
        let written = Files::read(settings)?.setup;
        let starts: Vec<Place> = written.starts.iter().filter_map(|&at| map.find(&written.map.code(at))).collect();
        let own = Plan::of(map, &starts, written.picture.map(|(name, _)| name).filter(|_| map.backdrop.is_some()));
        let campaign_file = settings.campaign_file.clone();
        let unsaved = std::fs::read(campaign_file.with_file_name(UNSAVED)).ok();
        let unsaved = unsaved.and_then(|bytes| serde_json::from_slice::<Plan>(&bytes).ok());
        let unsaved = unsaved.filter(|plan| freedom == Freedom::Whole || plan.land(rules).has_the_shape_of(map));
        let backdrop = own.picture.clone().zip(map.backdrop.clone());
        Ok(Self { campaign_file, steps: [own].into_iter().chain(unsaved).collect(), chosen: None, backdrop })
    }

    pub fn plan(&self) -> &Plan {
        &self.steps[self.steps.len() - 1]
    }

    pub fn is_changed(&self) -> bool {
        *self.plan() != self.steps[0]
    }

    pub fn may_undo(&self) -> bool {
        self.steps.len() > 1
    }

    pub fn backdrop(&mut self) -> Option<Backdrop> {
        let name = self.plan().picture.clone()?;
        if self.backdrop.as_ref().is_none_or(|(read, _)| *read != name) {
            self.backdrop = picture::read(&self.beside(&name)).ok().map(|backdrop| (name, backdrop));
        }
        self.backdrop.as_ref().map(|(_, backdrop)| backdrop.clone())
    }

    pub fn touch(&mut self, fields: &Fields, rules: &Ruleset, freedom: Freedom) -> Result<(), Phrase> {
        let mut plan = self.plan().clone();
        self.chosen = Stroke { fields, rules, freedom, chosen: self.chosen }.apply(&mut plan)?;
        self.go_on_to(plan)
    }

    pub fn undo(&mut self) -> Result<(), Phrase> {
        self.steps.truncate(self.steps.len() - usize::from(self.may_undo()));
        self.chosen = None;
        self.keep()
    }

    /// It can be undone like any other step.
    pub fn discard(&mut self) -> Result<(), Phrase> {
        self.chosen = None;
        self.go_on_to(self.steps[0].clone())
    }

    /// Territories that stood on an earlier picture stay where they were.
    pub fn take_picture(&mut self, bytes: &[u8]) -> Result<(), Phrase> {
        let backdrop = picture::decode(bytes)?;
        let name = format!("map-{}.jpg", hex::encode(&Sha256::digest(&backdrop.jpeg)[..4]));
        source::write(&self.beside(&name), &backdrop.jpeg)?;
        let plan = Some(self.plan().clone()).filter(|plan| plan.picture.is_some()).unwrap_or_default();
        self.chosen = None;
        self.backdrop = Some((name.clone(), backdrop));
        self.go_on_to(Plan { picture: Some(name), ..plan })
    }

    /// A change that the game has since ruled out is refused, and not saved to no effect.
    pub fn save(&mut self, Snapshot { campaign, rules, .. }: &Snapshot, freedom: Freedom) -> Result<(), Phrase> {
        let land = self.plan().land(rules);
        let own = &campaign.map;
        let is_repainted = || own.places().any(|at| own.territory(at).terrain != land.territory(at).terrain);
        if freedom < Freedom::Whole && (!land.has_the_shape_of(own) || freedom == Freedom::Titles && is_repainted()) {
            return Err(phrase!("editor.fixed", freedom));
        } else if land.size() == 0 {
            return Err(phrase!("editor.empty"));
        } else if freedom == Freedom::Whole {
            fairness::is_in_one_piece(&land)?;
        }
        let mut file = Editing::of(Source::read(&self.campaign_file)?)?;
        saving::write(self.plan(), &mut file);
        let source = file.source();
        source.parse::<CampaignFile>()?.build_with(&source, rules, &campaign.texts.languages())?;
        file.save()?;
        self.steps = vec![self.plan().clone()];
        self.keep()
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.campaign_file.with_file_name(name)
    }

    fn go_on_to(&mut self, plan: Plan) -> Result<(), Phrase> {
        if plan != *self.plan() {
            self.steps.push(plan);
        }
        if self.steps.len() > STEPS_KEPT {
            self.steps.remove(1);
        }
        self.keep()
    }

    /// So that a restart loses nothing.
    fn keep(&self) -> Result<(), Phrase> {
        if self.is_changed() {
            return private::write(&self.beside(UNSAVED), &json!(self.plan()).to_string());
        }
        let _ = std::fs::remove_file(self.beside(UNSAVED));
        Ok(())
    }
}
