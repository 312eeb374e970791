//! A first turn's reply and tools, against the original's or another attempt's.

use leptos::prelude::*;
use model::{
    compare::{
        DiffKind,
        tools::{self, CallChange},
        words::{self, WordDiff},
    },
    fork::{AttemptId, DiffLayout, Turn},
    format::counted,
    transcript::reading::{same_wording, wording},
};
use widgets::{
    diff::{Layout, TextDiff},
    message_text::MessageText,
    status::{Badge, Tone},
};

use super::context::use_panel;

/// With more calls than this, a list of their changes is too long to read and too slow to work out.
const MOST_COMPARED_CALLS: usize = 40;

#[component]
pub fn ComparedReply(attempt: AttemptId, name: Memo<String>, reply: Memo<Option<String>>) -> impl IntoView {
    let panel = use_panel();
    let layout = Memo::new(move |_| panel.fork.read().layout);
    move || {
        let new = reply.get()?;
        let baseline = panel.baseline.read();
        let Some(old) = baseline.reply.clone().filter(|_| baseline.attempt != Some(attempt)) else {
            return Some(view! { <MessageText text=new /> }.into_any());
        };
        let doubt = if baseline.is_uncertain { " (which may be a blocked send)" } else { "" };
        let old_name = format!("{}{doubt}", baseline.name);
        let both = |layout: Layout| {
            view! { <TextDiff old_name=old_name.clone() old=old.clone() new_name=name.get() new=new.clone() layout /> }
        };
        Some(match layout.get() {
            DiffLayout::NoDiff => view! { <MessageText text=new /> }.into_any(),
            DiffLayout::Changes => view! { <NewWords old_name old new /> }.into_any(),
            DiffLayout::Inline => both(Layout::Inline).into_any(),
            DiffLayout::SideBySide => both(Layout::SideBySide).into_any(),
        })
    }
}

/// The reply alone, with the words marked that the other one lacks.
#[component]
fn NewWords(old_name: String, old: String, new: String) -> impl IntoView {
    let old_name = if old_name == "Original" { "the original".into() } else { old_name };
    let diff = if same_wording(&old, &new) {
        WordDiff::Identical
    } else {
        words::diff(&wording(&old), &wording(&new), platform::text::words)
    };
    let remark = match diff {
        WordDiff::Pieces(pieces) if pieces.iter().any(|(change, _)| *change == DiffKind::Added) => {
            let pieces = pieces.into_iter().filter_map(|(change, text)| match change {
                DiffKind::Same => Some(text.into_any()),
                DiffKind::Added => Some(view! { <ins>{text}</ins> }.into_any()),
                DiffKind::Removed => None,
            });
            return view! {
                <div class="plain" dir="auto">
                    {pieces.collect_view()}
                </div>
            }
            .into_any();
        }
        WordDiff::Pieces(_) => format!("It has no new words, and leaves out some of those in {old_name}."),
        WordDiff::Identical if old == new => format!("Identical to {old_name}."),
        WordDiff::Identical => format!("It differs from {old_name} in formatting only."),
        WordDiff::LittleInCommon => format!("It shares few words with {old_name}."),
        WordDiff::TooLong => format!("It is too long to compare with {old_name} word by word."),
    };
    view! {
        <MessageText text=new />
        <p class="note">{remark}</p>
    }
    .into_any()
}

#[component]
pub fn ComparedTools(attempt: AttemptId) -> impl IntoView {
    let panel = use_panel();
    let called = Memo::new(move |_| {
        let calls = |turn: &Turn| (turn.tool_names(), turn.may_lack_steps(), !turn.failed_calls().is_empty());
        let once_ended = |turn: &Turn| turn.outcome().map(|_| calls(turn));
        panel.read_turn(attempt, 0, once_ended).flatten()
    });
    // The original's calls still count where it left no reply to compare.
    let against = Memo::new(move |_| {
        let baseline = panel.baseline.read();
        let is_chosen = baseline.attempt.is_some_and(|id| id != attempt && Some(id) == panel.fork.read().compare_with);
        if is_chosen {
            (baseline.name.clone(), baseline.tools.clone())
        } else {
            ("the original".to_owned(), panel.original.read().tool_names())
        }
    });
    move || {
        let (ours, may_lack_some, has_failures) = called.get()?;
        let (name, theirs) = against.get();
        let seen = if may_lack_some { " seen" } else { "" };
        let listed = || match ours.len() {
            1..=3 => format!("Tools{seen}: {}", ours.join(", ")),
            0 => format!("No tool calls{seen}"),
            calls => format!("{}{seen}", counted(calls, "tool call")),
        };
        let remark = match theirs {
            None => format!("{}. Those of {name} are not known, so they cannot be compared.", listed()),
            Some(theirs) if theirs.len().max(ours.len()) > MOST_COMPARED_CALLS => {
                format!("{}, against {} in {name}.", listed(), theirs.len())
            }
            Some(theirs) => match tools::diff(&theirs, &ours) {
                calls if calls.iter().any(|(change, _)| *change != CallChange::Same) => {
                    return Some(view! { <ToolChanges name calls may_lack_some /> }.into_any());
                }
                _ if may_lack_some => format!("{}. Others may have been missed, so they cannot be compared.", listed()),
                _ if has_failures => format!("{}. Not every call worked.", listed()),
                _ => format!("{}, as in {name}.", listed()),
            },
        };
        Some(
            view! {
                <p class="note" dir="auto">
                    {remark}
                </p>
            }
            .into_any(),
        )
    }
}

#[component]
fn ToolChanges(name: String, calls: Vec<(CallChange, String)>, may_lack_some: bool) -> impl IntoView {
    let changes = calls.into_iter().filter(|(change, _)| *change != CallChange::Same).map(|(change, tool)| {
        let (label, tone) = match change {
            CallChange::Missing if may_lack_some => ("Not seen", Tone::Neutral),
            CallChange::Added => (change.label(), Tone::Accent),
            _ => (change.label(), Tone::Warn),
        };
        view! {
            <div class="inline">
                <Badge label tone />
                <span class="tool-name" dir="auto">
                    {tool}
                </span>
            </div>
        }
    });
    view! {
        <div class="tool-diff">
            <p class="note">{format!("Tools against {name}:")}</p>
            {changes.collect_view()}
        </div>
    }
}
