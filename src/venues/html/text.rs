//! The HTML of a post or a mail -> its lines, with quotes and code boxes kept apart.

use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

use super::select::Css;
use crate::orders::body::{Body, Passage};

const BLOCKS: [&str; 20] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "dd",
    "details",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "p",
    "pre",
    "summary",
    "tr",
];
const LISTS: [&str; 4] = ["ul", "ol", "dl", "table"];
const UNREAD: [&str; 7] = ["script", "style", "s", "strike", "del", "noscript", "template"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unread,
    Quote,
    Code,
    /// Inline code, or text styled so: line ends count, but it is no box.
    Verbatim,
    Other,
}

/// What a source marks in ways of its own.
pub struct Marks<'a> {
    pub skip: Option<&'a Css>,
    pub quote: Option<&'a Css>,
    pub code: Option<&'a Css>,
}

fn role(element: ElementRef, marks: &Marks) -> Role {
    let name = element.value().name();
    let style = element.attr("style").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    let is_replaced = hidden_address(element).is_some();
    let is = |mark: Option<&Css>| mark.is_some_and(|mark| mark.0.matches(&element));
    match name {
        _ if is_replaced || style.contains("line-through") || UNREAD.contains(&name) || is(marks.skip) => Role::Unread,
        _ if name == "blockquote" || is(marks.quote) => Role::Quote,
        _ if name == "pre" || is(marks.code) => Role::Code,
        _ if name == "code" || style.contains("white-space:pre") => Role::Verbatim,
        _ => Role::Other,
    }
}

/// Cloudflare puts a placeholder for each mail address, and keeps its bytes XORed with the one before them all.
fn hidden_address(element: ElementRef) -> Option<String> {
    let bytes = hex::decode(element.attr("data-cfemail")?).ok()?;
    let (key, address) = bytes.split_first()?;
    String::from_utf8(address.iter().map(|byte| byte ^ key).collect()).ok()
}

/// What was typed where the forum shows a smiley or an emoji. Some forums give only its name, such as "Big Grin".
fn typed_for<'a>(image: ElementRef<'a>) -> Option<&'a str> {
    let is_smiley = image.attr("class").is_some_and(|class| class.contains("smil") || class.contains("emoji"));
    image.attr("alt").filter(|alt| is_smiley && !alt.chars().all(|c| c.is_alphabetic() || c == ' '))
}

pub fn links(root: ElementRef) -> Vec<String> {
    root.descendent_elements()
        .filter_map(|element| element.attr("href").or(element.attr("src")))
        .map(Into::into)
        .collect()
}

/// Walks without recursion, so that no nesting can overflow the stack.
pub fn body(root: ElementRef, marks: &Marks) -> Body {
    let mut writer = Writer::default();
    let mut open: Vec<Role> = Vec::new();
    for edge in root.children().flat_map(|child| child.traverse()) {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (node.value(), ElementRef::wrap(node), edge) {
            (Node::Text(text), _, Edge::Open(_)) => writer.text(text),
            (_, Some(element), Edge::Open(_)) => {
                writer.text(&hidden_address(element).unwrap_or_default());
                open.push(role(element, marks));
                writer.edge(element, open[open.len() - 1], true);
                match element.value().name() {
                    "br" => writer.line_end(),
                    "td" | "th" => writer.text(" "),
                    "img" => writer.image(element),
                    "hr" => writer.divide(),
                    _ => {}
                }
            }
            (_, Some(element), Edge::Close(_)) => writer.edge(element, open.pop().unwrap_or(Role::Other), false),
            _ => {}
        }
    }
    writer.flush();
    let mut body = Body(writer.passages);
    // A picture's description would spoil a line of orders, so it stands in only where there are no words.
    if body.text().is_empty() && !writer.captions.is_empty() {
        body.0.push(Passage::Prose(format!("[{}]", writer.captions.join(", "))));
    }
    body
}

#[derive(Default)]
struct Writer {
    passages: Vec<Passage>,
    text: String,
    captions: Vec<String>,
    /// How many elements of each role are open.
    depth: [usize; 5],
}

impl Writer {
    fn within(&self, role: Role) -> bool {
        self.depth[role as usize] > 0
    }

    fn edge(&mut self, element: ElementRef, role: Role, opening: bool) {
        let outermost = self.depth[role as usize] == usize::from(!opening);
        if outermost && (role == Role::Quote || (role == Role::Code && !self.within(Role::Quote))) {
            self.flush();
        }
        let name = element.value().name();
        if BLOCKS.contains(&name) || LISTS.contains(&name) {
            self.line_end();
        }
        let depth = &mut self.depth[role as usize];
        *depth = if opening { *depth + 1 } else { depth.saturating_sub(1) };
    }

    fn text(&mut self, text: &str) {
        if self.within(Role::Unread) {
            return;
        }
        let verbatim = self.within(Role::Code) || self.within(Role::Verbatim);
        self.text.extend(text.chars().map(|c| if matches!(c, '\n' | '\r') && !verbatim { ' ' } else { c }));
    }

    fn image(&mut self, image: ElementRef) {
        let is_own = !self.within(Role::Quote) && !self.within(Role::Unread);
        match typed_for(image) {
            Some(typed) => self.text(typed),
            None => self
                .captions
                .extend(image.attr("alt").filter(|alt| is_own && !alt.is_empty()).map(|alt| alt.replace('\n', " "))),
        }
    }

    fn line_end(&mut self) {
        self.text.push('\n');
    }

    /// A forum that joins two posts puts a rule between them.
    fn divide(&mut self) {
        if self.depth[..Role::Other as usize].iter().all(|&depth| depth == 0) {
            self.flush();
            self.passages.push(Passage::Divider);
        }
    }

    fn flush(&mut self) {
        let lines: Vec<&str> = self.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let passage = match (self.within(Role::Quote), self.within(Role::Code)) {
            (true, _) => Passage::Quote,
            (_, true) => Passage::Code,
            _ => Passage::Prose,
        };
        if !lines.is_empty() {
            self.passages.push(passage(lines.join("\n")));
        }
        self.text.clear();
    }
}
