//! The draft's prompt in a text box, for the Prompt screen and the fork panel.

mod changes;
mod conflict;
mod notices;
mod other_drafts;

pub use changes::DraftChanges;
use conflict::Conflict;
use engine::drafts::NotDiscarded;
use leptos::{html::Textarea, prelude::*};
use model::{
    authoring::{
        access::Action,
        editor::{Editor, Status},
    },
    format::counted,
};
pub use notices::OtherPromptNotice;
use notices::{CiDraftNotice, DiscardProblem, OtherPrompt, SaveProblem};
use other_drafts::OtherDrafts;
pub use other_drafts::StartFromRevision;
use platform::{keys::on_press, text::direction};
use state::{
    announcer::use_announcer,
    drafts::{Draft, DraftReading, use_access},
};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
    fields::unique_id,
    length_limit::{LengthLimit, LengthRefusal},
    status::{Badge, Empty, Notice, Skeleton, Tone},
};

use crate::loaded::LoadFailure;

/// `draft` and `reading` come from `use_draft`.
#[component]
pub fn PromptEditor(
    draft: Draft,
    reading: DraftReading,
    /// Whether the text box takes the focus when it appears.
    #[prop(optional)]
    focused: bool,
) -> impl IntoView {
    let nothing_yet = move || {
        if reading.status.has_data() {
            let advice = "Create its first revision in the console.";
            return view! { <Empty title="This agent has no revision to start from" advice /> }.into_any();
        }
        reading.is_loading().then(|| view! { <Skeleton lines=6 /> }).into_any()
    };
    view! {
        <div class="prompt-editor stack">
            <LoadFailure query=reading what="your draft" />
            <CiDraftNotice draft />
            <Show when=move || draft.status().is_some() fallback=nothing_yet>
                <Form draft focused />
            </Show>
            <OtherDrafts draft reading />
        </div>
    }
}

#[component]
fn Form(draft: Draft, focused: bool) -> impl IntoView {
    let access = use_access();
    let announcer = use_announcer();
    let id = unique_id();
    let why_off = Memo::new(move |_| draft.why_not_editable(access));
    let text = Memo::new(move |_| draft.read(Editor::text).unwrap_or_default());
    let text_box = NodeRef::<Textarea>::new();
    // Setting the value while the reader types would cost them their undo history.
    Effect::new(move || {
        if let Some(text_box) = text_box.get().filter(|text_box| text_box.value() != *text.read()) {
            text_box.set_value(&text.read());
        }
        text.track();
    });
    Effect::new(move || {
        if let Some(text_box) = text_box.get().filter(|_| focused) {
            let _ = text_box.set_selection_range(0, 0);
            let _ = text_box.focus();
        }
    });
    let save = move || draft.save(access, move || announcer.say("The draft is saved.".into()));
    let on_key = on_press(move |press| {
        if matches!(press.command(), Some("s" | "Enter")) {
            press.take();
            if !press.is_repeat() {
                save();
            }
        }
    });
    let limit = LengthLimit::default();
    let cannot_save = move || why_off.read().is_some() || draft.is_busy() || draft.status() != Some(Status::Unsaved);
    let discarded = RwSignal::new(None);
    view! {
        <div class="inline spread">
            <label class="title" for=id.clone()>
                "System prompt"
            </label>
            <div class="inline">
                <span class="note">{move || size_of(&text.read())}</span>
                {move || draft.status().map(|status| view! { <StatusBadge status /> })}
            </div>
        </div>
        <textarea
            node_ref=text_box
            id=id
            dir=move || direction(&text.read())
            spellcheck="false"
            readonly=move || why_off.read().is_some()
            on:input=move |event| draft.type_text(event_target_value(&event))
            on:beforeinput=move |event| limit.check(&event)
            on:keydown=on_key
        ></textarea>
        <LengthRefusal limit />
        <div class="inline">
            <Button class="primary" once=true unavailable=Signal::derive(cannot_save) on_click=save>
                "Save draft"
            </Button>
            <span class="note pointer-only">"Ctrl or Cmd + S. Saving changes nothing for customers."</span>
            <div class="actions">
                <RevertButton draft />
                <DiscardButton draft discarded />
            </div>
        </div>
        {move || why_off.get().map(|text| view! { <Notice text /> })}
        <SaveProblem draft />
        <DiscardProblem discarded />
        <Show when=move || draft.status() == Some(Status::Conflict)>
            <Conflict draft />
        </Show>
        <OtherPrompt draft />
    }
}

fn size_of(text: &str) -> String {
    format!("{}, {}", counted(text.chars().count(), "character"), counted(text.lines().count(), "line"))
}

#[component]
fn StatusBadge(status: Status) -> impl IntoView {
    let (label, tone) = match status {
        Status::NoDraft => ("No draft yet".into(), Tone::Neutral),
        Status::Saved(version) => (format!("Saved as {version}"), Tone::Ok),
        Status::Unsaved | Status::Conflict => ("Unsaved".into(), Tone::Warn),
        Status::Saving => ("Saving…".into(), Tone::Accent),
    };
    view! { <Badge label tone /> }
}

#[component]
fn RevertButton(draft: Draft) -> impl IntoView {
    let dialogs = use_dialogs();
    let ask = move || {
        let text = "The text box goes back to what is saved.".into();
        dialogs.confirm(Question { title: "Drop your unsaved text?", text, action: "Drop the text" }, move || {
            draft.revert()
        });
    };
    let unavailable = Signal::derive(move || draft.status() != Some(Status::Unsaved));
    view! {
        <Button class="quiet" unavailable on_click=ask>
            "Revert"
        </Button>
    }
}

#[component]
fn DiscardButton(draft: Draft, discarded: RwSignal<Option<NotDiscarded>>) -> impl IntoView {
    let access = use_access();
    let dialogs = use_dialogs();
    let ask = move || {
        let Some(seen) = untrack(|| draft.source()?.identity()) else { return };
        let text = format!(
            "Your draft on revision {} is deleted, here and in the console, with all its changes and any unsaved text. \
             This cannot be undone. Published revisions stay.",
            seen.version.base
        );
        dialogs.confirm(Question { title: "Discard the draft?", text, action: "Discard draft" }, move || {
            // The editor can go while the question is open.
            if discarded.is_disposed() {
                return;
            }
            discarded.set(None);
            draft.discard(access, seen, move |problem| {
                discarded.try_set(Some(problem));
            });
        });
    };
    let unavailable =
        Signal::derive(move || draft.version().is_none() || draft.is_busy() || !access.allows(Action::Edit));
    view! {
        <Button class="quiet" unavailable on_click=ask>
            "Discard draft"
        </Button>
    }
}
