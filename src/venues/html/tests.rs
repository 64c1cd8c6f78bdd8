use rand::prelude::*;

use super::text::{self, Marks};
use super::*;

fn text_of(html: &str) -> String {
    text::body(parse_message(html).root_element(), &Marks { skip: None, quote: None, code: None }).text()
}

#[test]
fn a_tag_keeps_only_its_first_attributes_and_a_long_value_is_one_attribute() {
    let trimmed = |html: &str| bounds::trimmed(html, Scope::Page, 0).unwrap();
    let attributes = |count| (0..count).map(|n| format!("a{n}='<b>' ")).collect::<String>();
    for name in ["i", "script"] {
        let element = |count| format!("<{name} {}>x</{name}>", attributes(count));
        assert_eq!(trimmed(&element(5000)), element(100));
    }
    let long_value = format!("<a title=\"{}\" href=x>x</a>", attributes(5000));
    assert_eq!(trimmed(&long_value), long_value);
}

/// The parser's time and memory go by the depth of the tree and the number of its nodes.
#[test]
fn no_misnested_markup_makes_a_deep_or_a_large_tree() {
    const NAMES: [&str; 16] =
        ["a", "b", "font", "span", "div", "p", "li", "dd", "ul", "table", "td", "form", "svg", "input", "h1", "object"];
    let mut rng = StdRng::seed_from_u64(2);
    let mut motifs: Vec<String> =
        ["<b><div></b>", "<span><div></span>", "<li><dd>", "<form><div></form>", "<p><b N>x"].map(Into::into).into();
    for _ in 0..60 {
        let count = rng.random_range(2..6);
        let tag = |_| {
            let name = NAMES.choose(&mut rng).unwrap();
            if rng.random_bool(0.35) { format!("</{name}>x") } else { format!("<{name} N>") }
        };
        motifs.push((0..count).map(tag).collect());
    }
    for motif in motifs {
        let html = parse_message(&(0..1500).map(|n| motif.replace('N', &format!("id={n}"))).collect::<String>());
        let depth = html.tree.nodes().step_by(50).map(|node| node.ancestors().count()).max().unwrap();
        assert!(depth <= 4 * bounds::MAX_NESTING + 10, "{motif}: {depth} deep");
        assert!(html.tree.nodes().count() <= MAX_TAGS, "{motif}");
    }
}

#[test]
fn posts_inside_each_other_go_no_deeper_than_the_limit_and_thousands_of_them_are_refused() {
    let posts = |count| (0..count).map(|n| format!("<div id=p{n}>")).collect::<String>();
    let html = parse(&posts(600)).ok().unwrap();
    assert!(html.tree.nodes().map(|node| node.ancestors().count()).max().unwrap() <= bounds::MAX_NESTING + 10);
    assert!(parse(&posts(5000)).is_err());
}

#[test]
fn an_id_inside_a_value_does_not_renew_a_posts_allowance() {
    let post = format!("<div id=p1>{}</div>", format!("<img alt=' id=1'>{}", "<br>".repeat(1000)).repeat(60));
    assert!(is_cut(parse(&post).unwrap().root_element()));
}

#[test]
fn an_element_that_closes_itself_in_xhtml_does_not_swallow_the_page() {
    assert_eq!(text_of("<iframe src='x'/><p>after</p>"), "after");
}

#[test]
fn line_ends_count_where_a_style_keeps_them() {
    assert_eq!(
        text_of("<div style='WHITE-SPACE: pre-wrap'>one\ntwo</div><div>three\nfour</div>"),
        "one\ntwo\nthree four"
    );
}

#[test]
fn an_address_that_cloudflare_hides_is_read() {
    let hidden =
        |code: &str| format!("Mail: <a href='/cdn-cgi/l/email-protection' data-cfemail={code}>[email protected]</a>.");
    let code: Vec<u8> = std::iter::once(0x5a).chain("amber@example.org".bytes().map(|byte| byte ^ 0x5a)).collect();
    assert_eq!(text_of(&hidden(&hex::encode(code))), "Mail: amber@example.org.");
    assert_eq!(text_of(&hidden("zz")), "Mail: [email protected].");
}
