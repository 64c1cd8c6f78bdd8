//! Turns the arguments into a command, and reads the files that they name.

use std::path::PathBuf;

use super::arguments::{Application, Args, Contact, Event, Garrison, Group, Member, Player, Ruling, Set, Switch};
use crate::campaign::gm::{ContactChange, Correction, GmCommand, HouseRule, NewMember, Part, Settlement, Terms};
use crate::cli::context::read_text;
use crate::cli::roster;
use crate::i18n::Phrase;

pub enum Request {
    Change(GmCommand),
    Show(Subject),
}

/// For the commands, and the forms of them, that only look.
pub enum Subject {
    Applications,
    Application { number: i64 },
    Battle { battle: String },
    Contact { player: String },
    House,
    Members,
}

fn text(file: Option<PathBuf>) -> Result<String, Phrase> {
    Ok(read_text(file.as_deref())?.text)
}

pub fn request(args: Args) -> Result<Request, Phrase> {
    Ok(Request::Change(match args {
        Args::Approve { code } => GmCommand::Approve { code },
        Args::Reject { until } => GmCommand::Reject { until },
        Args::Story { file } => GmCommand::Story { text: text(file)? },
        Args::Submit { player, file } => GmCommand::Submit { player, text: text(file)?, adds: false },
        Args::AcceptLate { number } => GmCommand::AcceptLate { number },
        Args::Deadline { time, yes } => GmCommand::MoveDeadline { time, confirmed: yes },
        Args::Resolve { unread } => GmCommand::Resolve { unread },
        Args::Pause => GmCommand::Pause,
        Args::Resume { unsent } => GmCommand::Resume { unsent },
        Args::Rollback { turn, phase, yes } => GmCommand::RollBack { turn, phase, confirmed: yes },
        Args::Posted => GmCommand::Posted,
        Args::Battle { battle, ruling: None } => return Ok(Request::Show(Subject::Battle { battle })),
        Args::Battle { battle, ruling: Some(ruling) } => GmCommand::Settle { battle, how: settlement(ruling)? },
        Args::Application(args) => return application(args),
        Args::Start => GmCommand::Start,
        Args::Award { player, level, bonus } => GmCommand::Award { player, medal: level, bonus },
        Args::Contact(Contact { player, email: None, account: None, language: None, nick: None }) => {
            return Ok(Request::Show(Subject::Contact { player }));
        }
        Args::Contact(contact) => GmCommand::ChangeContact(contact_change(contact)),
        Args::Replace(contact) => GmCommand::ReplacePlayer(contact_change(contact)),
        Args::Retire(Player { player }) => GmCommand::Retire { player },
        Args::Rename { of: Player { player }, name } => GmCommand::Rename { player, name },
        Args::Resend(Player { player }) => GmCommand::Resend { player },
        Args::Revoke { player } => GmCommand::Revoke { player },
        Args::Set(args) => correction(args)?,
        Args::Undo { number } => GmCommand::Undo { number },
        Args::Announce { file } => GmCommand::Announce { text: text(file)? },
        Args::House => return Ok(Request::Show(Subject::House)),
        Args::Diplomacy { switch } => GmCommand::House(HouseRule::Diplomacy { on: switch == Switch::On }),
        Args::Garrison(Garrison::Set { name, territory, file }) => {
            GmCommand::House(HouseRule::Garrison { name, territory, units: text(file)? })
        }
        Args::Garrison(Garrison::Remove { name }) => GmCommand::House(HouseRule::RemoveGarrison { name }),
        Args::Event(args) => GmCommand::House(event(args)?),
        Args::Member(args) => return Ok(member(args)),
        Args::Chronicle { of: Player { player }, switch, file } => {
            let story = file.map(|file| text(Some(file))).transpose()?;
            GmCommand::Chronicle { player, is_public: switch == Switch::On, story }
        }
    }))
}

