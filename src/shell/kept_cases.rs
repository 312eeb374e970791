//! After Disconnect: says that saved cases stay in the browser, and offers to delete them.

use api::ids::Id;
use leptos::prelude::*;
use model::format::counted;
use state::{
    cases::{count_saved, delete_saved},
    sessions::use_sessions,
};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
    status::Notice,
};

#[component]
pub fn KeptCases() -> impl IntoView {
    let sessions = use_sessions();
    let dialogs = use_dialogs();
    // The workspace that was just left, with the number of its cases.
    let kept = RwSignal::new(None::<(Id, usize)>);
    Effect::new(move |last: Option<Option<Id>>| {
        let connected = sessions.current().map(|session| session.workspace());
        let left = last.flatten().filter(|_| connected.is_none());
        kept.set(left.map(|workspace| (workspace.clone(), count_saved(&workspace))).filter(|(_, cases)| *cases > 0));
        connected
    });
    let ask = move || {
        let Some((workspace, cases)) = kept.get_untracked() else { return };
        let text = format!("This deletes {}. Only an exported file can bring them back.", counted(cases, "case"));
        dialogs.confirm(Question { title: "Delete the saved cases?", text, action: "Delete" }, move || {
            delete_saved(&workspace);
            kept.set(None);
        });
    };
    move || {
        let (workspace, cases) = kept.get()?;
        let text = format!("This browser keeps {} of “{workspace}” for your next visit.", counted(cases, "saved case"));
        Some(view! {
            <Notice text>
                <Button class="small" on_click=ask>
                    "Delete saved cases"
                </Button>
            </Notice>
        })
    }
}
