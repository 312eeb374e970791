//! The tools that a real run called.

use std::sync::Arc;

use leptos::prelude::*;
use model::{compare::tools::same_tool, runs::turns::TurnRun};
use widgets::{
    disclosure::Disclosure,
    message_text::CodeBlock,
    status::{Badge, Tone},
    tool_call::{ActionCall, FoldedCall},
    windowed::Windowed,
};

pub const TRACE_IS_GONE: &str = "This run's trace is gone or was never kept, so its tool calls are not known.";
/// More actions than this would bury the reply, so the rest are folded with the reads.
const MOST_OPEN_ACTIONS: usize = 20;

/// Its actions, each laid open, and one folded line for all other calls.
#[component]
pub fn RunCalls(
    run: Arc<TurnRun>,
    /// Whether the folded calls are listed.
    #[prop(optional, into)]
    open: RwSignal<bool>,
    /// The place of the call that a search is at, and what it looks for.
    #[prop(optional, into)]
    found: Signal<Option<(usize, String)>>,
    /// For a narrow column, where the actions' results would push the reply out of view.
    #[prop(optional)]
    brief: bool,
    /// A tool whose calls are laid open although it is not known to be an action.
    #[prop(optional_no_strip)]
    laid_open_too: Option<String>,
) -> impl IntoView {
    let is_picked = |tool: &str| laid_open_too.as_ref().is_some_and(|picked| same_tool(picked, tool));
    let open_calls = run.calls().filter(|(_, call)| run.kinds.kind(&call.name).is_action() || is_picked(&call.name));
    let found_at = move |place: usize| {
        Signal::derive(move || found.get().filter(|(at, _)| *at == place).map(|(_, needle)| needle))
    };
    let laid_open: Vec<usize> = open_calls.clone().map(|(place, _)| place).take(MOST_OPEN_ACTIONS).collect();
    let folded: Vec<usize> = run.calls().map(|(place, _)| place).filter(|place| !laid_open.contains(place)).collect();
    let more_actions = open_calls.clone().count() - laid_open.len();
    let summary = [run.other_calls_line(), (more_actions > 0).then(|| format!("{more_actions} more actions"))];
    let summary = summary.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let actions = open_calls.take(MOST_OPEN_ACTIONS).map(|(place, call)| {
        view! {
            <div data-call=place.to_string() tabindex="-1">
                <ActionCall
                    call=call.clone()
                    title=run.kinds.title(&call.name)
                    kind=run.kinds.kind(&call.name)
                    found=found_at(place)
                    brief
                />
            </div>
        }
    });
    let actions = actions.collect_view();
    let has_failures = run.calls().any(|(place, call)| call.failed && !laid_open.contains(&place));
    Effect::new(move || {
        if found.read().as_ref().is_some_and(|(place, _)| !laid_open.contains(place)) {
            open.set(true);
        }
    });
    let run = StoredValue::new(run);
    let line = move |place: usize| {
        let run = run.get_value();
        let call = run.calls.as_ref()?.get(place)?.clone();
        let title = run.kinds.title(&call.name);
        Some(view! { <li><FoldedCall call title found=found_at(place) /></li> })
    };
    let rows = StoredValue::new(folded);
    let others = (!summary.is_empty()).then(|| {
        view! {
            <div class="folded-calls" class:has-failures=has_failures>
                <Disclosure summary open>
                    <Windowed tag="ol" class="tool-calls" rows=rows.get_value() key=usize::clone children=line />
                </Disclosure>
            </div>
        }
    });
    view! {
        {others}
        {actions}
    }
}

/// What has to be said about a run besides its actions, such as that it failed. The children follow that sentence.
#[component]
pub fn RunRemark(run: Arc<TurnRun>, has_reply: bool, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let remark = run.remark(has_reply)?;
    let failure = run.failure.clone().filter(|_| remark.is_a_fault);
    Some(view! {
        <div class="remark" class:fault=remark.is_a_fault>
            <div class="inline">
                <Badge label=remark.label tone=if remark.is_a_fault { Tone::Bad } else { Tone::Neutral } />
                {remark.text}
                {children.map(|children| children())}
            </div>
            {failure.map(|text| view! { <CodeBlock text /> })}
        </div>
    })
}
