//! Beside the transcript: the conversation's actions, and the steps of the chosen turn.

use std::sync::Arc;

use api::ids::MessageId;
use leptos::prelude::*;
use model::{
    actions::kinds::ToolKind,
    format::{cost, counted, duration},
    route::{AgentPage, Params},
    runs::turns::TurnRun,
};
use parts::{on_demand::OnDemand, tool_calls::TRACE_IS_GONE};
use platform::{focus::focus, page::after_render};
use state::{agent::use_agent, session::use_session};
use widgets::{
    button::Button,
    popover::Popover,
    status::{Badge, RunBadge, Tone},
    tool_call::FoldedCall,
};

use crate::{fork_link::ForkModules, transcript::use_transcript};

const MOST_LISTED: usize = 100;

#[component]
pub fn SidePane() -> impl IntoView {
    view! {
        <aside class="side-pane" aria-label="What the agent did">
            <section aria-label="Actions">
                <h3>"Actions"</h3>
                <ActionList on_choose=|| () />
            </section>
            <ReviewerOnDemand />
            <section aria-label="Steps">
                <h3>"Steps of the chosen turn"</h3>
                <ChosenTurn />
            </section>
        </aside>
    }
}

/// For where the side pane has no room.
#[component]
pub fn ActionsMenu() -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <Popover label="Actions" class="end" open summary=|| "Actions">
            <ActionList on_choose=move || open.set(false) />
            <ReviewerOnDemand />
        </Popover>
    }
}

#[component]
fn ReviewerOnDemand() -> impl IntoView {
    let has_workbench = use_transcript().forks.has_workbench;
    let module = expect_context::<ForkModules>().reviewer_findings;
    view! {
        <Show when=move || has_workbench.get()>
            <section class="reviewer-findings" aria-label="Fruxon's reviewer">
                <OnDemand module props=() what="the reviewer's findings" skeleton=false />
            </section>
        </Show>
    }
}

#[derive(Clone, PartialEq)]
struct ListedAction {
    message: MessageId,
    place: usize,
    title: String,
    has_failed: bool,
}

#[component]
fn ActionList(#[prop(into)] on_choose: Callback<()>) -> impl IntoView {
    let transcript = use_transcript();
    let session = use_session();
    let actions = Memo::new(move |_| {
        let mut listed = Vec::new();
        for (message, run) in transcript.turns.read().iter() {
            let Some(run) = run else { continue };
            listed.extend(run.actions().map(|(place, call)| ListedAction {
                message: *message,
                place,
                title: run.kinds.title(&call.name),
                has_failed: call.failed,
            }));
        }
        listed
    });
    let item = move |ListedAction { message, place, title, has_failed }: ListedAction| {
        let show = move || {
            on_choose.run(());
            transcript.choose(message);
            transcript.messages.scroller.reveal_call(message, place);
            after_render(move || focus(&format!("[data-row='{message}'] [data-call='{place}']")));
        };
        view! {
            <li>
                <Button class="quiet" on_click=show>
                    <bdi>{title}</bdi>
                    {has_failed.then(|| view! { <Badge label="Failed" tone=Tone::Bad /> })}
                </Button>
            </li>
        }
    };
    // "No actions" is a claim, so whatever was not read is named.
    let coverage = move || {
        let turns = transcript.turns.read();
        let runs = || turns.values().flatten();
        let unread = transcript.all_turns().iter().filter(|(message, _)| !turns.contains_key(message)).count();
        let untraced = runs().filter(|run| run.calls.is_none()).count();
        let unknown = runs().filter(|run| run.has_calls_of_unknown_kind()).count();
        let found = actions.read().len();
        match () {
            () if !session.allows("traces:read") => Some("Not known: this token lacks the traces:read scope.".into()),
            () if found > MOST_LISTED => {
                Some(format!("These are the first {MOST_LISTED} of {}.", counted(found, "action")))
            }
            () if transcript.messages.rows.read().is_empty() => None,
            () if !transcript.messages.is_short() => Some(format!(
                "This conversation is long, so a turn is read only when you stop at it. Read so far: {}.",
                counted(turns.len(), "turn")
            )),
            () if unread > 0 => Some(format!("Not read yet: {}.", counted(unread, "turn"))),
            () if untraced > 0 => {
                Some(format!("There may be more: the steps of {} are gone.", counted(untraced, "turn")))
            }
            () if unknown > 0 => {
                Some(format!("In {}, it is not known whether a tool writes.", counted(unknown, "turn")))
            }
            () => (found == 0).then(|| "No write and no hand-off is recorded.".into()),
        }
    };
    view! {
        <ol class="action-list">{move || actions.get().into_iter().take(MOST_LISTED).map(item).collect_view()}</ol>
        <p class="note">{coverage}</p>
    }
}

#[component]
fn ChosenTurn() -> impl IntoView {
    let transcript = use_transcript();
    let run = Memo::new(move |_| {
        let chosen = transcript.current.get()?;
        let rows = transcript.messages.rows.read();
        // A turn's run is shown with one of its rows: the chosen one, or a later one before the customer writes again.
        let later =
            (rows.index_of(chosen)? + 1..).map_while(|index| rows.get(index)).take_while(|row| !row.is_customer_turn());
        let turns = transcript.turns.read();
        [chosen].into_iter().chain(later.map(|row| row.id)).find_map(|id| turns.get(&id)?.clone())
    });
    move || match (run.get(), transcript.current.get()) {
        (Some(run), _) => untrack(|| view! { <TurnSteps run /> }.into_any()),
        (None, Some(_)) => view! { <p class="note">"No run is known for this message."</p> }.into_any(),
        (None, None) => view! { <p class="note">"Click a message to see its steps here."</p> }.into_any(),
    }
}

#[component]
fn TurnSteps(run: Arc<TurnRun>) -> impl IntoView {
    let href = use_agent().link(AgentPage::Run(run.id.clone()), &Params::default());
    let facts = run.record.as_ref().map(|record| {
        let facts = [
            record.agent_revision.map(|number| format!("Revision {number}")),
            record.duration_ms().map(|ms| duration(ms as f64)),
            record.total_cost.map(cost),
        ];
        view! {
            <div class="inline">
                <RunBadge status=record.status />
                <span class="note">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
            </div>
        }
    });
    let steps = run.calls().take(MOST_LISTED).map(|(_, call)| {
        let title = match run.kinds.kind(&call.name) {
            ToolKind::NotKnown => run.kinds.title(&call.name),
            kind => format!("{}: {}", kind.label(), run.kinds.title(&call.name)),
        };
        view! { <li><FoldedCall call=call.clone() title /></li> }
    });
    let note = match run.calls.as_ref().map(Vec::len) {
        None => Some(TRACE_IS_GONE.to_owned()),
        Some(0) => Some("It called no tool.".into()),
        Some(calls) => {
            (calls > MOST_LISTED).then(|| format!("These are the first {MOST_LISTED} of {}.", counted(calls, "call")))
        }
    };
    view! {
        {facts}
        <ol class="tool-calls">{steps.collect_view()}</ol>
        <p class="note">{note}</p>
        <a class="note" href=href>"See the whole trace"</a>
    }
}
