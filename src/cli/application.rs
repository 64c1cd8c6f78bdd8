use std::path::PathBuf;

use anyhow::Result;
use chrono::Utc;
use serde_json::json;

use super::{Context, print_json, read_text};
use crate::host::{Application, Desk, Terms};
use crate::report::notice::RosterReceipt;
use crate::setup::file::Source;
use crate::setup::{campaign, quest};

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

fn describe(desk: &Desk, application: Application) -> Result<String> {
    let receipt = RosterReceipt { for_gm: true, ..application.receipt };
    Ok(desk.host.texts.render(desk.host.config.gm.language, "roster-receipt.txt", &receipt)?.plain())
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::List => list(context),
        Command::Show { number } => {
            let host = context.host()?;
            let desk = host.desk(Utc::now())?;
            say!("{}", describe(&desk, desk.find_application(number)?)?);
            Ok(())
        }
        Command::Add { name, file, account, email } => {
            let (name, text) = (campaign::name(&name)?, read_text(file.as_deref())?);
            let (account, email) = (
                account.as_deref().map(campaign::account).transpose()?,
                email.as_deref().map(campaign::email).transpose()?,
            );
            context.change(|desk| {
                describe(desk, desk.find_application(desk.add_application(&name, account, email, &text)?)?)
            })
        }
        Command::Accept { number, citadel, email, quest, name } => context.change(|desk| {
            let terms = Terms {
                citadel: campaign::place(&desk.host.map, &citadel)?,
                name: name.as_deref().map(campaign::name).transpose()?,
                email: email.as_deref().map(campaign::email).transpose()?,
                quest: quest
                    .map(|path| quest::parse(&Source::read(&path)?, desk.world()))
                    .transpose()?
                    .unwrap_or_default(),
            };
            Ok(format!("{} has joined.", desk.accept_application(number, terms, &context.reason)?))
        }),
        Command::Decline { number } => {
            context.change(|desk| desk.decline_application(number, &context.reason).map(|()| "Declined.".into()))
        }
    }
}

fn list(context: &Context) -> Result<()> {
    let host = context.host()?;
    let applications = host.desk(Utc::now())?.applications()?;
    if context.json {
        let row = |Application { receipt, account, .. }: &Application| json!({ "number": receipt.number, "name": receipt.name, "codex": receipt.codex, "account_id": account, "email": receipt.email, "sound": receipt.sound });
        return print_json(&applications.iter().map(row).collect::<Vec<_>>());
    }
    if applications.is_empty() {
        say!("No application is waiting.");
    }
    for Application { receipt, .. } in applications {
        say!(
            "{:>4}  {} ({}): {}",
            receipt.number,
            receipt.name,
            receipt.codex.as_deref().unwrap_or("no codex"),
            if receipt.sound { "follows the rules" } else { "needs correcting" }
        );
    }
    Ok(())
}
