//! Feeds mangled input to the order parser, the page reader and the mail reader. None may panic.
//!
//! `TURNWARDEN_FUZZ` sets the number of rounds. A failure prints its input.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::files::campaign::CampaignFile;
use crate::files::source::Source;
use crate::i18n::{Language, Texts};
use crate::orders::body::Body;
use crate::orders::sheet::{self, Standing};
use crate::orders::{battle, blocks, roster};
use crate::report::lines::OrdersView;
use crate::rules::World;
use crate::rules::battle::report::Report;
use crate::rules::dice::{Dice, Key};
use crate::rules::state::PlayerId;
use crate::stage::{self, Inputs, Phase};
use crate::venues::forum::engine::Engine;
use crate::venues::forum::page;
use crate::venues::forum::response::Response;
use crate::venues::mail::incoming::Incoming;

const AWKWARD: &[&str] = &[
    "0",
    "-1",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "99999",
    "x65535",
    "\"",
    "'",
    "«",
    "\n",
    "\r",
    " ",
    "\0",
    "\u{200b}",
    "\u{a0}",
    "İ",
    "ß",
    "ﬁ",
    "й\u{306}",
    "😀",
    "\u{202e}",
    "\u{e000}",
    "+",
    "→",
    "[quote]",
    "[/quote]",
    "[s]",
    "\\",
    "\n> ",
    "\n-- \n",
    "<div>",
    "</div>",
    "<blockquote>",
    "<table><tr>",
    "<b>",
    "<!--",
    "&#0;",
    "=?koi8-r?b?",
    "=\n",
    "--b\n",
    "\nturnwarden twЖЖЖЖЖ\n",
];

fn fuzz(samples: &[&str], mut read: impl FnMut(&[u8])) {
    let rounds = std::env::var("TURNWARDEN_FUZZ").map_or(600, |rounds| rounds.parse().unwrap());
    let words: Vec<&str> = samples.iter().flat_map(|sample| sample.split_inclusive([' ', '\n', '>'])).collect();
    for seed in 0..rounds {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut pieces: Vec<Vec<u8>> =
            samples.choose(random).unwrap().split_inclusive([' ', '\n', '>']).map(Into::into).collect();
        for _ in 0..random.random_range(1..25) {
            let (at, awkward) = (random.random_range(0..pieces.len()), AWKWARD.choose(random).unwrap());
            let within = random.random_range(0..=pieces[at].len());
            match random.random_range(0..7) {
                0 => pieces[at].clear(),
                1 => pieces[at] = format!("{awkward} ").into(),
                2 => pieces.insert(at, (*words.choose(random).unwrap()).into()),
                3 => drop(pieces[at].splice(within..within, awkward.bytes())),
                4 => pieces[at].insert(within, random.random()),
                5 => pieces[at] = pieces[at].repeat(random.random_range(2..40)),
                _ => pieces[at].truncate(within),
            }
        }
        let input = pieces.concat();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&input)));
        assert!(outcome.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&input));
    }
}

const CAMPAIGN: &str = r#"map = "city field field city"
[[player]]
name = "Guard"
citadel = "A1"
treasury = 4000000000
group = [{ name = "Hammer", kind = "line", units = ["Lord hq 100 pts hero xp 30", "First troops 10 models 200 pts lost 2", "Tank heavy vehicle 300 pts"] }, { name = "Yard", kind = "line", units = ["Hulk heavy vehicle 500 pts damaged"] }]
[[player]]
name = "Orks"
citadel = "D1"
owns = ["B1", "C1"]
group = [{ name = "Horde", kind = "line", at = "B1", units = ["Boss hq 100 pts hero", "First troops 10 models 400 pts"] }]"#;

const BLOCKS: [&str; 4] = [
    "ORDERS 1\nform Spear line\nrecruit Spear \"Tactical Squad\" troops infantry 10 models 170 pts speed 6 min 5 save 3+ in Rhino\nrecruit Spear Rhino none vehicle 350 pts speed 12\" tank armour 11\nrecruit Spear Chief hq x1 99pts wounds 3\nreplenish First 2\nrepair Hulk\nequip Lord 25 pts \"a sword\"\nupgrade Lord champion\ntransfer First Spear\nmerge Spear Hammer\nbuild outpost A1\nfallback Hammer A1\nmove Hammer B1\nEND",
    "ПРИКАЗЫ: ход 1 +\n1. восполнить всех\n• нанять Hammer «Взвод» войска 10 моделей 170 очков скорость 6\nдвижение Hammer А1 → В1.\nлидер Lord\nраспустить Tank\nуклоняться Hammer\nготов\nКОНЕЦ",
    "BATTLE 1-1\nwinner Guard\nGuard First lost 3 fled\nTank damaged\nBoss destroyed by Lord\nOrks First absent\nlog https://example.org/a\ndispute no\nconfirm AB23\nEND\nAPPROVE 1 ABCDEF",
    "ROSTER\nname Third\ncodex eldar\nabout Гордый, и не прощает.\nemail a@example.org\nform Spear line\nrecruit Spear Seer hq 500 pts hero\nupgrade Seer champion\nEND",
];

