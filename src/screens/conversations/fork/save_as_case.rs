//! Saves the fork as a case, with its checks and the turns by which it was continued.

use api::{excerpt::excerpt, ids::Id};
use leptos::prelude::*;
use model::{
    cases::{Case, Evidence, FurtherTurn, MOST_FURTHER_TURNS},
    fork::Click,
    route::{AgentPage, Params},
};
use parts::cases::{CaseDialog, TypedCheck};
use platform::locks::unique_name;
use state::{agent::use_agent, announcer::use_announcer, cases::use_cases};
use widgets::{button::Button, fields::Select};

use super::context::use_panel;

#[component]
pub fn SaveAsCase(original: Memo<Option<Evidence>>, typed: TypedCheck) -> impl IntoView {
    let panel = use_panel();
    let agent = use_agent();
    let announcer = use_announcer();
    let library = use_cases(&agent.id()).library;
    let anchor = panel.fork.read_untracked().anchor.clone();
    let is_open = RwSignal::new(false);
    let saved = RwSignal::new(None::<Id>);
    // The id of the case to replace. It is empty for a new case.
    let replacing = RwSignal::new(String::new());
    let message = anchor.message;
    let of_this_row = Memo::new(move |_| library.at_message(message));
    let choices = move || {
        let others = of_this_row
            .get()
            .into_iter()
            .map(|case| (case.id.to_string(), format!("Replace “{}”", excerpt(&case.name))));
        [(String::new(), "A new case".to_owned())].into_iter().chain(others).collect::<Vec<_>>()
    };
    let replaced =
        move || of_this_row.get_untracked().into_iter().find(|case| case.id.as_str() == *replacing.read_untracked());
    // A case that is replaced keeps its name and its note, unless new ones are typed.
    let finish = move |typed: Case| match replaced() {
        None => Case { id: Case::new_id(&typed.name, &unique_name()), ..typed },
        Some(old) => Case {
            id: old.id.clone(),
            name: if typed.name.trim().is_empty() { old.name.clone() } else { typed.name },
            note: typed.note.filter(|note| !note.trim().is_empty()).or(old.note.clone()),
            ..typed
        },
    };
    let on_close = move |case: Option<Case>| {
        is_open.set(false);
        if let Some(case) = case {
            panel.forks.click(Click::SetChecks(panel.id, case.expect));
            panel.forks.click(Click::SetFurtherTurns(panel.id, case.then));
            announcer.say(format!("Saved the case “{}”.", excerpt(&case.name)));
            saved.set(Some(case.id));
        }
    };
    let further_turns = move || {
        panel.forks.peek(|machine| FurtherTurn::of_fork(machine.attempts_of(panel.id), &panel.then.read_untracked()))
    };
    let unnamed = move || {
        panel.fork.with_untracked(|fork| Case {
            id: Id::default(),
            name: String::new(),
            topic: anchor.topic.clone(),
            message,
            text: (fork.customer_words() != Some(&fork.text)).then(|| fork.text.clone()),
            note: None,
            expect: fork.checks.clone(),
            then: further_turns().into_iter().take(MOST_FURTHER_TURNS).collect(),
        })
    };
    let is_cut = move || further_turns().len() > MOST_FURTHER_TURNS;
    let attempts = move |then: Vec<FurtherTurn>| panel.examples(&then);
    let link = move |id: Id| agent.link(AgentPage::Cases, &Params::default().with("case", id));
    view! {
        <Button class="small" on_click=move || is_open.set(typed.take())>
            "Save as case"
        </Button>
        {move || {
            saved
                .get()
                .map(|id| {
                    view! {
                        <a class="note" href=link(id)>
                            "Show the case"
                        </a>
                    }
                })
        }}
        <Show when=move || is_open.get()>
            <CaseDialog title="Save as case" case=unnamed() original attempts before_save=finish on_close>
                <Show when=is_cut>
                    <p class="note warn-text">
                        "The fork went on for longer. A case keeps only its first five further turns."
                    </p>
                </Show>
                <Show when=move || !of_this_row.read().is_empty()>
                    <Select label="Save as" choices value=replacing on_change=move |id| replacing.set(id) />
                </Show>
            </CaseDialog>
        </Show>
    }
}
