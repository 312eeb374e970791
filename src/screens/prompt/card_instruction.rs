//! Finishes a click on Apply to draft: puts a card's instruction into the editor, as unsaved text.

use leptos::prelude::*;
use model::{
    authoring::editor::Editor,
    review::cards::{Instruction, NotApplied},
};
use platform::focus::bring_into_view;
use state::drafts::use_access;
use widgets::{
    button::Button,
    status::{Alert, Notice, Tone},
};

use crate::screen::use_page;

#[derive(Clone, PartialEq)]
enum Applying {
    WaitingForTheDraft,
    /// With the text that the editor had before, and the text that it has now.
    Applied(String, String),
    Needless,
    Refused(String),
    Over,
}

#[component]
pub fn CardInstruction(instruction: Instruction) -> impl IntoView {
    let page = use_page();
    let access = use_access();
    let draft = page.draft;
    let instruction = StoredValue::new(instruction);
    let state = RwSignal::new(Applying::WaitingForTheDraft);
    let apply = move |text: String| {
        if let Some(why) = draft.why_not_editable(access) {
            return Applying::Refused(why);
        }
        match instruction.read_value().applied_to(&text) {
            Ok(new) => {
                draft.type_text(new.clone());
                Applying::Applied(text, new)
            }
            Err(NotApplied::AlreadyThere) => Applying::Needless,
            Err(why) => Applying::Refused(why.to_string()),
        }
    };
    Effect::new(move || {
        // An editor from an earlier visit may hold an older draft.
        let is_read = page.draft_reading.status.has_data() && !page.draft_reading.is_loading();
        let text = draft.read(Editor::text).filter(|_| is_read);
        let has_moved_on = |new: &String| text.as_ref().is_some_and(|text| text != new) || !draft.has_unsaved_text();
        match (state.get_untracked(), text.clone()) {
            _ if !page.is_editing() => state.set(Applying::Over),
            (Applying::WaitingForTheDraft, Some(text)) => state.set(untrack(|| apply(text))),
            (Applying::Applied(_, new), _) if has_moved_on(&new) => state.set(Applying::Over),
            _ => {}
        }
    });
    move || match state.get() {
        Applying::WaitingForTheDraft | Applying::Over => None,
        Applying::Needless => Some(view! { <Notice text=NotApplied::AlreadyThere.to_string() /> }.into_any()),
        Applying::Refused(cause) => Some(view! { <Refused cause instruction=instruction.get_value() /> }.into_any()),
        Applying::Applied(old, _) => {
            let place = if instruction.read_value().replaces.is_some() { "in" } else { "at the end of" };
            let text = format!(
                "The instruction of Fruxon's reviewer is {place} the prompt below, as unsaved text. A model wrote it, \
                 so read the diff. Then save the draft, and test it in a fork."
            );
            let undo = move || draft.type_text(old.clone());
            Some(
                view! {
                    <Notice tone=Tone::Accent text>
                        <Button class="small" on_click=|| bring_into_view(".prompt-diff")>
                            "Show the diff"
                        </Button>
                        <Button class="small" on_click=undo>
                            "Take it out again"
                        </Button>
                    </Notice>
                }
                .into_any(),
            )
        }
    }
}

#[component]
fn Refused(cause: String, instruction: Instruction) -> impl IntoView {
    let Instruction { text, replaces } = instruction;
    let replaced = replaces.filter(|old| !old.is_empty()).map(|text| {
        view! {
            <p class="note">"The reviewer would replace:"</p>
            <pre class="code">{text}</pre>
        }
    });
    view! {
        <Alert title="The reviewer's instruction was not applied" cause>
            <div class="own-line stack">
                {replaced} <p class="note">"The reviewer's instruction:"</p> <pre class="code">{text}</pre>
            </div>
        </Alert>
    }
}
