//! What the parts of the fork panel share.

use api::runs::{Run, RunStatus};
use leptos::prelude::*;
use model::{
    compare::report::ProductionRun,
    fork::{AttemptId, Click, Fork},
    runs::trace::{failure, tool_uses},
};
use platform::{focus::refocus, page::after_render};
use state::{
    agent::use_agent,
    forks::{Forks, use_forks},
    queries,
    query::{QueryResult, use_query},
};
use widgets::diff::Layout;

use super::follow;

/// What an attempt is compared with.
#[derive(Clone, PartialEq)]
pub struct Baseline {
    pub name: String,
    /// `None` for production.
    pub attempt: Option<AttemptId>,
    pub reply: Option<String>,
    /// `None` where they are not known.
    pub tools: Option<Vec<String>>,
}

#[derive(Clone, Copy)]
pub struct Panel {
    pub forks: Forks,
    pub fork: Memo<Fork>,
    pub run: QueryResult<Run>,
    pub production: Memo<ProductionRun>,
    pub layout: RwSignal<Layout>,
    pub compare_with: RwSignal<Option<AttemptId>>,
    pub baseline: Memo<Baseline>,
}

pub fn use_panel() -> Panel {
    expect_context()
}

impl Panel {
    pub fn new() -> Option<Self> {
        let (agent, forks) = (use_agent(), use_forks());
        let fork = follow(move || forks.machine.read().fork.clone())?;
        let run_id = StoredValue::new(fork.read_untracked().production.run.clone());
        let trace = use_query(move || Some(queries::runs::trace(&agent.id(), &run_id.get_value()?)));
        let run = use_query(move || Some(queries::runs::one(&agent.id(), &run_id.get_value()?)));
        let production = Memo::new(move |_| {
            let (run, trace) = (run.data(), trace.data());
            let steps = trace.as_deref().and_then(Option::as_deref);
            let failed = run.as_ref().is_some_and(|run| run.status == RunStatus::Failed);
            ProductionRun {
                revision: run.and_then(|run| run.agent_revision),
                failed,
                error: steps.filter(|_| failed).and_then(failure),
                tools: steps.map(|steps| tool_uses(steps).into_iter().map(|tool| tool.name).collect()),
            }
        });
        let compare_with = RwSignal::new(None);
        let baseline = Memo::new(move |_| {
            let (machine, reply) = (forks.machine.read(), fork.read().production.reply.clone());
            let mut replied = machine
                .results()
                .filter_map(|attempt| Some((attempt, attempt.turns.first()?)))
                .filter(|(_, turn)| turn.reply().is_some());
            // Where production left no reply, the attempts are compared with each other.
            let chosen = replied.clone().find(|(attempt, _)| Some(attempt.id) == compare_with.get());
            match chosen.or_else(|| replied.next().filter(|_| reply.is_none())) {
                Some((attempt, turn)) => Baseline {
                    name: attempt.name(),
                    attempt: Some(attempt.id),
                    reply: turn.reply(),
                    tools: Some(turn.tool_names()),
                },
                None => {
                    Baseline { name: "Production".into(), attempt: None, reply, tools: production.read().tools.clone() }
                }
            }
        });
        Some(Self { forks, fork, run, production, layout: RwSignal::default(), compare_with, baseline })
    }

    /// A click often removes its own button. The focus then goes to the card or the panel around it.
    pub fn click(self, click: Click) {
        let around = document()
            .active_element()
            .and_then(|pressed| pressed.closest(".fork-panel [tabindex], .fork-panel").ok()?);
        self.forks.click(click);
        after_render(move || refocus(around.filter(|around| around.is_connected())));
    }

    pub fn draft_base(self) -> Option<u32> {
        self.fork.read().draft.clone()?.ok().filter(|draft| draft.has_draft)?.base_revision
    }
}
