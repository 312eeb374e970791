//! Two texts, or two lists of tool calls, against each other. A change is never shown by colour alone.

use leptos::prelude::*;

pub use super::workbench::Layout;
use crate::{
    model::{
        compare::{
            Change,
            tools::{self, CallChange},
            words::{self, WordDiff},
        },
        transcript::markdown::wording,
    },
    ui::browser::text,
    ui::widgets::{
        message_text::prose,
        status::{Tone, badge, group, note, span},
    },
};

/// Each side is a name and a text.
pub fn texts((old_name, old): (&str, &str), (new_name, new): (&str, &str), layout: Layout) -> AnyView {
    let side = |name: &str, text: AnyView| group("diff-side", vec![note(name), text]);
    let both = |old: AnyView, new: AnyView| group("diff-sides", vec![side(old_name, old), side(new_name, new)]);
    let plainly = |why: &'static str| vec![note(why), both(prose(old), prose(new))].into_any();
    if layout == Layout::NoDiff {
        return both(prose(old), prose(new));
    }
    match words::diff(&wording(old), &wording(new), text::words) {
        WordDiff::Pieces(pieces) if layout == Layout::Inline => {
            side(&format!("From {old_name} to {new_name}"), marked(&pieces, None))
        }
        WordDiff::Pieces(pieces) => both(marked(&pieces, Some(Change::Added)), marked(&pieces, Some(Change::Removed))),
        WordDiff::Identical if old == new => plainly("The two are identical."),
        WordDiff::Identical => plainly("The two differ in formatting only."),
        WordDiff::LittleInCommon => plainly("The two share little, so both are shown plainly."),
        WordDiff::TooLong => plainly("These are too long to compare word by word, so both are shown plainly."),
    }
}

fn marked(pieces: &[(Change, String)], leave_out: Option<Change>) -> AnyView {
    let piece = |(change, text): &(Change, String)| match change {
        Change::Same => text.clone().into_any(),
        Change::Removed => view! { <del>{text.clone()}</del> }.into_any(),
        Change::Added => view! { <ins>{text.clone()}</ins> }.into_any(),
    };
    let pieces: Vec<AnyView> = pieces.iter().filter(|(change, _)| Some(*change) != leave_out).map(piece).collect();
    view! { <div class="plain" dir="auto">{pieces}</div> }.into_any()
}

pub fn tools(baseline: &str, theirs: Option<&[String]>, ours: &[String], may_lack_some: bool) -> AnyView {
    let Some(theirs) = theirs else {
        return note("Production's trace is not at hand, so the tool calls cannot be compared.");
    };
    if theirs.is_empty() && ours.is_empty() {
        let seen = if may_lack_some { " were seen" } else { "" };
        return note(format!("No tool calls{seen}, as in {baseline}."));
    }
    let call = |(change, name): (CallChange, String)| {
        let (label, tone) = match change {
            CallChange::Missing if may_lack_some => ("Not seen", Tone::Neutral),
            CallChange::Same => (change.label(), Tone::Neutral),
            CallChange::Added => (change.label(), Tone::Accent),
            CallChange::Missing | CallChange::Moved => (change.label(), Tone::Warn),
        };
        group("inline", vec![badge(label, tone), span("tool-name", name)])
    };
    let mut parts = vec![note(format!("Tools against {baseline}, by name only:"))];
    parts.extend(tools::diff(theirs, ours).into_iter().map(call));
    group("tool-diff", parts)
}
