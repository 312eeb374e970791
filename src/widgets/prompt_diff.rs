//! Two versions of an agent against each other: the prompt word by word, and the rest as a list of paths.

use api::payload::Payload;
use leptos::prelude::*;
use model::{
    authoring::{
        changes::{SettingChange, can_be_compared, other_changes},
        diff::{Piece, TextDiff},
    },
    format::{count, counted},
    invisible::named,
};

use crate::{button::Button, status::Notice};

/// A change to every line of a large prompt has thousands of pieces, so they come in steps.
const PIECES_AT_ONCE: usize = 600;
const SETTINGS_AT_ONCE: usize = 20;
/// Longer texts among the settings get a word diff.
const LONGEST_PLAIN_VALUE: usize = 120;

#[component]
pub fn PayloadDiff(old: Payload, new: Payload) -> impl IntoView {
    if !can_be_compared(&old, &new) {
        return view! { <CannotCompare /> }.into_any();
    }
    view! {
        <PromptDiff old=old.prompt().to_owned() new=new.prompt().to_owned() />
        <SettingChanges old new />
    }
    .into_any()
}

#[component]
pub fn CannotCompare() -> impl IntoView {
    let text = "Cannot be compared: at least one of the two is in an older format, whose prompt and settings Retake \
                cannot read. The Fruxon console shows them.";
    view! { <Notice text /> }
}

#[component]
pub fn PromptDiff(old: String, new: String) -> impl IntoView {
    if old == new {
        return view! { <p class="note">"The prompt is the same."</p> }.into_any();
    }
    let diff = TextDiff::between(&old, &new);
    view! {
        <p class="note">
            {format!(
                "The prompt differs in {}. Removed text is struck out, and new text is underlined.",
                counted(diff.places(), "place"),
            )}
        </p>
        <Pieces diff />
    }
    .into_any()
}

#[component]
fn Pieces(diff: TextDiff) -> impl IntoView {
    let total = diff.pieces.len();
    let wanted = RwSignal::new(PIECES_AT_ONCE);
    let pieces = StoredValue::new(diff.pieces);
    let step = move |start: usize| {
        pieces.read_value().iter().skip(start).take(PIECES_AT_ONCE).cloned().map(piece).collect_view()
    };
    view! {
        <div class="prompt-text prompt-diff">
            <For each=move || (0..wanted.get().min(total)).step_by(PIECES_AT_ONCE) key=|start| *start children=step />
        </div>
        <Show when=move || wanted.get() < total>
            <div class="inline">
                <Button class="small" on_click=move || *wanted.write() += PIECES_AT_ONCE>
                    "Show more changes"
                </Button>
            </div>
        </Show>
    }
}

fn piece(piece: Piece) -> AnyView {
    match piece {
        Piece::Same(text) => text.into_any(),
        Piece::Folded(text) => view! { <Folded text /> }.into_any(),
        Piece::Changed { removed, added } => view! {
            {(!removed.is_empty()).then(|| view! { <del>{visible(removed)}</del> })}
            {(!added.is_empty()).then(|| view! { <ins>{visible(added)}</ins> })}
        }
        .into_any(),
    }
}

/// A change to white space alone, or to a character with no shape, could not be seen.
fn visible(text: String) -> String {
    let text = named(&text);
    if !text.trim().is_empty() {
        return text;
    }
    text.replace(' ', "·").replace('\t', "→").replace('\r', "␍").replace('\n', "↵\n")
}

#[component]
fn Folded(text: String) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let amount = match text.lines().count() {
        1 => format!("{} unchanged characters", count(text.chars().count() as u64)),
        lines => counted(lines, "unchanged line"),
    };
    view! {
        <button
            type="button"
            class="fold"
            aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.set(!is_open.get())
        >
            {move || format!("{} {amount}", if is_open.get() { "Hide" } else { "Show" })}
        </button>
        {move || is_open.get().then(|| text.clone())}
    }
}

#[component]
pub fn SettingChanges(old: Payload, new: Payload) -> impl IntoView {
    let changes = other_changes(&old, &new);
    if changes.is_empty() {
        return view! { <p class="note">"The model, tools and parameters are the same."</p> }.into_any();
    }
    let total = changes.len();
    let wanted = RwSignal::new(SETTINGS_AT_ONCE);
    view! {
        <p class="note">{format!("{} besides the prompt:", counted(total, "change"))}</p>
        <ul class="setting-changes" aria-label="Other changes">
            {move || {
                changes.iter().take(wanted.get()).cloned().map(|change| view! { <Setting change /> }).collect_view()
            }}
        </ul>
        <Show when=move || wanted.get() < total>
            <div class="inline">
                <Button class="small" on_click=move || wanted.set(total)>
                    {format!("Show all {}", count(total as u64))}
                </Button>
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn Setting(change: SettingChange) -> impl IntoView {
    let values = match change.texts {
        Some((old, new)) if old.len().max(new.len()) > LONGEST_PLAIN_VALUE => {
            view! { <Pieces diff=TextDiff::between(&old, &new) /> }.into_any()
        }
        _ => {
            let verb = match (&change.old, &change.new) {
                (None, _) => Some("Added "),
                (_, None) => Some("Removed "),
                _ => None,
            };
            view! {
                <p>
                    <span class="muted">{verb}</span>
                    {change.old.map(|old| view! { <del>{named(&old)}</del> })}
                    {verb.is_none().then_some(" → ")}
                    {change.new.map(|new| view! { <ins>{named(&new)}</ins> })}
                </p>
            }
            .into_any()
        }
    };
    view! {
        <li>
            <code>{change.path}</code>
            {values}
        </li>
    }
}
