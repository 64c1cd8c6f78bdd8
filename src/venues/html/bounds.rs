//! Trims HTML before it is parsed, so that one monstrous post cannot keep the rest of its page from being read.

use super::tags::{Kind, MARKUP, Tag};

/// Deeper than this, the parser takes quadratic time.
pub const MAX_NESTING: usize = 200;
/// What a post may weigh: its bytes, and a surcharge for each element that the parser would make.
pub const MAX_POST_BYTES: usize = 512 << 10;
/// On a page. More would take too much memory.
pub const MAX_TAGS: usize = 300_000;
/// Stands where something was left out.
pub const CUT: &str = "<wbr data-turnwarden-cut>";
/// A picture may be written out inside its tag, and costs the parser little.
const HEAVIEST_TAG: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Each post has its own allowance.
    Page,
    /// One author wrote it all.
    Message,
}

struct Open {
    name: String,
    kind: Kind,
    /// The weight of everything before it.
    start: usize,
}

struct Trimmer {
    scope: Scope,
    surcharge: usize,
    kept: String,
    tags: usize,
    weight: usize,
    /// The weight at which the current post began.
    post_start: usize,
    /// The first stands for the whole document.
    open: Vec<Open>,
    /// Nothing is kept until the innermost open element ends. This many more of its name have been opened since.
    skipping: Option<usize>,
}

/// None if it is over `MAX_TAGS` all the same. The larger `surcharge` is, the fewer tags a post may have.
pub fn trimmed(html: &str, scope: Scope, surcharge: usize) -> Option<String> {
    let open = vec![Open { name: "#document".into(), kind: Kind::Enclosure, start: 0 }];
    let mut trimmer =
        Trimmer { scope, surcharge, kept: String::new(), tags: 0, weight: 0, post_start: 0, open, skipping: None };
    let mut from = 0;
    for markup in MARKUP.find_iter(html) {
        trimmer.text(&html[from..markup.start()]);
        if trimmer.skipping.is_some() && scope == Scope::Message {
            return Some(trimmer.kept);
        }
        trimmer.tag(Tag::of(markup.as_str()));
        if trimmer.tags > MAX_TAGS {
            return None;
        }
        from = markup.end();
    }
    trimmer.text(&html[from..]);
    Some(trimmer.kept)
}

impl Trimmer {
    fn text(&mut self, text: &str) {
        if self.skipping.is_some() {
            return;
        }
        let room = (self.post_start + MAX_POST_BYTES).saturating_sub(self.weight);
        let kept = &text[..text.floor_char_boundary(room)];
        self.kept.push_str(kept);
        self.weight += kept.len();
        if text.len() >= room {
            // The rest of the innermost element that holds most of it is dropped.
            let middle = self.post_start + MAX_POST_BYTES / 2;
            self.skip_rest_of(self.open.iter().rposition(|open| open.start < middle).unwrap_or(0));
        }
    }

    fn skip_rest_of(&mut self, depth: usize) {
        let inner = self.open.split_off(depth + 1);
        self.skipping = Some(inner.iter().filter(|other| other.name == self.open[depth].name).count());
        self.kept += CUT;
        inner.iter().rev().for_each(|open| self.kept.extend(["</", &open.name, ">"]));
    }

    fn tag(&mut self, tag: Tag) {
        let begins_post = self.scope == Scope::Page && tag.has_id();
        if let Some(alike) = &mut self.skipping {
            match (self.open.last().is_some_and(|skipped| skipped.name == tag.name), tag.closes, *alike) {
                (true, true, 0) => self.post_start = self.weight,
                // A post that begins inside one that is nested too deep takes its place, and goes no deeper.
                _ if begins_post && self.open.len() > MAX_NESTING => {
                    self.open.pop().iter().for_each(|open| self.kept.extend(["</", &open.name, ">"]));
                }
                _ if begins_post => {}
                (true, true, _) => return *alike -= 1,
                (true, false, _) => return *alike += 1,
                (false, ..) => return,
            }
            self.skipping = None;
            // Only a broken theme nests posts in each other, and the parser would pay for the whole depth of each.
            self.tags += if begins_post { self.open.len() } else { 0 };
        }
        if begins_post {
            self.post_start = self.weight;
        }
        if tag.closes {
            self.close(&tag);
        }
        self.keep(&tag);
        if !tag.closes && !tag.is_whole() {
            self.begin(tag);
        }
    }

    fn keep(&mut self, tag: &Tag) {
        match tag.excess_attributes() {
            Some(excess) => self.kept.extend([&tag.markup[..excess.start], ">", &tag.markup[excess.end..]]),
            None => self.kept.push_str(tag.markup),
        }
        let elements = match tag.kind() {
            Kind::Formatting | Kind::Inline => 1,
            _ => 1 + self.open.iter().filter(|open| open.kind == Kind::Formatting).count() / 4,
        };
        self.tags += elements;
        self.weight += tag.markup.len().min(HEAVIEST_TAG) + elements * self.surcharge;
    }

    fn begin(&mut self, tag: Tag) {
        let kind = tag.kind();
        let says_it_ends = tag.markup.ends_with("/>");
        if self.open.iter().any(|open| open.kind == Kind::Drawing) {
            if says_it_ends && kind == Kind::Inline {
                return;
            }
        } else if says_it_ends && matches!(tag.name.as_str(), "iframe" | "textarea" | "svg") {
            // A page saved as XHTML: to the parser, all the rest of it would be inside this element.
            return self.kept.extend(["</", &tag.name, ">"]);
        } else if kind == Kind::Unclosed {
            return;
        }
        if kind == Kind::Item {
            let holds_items = |open: &Open| !matches!(open.kind, Kind::Formatting | Kind::Inline) && open.name != "div";
            let is_alike = |open: &Open| open.kind == Kind::Item && (open.name == "li") == (tag.name == "li");
            if let Some(depth) = self.open.iter().rposition(holds_items).filter(|&depth| is_alike(&self.open[depth])) {
                self.end(depth);
            }
        }
        self.open.push(Open { name: tag.name, kind, start: self.weight });
        // Its own end may never come, but that of the block round it will.
        if self.open.len() > MAX_NESTING {
            self.skip_rest_of(self.open.iter().rposition(|open| open.name == "div").unwrap_or(MAX_NESTING));
        }
    }

    /// As the parser does, an end tag is ignored if it would end something weightier than its own element.
    fn close(&mut self, tag: &Tag) {
        let Some(depth) = self.open.iter().rposition(|open| open.name == tag.name) else { return };
        let holds = |kinds: &[Kind]| self.open[depth + 1..].iter().any(|inner| kinds.contains(&inner.kind));
        let holds_blocks = holds(&[Kind::Block, Kind::Item]);
        match tag.kind() {
            _ if holds(&[Kind::Enclosure]) && tag.name != "table" => {}
            kind if holds_blocks && (kind == Kind::Formatting || tag.name == "form") => drop(self.open.remove(depth)),
            Kind::Inline | Kind::Drawing | Kind::Unclosed if holds_blocks => {}
            _ => self.end(depth),
        }
    }

    /// Formatting left open within the element ends with it, and is not carried into the posts that follow.
    fn end(&mut self, depth: usize) {
        for inner in self.open.split_off(depth).iter().skip(1).rev().filter(|inner| inner.kind == Kind::Formatting) {
            self.kept.extend(["</", &inner.name, ">"]);
        }
    }
}
