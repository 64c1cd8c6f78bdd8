//! Carries out a touch: it changes the text in the order box, or what the page has open.

use serde::Serialize;

use super::writing;
use crate::campaign::cycle::outlook::Outlook;
use crate::campaign::intake::order_box;
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{self, Block, Header, Reading};
use crate::orders::plain;
use crate::report::lines::OrdersView;
use crate::rules::group::Group;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::stage::forming::Forming;
use crate::stage::worksheet::Worksheet;
use crate::web::fields::Fields;
use crate::web::page::Page;

/// What is open, each by its name.
#[derive(Serialize)]
pub struct Focus {
    pub place: String,
    /// Its reach is shown, and the next touch sends it there.
    pub group: String,
    pub unit: String,
    /// The group whose recruiting form is open.
    pub recruiting: String,
}

pub struct Editor<'a> {
    pub page: Page<'a>,
    pub outlook: &'a Outlook<'a>,
    /// The one that lines with no header are for.
    turn: u32,
    pub text: String,
    pub focus: Focus,
    /// The lines of a group that is being put together.
    pub forming: Vec<String>,
    /// Why the touch did nothing.
    pub problem: Option<Phrase>,
}

impl<'a> Editor<'a> {
    pub fn new(page: Page<'a>, outlook: &'a Outlook<'a>, fields: &Fields, text: &str) -> Self {
        let [place, group, unit, recruiting] =
            ["place", "group", "unit", "recruiting"].map(|name| fields.text(name).to_owned());
        Self {
            page,
            outlook,
            turn: fields.offered("turn").unwrap_or(outlook.game.turn),
            text: text.lines().collect::<Vec<_>>().join("\n"),
            focus: Focus { place, group, unit, recruiting },
            forming: fields.text("forming").lines().map(str::to_owned).collect(),
            problem: None,
        }
    }

    /// An empty box is a block with no lines.
    pub fn reading(&self) -> Reading {
        order_box::read(self.turn, &self.text).unwrap_or_else(|| {
            let block = Block { header: Header::Orders { turn: self.turn, plus: false }, lines: Vec::new() };
            Reading { blocks: vec![block], warnings: Vec::new() }
        })
    }

