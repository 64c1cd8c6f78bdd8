use super::incoming::{self, MAX_TEXT_BYTES};
use crate::campaign::secrets::{Holder, Secrets};
use crate::campaign::venue::{Letter, Origin};
use crate::orders::blocks;

const HEAD: &str = "From: Guard <Guard@example.org>\r\nSubject: Re: [Planet] Guard: report on turn 2 [KEY]\r\n";
const REPORT: &str =
    "Guard: report on turn 2\n\nORDERS 3\nhold Hammer\nEND\n\nAPPROVE 2 ABCDEF\n\nturnwarden tw0123456789\n";

pub fn everyone() -> [Secrets; 1] {
    [Secrets { holder: Holder::Gm, reply_key: "KEY".into(), pass: String::new() }]
}

fn read(headers: &str, body: &[u8]) -> Letter {
    incoming::read(&[HEAD.as_bytes(), headers.as_bytes(), b"\r\n", body].concat(), None, &everyone()).unwrap()
}

fn lines(mail: &Letter) -> Vec<Vec<String>> {
    blocks::read(&mail.body).blocks.into_iter().map(|block| block.lines).collect()
}

#[test]
fn the_old_mail_is_never_obeyed_however_it_is_repeated() {
    let quoted: String = REPORT.lines().map(|line| format!("> {line}\n")).collect();
    let cut = &REPORT[..REPORT.find("turnwarden").unwrap()];
    for history in [
        format!("On Mon, 1 Mar 2027 at 12:00, Planet <\ncampaign@example.org> wrote:\n\n{quoted}"),
        format!("пн, 1 мар. 2027 г. в 12:00, Planet <campaign@example.org>:\n{quoted}"),
        format!("Sent from my iPhone\n\n{quoted}"),
        format!("-- \nORDERS 3\nmy motto\n{quoted}"),
        format!("-----Original Message-----\nFrom: Planet\n\n{REPORT}"),
        format!("________________________________\nОт: Planet <campaign@example.org>\nТема: x\n\n{cut}"),
        "Von: Planet\nGesendet: Montag, 1. März 2027 12:00\nAn: Guard\nBetreff: [Planet] Guard: report on turn 2 [KEY]\n\nORDERS 3\nhold".into(),
        format!("-------- Message d'origine --------\nDe : Planet <campaign@example.org>\nObjet : x\n\n{cut}"),
        "Lähettäjä: Planet <campaign@example.org>\nLähetetty: 1.3.2027 12:00\nAihe: x\n\nORDERS 3\nhold".into(),
        format!("Am Mo., 1. März 2027 um 12:00 Uhr schrieb Planet <\ncampaign@example.org>:\n\n{quoted}"),
        format!("Le 1 mars 2027 à 12:00, Planet <campaign@example.org> a\nécrit :\n{quoted}"),
        REPORT.to_owned(),
        cut.to_owned(),
    ] {
        let reply = read("", format!("ORDERS 3\nmove Ghosts B1\n\n{history}").as_bytes());
        assert_eq!(lines(&reply), [["move Ghosts B1"]], "{history}");
        assert!(lines(&read("", format!("I am away.\n{history}").as_bytes())).is_empty(), "{history}");
    }
    let under_a_header = format!("Кому: Guard (guard@example.org);\nТема: Guard: report on turn 2;\n{quoted}");
    for history in [under_a_header, quoted, REPORT.to_owned(), REPORT.replace("Guard: report", "Another title")] {
        let below = read("", format!("{history}\nORDERS 3\nmove Ghosts B1").as_bytes());
        assert_eq!(lines(&below), [["move Ghosts B1"]], "{history}");
    }
}

#[test]
fn html_only_mail_is_read_without_its_quotes_signature_or_struck_words() {
    let html = "<html><head><title>ORDERS 9</title></head><body><div>ORDERS&nbsp;3</div><div>move Ghosts <s>A1</s> B1</div>
        <div class=gmail_signature>Ivan</div><div class=gmail_quote>X wrote:<blockquote><pre>ORDERS 3\nhold</pre></blockquote></div>";
    assert_eq!(lines(&read("Content-Type: text/html\r\n", html.as_bytes())), [["move Ghosts  B1"]]);
}

#[test]
fn russian_encodings_are_read_whether_or_not_they_are_declared() {
    for encoding in [encoding_rs::KOI8_R, encoding_rs::WINDOWS_1251] {
        let body = encoding.encode("ПРИКАЗЫ 3\nдвижение Тени B1").0;
        for header in [format!("Content-Type: text/plain; charset={}\r\n", encoding.name()), String::new()] {
            assert_eq!(lines(&read(&header, &body)), [["движение Тени B1"]], "{header}");
        }
    }
}

