//! The dialog in which a case is named and edited.

use leptos::prelude::*;
use model::cases::Case;
use state::cases::Library;
use widgets::{button::Button, dialog::Dialog, text_fields::TextBox, text_line::TextLine};

use super::CheckEditor;

/// The children stand above its buttons.
#[component]
pub fn CaseDialog(
    title: &'static str,
    /// What the fields start as.
    case: Case,
    library: Library,
    #[prop(into)] tools: Signal<Vec<String>>,
    /// Has the last word on the case, as to give a new one its id.
    #[prop(optional, into)]
    before_save: Option<Callback<Case, Case>>,
    /// Told of the case that was saved, or of `None` after Cancel.
    #[prop(into)]
    on_close: Callback<Option<Case>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let name = RwSignal::new(case.name.clone());
    let checks = RwSignal::new(case.expect.clone());
    let [text, note] = [&case.text, &case.note].map(|given| RwSignal::new(given.clone().unwrap_or_default()));
    let problem = RwSignal::new(None);
    let save = Callback::new(move |()| {
        let typed = Case {
            name: name.get_untracked(),
            text: Some(text.get_untracked()),
            note: Some(note.get_untracked()),
            expect: checks.get_untracked(),
            ..case.clone()
        };
        let typed = match before_save {
            Some(finish) => finish.run(typed),
            None => typed,
        };
        let saved =
            typed.tidied().map_err(String::from).and_then(|case| library.save(vec![case.clone()]).map(|()| case));
        match saved {
            Ok(case) => on_close.run(Some(case)),
            Err(why) => problem.set(Some(why)),
        }
    });
    view! {
        <Dialog title class="case-dialog" on_close=move || on_close.run(None)>
            <TextLine label="Name" value=name on_submit=save />
            <TextBox label="Note" value=note on_edit=move |typed| note.set(typed) on_submit=save />
            <div>
                <TextBox label="Edited message" value=text on_edit=move |typed| text.set(typed) on_submit=save />
                <p class="note">
                    "While this is empty, the customer's own words are sent. Retake does not store those."
                </p>
            </div>
            <CheckEditor checks on_change=move |changed| checks.set(changed) tools />
            <Show when=move || checks.read().is_empty()>
                <p class="note warn-text">
                    "With no check, a run shows this case's replies, but cannot pass or fail it."
                </p>
            </Show>
            {children.map(|children| children())}
            {move || {
                problem
                    .get()
                    .map(|why| {
                        view! {
                            <p class="bad-text" role="alert">
                                {why}
                            </p>
                        }
                    })
            }}
            <div class="actions">
                <Button on_click=move || on_close.run(None)>"Cancel"</Button>
                <Button class="primary" once=true on_click=save>
                    "Save case"
                </Button>
            </div>
        </Dialog>
    }
}
