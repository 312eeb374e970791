//! What the parts of the fork panel share.

use std::{collections::BTreeSet, rc::Rc, sync::Arc};

use api::runs::Run;
use leptos::prelude::*;
use model::{
    actions::kinds::ToolKinds,
    cases::{Check, FurtherTurn, Scores},
    compare::original::OriginalRun,
    fork::{Attempt, AttemptId, Click, Fork, ForkId, Mark, Turn},
};
use platform::{focus::refocus, page::after_render};
use state::{
    agent::use_agent,
    forks::{Forks, use_forks},
    queries::{self, runs::Steps},
    query::{QueryResult, use_query},
    session::use_session,
};

use super::follow;
use crate::transcript::use_transcript;
use model::cases::ORIGINAL;

/// What the attempts are compared with.
#[derive(Clone, PartialEq)]
pub struct Baseline {
    pub name: String,
    /// `None` for the original.
    pub attempt: Option<AttemptId>,
    pub reply: Option<String>,
    /// Its reply was read from the sandbox's record, and may be a blocked send.
    pub is_uncertain: bool,
    /// `None` where they are not known.
    pub tools: Option<Vec<String>>,
}

/// An attempt that has ended or waits, and how far it has come.
#[derive(Clone, PartialEq)]
pub struct Resting {
    pub id: AttemptId,
    turns: usize,
    gates_read: Vec<bool>,
    is_unfinished: bool,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy)]
pub struct Panel {
    pub id: ForkId,
    pub forks: Forks,
    pub fork: Memo<Fork>,
    /// The record of the run that answered the customer.
    pub run: QueryResult<Run>,
    pub trace: QueryResult<Steps>,
    pub original: Memo<OriginalRun>,
    pub has_prefetch_tools: Memo<bool>,
    pub baseline: Memo<Baseline>,
    pub checks: Memo<Vec<Check>>,
    pub then: Memo<Vec<FurtherTurn>>,
    /// The name of the attempt, or of the original, from which checks are on offer.
    pub offered_from: RwSignal<Option<String>>,
    /// Going through an attempt's steps for each frame would be slow, so some views follow only these.
    pub resting: Memo<Vec<Resting>>,
    /// The judge's, once the editor of the checks has been loaded.
    pub scores: RwSignal<Rc<Scores>, LocalStorage>,
    /// The original's and the attempts', each once.
    pub tools_seen: Memo<Vec<String>>,
    pub kinds: Memo<Arc<ToolKinds>>,
}

pub fn use_panel() -> Panel {
    expect_context()
}

impl Panel {
    pub fn new(id: ForkId) -> Option<Self> {
        let agent = use_agent();
        let forks = use_forks();
        let fork = follow(move || forks.read_fork(id, Fork::clone))?;
        let row = fork.read_untracked().anchor.message;
        let offering = use_transcript().forks.offers_checks_at.write_value().take_if(|wanted| *wanted == row);
        let run_id = StoredValue::new(fork.read_untracked().original.run.clone());
        let trace = use_query(move || Some(queries::runs::trace(&agent.id(), &run_id.get_value()?)));
        let run = use_query(move || Some(queries::runs::one(&agent.id(), &run_id.get_value()?)));
        let original = Memo::new(move |_| {
            OriginalRun::new(run.data().as_deref(), trace.data().as_deref().and_then(Option::as_deref))
        });
        let deployed = use_query(move || Some(queries::authoring::revision(&agent.id(), agent.deployed_revision()?)));
        let has_prefetch_tools = Memo::new(move |_| {
            let tools = |payload: &api::payload::Payload| {
                Some(payload.tree().pointer("/definition/prefetch")?.as_array()?.len())
            };
            deployed.data().as_deref().and_then(tools).is_some_and(|count| count > 0)
        });
        let baseline = baseline(forks, fork, original);
        let checks = Memo::new(move |_| fork.read().checks.clone());
        let scores = RwSignal::new_local(Rc::default());
        let resting = resting(forks, id);
        let tools_seen = tools_seen(forks, resting, original);
        let kinds = kinds_of(tools_seen);
        Some(Self {
            id,
            forks,
            fork,
            run,
            trace,
            original,
            has_prefetch_tools,
            baseline,
            checks,
            then: Memo::new(move |_| fork.read().then.clone()),
            offered_from: RwSignal::new(offering.map(|_| ORIGINAL.into())),
            resting,
            scores,
            tools_seen,
            kinds,
        })
    }

