//! `retake doctor`: what the token may do, and whether the API behaves as Retake assumes. Without `--fork` it only reads.

mod assumptions;
mod reads;
mod replay;
mod replayed;
mod series;

use std::rc::Rc;

use api::{
    agents::{Agent, Health},
    client::Client,
    clock::server_time,
    drafts,
    error::ApiError,
    sandbox,
    wire::Millis,
};
use console::Style;
use engine::role::{AdminRole, read_admin_role};
use itertools::Itertools;

use self::replay::ReplayedTurn;
use crate::{
    arguments::DoctorArguments,
    exit::{CannotStart, Exit},
    lookups::{read_agent, sign_in},
    native::{self, Http},
    output::Output,
    settings::ApiSettings,
    signals::StopSignal,
};

const WORD_COLUMNS: usize = 19;

/// Each with what CI needs it for.
const SCOPES: [(&str, &str); 8] = [
    ("agents:read", "to read agents and conversations"),
    (sandbox::SCOPE, "to play cases and backtests"),
    ("revisions:read", "to read prompts"),
    ("drafts:read", "to test a draft, a prompt file or a revision"),
    (drafts::WRITE_SCOPE, "to test a prompt file or a revision"),
    ("executions:read", "to draw a backtest's turns, and to tell costs"),
    ("traces:read", "to see what the agent did in a backtest's turns"),
    ("tools:read", "to tell which tools write"),
];

/// What the checks have to go by.
struct Examination<'a> {
    settings: &'a ApiSettings,
    http: Rc<Http>,
    client: Client,
    agent: Agent,
    role: AdminRole,
    now: Millis,
    replay: Option<ReplayedTurn>,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Held,
    Failed,
    Untold,
}

/// What one check found. The text says in which way the server behaves, or why that could not be told.
type Told = (Word, String);
type Checked = Result<Told, ApiError>;

pub async fn run(asked: &DoctorArguments, settings: &ApiSettings, output: &Output) -> Result<Exit, CannotStart> {
    let http = Http::new()?;
    let engine = native::engine(settings.connection(http.clone()));
    let client = engine.client().clone();
    let health = sign_in(&client).await?;
    let agent = read_agent(&client, &asked.agent).await?;
    let role = read_admin_role(&client, &asked.agent).await;
    output.line(&format!("Checking {} in {} at {}", asked.agent, client.workspace(), settings.base_url));
    print_access(&health, role, output);

    let replay = match asked.fork {
        Some(message) => Some(replay::play(&engine, &asked.agent, message, output).await?),
        None => None,
    };
    // They are said at once, so that nothing which follows can keep them from the reader.
    let problems = replay.iter().flat_map(|replay| &replay.problems).collect_vec();
    for problem in &problems {
        output.styled(&[("Problem: ", Style::new().red().bold()), (problem, Style::new())]);
    }
    let has_a_problem = !problems.is_empty();

    let now = server_time(engine.clock.now());
    let examination = Examination { settings, http, client, agent, role, now, replay };
    // After a fork, a signal no longer ends the process by itself.
    let Some(results) = StopSignal::listen()?.unless(assumptions::check_all(&examination)).await else {
        output.error("A signal stopped the check.");
        return Ok(Exit::Failed);
    };
    for (assumption, (word, finding)) in &results {
        output.line("");
        print_row(word.label(), word.style(), assumption, output);
        print_row("", Style::new(), finding, output);
    }
    let count = |word: Word| results.iter().filter(|(_, (own, _))| *own == word).count();
    let counts = [Word::Held, Word::Failed, Word::Untold].map(|word| format!("{} {}", count(word), word.label()));
    output.line("");
    let lacks_access = role == AdminRole::SeemsMissing || SCOPES.iter().any(|(scope, _)| !health.allows(scope));
    let about_access = if lacks_access { " The token lacks something that CI needs: see the top." } else { "" };
    let about_the_fork = if has_a_problem { " The fork had a problem: see above." } else { "" };
    output.line(&format!("{}.{about_access}{about_the_fork}", counts.join(", ")));
    Ok(if count(Word::Failed) > 0 || has_a_problem { Exit::Failed } else { Exit::Passed })
}

fn print_access(health: &Health, role: AdminRole, output: &Output) {
    let has = ("has", Style::new().green());
    let unknown = ("not known", Style::new().yellow());
    output.line("");
    output.line("What CI needs, and whether this token has it:");
    for (scope, purpose) in SCOPES {
        let (word, style) = match (health.scopes.is_empty(), health.allows(scope)) {
            (true, _) => unknown.clone(),
            (false, true) => has.clone(),
            (false, false) => ("lacks", Style::new().red()),
        };
        print_row(word, style, &format!("{scope}, {purpose}"), output);
    }
    let (word, style) = match role {
        AdminRole::Present => has,
        AdminRole::SeemsMissing => ("seems to lack", Style::new().red()),
        AdminRole::Unknown => unknown,
    };
    print_row(word, style, "the Admin role on the agent, to reject the writes that it asks for", output);
}

fn print_row(word: &str, style: Style, text: &str, output: &Output) {
    output.styled(&[(&format!("{word:<WORD_COLUMNS$}"), style), (text, Style::new())]);
}

impl Word {
    fn label(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::Failed => "failed",
            Self::Untold => "could not be told",
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Held => Style::new().green(),
            Self::Failed => Style::new().red().bold(),
            Self::Untold => Style::new().dim(),
        }
    }
}

fn held(finding: impl Into<String>) -> Checked {
    Ok((Word::Held, finding.into()))
}

fn failed(finding: impl Into<String>) -> Checked {
    Ok((Word::Failed, finding.into()))
}

fn untold(why: impl Into<String>) -> Checked {
    Ok((Word::Untold, why.into()))
}
