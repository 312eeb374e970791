//! Two texts, or two lists of tool calls, against each other. A change is never shown by colour alone.

use leptos::prelude::*;
use model::{
    compare::{
        DiffKind,
        tools::{self, CallChange},
        words::{self, WordDiff},
    },
    invisible::named,
    transcript::reading::{same_wording, wording},
};

use crate::{
    message_text::{MessageText, PlainText},
    status::{Badge, Tone},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layout {
    #[default]
    SideBySide,
    Inline,
    /// Both replies as the customer would see them.
    NoDiff,
}

#[component]
pub fn TextDiff(
    #[prop(into)] old_name: String,
    #[prop(into)] old: String,
    #[prop(into)] new_name: String,
    #[prop(into)] new: String,
    layout: Layout,
    /// For a text that a model reads, to which markup and spacing matter too.
    #[prop(optional)]
    as_written: bool,
) -> impl IntoView {
    let diff = match layout {
        Layout::NoDiff => None,
        _ if as_written => Some(words::diff(&old, &new, platform::text::words)),
        _ if same_wording(&old, &new) => Some(WordDiff::Identical),
        _ => Some(words::diff(&wording(&old), &wording(&new), platform::text::words)),
    };
    let whole = move |text: String| {
        if as_written { view! { <PlainText text /> }.into_any() } else { view! { <MessageText text /> }.into_any() }
    };
    let why_plain = match diff {
        Some(WordDiff::Pieces(pieces)) if layout == Layout::Inline => {
            return view! {
                <DiffColumn name=format!("From {old_name} to {new_name}")>
                    <Marked pieces as_written />
                </DiffColumn>
            }
            .into_any();
        }
        Some(WordDiff::Pieces(pieces)) => {
            let old_pieces = pieces.clone();
            return view! {
                <div class="diff-sides">
                    <DiffColumn name=old_name>
                        <Marked pieces=old_pieces as_written leave_out=DiffKind::Added />
                    </DiffColumn>
                    <DiffColumn name=new_name>
                        <Marked pieces as_written leave_out=DiffKind::Removed />
                    </DiffColumn>
                </div>
            }
            .into_any();
        }
        Some(WordDiff::Identical) if old == new => Some("The two are identical."),
        Some(WordDiff::Identical) => Some("The two differ in formatting only."),
        Some(WordDiff::LittleInCommon) => Some("The two share little, so both are shown plainly."),
        Some(WordDiff::TooLong) => Some("These are too long to compare word by word, so both are shown plainly."),
        None => None,
    };
    view! {
        {why_plain.map(|why| view! { <p class="note">{why}</p> })}
        <div class="diff-sides">
            <DiffColumn name=old_name>{whole(old)}</DiffColumn>
            <DiffColumn name=new_name>{whole(new)}</DiffColumn>
        </div>
    }
    .into_any()
}

#[component]
fn DiffColumn(name: String, children: Children) -> impl IntoView {
    view! {
        <div class="diff-side">
            <p class="note">{name}</p>
            {children()}
        </div>
    }
}

#[component]
fn Marked(
    pieces: Vec<(DiffKind, String)>,
    as_written: bool,
    #[prop(optional)] leave_out: Option<DiffKind>,
) -> impl IntoView {
    let changed = |text: String| if as_written { named(&text) } else { text };
    let pieces =
        pieces.into_iter().filter(|(change, _)| Some(*change) != leave_out).map(|(change, text)| match change {
            DiffKind::Same => text.into_any(),
            DiffKind::Removed => view! { <del>{changed(text)}</del> }.into_any(),
            DiffKind::Added => view! { <ins>{changed(text)}</ins> }.into_any(),
        });
    view! {
        <div class="plain" dir="auto">
            {pieces.collect_view()}
        </div>
    }
}

#[component]
pub fn ToolDiff(
    #[prop(into)] baseline: String,
    /// `None` where the baseline's calls are not known.
    theirs: Option<Vec<String>>,
    ours: Vec<String>,
    /// A gap in the stream may have hidden some of ours.
    #[prop(optional)]
    may_lack_some: bool,
) -> impl IntoView {
    let Some(theirs) = theirs else {
        return view! { <p class="note">"The original run's tool calls are not known, so they cannot be compared."</p> }
            .into_any();
    };
    if theirs.is_empty() && ours.is_empty() {
        let text = match may_lack_some {
            true => "No tool calls were seen, but some may have been missed.".into(),
            false => format!("No tool calls, as in {baseline}."),
        };
        return view! { <p class="note">{text}</p> }.into_any();
    }
    let calls = tools::diff(&theirs, &ours).into_iter().map(|(change, name)| {
        let (label, tone) = match change {
            CallChange::Missing if may_lack_some => ("Not seen", Tone::Neutral),
            CallChange::Same => (change.label(), Tone::Neutral),
            CallChange::Added => (change.label(), Tone::Accent),
            CallChange::Missing | CallChange::Moved => (change.label(), Tone::Warn),
        };
        view! {
            <div class="inline">
                <Badge label tone />
                <span class="tool-name" dir="auto">
                    {name}
                </span>
            </div>
        }
    });
    view! {
        <div class="tool-diff">
            <p class="note">{format!("Tools against {baseline}, by name only:")}</p>
            {calls.collect_view()}
        </div>
    }
    .into_any()
}
