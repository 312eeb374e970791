//! `retake`, the command line. It gives the engine a network, a clock and a folder, and reports what the engine found.

mod arguments;
mod commands;
mod doctor;
mod exit;
mod files;
mod job;
mod lookups;
mod native;
mod output;
mod progress;
mod report;
mod settings;
mod signals;

use clap::Parser;
use tokio::task::LocalSet;

use crate::{
    arguments::{Arguments, Subcommand},
    exit::{CannotStart, Exit},
    output::Output,
    settings::ApiSettings,
};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let arguments = Arguments::parse();
    let settings = ApiSettings::read(&arguments.connection);
    let output = Output::hiding(settings.as_ref().ok().map(ApiSettings::token));
    let exit = LocalSet::new().run_until(run(arguments.command, settings, &output)).await;
    let exit = exit.unwrap_or_else(|CannotStart(why)| {
        output.error(&why);
        Exit::NotStarted
    });
    // A look-up of a host's name cannot be cancelled, and the runtime would wait for it.
    std::process::exit(exit as i32)
}

async fn run(
    command: Subcommand,
    settings: Result<ApiSettings, CannotStart>,
    output: &Output,
) -> Result<Exit, CannotStart> {
    let settings = settings?;
    if settings.is_unencrypted() {
        output.warning("The API's address is plain http, so the token travels unencrypted.");
    }
    match command {
        Subcommand::Test(asked) => commands::test::run(&asked, &settings, output).await,
        Subcommand::Backtest(asked) => commands::backtest::run(&asked, &settings, output).await,
        Subcommand::Prompt(asked) => commands::prompt::run(&asked, &settings).await,
        Subcommand::Doctor(asked) => doctor::run(&asked, &settings, output).await,
    }
}
