//! The arguments. Their doc comments are the help.

use std::path::PathBuf;

use api::ids::{Id, MessageId};
use clap::{ArgGroup, Args, Parser, ValueEnum, value_parser};
use model::{
    backtest::{DEFAULT_RANGE, FIRST_SEED, SampleScope, USUAL_TURNS, typed_turns},
    cases::{CostLimit, USUAL_ATTEMPTS},
    fork::MOST_ATTEMPTS,
    route::Params,
};

const ABOUT_THE_TOKEN: &str = "The token is read from FRUXON_TOKEN, and from nowhere else.";

const EXIT_CODES: &str = "\
Exit codes, of which the highest counts:
  0  Everything passed, or no changed action was found
  1  A case failed, or an action changed
  2  It could not start, and nothing was played
  3  It cannot tell: a result is missing, or the run stopped early
  4  Something is left behind, and is named";

/// Tests a Fruxon agent's prompt on real conversations. Every write is held and rejected, and nothing is published or
/// deployed.
#[derive(Parser)]
#[command(name = "retake", version, after_help = ABOUT_THE_TOKEN)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Subcommand,
    #[command(flatten)]
    pub connection: ConnectionArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Connection")]
pub struct ConnectionArguments {
    /// The workspace's slug
    #[arg(long, global = true, env = "FRUXON_WORKSPACE", hide_env_values = true, value_name = "SLUG")]
    pub workspace: Option<String>,
    /// The API's address, if it is not https://api.fruxon.com
    #[arg(long, global = true, env = "FRUXON_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Run files of cases on the deployed revision, and on a candidate if one is given
    #[command(after_help = EXIT_CODES)]
    Test(TestArguments),
    /// Replay recent real turns on a candidate, and report where it acts differently
    #[command(after_help = EXIT_CODES)]
    Backtest(BacktestArguments),
    /// Print an agent's prompt, byte for byte
    Prompt(PromptArguments),
    /// Check the token, and try what Retake assumes about the API
    Doctor(DoctorArguments),
}

#[derive(Args)]
pub struct TestArguments {
    /// A cases file, as "Export cases" writes it
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// How often each case is played on each side
    #[arg(long, value_name = "N", default_value_t = USUAL_ATTEMPTS)]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MOST_ATTEMPTS)))]
    pub attempts: u8,
    /// Run only the case with this id; it can be repeated
    #[arg(long, value_name = "ID", value_parser = id)]
    pub only: Vec<Id>,
    /// Which verdicts fail the run
    #[arg(long, value_name = "WHAT", default_value = "any", requires_if("regression", "Candidate"))]
    pub fail_on: FailOn,
    #[command(flatten)]
    pub candidate: Candidate,
    #[command(flatten)]
    pub limits: RunLimits,
    #[command(flatten)]
    pub reports: ReportPaths,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FailOn {
    /// Regressed, Fails and Flaky
    Any,
    /// Regressed alone; it needs a candidate
    Regression,
}

#[derive(Args)]
#[command(group = ArgGroup::new("needed").args(["draft", "prompt", "revision"]).required(true))]
pub struct BacktestArguments {
    /// The agent's id
    #[arg(value_parser = id)]
    pub agent: Id,
    /// How many turns to replay
    #[arg(long, value_name = "N", default_value_t = USUAL_TURNS, value_parser = typed_turns)]
    pub turns: usize,
    /// How far back to draw them from, such as 24h, 7d or 4w
    #[arg(long, default_value = DEFAULT_RANGE, value_parser = scope)]
    pub range: SampleScope,
    /// Another seed draws other turns
    #[arg(long, value_name = "N", default_value_t = FIRST_SEED)]
    pub seed: u64,
    /// Leave out the turns in which the agent handed over to a person
    #[arg(long)]
    pub skip_hand_offs: bool,
    #[command(flatten)]
    pub candidate: Candidate,
    #[command(flatten)]
    pub limits: RunLimits,
    #[command(flatten)]
    pub reports: ReportPaths,
}

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Candidate")]
pub struct Candidate {
    /// Test your draft
    #[arg(long)]
    pub draft: bool,
    /// Test the deployed revision with this file as its prompt, in a temporary draft
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// Test this revision, in a temporary draft
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub revision: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct RunLimits {
    /// Stop before the runs cost more than this many dollars
    #[arg(long, value_name = "USD", value_parser = cap)]
    pub max_cost: Option<f64>,
    /// Start even without the Admin role, although a held write then stays pending
    #[arg(long)]
    pub allow_pending: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reports, which hold customers' and models' words")]
pub struct ReportPaths {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write them as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write them as Markdown, for a job summary or a pull request
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

#[derive(Args)]
pub struct PromptArguments {
    /// The agent's id
    #[arg(value_parser = id)]
    pub agent: Id,
    /// Print this revision's prompt, and not the deployed one's
    #[arg(long, value_name = "N", conflicts_with = "draft", value_parser = value_parser!(u32).range(1..))]
    pub revision: Option<u32>,
    /// Print your draft's prompt
    #[arg(long)]
    pub draft: bool,
}

#[derive(Args)]
pub struct DoctorArguments {
    /// The agent's id; one with steady traffic tells most
    #[arg(value_parser = id)]
    pub agent: Id,
    /// Also replay this message in a sandbox, which is one real run
    #[arg(long, value_name = "MESSAGE", value_parser = message)]
    pub fork: Option<MessageId>,
}

fn id(text: &str) -> Result<Id, &'static str> {
    Some(Id::from(text.trim())).filter(|id| !id.as_str().is_empty()).ok_or("It must not be empty.")
}

fn message(text: &str) -> Result<MessageId, &'static str> {
    let id = text.parse().ok().filter(|MessageId(number)| *number > 0);
    id.ok_or("It must be a message's id: the number after message= in its link.")
}

fn cap(text: &str) -> Result<f64, &'static str> {
    CostLimit::typed_cap(text).ok().flatten().ok_or("It must be an amount in dollars above 0, such as 0.50.")
}

fn scope(range: &str) -> Result<SampleScope, &'static str> {
    let scope = SampleScope::new(&Params::default().with("range", range.trim()), false);
    scope.window(0).map(|_| scope).map_err(|_| "It must be a length such as 24h, 7d or 4w.")
}
