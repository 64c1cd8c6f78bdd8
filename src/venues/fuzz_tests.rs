use crate::campaign::secrets::{Holder, Secrets};
use crate::orders::blocks;
use crate::text::fuzz::fuzz;
use crate::venues::forum::engine::Engine;
use crate::venues::forum::page;
use crate::venues::forum::response::Response;
use crate::venues::mail::incoming;

#[test]
fn the_page_reader_takes_anything() {
    let samples = [
        r#"<html><head><meta charset="windows-1251"><base href="/a/"><meta http-equiv=refresh content="1;url=x"></head><body id=phpbb><div class="post" id="p7"><p class=author><a class=username href="?u=60">Я</a><time datetime="2027-01-02T03:04:05Z"></time></p><div class=content><blockquote><cite>X</cite>q</blockquote>ORDERS 1<br> hold <img class=smilies alt=":D"><hr><pre><code>x
 y</code></pre><ul><li>a</li></ul></div></div><div class=pagination><a rel=next href="?start=10"></a></div></body></html>"#,
        r#"{"post_stream": {"posts": [{"id": 1, "user_id": 2, "created_at": "2013-02-04T15:26:32-05:00", "cooked": "<p>ORDERS 1 <aside class=quote> x </aside></p>"}]}}"#,
    ];
    let engine = Engine::named("phpbb").unwrap();
    let mut posts = 0;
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
    let everyone = [Secrets { holder: Holder::Gm, reply_key: "X".into(), pass: String::new() }];
    let mut found = 0;
    fuzz(&samples, |bytes| {
        found += incoming::read(bytes, None, &everyone).map_or(0, |mail| blocks::read(&mail.body).blocks.len())
    });
    assert!(found > 20, "the input never got past the parser");
}
