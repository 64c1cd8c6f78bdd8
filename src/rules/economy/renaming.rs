//! New names for groups and units.

use super::Planner;
use crate::rules::name::Name;
use crate::rules::verdict::{Effect, Refusal};

pub(super) fn new_name<'a>(renamed: &'a [(Name, Name)], typed: &Name) -> Option<&'a Name> {
    renamed.iter().find(|(old, _)| old == typed).map(|(_, new)| new)
}

/// Something that is renamed twice is still known by the name that it began the turn with.
fn note(renamed: &mut Vec<(Name, Name)>, old: &Name, new: &Name) {
    match renamed.iter_mut().find(|(_, current)| current == old) {
        Some((_, current)) => current.clone_from(new),
        None => renamed.push((old.clone(), new.clone())),
    }
}

impl Planner<'_> {
    pub(super) fn rename_group(&mut self, typed: &Name, new: &Name) -> Result<Effect, Refusal> {
        let index = self.find_group(typed)?;
        if self.army.group_index(new).is_some_and(|other| other != index) {
            return Err(Refusal::GroupExists { group: new.clone() });
        }
        let old = std::mem::replace(&mut self.army.groups[index].name, new.clone());
        note(&mut self.renamed_groups, &old, new);
        Ok(Effect::Renamed { old, new: new.clone() })
    }

    /// The unit keeps its id, its command and its passengers.
    pub(super) fn rename_unit(&mut self, typed: &Name, new: &Name) -> Result<Effect, Refusal> {
        let (index, position) = self.find_unit(typed)?;
        if self.army.locate(new).is_some_and(|other| other != (index, position)) {
            return Err(Refusal::UnitExists { unit: new.clone() });
        }
        let group = &mut self.army.groups[index];
        let old = std::mem::replace(&mut group.units[position].name, new.clone());
        if group.named_leader.as_ref() == Some(&old) {
            group.named_leader = Some(new.clone());
        }
        for passenger in group.units.iter_mut().filter(|unit| unit.description.transport.as_ref() == Some(&old)) {
            passenger.description_mut().transport = Some(new.clone());
        }
        note(&mut self.renamed_units, &old, new);
        Ok(Effect::Renamed { old, new: new.clone() })
    }
}
