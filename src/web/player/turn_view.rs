//! What the changing parts of the page show. All of it comes from the player's outlook and their own reports.

use anyhow::Result;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{records, writing};
use crate::campaign::Snapshot;
use crate::campaign::cycle::receipts;
use crate::campaign::intake::order_box;
use crate::report::affairs::Relation;
use crate::report::army::OwnGroup;
use crate::report::lines::OrdersView;
use crate::report::picture::Marks;
use crate::rules::group::Group;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order};
use crate::rules::unit::Unit;
use crate::rules::verdict::{Effect, Verdict};
use crate::stage::forming::Forming;
use crate::stage::worksheet::{Offer, Worksheet};
use crate::web::fields::Fields;
use crate::web::site::Site;

struct View<'a> {
    editor: &'a Editor<'a>,
    sheet: Worksheet<'a>,
    /// Touches can write orders.
    is_open: bool,
}

pub fn of(site: &Site, snapshot: &Snapshot, editor: &Editor, fields: &Fields) -> Result<Value> {
    let Editor { page, outlook, focus, .. } = editor;
    let sheet = editor.sheet();
    let is_playing = !snapshot.is_over() && !sheet.army().out;
    let obstacle = editor.obstacle();
    let view = View { editor, is_open: is_playing && obstacle.is_none(), sheet };
    let View { sheet, .. } = &view;
    let place = sheet.world.map.find(&focus.place);
    let chosen = sheet.army().group(&Name::new(&focus.group)).filter(|_| view.is_open);
    let in_reach = chosen.map(|group| sheet.reach(group)).unwrap_or_default();
    let is_form_done = editor.problem.is_none() && fields.is_ticked("do");
    let sent = &outlook.sent.private;
    let is_sent = obstacle.is_none() && !sent.is_empty() && sheet.standing.private == *sent;
    Ok(json!({
        "id": outlook.id,
        "turn": outlook.game.turn,
        "is_playing": is_playing,
        "is_open": view.is_open,
        "is_provisional": outlook.is_provisional,
        "is_too_long": sheet.is_too_long(),
        "obstacle": obstacle.map(|obstacle| page.word(obstacle)),
        "problem": editor.problem.clone().map(|problem| page.word(problem)),
        "text": editor.text,
        "sent_version": is_sent.then(|| order_box::version(sent)),
        "focus": focus,
        "forming_lines": editor.forming.join("\n"),
        "typed": if is_form_done { json!({}) } else { json!(fields.typed()) },
        "figures": writing::FIGURES,
        "orders": OrdersView::of(&sheet.judged()),
        "private_lines": sheet.standing.private,
        "for_thread": (!snapshot.campaign.settings.private_orders).then(|| view.for_thread()),
        "marks": site.tabletop().marks(&view.marks(place, &in_reach), outlook.id),
        "place": place.map(|place| view.place(place)),
        "scouting": place.map(|place| records::scouting(snapshot, outlook, Some(place))).transpose()?,
        "chosen": chosen.map(|group| json!({ "name": group.name, "reach": sheet.world.map.codes(&in_reach) })),
        "groups": sheet.army().groups.iter().map(|group| view.group(group)).collect::<Vec<_>>(),
        "army_offers": view.offers(|| sheet.offers_for_army()),
        "relations": Relation::all(sheet.game, sheet.id).into_iter().map(|one| view.relation(one)).collect::<Vec<_>>(),
        "forming": Forming::new(sheet, &editor.forming).filter(|_| view.is_open).map(|forming| view.forming(&forming)),
        "group_rules": sheet.world.rules.groups,
    }))
}