#[test]
fn a_line_that_the_mail_program_broke_is_joined() {
    let mail = read(
        "Content-Type: text/plain; format=flowed\r\n",
        b"ORDERS 3\r\nrecruit Hammer Kin \r\ntroops 90 pts\r\nhold",
    );
    assert_eq!(lines(&mail), [["recruit Hammer Kin troops 90 pts", "hold"]]);
}

#[test]
fn machines_are_told_from_people() {
    assert_eq!(read("Auto-Submitted: no\r\n", b"x").origin, Origin::Person);
    for header in ["auto-submitted: Auto-Replied", "Precedence: bulk", "X-Autoreply: yes", "Return-Path: <>"] {
        assert_eq!(read(&format!("{header}\r\n"), b"x").origin, Origin::Machine, "{header}");
    }
    let report = |action: &str| {
        let body = format!(
            "--b\nContent-Type: message/delivery-status\n\nFinal-Recipient: rfc822; Orks@example.org\nAction: {action}\n--b--"
        );
        read("Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n", body.as_bytes()).origin
    };
    assert!(matches!(report("failed"), Origin::Bounce(to) if to.contains(&"orks@example.org".into())));
    assert_eq!(report("delayed"), Origin::Machine);
}

#[test]
fn a_large_attachment_does_no_harm_but_a_text_over_the_limit_is_noticed() {
    let filler = "AAAA\n".repeat(MAX_TEXT_BYTES / 4);
    let body =
        format!("--b\nContent-Type: text/plain\n\nORDERS 3\nhold\n--b\nContent-Type: image/jpeg\n\n{filler}--b--");
    let photo = read("Content-Type: multipart/mixed; boundary=b\r\n", body.as_bytes());
    assert_eq!((lines(&photo), photo.cut_short), (vec![vec!["hold".to_owned()]], false));
    assert!(read("", format!("ORDERS 3\n{filler}").as_bytes()).cut_short);
}

#[test]
fn a_mail_inside_thousands_of_mails_is_read_on_a_small_stack() {
    let nested = "Content-Type: message/rfc822\n\n".repeat(30_000);
    let mail = format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nORDERS 1\nhold\n--b\n{nested}");
    let letter = super::incoming::read(mail.as_bytes(), None, &[]).unwrap();
    assert_eq!(letter.body.text().trim(), "ORDERS 1\nhold");
}

#[test]
#[ignore = "needs ../shared"]
fn the_captured_mails_give_their_orders() {
    let two = ["move Anvil B1", "build outpost A1"];
    let one = ["recruit Anvil \"Seventh Lantern Riders\" fast bike 5 models 150 pts speed 18 toughness 5 save 3"];
    for file in std::fs::read_dir("../shared/inputs/mail").unwrap() {
        let path = file.unwrap().path();
        let raw =
            std::fs::read_to_string(&path).unwrap().replace("Re: Amber: your army", "Re: [P] Amber: your army [KEY]");
        let expected = if path.ends_with("hard-wrapped.eml") { &one[..] } else { &two };
        assert_eq!(lines(&incoming::read(raw.as_bytes(), None, &everyone()).unwrap()), [expected], "{path:?}");
    }
}

#[test]
fn a_long_order_is_not_joined_to_the_next_or_to_a_farewell() {
    let long = "recruit Anvil \"Seventh Lantern Riders\" fast bike 5 models 150 pts speed 18";
    let read = |rest: &str| lines(&read("", format!("ORDERS 1\n{long}\n{rest}").as_bytes()));
    assert_eq!(read("move Anvil B1"), [[long, "move Anvil B1"]]);
    assert_eq!(read("END\nthanks"), [[long]]);
    assert_eq!(read("-- \nIvan"), [[long]]);
}

#[test]
fn only_a_mail_with_a_key_has_its_html_parsed_and_that_is_bounded() {
    let misnested =
        format!("{}{}", (0..20_000).map(|n| format!("<b a={n}>")).collect::<String>(), "<p>x</b>".repeat(20_000));
    let read = |words: &str| {
        let raw = format!("Subject: x\nContent-Type: text/html\n\n<div>ORDERS 1</div><div>{words}</div>{misnested}");
        incoming::read(raw.as_bytes(), None, &everyone()).unwrap()
    };
    let (keyless, keyed) = (read("hold"), read("k<i></i>e&#121;"));
    assert!(keyless.holder.is_none() && keyless.body.bytes() < 20_000 && lines(&keyless)[0][0] == "hold");
    assert_eq!((keyed.holder, keyed.cut_short), (Some(Holder::Gm), true));
}
