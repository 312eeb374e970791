//! The fields of a check on a tool, and of one that the judge scores.

use leptos::prelude::*;
use model::cases::{Check, CheckKind};
use state::{queries, query::use_query};
use widgets::{button::Button, disclosure::Disclosure, fields::Select, text_line::TextLine};

use super::{ToolWarnings, known_tools::use_known_tools};
use crate::loaded::LoadFailure;

/// For `ToolOrder`, a click adds a tool to the list in `tool`. For the other kinds it replaces the name.
#[component]
pub fn ToolFields(
    kind: CheckKind,
    tool: RwSignal<String>,
    seen: Memo<Vec<String>>,
    on_submit: Callback<()>,
) -> impl IntoView {
    let is_a_list = kind == CheckKind::ToolOrder;
    let known = use_known_tools(|| true);
    let others = Memo::new(move |_| {
        let mut names = known.data().map(|known| known.names.clone()).unwrap_or_default();
        names.retain(|name| !seen.read().contains(name));
        names
    });
    let pick = move |name: String| {
        let listed = tool.get_untracked();
        let listed = listed.trim_end_matches([',', ' ']);
        tool.set(if is_a_list && !listed.is_empty() { format!("{listed}, {name}") } else { name });
    };
    let button = move |name: String| {
        let own = StoredValue::new(name.clone());
        view! {
            <Button
                class="small tool-name"
                pressed=move || tool.read().split(',').any(|typed| typed.trim() == *own.read_value())
                on_click=move || pick(own.get_value())
            >
                {name}
            </Button>
        }
    };
    let note = match kind {
        CheckKind::ToolOrder => "Pick the tools in their order. Other calls may come between them.",
        CheckKind::Write => {
            "Every call of this tool in the turn must fit. A write that is rejected counts as asked for."
        }
        _ => "A part of the name is enough. A write that is rejected counts as called.",
    };
    let typed = Signal::derive(move || Vec::from_iter(Check::new(kind, &tool.read(), "")));
    view! {
        <TextLine label=if is_a_list { "Tools" } else { "Tool" } value=tool on_submit />
        <div class="own-line tool-picker">
            <div role="status">
                <ToolWarnings checks=typed seen />
            </div>
            <Show when=move || !seen.read().is_empty()>
                <div class="inline" role="group" aria-label="Tools that were seen">
                    <span class="note">"Seen:"</span>
                    {move || seen.get().into_iter().map(button).collect_view()}
                </div>
            </Show>
            <Show when=move || !others.read().is_empty()>
                <Disclosure summary="Other tools of this agent">
                    <div class="inline">{move || others.get().into_iter().map(button).collect_view()}</div>
                </Disclosure>
            </Show>
            <Show when=move || known.error().is_some()>
                <p class="note warn-text">"The agent's tools could not be read, so a misspelt name gets no warning."</p>
            </Show>
            <p class="note">{note}</p>
        </div>
    }
}

#[component]
pub fn JudgeFields(metric: RwSignal<String>, min_score: RwSignal<String>, on_submit: Callback<()>) -> impl IntoView {
    let metrics = use_query(|| Some(queries::cases::metrics()));
    let offered = Memo::new(move |_| {
        let metrics = metrics.data().unwrap_or_default();
        let current = metrics.iter().filter(|metric| !metric.is_deprecated);
        current.map(|metric| (metric.key().to_owned(), metric.name().to_owned())).collect::<Vec<_>>()
    });
    Effect::new(move || {
        if let Some((first, _)) = offered.read().first().filter(|_| metric.read_untracked().is_empty()) {
            metric.set(first.clone());
        }
    });
    let note = move || match metrics.data() {
        None if metrics.is_loading() => "Loading the workspace's metrics…",
        Some(_) if offered.read().is_empty() => "This workspace has no judge metric. Add one in the Fruxon console.",
        _ => "A model scores each reply from 0 to 1. That costs money, so it happens only on a click or in a run.",
    };
    view! {
        <Show when=move || !offered.read().is_empty()>
            <Select label="Metric" choices=offered value=metric on_change=move |key| metric.set(key) />
            <TextLine label="Least score" value=min_score on_submit />
        </Show>
        <div class="own-line">
            <LoadFailure query=metrics what="the judge's metrics" />
            <p class="note">{note}</p>
        </div>
    }
}
