//! The draft in the fork panel: its editor beside the replies, and the question before a Send with unsaved text.

use leptos::prelude::*;
use model::{
    authoring::{access::Action, editor::Status},
    fork::Sides,
};
use parts::on_demand::OnDemand;
use state::{
    agent::use_agent,
    drafts::{Draft, use_access},
    session::use_session,
};
use widgets::{button::Button, dialog::Dialog};

use super::context::use_panel;
use crate::fork_link::ForkModules;

#[derive(Clone, Copy)]
pub struct Drafting {
    pub draft: Draft,
    is_editing: RwSignal<bool>,
    is_asking: RwSignal<bool>,
}

impl Drafting {
    /// The draft is read only once its editor opens, which it does by itself where there is unsaved text.
    pub fn start() -> Self {
        let draft = Draft::of(use_session(), &use_agent().id());
        Self { draft, is_editing: RwSignal::new(untrack(|| draft.has_unsaved_text())), is_asking: RwSignal::new(false) }
    }

    /// Whether a Send has to wait for the answer to [`UnsavedTextQuestion`].
    pub fn asks_first(self) -> bool {
        let has_unsaved_text = untrack(|| self.draft.has_unsaved_text());
        self.is_asking.set(has_unsaved_text);
        has_unsaved_text
    }
}

#[component]
pub fn EditPromptButton(drafting: Drafting) -> impl IntoView {
    let is_editing = drafting.is_editing;
    view! {
        <div class="actions">
            <Show when=move || drafting.draft.has_unsaved_text()>
                <span class="note warn-text">"The prompt has unsaved text."</span>
            </Show>
            <Button pressed=is_editing on_click=move || is_editing.set(!is_editing.get_untracked())>
                "Edit prompt"
            </Button>
        </div>
    }
}

#[component]
pub fn DraftPaneOnDemand(drafting: Drafting) -> impl IntoView {
    let module = expect_context::<ForkModules>().draft_pane;
    view! {
        <Show when=move || drafting.is_editing.get()>
            <OnDemand module props=() what="the editor" />
        </Show>
    }
}

#[component]
pub fn UnsavedTextQuestion(drafting: Drafting, #[prop(into)] on_send: Callback<()>) -> impl IntoView {
    let panel = use_panel();
    let access = use_access();
    let Drafting { draft, is_editing, is_asking } = drafting;
    let close = Callback::new(move |()| is_asking.set(false));
    let send_as_it_is = move || {
        close.run(());
        on_send.run(());
    };
    let save_and_send = move || {
        close.run(());
        // The editor shows a failed save or a conflict, and nothing is sent then.
        is_editing.set(true);
        draft.save(access, move || on_send.try_run(()).unwrap_or_default());
    };
    let cannot_save = move || draft.status() != Some(Status::Unsaved) || !access.allows(Action::Edit);
    let effect = move || match panel.fork.read().sides {
        Sides::Deployed => {
            "This Send runs the deployed revision only. To test your text, save it and pick Draft or Both."
        }
        _ => "A fork runs the draft as it was last saved, so this Send would not test your text.",
    };
    view! {
        <Show when=move || is_asking.get()>
            <Dialog title="The prompt has unsaved text" on_close=close>
                <p>{effect}</p>
                <div class="actions">
                    <Button on_click=close>"Cancel"</Button>
                    <Button once=true on_click=send_as_it_is>
                        "Send without saving"
                    </Button>
                    <Button class="primary" once=true unavailable=cannot_save on_click=save_and_send>
                        "Save and send"
                    </Button>
                </div>
            </Dialog>
        </Show>
    }
}
