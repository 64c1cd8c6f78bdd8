//! A post's HTML -> its lines, with quotes and code boxes kept apart.

use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

use super::engine::PostRules;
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
    /// Inline code: line ends count, but it is no box.
    Verbatim,
    Other,
}

fn role(element: ElementRef, rules: &PostRules) -> Role {
    let name = element.value().name();
    let struck = element.attr("style").is_some_and(|style| style.contains("line-through"));
    match name {
        _ if struck || UNREAD.contains(&name) || rules.skip.as_ref().is_some_and(|skip| skip.0.matches(&element)) => {
            Role::Unread
        }
        "blockquote" => Role::Quote,
        "pre" => Role::Code,
        "code" => Role::Verbatim,
        _ => Role::Other,
    }
}

/// Walks without recursion, so that no nesting can overflow the stack.
pub fn body(root: ElementRef, rules: &PostRules) -> Body {
    let mut writer = Writer::default();
    let mut open: Vec<Role> = Vec::new();
    for edge in root.children().flat_map(|child| child.traverse()) {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (node.value(), ElementRef::wrap(node), edge) {
            (Node::Text(text), _, Edge::Open(_)) => writer.text(text),
            (_, Some(element), Edge::Open(_)) => {
                open.push(role(element, rules));
                writer.edge(element, open[open.len() - 1], true);
                match element.value().name() {
                    "br" => writer.line_end(),
                    "td" | "th" => writer.text(" "),
                    // A smiley or an emoji: the forum replaced what was typed.
                    "img"
                        if element
                            .attr("class")
                            .is_some_and(|class| class.contains("smil") || class.contains("emoji")) =>
                    {
                        writer.text(element.attr("alt").unwrap_or_default())
                    }
                    _ => {}
                }
            }
            (_, Some(element), Edge::Close(_)) => writer.edge(element, open.pop().unwrap_or(Role::Other), false),
            _ => {}
        }
    }
    writer.flush();
    Body(writer.passages)
}

#[derive(Default)]
struct Writer {
    passages: Vec<Passage>,
    text: String,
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

    fn line_end(&mut self) {
        self.text.push('\n');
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