    pub fn sheet(&self) -> Worksheet<'a> {
        self.outlook.worksheet(&self.reading())
    }

    /// Why touches can write nothing into the text as it is.
    pub fn obstacle(&self) -> Option<Phrase> {
        let expected = self.outlook.game.turn;
        let reading = self.reading();
        match reading.blocks.iter().map(|block| &block.header).find(|header| !self.outlook.is_for_its_turn(header))? {
            Header::Orders { turn, .. } | Header::Check { turn } => Some(phrase!("page.another_turn", turn, expected)),
            _ => Some(phrase!("page.not_only_orders")),
        }
    }

    pub fn line(&self, order: &Order) -> String {
        self.page.language.pick(plain::write(self.outlook.world(), order))
    }

    /// The field `do` holds a command, and after a space what it is about.
    pub fn obey(&mut self, fields: &Fields) {
        let command = fields.text("do");
        let (verb, about) = command.split_once(' ').unwrap_or((command, ""));
        self.problem = self.carry_out(verb, about, fields).err();
    }

    fn carry_out(&mut self, verb: &str, about: &str, fields: &Fields) -> Result<(), Phrase> {
        let toggled = |open: &str| if open == about { String::new() } else { about.to_owned() };
        let world = self.outlook.world();
        match verb {
            "touch" => self.touch(about)?,
            "group" => self.choose_group(about),
            "unit" => (self.focus.unit, self.focus.recruiting) = (toggled(&self.focus.unit), String::new()),
            "recruiting" => (self.focus.recruiting, self.focus.unit) = (toggled(&self.focus.recruiting), String::new()),
            "drop" => self.remove(about),
            "add" => {
                self.add(&[about.to_owned()])?;
                self.focus.group.clear();
            }
            "give" => self.add(&[self.line(&writing::gift(fields)?)])?,
            "equip" => self.add(&[self.line(&writing::equipment(about, fields)?)])?,
            "enlarge" => self.add(&[self.line(&writing::enlargement(about, fields)?)])?,
            "upgrade" => self.add(&[self.line(&writing::upgrade(&self.focus.unit, about, fields)?)])?,
            "describe" => self.recruit(&[writing::recruit(&self.sheet().with(&self.forming), about, fields)?])?,
            "list" => self.recruit(&writing::recruits(world, about, fields)?)?,
            "form" => {
                self.gather(vec![self.line(&writing::new_group(fields)?)])?;
                self.focus.recruiting.clear();
            }
            "gather" => self.gather([&self.forming[..], &[about.to_owned()]].concat())?,
            "release" => {
                let member = about.parse().ok().filter(|at| (1..self.forming.len()).contains(at));
                self.forming.remove(member.ok_or_else(|| phrase!("form.garbled"))?);
            }
            "finish" => {
                self.add(&self.forming.clone())?;
                self.forming.clear();
            }
            "abandon" => self.forming.clear(),
            _ => {}
        }
        Ok(())
    }

    /// It sends the chosen group there if it can. Otherwise each touch chooses the next of the groups there.
    fn touch(&mut self, name: &str) -> Result<(), Phrase> {
        let Some(place) = self.outlook.world().map.find(name) else { return Ok(()) };
        let sheet = self.sheet();
        let chosen = sheet.army().group(&Name::new(&std::mem::take(&mut self.focus.group)));
        self.focus.place = sheet.world.map.code(place);
        if let Some(march) = chosen.and_then(|group| sheet.march(group, place)) {
            return self.add(&[self.line(&march.order)]);
        }
        let here: Vec<&Group> = sheet.army().groups.iter().filter(|group| group.at == Some(place)).collect();
        let next = here.iter().position(|&group| Some(group) == chosen).map_or(0, |at| at + 1);
        self.focus.group = here.get(next).map(|group| group.name.to_string()).unwrap_or_default();
        Ok(())
    }

    fn choose_group(&mut self, name: &str) {
        let sheet = self.sheet();
        self.focus.group = name.to_owned();
        if let Some(group) = sheet.army().group(&Name::new(name)) {
            self.focus.place = sheet.world.map.code(sheet.army().station(group));
        }
    }

    fn recruit(&mut self, orders: &[Order]) -> Result<(), Phrase> {
        let lines: Vec<String> = orders.iter().map(|order| self.line(order)).collect();
        if self.forming.is_empty() {
            self.add(&lines)?;
            self.focus.recruiting.clear();
            return Ok(());
        }
        self.gather([self.forming.clone(), lines].concat())
    }

    /// `lines` are all those of the new group. A unit is kept even if the group is then at fault, since a transport that
    /// comes after it may mend that.
    fn gather(&mut self, lines: Vec<String>) -> Result<(), Phrase> {
        let before = self.sheet();
        let Some(forming) = Forming::new(&before, &lines) else {
            return Err(first_refusal(&before, &before.with(&lines)).unwrap_or_else(|| phrase!("form.garbled")));
        };
        if let Some(fault) = forming.fault().filter(|_| lines.len() == 1) {
            return Err(Phrase::of("refusal", fault));
        }
        self.forming = lines;
        Ok(())
    }

    /// All of the lines or none.
    fn add(&mut self, lines: &[String]) -> Result<(), Phrase> {
        self.obstacle().map_or(Ok(()), Err)?;
        let before = self.sheet();
        let after = before.with(lines);
        first_refusal(&before, &after).map_or(Ok(()), Err)?;
        if after.lines.len() == before.lines.len() {
            return Err(phrase!("page.already_in_thread"));
        }
        after.outdated().into_iter().for_each(|line| self.remove(line));
        let mut text: Vec<&str> = self.text.trim_end().lines().collect();
        let end = text.len() - usize::from(text.last().is_some_and(|last| blocks::is_end(last)));
        text.splice(end..end, lines.iter().map(String::as_str));
        self.text = text.join("\n");
        Ok(())
    }

    fn remove(&mut self, line: &str) {
        let mut text: Vec<&str> = self.text.lines().collect();
        self.text = match text.iter().rposition(|own| own.trim() == line.trim()) {
            Some(at) => {
                text.remove(at);
                text.join("\n")
            }
            // It shares its line with a header, or with the rest of a long paragraph.
            None => self.text.replacen(line.trim(), "", 1),
        };
    }
}

/// Among the lines that are new, or that were accepted before.
fn first_refusal(before: &Worksheet, after: &Worksheet) -> Option<Phrase> {
    let was = OrdersView::of(&before.judged()).lines;
    let is_news = |&(at, _): &(usize, _)| was.get(at).is_none_or(|line| !line.is_refused());
    let lines = OrdersView::of(&after.judged()).lines;
    let mut causes = lines.iter().enumerate().filter(is_news).filter(|(_, line)| !line.follows);
    causes.find_map(|(_, line)| writing::cause(line))
}