fn event(args: Event) -> Result<HouseRule, Phrase> {
    Ok(match args {
        Event::Add { file } => HouseRule::Events(read_text(file.as_deref())?),
        Event::Remove { number } => HouseRule::RemoveEvent { number },
        Event::Deck => HouseRule::BuiltInDeck,
        Event::NoDeck => HouseRule::EmptyDeck,
    })
}

fn member(args: Member) -> Request {
    match args {
        Member::List => Request::Show(Subject::Members),
        Member::Add { nick, part, account, email, until } => {
            let part = part.army.map_or(if part.gm { Part::Gm } else { Part::Garrisons }, Part::Army);
            Request::Change(GmCommand::AddMember(NewMember { nick, part, account, email, until }))
        }
        Member::Remove { nick } => Request::Change(GmCommand::RemoveMember { nick }),
    }
}

fn contact_change(Contact { player, email, account, language, nick }: Contact) -> ContactChange {
    ContactChange { player, account, email, language, nick }
}

fn settlement(ruling: Ruling) -> Result<Settlement, Phrase> {
    Ok(match ruling {
        Ruling::Result { file } => Settlement::Result { report: text(file)? },
        Ruling::Uphold { player, code } => Settlement::Uphold { player, code },
        Ruling::Forfeit { winner } => Settlement::Forfeit { winner },
        Ruling::Void => Settlement::Void,
        Ruling::Carry => Settlement::Carry,
    })
}

fn application(args: Application) -> Result<Request, Phrase> {
    Ok(match args {
        Application::List => Request::Show(Subject::Applications),
        Application::Show { number } => Request::Show(Subject::Application { number }),
        Application::Add { name, file, account, email } => Request::Change(GmCommand::AddApplication {
            name,
            account,
            email,
            roster: roster::read_lines(file.as_deref())?.join("\n"),
        }),
        Application::Accept { number, citadel, email, quest, name, yes } => {
            let quest = quest.map(|file| read_text(Some(&file))).transpose()?.unwrap_or_default();
            Request::Change(GmCommand::AcceptApplication {
                number,
                terms: Terms { citadel, name, email, quest, confirmed: yes },
            })
        }
        Application::Decline { number } => Request::Change(GmCommand::DeclineApplication { number }),
    })
}

fn correction(args: Set) -> Result<GmCommand, Phrase> {
    Ok(GmCommand::Correct(match args {
        Set::Retreat { of: Group { player, group }, territory } => {
            return Ok(GmCommand::DirectRetreat { player, group, territory });
        }
        Set::Treasury { of: Player { player }, points } => Correction::Treasury { player, points },
        Set::Owner { territory, player } => Correction::Owner { territory, player },
        Set::Building { territory, building, remove } => Correction::Building { territory, building, remove },
        Set::Unit { of: Group { player, group }, description, new_group } => {
            Correction::Unit { player, group, description, new_group }
        }
        Set::NoUnit { of: Player { player }, unit } => Correction::RemoveUnit { player, unit },
        Set::Group { which: Group { player, group }, territory } => Correction::MoveGroup { player, group, territory },
        Set::NoGroup(Group { player, group }) => Correction::RemoveGroup { player, group },
        Set::Citadel { of: Player { player }, territory } => Correction::Citadel { player, territory },
        Set::Quest { of: Player { player }, file } => Correction::Quest { player, quest: read_text(Some(&file))? },
    }))
}

/// From the words of a command that changes something.
#[cfg(test)]
pub fn parse<'a>(words: impl Iterator<Item = &'a str>) -> GmCommand {
    use clap::{FromArgMatches, Subcommand};

    let matches =
        Args::augment_subcommands(clap::Command::new("turnwarden").no_binary_name(true)).try_get_matches_from(words);
    match request(Args::from_arg_matches(&matches.unwrap()).unwrap()).unwrap() {
        Request::Change(command) => command,
        Request::Show(_) => panic!("that command only looks"),
    }
}
