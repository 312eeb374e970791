//! What can be done with all the marks that are listed.

use leptos::prelude::*;
use model::{
    format::counted,
    review::marks::{Rating, ReviewMark, csv},
    route::{AgentPage, Params},
};
use platform::transfer::download;
use state::{agent::use_agent, navigation::use_navigation};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
};

use crate::{guards::SaveAsCases, page::use_page};

#[component]
pub fn ReviewedActions() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let navigation = use_navigation();
    let dialogs = use_dialogs();
    let marks = Memo::new(move |_| page.marks_in_order());
    let good = Signal::derive(move || {
        marks.read().iter().filter(|mark| mark.rating == Rating::Good).map(|mark| mark.run.clone()).collect::<Vec<_>>()
    });
    let link = move |mark: &ReviewMark| {
        navigation.shareable(&match &mark.place {
            Some((topic, row)) => agent.link(AgentPage::Topic(topic.clone()), &Params::default().with("message", row)),
            None => agent.link(AgentPage::Run(mark.run.clone()), &Params::default()),
        })
    };
    let export = move || {
        let text = csv(marks.read_untracked().iter().map(AsRef::as_ref), &link);
        let _ = download(&format!("{}-review.csv", agent.id().encoded()), "text/csv", &text);
    };
    let ask = move || {
        let runs: Vec<_> = marks.read_untracked().iter().map(|mark| mark.run.clone()).collect();
        let text = format!(
            "This deletes {} with their notes, and puts those turns back in the queue. It cannot be undone.",
            counted(runs.len(), "mark")
        );
        dialogs.confirm(Question { title: "Delete these marks?", text, action: "Delete marks" }, move || {
            page.marks.remove(&runs)
        });
    };
    let has_none = Signal::derive(move || marks.read().is_empty());
    let label = move || match good.read().len() {
        1 => "Save the good turn as a case".into(),
        turns => format!("Save {} as cases", counted(turns, "good turn")),
    };
    view! {
        <div class="actions">
            <Show when=move || !good.read().is_empty()>
                <SaveAsCases label runs=good />
            </Show>
            <Button class="small" unavailable=has_none on_click=export>
                "Export CSV"
            </Button>
            <Button class="small quiet" unavailable=has_none on_click=ask>
                "Delete these marks"
            </Button>
        </div>
    }
}