impl View<'_> {
    fn offers(&self, find: impl FnOnce() -> Vec<Offer>) -> Vec<Value> {
        let show = |Offer { order, effect, cost }| {
            let explanation = match &order {
                Order::Upgrade { upgrade, .. } => self.sheet.world.rules.upgrades.get(upgrade),
                _ => None,
            };
            json!({ "line": self.editor.line(&order), "effect": effect, "cost": cost, "upgrade": explanation })
        };
        self.is_open.then(find).into_iter().flatten().map(show).collect()
    }

    fn relation(&self, relation: Relation) -> Value {
        json!({ "offers": self.offers(|| self.sheet.offers_towards(&relation.player)), "relation": relation })
    }

    fn marks(&self, chosen: Option<Place>, in_reach: &[Place]) -> Marks {
        let sheet = &self.sheet;
        let mut marks =
            Marks { chosen, in_reach: in_reach.to_vec(), builds: sheet.plan.builds.clone(), ..Marks::default() };
        marks.builds.sort();
        for group in &sheet.army().groups {
            let Some(start) = group.at else { continue };
            let is_renamed = sheet.plan.renamed.iter().any(|(_, name)| *name == group.name);
            if sheet.game[sheet.id].group(&group.name).is_none() && !is_renamed {
                marks.new_groups.push((start, group.kind));
            }
            let Some(march) = sheet.plan.marches.get(&group.name) else { continue };
            marks.routes.extend((!march.path.is_empty()).then(|| ([&[start], &march.path[..]].concat(), group.kind)));
            marks.strikes.extend(sheet.destination(group).filter(|_| march.aim != Aim::Move));
        }
        marks
    }

    fn place(&self, place: Place) -> Value {
        let Worksheet { world, game, id, .. } = self.sheet;
        let land = &game[place];
        let building =
            |id: &String, is_planned| json!({ "name": world.rules.buildings.name_of(id), "is_planned": is_planned });
        let buildings =
            land.buildings.iter().map(|id| building(id, false)).chain(land.planned.iter().map(|id| building(id, true)));
        let rivals = game.player_ids().into_iter().filter(|&other| other != id).flat_map(|other| {
            let here = game[other].groups.iter().filter(move |group| group.at == Some(place));
            here.map(
                move |group| json!({ "id": other, "player": game[other].name, "name": group.name, "kind": group.kind }),
            )
        });
        let name = world.map.name(place);
        let concerns_it = |effect: &Effect| match effect {
            Effect::Moves { route, .. } => route.last() == Some(&name) || route.first() == Some(&name),
            Effect::Planned { place, .. } | Effect::FallsBack { place, .. } | Effect::Cedes { place, .. } => {
                *place == name
            }
            _ => false,
        };
        let ordered = self.sheet.verdicts().filter_map(|(line, _, verdict)| match verdict {
            Verdict::Accepted { effect, .. } if concerns_it(effect) => {
                Some(json!({ "effect": effect, "private": line.private, "number": line.number }))
            }
            _ => None,
        });
        json!({
            "name": name,
            "terrain": world.rules.terrains.name_of(&world.map.territory(place).terrain),
            "income": game.yield_at(world, place),
            "is_closed": game.is_closed(place),
            "is_impassable": world.map.territory(place).impassable,
            "garrison": game.garrison_at(place).map(|id| &game[id].name),
            "is_struck": land.inactive,
            "owner": land.owner.map(|owner| json!({ "id": owner, "name": game[owner].name })),
            "is_citadel": land.owner.is_some_and(|owner| game[owner].citadel == place),
            "buildings": buildings.collect::<Vec<_>>(),
            "rivals": rivals.collect::<Vec<_>>(),
            "ordered": ordered.collect::<Vec<_>>(),
            "offers": self.offers(|| self.sheet.offers_at(place)),
        })
    }

    /// Offers are worked out only for what is open.
    fn group(&self, group: &Group) -> Value {
        let (sheet, focus) = (&self.sheet, &self.editor.focus);
        let is = |open: &str| group.name == Name::new(open);
        let mut view = json!(OwnGroup::of(sheet.world, group));
        view["to"] =
            json!(sheet.destination(group).filter(|&end| Some(end) != group.at).map(|end| sheet.world.map.name(end)));
        view["may_recruit"] = json!(self.is_open && self.editor.forming.is_empty() && sheet.may_recruit(group));
        view["offers"] = json!(is(&focus.group).then(|| self.offers(|| sheet.offers_for_group(group))));
        view["recruits"] = json!(is(&focus.recruiting).then(|| self.offers(|| sheet.recruits_for(group))));
        if let Some(at) = group.units.iter().position(|unit| unit.name == Name::new(&focus.unit)) {
            view["units"][at]["offers"] = json!(self.offers(|| sheet.offers_for_unit(group, &group.units[at])));
        }
        view
    }

    fn forming(&self, forming: &Forming) -> Value {
        let group = &forming.group;
        let limits = self.sheet.world.rules.groups.of(group.kind);
        let slot = |(&slot, &(min, max))| json!({ "slot": slot, "count": group.count(slot), "min": min, "max": max });
        let candidate = |(order, unit, cost): (Order, Unit, _)| json!({ "line": self.editor.line(&order), "name": unit.name, "slot": unit.description.slot, "points": unit.points(), "cost": cost });
        json!({
            "group": OwnGroup::of(self.sheet.world, group),
            "cost": forming.cost,
            "limits": limits,
            "slots": limits.slots.iter().map(slot).collect::<Vec<_>>(),
            "fault": forming.fault(),
            "refusal": forming.refusal,
            "candidates": forming.candidates(&self.sheet).into_iter().map(candidate).collect::<Vec<_>>(),
        })
    }

    /// A new block in the thread replaces the last one there, so this has its lines too.
    fn for_thread(&self) -> Value {
        let Worksheet { standing, game, id, .. } = &self.sheet;
        let mut judged = self.sheet.judged();
        let is_kept = |number: usize| judged.lines.iter().any(|line| line.private && line.number == number);
        let private = (1..).zip(&standing.private).filter(|&(number, _)| is_kept(number)).map(|(_, line)| line);
        let lines: Vec<&String> = standing.public.iter().chain(private).collect();
        judged.lines.iter_mut().for_each(|line| line.private = false);
        json!({ "lines": lines, "exposed": receipts::exposed_groups(&game[*id], &judged) })
    }
}
