//! Drawing the map in the console.

use super::sign_up::ROSTER;
use super::visitor::{Visitor, texts_of};
use super::*;

const BLANK: &str = "# The GM's own note.\nmap = 'city field field city'\nstarts = ['A1', 'D1']";

struct Editor {
    visitor: Visitor,
    token: String,
}

impl Editor {
    async fn open(table: &Table) -> Self {
        let mut visitor = table.visitor().await;
        Self { token: visitor.log_in(table).await, visitor }
    }

    /// `touch` is the tool and then each field as `name=value`, with `|` between. Returns the refusal, if any.
    async fn touch(&mut self, touch: &str) -> String {
        let mut words = touch.split('|');
        let mut fields = vec![("token", &*self.token), ("command", "map"), ("page", "map")];
        fields.push(("tool", words.next().unwrap()));
        fields.extend(words.map(|field| field.split_once('=').unwrap()));
        let (status, page) = self.visitor.post("gm/do", &fields).await;
        assert!(matches!(status, 200 | 303 | 422), "{page}");
        texts_of(&page, "#problem")
    }

    async fn draw(&mut self, touches: &[&str]) {
        for touch in touches {
            assert_eq!(self.touch(touch).await, "", "{touch}");
        }
    }

    async fn upload(&mut self, bytes: Vec<u8>) -> (u16, String) {
        let address = format!("{}gm/map-picture.jpg?token={}", self.visitor.site, self.token);
        self.visitor.send(self.visitor.client.post(address).body(bytes)).await
    }

    async fn shown(&mut self, selector: &str) -> String {
        texts_of(&self.visitor.get("gm/map").await.1, selector)
    }
}

fn blue_png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![0, 0, 255]);
    encoder.write_header().unwrap().write_image_data(&vec![0; (width * height) as usize]).unwrap();
    bytes
}

#[tokio::test]
async fn a_painted_map_is_judged_kept_over_a_restart_and_played_on() {
    let mut table = Table::with(BLANK, |_| ()).await;
    let mut editor = Editor::open(&table).await;
    assert!(editor.shown("#fairness").await.contains("they are even"));
    editor.draw(&["paint|place=B1|terrain=capital"]).await;
    assert!(editor.shown("#fairness").await.contains("unfair"));
    editor.draw(&["undo", "resize|columns=5|rows=2", "paint|place=E2|terrain=", "name|place=B2"]).await;
    assert!(editor.touch("set_title|place_title=с1").await.contains("already means C1"));
    editor.draw(&["set_title|place_title=Ash <Ford>"]).await;

    table.restart();
    assert_eq!(table.process.campaign.map.size(), 4, "nothing counts until it is saved");
    Editor::open(&table).await.draw(&["save"]).await;
    table.restart();
    let file = std::fs::read_to_string(table.folder.path().join("campaign.toml")).unwrap();
    assert!(file.starts_with("# The GM's own note.") && table.process.campaign.map.size() == 9, "{file}");

    table.post(SPECTATOR, ROSTER).await;
    table.accept_first_application("A2", Some("new@example.org")).unwrap();
    let mut editor = Editor::open(&table).await;
    assert!(editor.touch("resize|columns=9|rows=9").await.contains("Armies have landed"));
    editor.draw(&["paint|place=B2|terrain=metal", "save"]).await;
    table.restart();
    table.command("start").unwrap();
    assert!(Editor::open(&table).await.touch("paint|place=B2|terrain=city").await.contains("Play has begun"));
    table.post(SPECTATOR, "ORDERS 1\nmove Spear Ash <Ford>").await;
    table.finish_stage().await;
    assert!(table.mail("new", "report on turn 1").contains("A2 → B2 (Ash <Ford>)"));
}

#[tokio::test]
async fn a_name_given_in_play_leaves_the_published_turns_as_they_were() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer Hive").await;
    table.finish_stage().await;
    Editor::open(&table).await.draw(&["name|place=C1", "set_title|place_title=Hive", "save"]).await;
    table.restart();
    assert_eq!(table.position("Guard"), "B1");
    table.post(GUARD, "ORDERS 2\nmove Hammer Hive").await;
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1 (Hive)");
    table.assert_replays(2);
}

#[tokio::test]
async fn territories_are_placed_and_linked_on_the_gms_own_picture_and_maps_are_drawn_on_it() {
    let mut table = Table::with(BLANK, |_| ()).await;
    let before = table.back_up();
    let mut editor = Editor::open(&table).await;
    assert_eq!(editor.upload(blue_png(600, 400)).await.0, 303);
    assert!(editor.touch("save").await.contains("no territories"));
    let places = ["add|x=10|y=50|terrain=city", "add|x=50|y=50", "add|x=90|y=50", "add|x=NaN|y=900"];
    editor.draw(&places).await;
    editor.draw(&["remove|place=A4", "link|place=A2", "link|place=A3"]).await;
    assert!(editor.touch("save").await.contains("in pieces"));
    editor.draw(&["link|place=A1", "link|place=A3", "move|place=A3", "move|x=30|y=90", "save"]).await;
    table.rewrite("config.toml", "pictures = false", "pictures = true");
    table.restart();
    assert!(table.put_back(&before).unwrap_err().to_string().contains("another map"));

    let campaign = table.process.campaign.clone();
    let map = &campaign.map;
    assert_eq!(map.codes(map.neighbours(map.find("A1").unwrap())), ["A2", "A3"]);
    let picture = table.look(|snapshot| Ok(crate::campaign::cycle::editions::as_it_stands(snapshot).1));
    let drawn = image::load_from_memory(&campaign.png(Some(&picture), Language::ENGLISH, usize::MAX).unwrap()).unwrap();
    let [red, _, blue] = drawn.to_rgb8().get_pixel(drawn.width() * 4 / 5, 200).0;
    assert!(red < 60 && blue > 230, "{red} {blue}");
    assert_eq!(table.visitor().await.get("map.jpg").await.0, 200);
}

#[tokio::test]
async fn an_upload_that_is_no_picture_or_too_large_or_not_the_gms_is_refused() {
    let table = Table::with(BLANK, |_| ()).await;
    let mut editor = Editor::open(&table).await;
    let torn = blue_png(600, 400)[..200].to_vec();
    for (bytes, cause) in [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>".to_vec(), "no picture"),
        (torn, "no picture"),
        (blue_png(6000, 5000), "too large"),
        (blue_png(600, 20), "too small"),
    ] {
        let (status, said) = editor.upload(bytes).await;
        assert!(status == 422 && said.contains(cause), "{said}");
    }
    editor.token = "0".repeat(64);
    assert_eq!(editor.upload(blue_png(600, 400)).await.0, 403);
    assert!(editor.shown("#saving").await.contains("4 territories. The campaign is on this map"));
}