    /// A click often removes its own button. The focus then goes to the card or the panel around it.
    pub fn click(self, click: Click) {
        let around = document()
            .active_element()
            .and_then(|pressed| pressed.closest(".fork-panel [tabindex], .fork-panel").ok()?);
        self.forks.click(click);
        after_render(move || {
            let panel = || document().query_selector(".fork-panel").ok().flatten();
            refocus(around.and_then(|around| if around.is_connected() { Some(around) } else { panel() }));
        });
    }

    pub fn read_turn<T>(self, attempt: AttemptId, index: usize, read: impl FnOnce(&Turn) -> T) -> Option<T> {
        self.forks.read_attempt(attempt, |attempt| attempt.turns.get(index).map(read)).flatten()
    }

    pub fn draft_base(self) -> Option<u32> {
        self.fork.read().draft()?.base_revision
    }
}

fn resting(forks: Forks, fork: ForkId) -> Memo<Vec<Resting>> {
    let progress = |attempt: &Attempt| Resting {
        id: attempt.id,
        turns: attempt.turns.len(),
        gates_read: attempt.gates().map(|gate| gate.arguments().is_some()).collect(),
        is_unfinished: attempt.is_unfinished(),
        mark: attempt.mark,
    };
    Memo::new(move |_| {
        forks.read(|machine| machine.attempts_of(fork).filter(|attempt| !attempt.is_busy()).map(progress).collect())
    })
}

fn tools_seen(forks: Forks, resting: Memo<Vec<Resting>>, original: Memo<OriginalRun>) -> Memo<Vec<String>> {
    Memo::new(move |_| {
        let mut tools = BTreeSet::new();
        tools.extend(original.read().tool_names().unwrap_or_default());
        let resting = resting.read();
        forks.peek(|machine| {
            let turns =
                resting.iter().filter_map(|resting| machine.attempt(resting.id)).flat_map(|attempt| &attempt.turns);
            tools.extend(turns.flat_map(Turn::tool_names));
        });
        tools.into_iter().collect()
    })
}

/// What is known stays while the lists of further integrations are read.
fn kinds_of(tools: Memo<Vec<String>>) -> Memo<Arc<ToolKinds>> {
    let session = use_session();
    let read = use_query(move || {
        Some(queries::tools::kinds(
            session.cache(),
            ToolKinds::integrations_of(tools.read().iter().map(String::as_str)),
        ))
    });
    Memo::new(move |last: Option<&Arc<ToolKinds>>| read.data().or(last.cloned()).unwrap_or_default())
}

pub fn has_a_reply(attempt: &&Attempt) -> bool {
    attempt.turns.first().is_some_and(Turn::has_reply)
}

fn baseline(forks: Forks, fork: Memo<Fork>, original: Memo<OriginalRun>) -> Memo<Baseline> {
    let original_reply = Memo::new(move |_| fork.read().original.reply.clone());
    let chosen = Memo::new(move |_| {
        let fork = fork.read();
        forks.read(|machine| {
            let mut replied = machine.attempts_of(fork.id).filter(has_a_reply).map(|attempt| attempt.id);
            match fork.compare_with {
                Some(wanted) if replied.clone().any(|id| id == wanted) => Some(wanted),
                // Where the original left no reply, the attempts are compared with each other.
                _ if fork.original.reply.is_none() => replied.next(),
                _ => None,
            }
        })
    });
    let of_attempt = |attempt: &Attempt| {
        let observed = attempt.observed();
        Baseline {
            name: attempt.name(),
            attempt: Some(attempt.id),
            reply: observed.reply(),
            is_uncertain: observed.replies_uncertain,
            tools: (!observed.may_lack_steps).then_some(observed.tools),
        }
    };
    Memo::new(move |_| {
        chosen.get().and_then(|id| forks.read_attempt(id, of_attempt)).unwrap_or_else(|| Baseline {
            name: "Original".into(),
            attempt: None,
            reply: original_reply.get(),
            is_uncertain: false,
            tools: original.read().tool_names(),
        })
    })
}
