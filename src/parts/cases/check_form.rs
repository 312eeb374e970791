//! The fields of a new check.

use leptos::prelude::*;
use model::cases::{Check, CheckKind, Expected};
use state::{queries, query::use_query};
use web_sys::KeyboardEvent;
use widgets::{
    button::Button,
    fields::{Select, choices},
    text_line::TextLine,
};

use crate::loaded::LoadFailure;

#[component]
pub fn CheckForm(
    /// What the phrase starts as.
    phrase: String,
    tools: Signal<Vec<String>>,
    #[prop(into)] on_add: Callback<Check>,
    #[prop(into)] on_cancel: Callback<()>,
) -> impl IntoView {
    let kind = RwSignal::new(CheckKind::ReplyContains);
    let phrase = RwSignal::new(phrase.split_whitespace().collect::<Vec<_>>().join(" "));
    let tool = RwSignal::new(String::new());
    let metric = RwSignal::new(String::new());
    let outcome = RwSignal::new(Expected::Replied.name().to_owned());
    let min_score = RwSignal::new("0.7".to_owned());
    let problem = RwSignal::new(None);

    let add = Callback::new(move |()| {
        let subject = match kind.get_untracked() {
            CheckKind::ReplyContains | CheckKind::ReplyNotContains => phrase,
            CheckKind::ToolCalled | CheckKind::ToolNotCalled => tool,
            CheckKind::Outcome => outcome,
            CheckKind::ReplyJudge => metric,
        };
        match Check::new(kind.get_untracked(), &subject.get_untracked(), &min_score.get_untracked()) {
            Ok(check) => on_add.run(check),
            Err(why) => problem.set(Some(format!("{why}."))),
        }
    });
    let choose_kind = move |key: String| {
        kind.set(CheckKind::from_key(&key).unwrap_or(CheckKind::ReplyContains));
        problem.set(None);
    };
    // Escape closes this form alone, and not the dialog or the panel around it.
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            event.prevent_default();
            event.stop_propagation();
            on_cancel.run(());
        }
    };
    let fields = move || match kind.get() {
        CheckKind::ReplyContains | CheckKind::ReplyNotContains => view! {
            <TextLine label="Phrase" value=phrase on_submit=add />
            <p class="note own-line">
                "Letter case and formatting do not count. Text that is selected before Add check fills this in."
            </p>
        }
        .into_any(),
        CheckKind::ToolCalled | CheckKind::ToolNotCalled => {
            view! { <ToolFields tool tools on_submit=add /> }.into_any()
        }
        CheckKind::Outcome => view! {
            <Select
                label="Outcome"
                choices=choices(Expected::ALL.map(|outcome| (outcome.name(), outcome.sentence())))
                value=outcome
                on_change=move |name| outcome.set(name)
            />
        }
        .into_any(),
        CheckKind::ReplyJudge => view! { <JudgeFields metric min_score on_submit=add /> }.into_any(),
    };
    view! {
        <div class="check-form" role="group" aria-label="New check" on:keydown=on_key>
            <Select
                label="Check"
                choices=choices(CheckKind::ALL.map(|kind| (kind.key(), kind.label())))
                value=Signal::derive(move || kind.get().key().to_owned())
                on_change=choose_kind
            />
            {fields}
            {move || {
                problem
                    .get()
                    .map(|why| {
                        view! {
                            <p class="bad-text own-line" role="alert">
                                {why}
                            </p>
                        }
                    })
            }}
            <div class="inline own-line">
                <Button class="small primary" on_click=add>
                    "Add"
                </Button>
                <Button class="small" on_click=on_cancel>
                    "Cancel"
                </Button>
            </div>
        </div>
    }
}

#[component]
fn ToolFields(tool: RwSignal<String>, tools: Signal<Vec<String>>, on_submit: Callback<()>) -> impl IntoView {
    let offer = move |name: String| {
        let own = StoredValue::new(name.clone());
        view! {
            <Button
                class="small tool-name"
                pressed=move || *tool.read() == *own.read_value()
                on_click=move || tool.set(own.get_value())
            >
                {name}
            </Button>
        }
    };
    view! {
        <TextLine label="Tool" value=tool on_submit />
        <Show when=move || !tools.read().is_empty()>
            <div class="inline own-line" role="group" aria-label="Tools that were seen">
                <span class="note">"Seen:"</span>
                {move || tools.get().into_iter().map(offer).collect_view()}
            </div>
        </Show>
        <p class="note own-line">"A part of the name is enough. A write that is rejected counts as called."</p>
    }
}

#[component]
fn JudgeFields(metric: RwSignal<String>, min_score: RwSignal<String>, on_submit: Callback<()>) -> impl IntoView {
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
