use anyhow::Result;

use super::raster::Raster;
use super::*;
use crate::files::campaign::{CampaignFile, starter};
use crate::files::source::Source;
use crate::i18n::{Language, Texts};
use crate::rules::World;
use crate::rules::map::Place;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};

fn russian() -> Captions<'static> {
    Captions { texts: Texts::built_in(), language: Language::RUSSIAN }
}

fn draw<T>(campaign: &str, how: impl FnOnce(Picture, World, &Played) -> Result<T>) -> T {
    let source = Source::new("campaign.toml", campaign);
    let rules = crate::files::ruleset::load(None).unwrap();
    let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
    let world = World { rules: &rules, map: &setup.map };
    let played = Played::nothing(setup.game, Phase::Orders);
    how(Picture::public(Chart::public(world, &played)), world, &played).unwrap()
}

fn png_of(campaign: &str, max_bytes: usize) -> Vec<u8> {
    draw(campaign, |picture, world, _| Painter::default().png(&picture, world, russian(), max_bytes))
}

#[test]
fn one_players_secrets_leave_no_trace_on_the_next_picture() {
    draw(&starter(Language::ENGLISH), |public, world, played| {
        let [first, second] = [0, 1].map(|id| public.with(Secrets::of(world, played, PlayerId(id))));
        let shared = Painter::default();
        let mut pictures = Vec::new();
        for picture in [&first, &second, &public] {
            let png = shared.png(picture, world, russian(), usize::MAX)?;
            assert!(png == Painter::default().png(picture, world, russian(), usize::MAX)? && !pictures.contains(&png));
            pictures.push(png);
        }
        Ok(())
    });
}

#[test]
fn cyrillic_labels_leave_their_own_pixels() {
    let named = |name: &str| png_of(&format!("[[territory]]\nname = '{name}'\nterrain = 'city'"), usize::MAX);
    // With no font they would all be blank, and with no Cyrillic all boxes.
    assert!(named("Жук") != named("Щит") && named("Жук") == named("Жук"));
}

#[test]
fn a_picture_is_shrunk_to_the_forums_limit() {
    let campaign = starter(Language::RUSSIAN);
    assert!(png_of(&campaign, usize::MAX).len() > 50_000 && png_of(&campaign, 50_000).len() <= 50_000);
}

#[test]
fn a_terrain_whose_plain_colour_is_only_in_the_legend_keeps_it() {
    draw(&starter(Language::ENGLISH), |picture, world, _| {
        let bytes = Painter::default().png(&picture, world, russian(), usize::MAX)?;
        let reader = ::png::Decoder::new(std::io::Cursor::new(bytes)).read_info()?;
        let palette = reader.info().palette.as_ref().unwrap();
        for terrain in world.map.places().map(|place| &world.map.territory(place).terrain) {
            let wanted = svg::channels(board::terrain_colour(world.rules, terrain));
            let is_near = |colour: &[u8]| colour.iter().zip(wanted).all(|(one, other)| one.abs_diff(other) <= 8);
            assert!(palette.chunks(3).any(is_near), "{terrain}");
        }
        Ok(())
    });
}

#[test]
fn a_name_stays_text() {
    let campaign = starter(Language::ENGLISH).replace("Hammer", "<script>&[/code]=1+1").replace("Rust Horde", "</svg>");
    let svg = draw(&campaign, |picture, world, _| Ok(picture.svg(world, russian())));
    assert!(svg.contains("&lt;script&gt;&amp;[/code]=1+1") && svg.matches("</svg>").count() == 1);
    assert!(Raster::of(&svg, usize::MAX).is_ok());
}

#[test]
fn territories_with_no_positions_are_set_apart_and_near_their_neighbours() {
    let territory =
        |at: usize| format!("[[territory]]\nname = 'T{at}'\nterrain = 'city'\nneighbours = ['T{}']\n", (at + 5) % 12);
    draw(&(0..12).map(territory).collect::<String>(), |_, world, _| {
        let layout = layout::Layout::of(world.map);
        for (one, other) in world.map.places().flat_map(|one| (0..one.0).map(move |other| (one, Place(other)))) {
            let gap = layout::distance(layout.centre(one), layout.centre(other)) / layout::RADIUS;
            assert!(gap > 2.5 && (gap < 4.5) == world.map.neighbours(one).contains(&other), "{gap}");
        }
        Ok(())
    });
}
