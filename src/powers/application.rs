//! Letting armies join.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Given;
use crate::campaign::{Application, Desk, Terms};
use crate::files::quest;
use crate::report::notice::RosterReceipt;
use crate::text::document::Document;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the applications that are waiting
    List,
    /// Show a roster, with its check against the rules
    Show { number: i64 },
    /// Enter a roster that was sent to you and not posted
    Add {
        name: String,
        /// The roster; without a file it is read from standard input
        file: Option<PathBuf>,
        /// The applicant's account id on the forum
        #[arg(long)]
        account: Option<String>,
        /// The address for the receipt, and later for reports
        #[arg(long)]
        email: Option<String>,
    },
    /// Let an army join
    Accept {
        number: i64,
        #[arg(long, value_name = "TERRITORY")]
        citadel: String,
        /// The address for reports, if the roster has none
        #[arg(long)]
        email: Option<String>,
        /// A file with the secret quest
        #[arg(long, value_name = "FILE")]
        quest: Option<PathBuf>,
        /// Another name for the army
        #[arg(long)]
        name: Option<String>,
    },
    /// Turn an application down; the applicant is told your --reason
    Decline { number: i64 },
}

pub fn describe(desk: &Desk, application: Application) -> Result<Document> {
    let receipt = RosterReceipt { for_gm: true, ..application.receipt };
    Ok(desk.host.texts.render(desk.host.config.gm.language, "roster-receipt.txt", &receipt)?)
}

pub fn apply(desk: &mut Desk, command: &Command, given: &Given) -> Result<String> {
    let address = |typed: &Option<String>| typed.as_deref().map(crate::files::values::email).transpose();
    match command {
        Command::List | Command::Show { .. } => bail!("say what is to be done with the application"),
        Command::Add { name, account, email, .. } => {
            let account = account.as_deref().map(crate::files::values::account).transpose()?;
            let number = desk.add_application(
                &crate::files::values::name(name)?,
                account,
                address(email)?,
                &given.text.text,
                given.reason,
            )?;
            Ok(describe(desk, desk.find_application(number)?)?.plain())
        }
        Command::Accept { number, citadel, email, name, .. } => {
            let terms = Terms {
                citadel: crate::files::values::place(&desk.host.map, citadel)?,
                name: name.as_deref().map(crate::files::values::name).transpose()?,
                email: address(email)?,
                quest: quest::parse(&given.text, desk.world())?,
            };
            Ok(format!("{} has joined.", desk.accept_application(*number, terms, given.reason)?))
        }
        Command::Decline { number } => desk.decline_application(*number, given.reason).map(|()| "Declined.".into()),
    }
}
