//! Why a run cannot start, or did not.

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::cases::Versions;
use state::{
    query::QueryResult,
    running::{Preflight, RunKind, RunOrder, RunView, use_opened_runs},
    session::use_session,
};
use widgets::status::{Alert, Notice, Tone};

use super::role_question::RoleQuestion;
use crate::loaded::LoadFailure;

#[component]
pub fn Obstacles<O: RunOrder>(runner: RunView<O>, versions: QueryResult<Versions>) -> impl IntoView {
    let session = use_session();
    let runs = use_opened_runs();
    let other_run = Memo::new(move |_| {
        let other = runs.busy().filter(|other| other.agent != runner.agent() || other.kind != runner.kind)?;
        let verb = if other.kind == RunKind::Cases { "are" } else { "is" };
        Some(format!("The {} of {} {verb} running. One run goes at a time.", other.kind.noun(), other.agent))
    });
    let what = if runner.kind == RunKind::Cases { "Running cases" } else { "A backtest" };
    let preflight = move || {
        let cause = why_it_did_not_start(runner.preflight.get())?;
        Some(view! { <Alert title="The run did not start" cause /> })
    };
    view! {
        <Show when=move || !session.allows(SCOPE)>
            <Notice
                tone=Tone::Warn
                text=format!("{what} needs the {SCOPE} scope, which this token lacks. The developer preset has it.")
            />
        </Show>
        {move || other_run.get().map(|text| view! { <Notice text /> })}
        <LoadFailure query=versions what="your draft" />
        {preflight}
        <RoleQuestion runner />
    }
}

fn why_it_did_not_start(preflight: Preflight) -> Option<String> {
    Some(match preflight {
        Preflight::Idle | Preflight::Reading | Preflight::LacksAdminRole => return None,
        Preflight::Failed(error) => error.to_string(),
        Preflight::FoundDraft => {
            "You now have a draft, so each case is played on both sides. That doubles the runs. Start it again to go ahead.".into()
        }
        Preflight::NoDraft => "You no longer have a draft, so there is nothing to compare with the deployed revision.".into(),
        Preflight::NothingToPlay => "No customer's turn that can be replayed was found in this window. Pick a longer one.".into(),
    })
}