#[test]
fn the_order_parser_and_the_rules_take_anything() {
    let (source, rules) = (Source::new("f", CAMPAIGN), crate::files::ruleset::load(None).unwrap());
    let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
    let (world, texts) = (World { rules: &rules, map: &setup.map }, Texts::built_in());
    let play = |standing| {
        let inputs = Inputs { orders: [(PlayerId(0), standing)].into(), ..Inputs::default() };
        stage::play(world, setup.game.clone(), Phase::Orders, &inputs, Dice::new(1, Key::new(b"a"), Key::new(b"b")))
    };
    let (at_war, mut accepted) = (play(Standing::public("move Hammer B1")).game, 0);
    fuzz(&BLOCKS, |bytes| {
        for block in blocks::read(&Body::plain(&String::from_utf8_lossy(bytes))).blocks {
            let roster = roster::read(world, &block.lines);
            crate::rules::roster::muster(
                &rules,
                at_war.players[0].name.clone(),
                None,
                String::new(),
                &sheet::understood(&roster.lines),
            );
            let claims = battle::claims(&battle::read(&at_war, &at_war.battles[0], &block.lines)).unwrap_or_default();
            let _ = Report::compile(&at_war.battles[0], &at_war, &claims);
            let orders =
                OrdersView::of(&play(Standing { public: block.lines, private: Vec::new() }).judged[&PlayerId(0)]);
            accepted += orders.lines.len() - orders.refused;
            texts
                .render(Language::RUSSIAN, "page.receipt", &serde_json::json!({ "dry_run": true, "orders": orders }))
                .unwrap()
                .plain();
        }
    });
    assert!(accepted > 500, "the input never got past the parser");
}

#[test]
fn the_page_reader_takes_anything() {
    let samples = [
        r#"<html><head><meta charset="windows-1251"><base href="/a/"><meta http-equiv=refresh content="1;url=x"></head><body id=phpbb><div class="post" id="p7"><p class=author><a class=username href="?u=60">Я</a><time datetime="2027-01-02T03:04:05Z"></time></p><div class=content><blockquote><cite>X</cite>q</blockquote>ORDERS 1<br> hold <img class=smilies alt=":D"><hr><pre><code>x
 y</code></pre><ul><li>a</li></ul></div></div><div class=pagination><a rel=next href="?start=10"></a></div></body></html>"#,
        r#"{"post_stream": {"posts": [{"id": 1, "user_id": 2, "created_at": "2013-02-04T15:26:32-05:00", "cooked": "<p>ORDERS 1 <aside class=quote> x </aside></p>"}]}}"#,
    ];
    let (engine, mut posts) = (Engine::named("phpbb").unwrap(), 0);
    fuzz(&samples, |bytes| {
        let response = Response::of("https://example.org/".parse().unwrap(), bytes, None).unwrap();
        response.leads_to();
        posts += page::read(&response, &engine)
            .posts
            .iter()
            .map(|post| blocks::read(&post.body).blocks.len())
            .sum::<usize>();
    });
    assert!(posts > 20, "the input never got past the parser");
}

#[test]
fn the_mail_reader_takes_anything() {
    let samples = [
        "From: Я <a@example.org>\nSubject: =?koi8-r?b?8NLJy8Ha2Q==?= [x] A title that is long [KEY]\nMessage-ID: <1@x>\nContent-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain; format=flowed; delsp=yes\nContent-Transfer-Encoding: quoted-printable\n\nORDERS 1\nhold =D0=AF \n--b\nContent-Type: text/html; charset=windows-1251\n\n<div>ORDERS 1<br> hold</div><blockquote> x </blockquote>\n--b--",
        "From: MAILER-DAEMON@example.org\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\nContent-Type: message/rfc822\n\nSubject: x\n\nAction: failed\n--b--",
        "Subject: x\nContent-Type: text/plain; format=flowed\n\nПРИКАЗЫ 1\nстоять \nтут\nOn Monday 12:00, X wrote:\n> a\nFrom: a@b\nturnwarden tw0123456789\n-- \nЯ",
    ];
    let mut found = 0;
    fuzz(&samples, |bytes| {
        found += Incoming::read(bytes, None).map_or(0, |mail| blocks::read(&mail.body).blocks.len())
    });
    assert!(found > 20, "the input never got past the parser");
}
