//! Each kind of event reaches those that it belongs to, and nobody else.

use strum::VariantNames;

use super::player::PlayerView;
use super::public::{Keys, PublicView};
use crate::files::campaign::CampaignFile;
use crate::files::source::Source;
use crate::i18n::{Language, Texts};
use crate::rules::World;
use crate::rules::dice::{Dice, Key, Purpose};
use crate::rules::diplomacy::Pact;
use crate::rules::economy::Common;
use crate::rules::event::{PrivateEvent, PublicEvent, Stop};
use crate::rules::group::GroupKind;
use crate::rules::happening::Notice;
use crate::rules::name::Name;
use crate::rules::order::Aim;
use crate::rules::quest::Medal;
use crate::rules::ruleset::Bilingual;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};

const TRUCE: Pact = Pact::Truce;
const CAMPAIGN: &str =
    "map = 'city city'\nplayer = [{ name = 'Guard', citadel = 'A1' }, { name = 'Orks', citadel = 'B1' }]";

fn public_events() -> Vec<PublicEvent> {
    use PublicEvent::*;
    let group = || Name::new("Hammer");
    let place = || "P1".to_owned();
    let route = || vec!["P1".to_owned(), "P2".to_owned()];
    let building = || Bilingual { en: "tower".into(), ru: "башня".into() };
    let test = Dice::new(1, Key::new(b"a"), Key::new(b"b")).test(Purpose::Outwit, "label", 5);
    vec![
        Joined { citadel: place() },
        Built { building: building(), place: place() },
        Planned { building: building(), place: place() },
        Formed { group: group(), kind: GroupKind::Line, place: place() },
        Dissolved { group: group() },
        Renamed { group: group(), name: Name::new("Anvil") },
        Moved { group: group(), route: route() },
        Slipped { group: group(), place: place(), to: None, test },
        Captured { place: "P3".into(), loser: Some(Name::new("Eldar")) },
        Struck { place: place(), owner: Name::new("Eldar"), group: Some(group()) },
        Sabotaged { place: place(), owner: Name::new("Eldar") },
        Returned { group: group(), route: route() },
        Retreated { group: group(), route: route() },
        Destroyed { group: group(), cornered: true },
        NewCitadel { place: place() },
        OwnerSet { place: place(), gained: true },
        BuildingSet { building: building(), place: place(), stands: true },
        Placed { group: group(), place: place() },
        Eliminated,
        Retired,
        Won,
        ArmyRenamed { was: Name::new("Zealots") },
    ]
}

fn news() -> Vec<PublicEvent> {
    use PublicEvent::*;
    let [one, other] = ["Eldar", "Tau"].map(|name| move || Name::new(name));
    let event = Notice {
        text: Bilingual { en: "Rain.".into(), ru: "Дождь.".into() },
        turn: Some(2),
        last_turn: Some(3),
        turns: 2,
        percent: Some(-50),
        player: Some(one()),
        terrain: None,
        territory: None,
        close: vec!["N1".into()],
        points: vec![(other(), -5)],
        garrison: Some((Name::new("Fort"), "N2".into())),
    };
    vec![
        Pact { between: [one(), other()], pact: TRUCE },
        War { by: one(), on: other(), pact: TRUCE },
        Ceded { place: "N3".into(), by: one(), to: other() },
        DiplomacySet { on: true },
        GarrisonSet { name: Name::new("Keep"), place: "N4".into() },
        GarrisonGone { name: Name::new("Keep"), place: "N4".into() },
        Happening { event: event.into() },
    ]
}

fn private_events() -> Vec<PrivateEvent> {
    use PrivateEvent::*;
    let group = || Name::new("Ghosts");
    let unit = || Name::new("Snipers");
    let place = || "S1".to_owned();
    vec![
        Crept { group: group(), route: vec![place(), "S2".into()] },
        Stopped { group: group(), place: place(), why: Stop::Crowded },
        HeadedBack { group: group() },
        WentHome { group: group(), place: place() },
        Sabotaged { group: group(), place: place() },
        AttackLapsed { group: group(), place: place(), aim: Aim::Raid, battle: true },
        LostLand { place: place(), to: Name::new("Eldar") },
        LandStruck { place: place() },
        Withdrew { group: group(), place: place() },
        GroupLost { group: group() },
        LeaderLost { group: group() },
        NewLeader { group: group(), leader: unit() },
        Experience { unit: unit(), gained: 2, xp: 7, level: None },
        Awarded { medal: Medal::Bronze, bonus: 70 },
        TreasurySet { before: 11, after: 22 },
        UnitSet { unit: unit(), removed: false },
        GroupSet { group: group(), place: Some(place()) },
        Explained { reason: "a misprint".into(), battle: None },
        Offered { by: Name::new("Eldar"), pact: TRUCE },
        NotCeded { place: place(), to: Name::new("Eldar") },
        Spared { group: group(), place: place() },
    ]
}

#[test]
fn a_turn_with_one_event_of_every_kind_tells_each_where_it_belongs() {
    let public = public_events();
    let private = private_events();
    assert_eq!(
        (public.len() + news().len(), private.len()),
        (PublicEvent::VARIANTS.len(), PrivateEvent::VARIANTS.len())
    );
    let source = Source::new("f", CAMPAIGN);
    let rules = crate::files::ruleset::load(None).unwrap();
    let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
    let world = World { rules: &rules, map: &setup.map };
    let key = Key::new(b"key");
    let mut played = Played::nothing(setup.game.clone(), Phase::Orders);
    played.chronicle.public.insert(PlayerId(0), public.clone());
    played.chronicle.private.insert(PlayerId(0), private.clone());
    played.chronicle.news = news();
    for language in Language::built_in() {
        let texts = Texts::built_in();
        let common = Common::of(world, &played.game);
        let view = PublicView::of(world, &played, &Keys { stage: &key, next: &key, campaign: &key }, "", Vec::new());
        let post = texts.render(language, "results.txt", &view).unwrap().plain();
        let [own, rivals] = [0, 1].map(|id| {
            texts.render(language, "report.txt", &PlayerView::of(&common, &played, PlayerId(id))).unwrap().plain()
        });
        let told = |said: String| ([&post, &own, &rivals].map(|text| text.contains(&said)), said);
        for event in &public {
            let (readers, said) = told(texts.say(language, "public", event).unwrap().plain());
            assert_eq!(readers, [true, true, false], "{said}");
        }
        for event in &news() {
            let (readers, said) = told(texts.say(language, "public", event).unwrap().plain());
            assert_eq!(readers, [true; 3], "{said}");
        }
        for event in &private {
            let (readers, said) = told(texts.say(language, "private", event).unwrap().plain());
            assert_eq!(readers, [false, true, false], "{said}");
        }
    }
}
