//! The draft was changed elsewhere while the operator had unsaved text. Neither side is lost without a click.

use leptos::prelude::*;
use model::authoring::{access::Action, editor::Editor};
use state::drafts::{Draft, use_access};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
    prompt_diff::PromptDiff,
    status::Alert,
};

use super::changes::use_settled;

#[component]
pub fn Conflict(draft: Draft) -> impl IntoView {
    let access = use_access();
    let mine = use_settled(move || draft.read(Editor::prompt).unwrap_or_default());
    let theirs =
        Memo::new(move |_| draft.source().map(|source| source.payload.prompt().to_owned()).unwrap_or_default());
    let alert = move || {
        let (title, cause) = match draft.version() {
            Some(version) => (
                "The draft was changed elsewhere, so your text is not saved",
                format!(
                    "The draft now holds another text, as {version}. Your text is still in the box above. \
                     Saving it replaces their prompt, and keeps their other changes."
                ),
            ),
            None => (
                "The draft was discarded elsewhere, so your text is not saved",
                "Your text is still in the box above. Saving it starts a new draft.".into(),
            ),
        };
        view! { <Alert title cause /> }
    };
    let dialogs = use_dialogs();
    let drop_mine = move || {
        let text = "The text box then shows their prompt. What you typed cannot be brought back.".into();
        let question = Question { title: "Drop your unsaved text?", text, action: "Drop the text" };
        dialogs.confirm(question, move || draft.revert());
    };
    let unavailable = Signal::derive(move || draft.is_busy() || !access.allows(Action::Edit));
    view! {
        {alert}
        <p class="title">"Their text"</p>
        <div class="prompt-text their-text" role="group" aria-label="Their text" tabindex="0">
            {theirs}
        </div>
        <p class="title">"From theirs to yours"</p>
        {move || view! { <PromptDiff old=theirs.get() new=mine.get() /> }}
        <div class="inline">
            <Button once=true unavailable on_click=move || draft.save_over_theirs(access)>
                "Save mine over theirs"
            </Button>
            <Button once=true on_click=drop_mine>
                "Drop mine and use theirs"
            </Button>
        </div>
    }
}
