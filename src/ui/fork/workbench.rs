//! What the parts of the fork panel share.

use leptos::prelude::*;

use super::driver::Forks;
use crate::{
    api::runs::{self, Run, RunStatus},
    model::{
        compare::report::ProductionRun,
        fork::{AttemptId, Bench, Click},
        runs::trace::{failure, tool_uses},
    },
    ui::{
        agents::scope::AgentScope,
        browser::page::{after_render, refocus},
        load::Load,
        reactive::follow,
        runs::trace::{self, Steps},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    SideBySide,
    Inline,
    /// Both replies as the customer would see them.
    NoDiff,
}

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
pub struct Workbench {
    pub agent: AgentScope,
    pub forks: Forks,
    pub bench: Memo<Bench>,
    pub run: Load<Run>,
    pub trace: Load<Steps>,
    pub production: Memo<ProductionRun>,
    pub layout: RwSignal<Layout>,
    pub compare_with: RwSignal<Option<AttemptId>>,
    pub baseline: Memo<Baseline>,
}

impl Workbench {
    pub fn new(agent: AgentScope) -> Option<Self> {
        let forks = agent.session.forks;
        let bench = follow(move || forks.machine.read().bench.clone())?;
        let run_id = bench.read_untracked().production.run.clone();
        let trace = trace::load(agent, run_id.clone());
        let run = Load::when(agent.session, move |client| {
            let read = runs::get(&agent.id(), run_id.as_ref()?);
            Some(async move { client.get(read).await })
        });
        let production = Memo::new(move |_| {
            let (run, trace) = (run.get(), trace.get());
            let (steps, failed) = (
                trace.as_deref().and_then(Option::as_deref),
                run.as_ref().is_some_and(|run| run.status == RunStatus::Failed),
            );
            ProductionRun {
                revision: run.and_then(|run| run.agent_revision),
                failed,
                error: steps.filter(|_| failed).and_then(failure),
                tools: steps.map(|steps| tool_uses(steps).into_iter().map(|tool| tool.name).collect()),
            }
        });
        let compare_with = RwSignal::new(None);
        let baseline = Memo::new(move |_| {
            let (machine, reply) = (forks.machine.read(), bench.read().production.reply.clone());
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
        Some(Self {
            agent,
            forks,
            bench,
            run,
            trace,
            production,
            layout: RwSignal::new(Layout::SideBySide),
            compare_with,
            baseline,
        })
    }

    /// A click often removes its own button. The focus then goes to the card or the panel around it.
    pub fn click(self, click: Click) {
        let around = document()
            .active_element()
            .and_then(|pressed| pressed.closest(".fork-panel [tabindex], .fork-panel").ok()?);
        self.forks.click(click);
        after_render(move || refocus(around.filter(|around| around.is_connected())));
    }

    pub fn deployed_revision(self) -> Option<u32> {
        self.agent.details.get()?.current_revision.filter(|number| *number > 0)
    }

    pub fn draft_base(self) -> Option<u32> {
        self.bench.read().draft.clone()?.ok().filter(|draft| draft.has_draft)?.base_revision
    }
}
