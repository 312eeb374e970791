//! How a panel says that it is loading, empty or failed, and how a status is named.

use leptos::prelude::*;

use super::{
    controls::button,
    icon::{Icon, icon},
};
use crate::{api::runs::RunStatus, model::reliability::statistics::Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Neutral,
    Accent,
    Ok,
    Warn,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Accent => "accent",
            Self::Ok => "ok",
            Self::Warn => "warn",
            Self::Bad => "bad",
        }
    }
}

pub fn badge(label: &str, tone: Tone) -> AnyView {
    view! { <span class=format!("badge {}", tone.class())>{label.to_owned()}</span> }.into_any()
}

pub fn run_badge(status: RunStatus) -> AnyView {
    let tone = match status {
        RunStatus::Completed => Tone::Ok,
        RunStatus::Failed => Tone::Bad,
        RunStatus::InProgress | RunStatus::Waiting => Tone::Accent,
        RunStatus::Cancelled | RunStatus::Rejected | RunStatus::Unknown => Tone::Neutral,
    };
    badge(status.label(), tone)
}

pub fn verdict_badge(verdict: Verdict) -> AnyView {
    let tone = match verdict {
        Verdict::Higher => Tone::Bad,
        Verdict::Lower => Tone::Ok,
        Verdict::NoClearChange | Verdict::TooFewRuns => Tone::Neutral,
    };
    badge(verdict.label(), tone)
}

pub fn failure(title: &str, cause: String, retry: Option<Callback<()>>) -> AnyView {
    alert(title, cause, retry.map(|retry| button("Try again", "", move || retry.run(()))).into_any())
}

pub fn alert(title: &str, cause: String, way_on: AnyView) -> AnyView {
    view! {
        <div class="notice bad" role="alert">
            {icon(Icon::Warning)}
            <div class="notice-text"><strong>{title.to_owned()}</strong><p>{cause}</p></div>
            {way_on}
        </div>
    }
    .into_any()
}

pub fn notice(tone: Tone, text: impl Into<Signal<String>>, actions: AnyView) -> AnyView {
    fn build(tone: Tone, text: Signal<String>, actions: AnyView) -> AnyView {
        view! { <div class=format!("notice {}", tone.class())><p class="notice-text">{text}</p>{actions}</div> }
            .into_any()
    }
    build(tone, text.into(), actions)
}

/// A line of small print.
pub fn note(text: impl Into<String>) -> AnyView {
    paragraph("note", text.into())
}

pub fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <p class=class dir="auto">{text}</p> }.into_any()
}

pub fn span(class: &'static str, text: String) -> AnyView {
    view! { <span class=class dir="auto">{text}</span> }.into_any()
}

/// A box that exists for the stylesheet's sake.
pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn empty(title: &str, advice: &str) -> AnyView {
    view! { <div class="empty"><strong>{title.to_owned()}</strong><p>{advice.to_owned()}</p></div> }.into_any()
}

pub fn skeleton(lines: usize) -> AnyView {
    let lines: Vec<AnyView> = (0..lines).map(|_| group("", Vec::new())).collect();
    view! { <div class="skeleton" role="status" aria-label="Loading">{lines}</div> }.into_any()
}

/// Labelled figures in a row.
pub fn figures(items: Vec<(&'static str, String, Vec<String>)>) -> AnyView {
    let item = |(label, value, details): (&'static str, String, Vec<String>)| {
        let details: Vec<AnyView> =
            details.into_iter().map(|detail| view! { <dd class="note">{detail}</dd> }.into_any()).collect();
        view! { <div><dt>{label}</dt><dd class="figure">{value}</dd>{details}</div> }.into_any()
    };
    view! { <dl class="figures">{items.into_iter().map(item).collect::<Vec<_>>()}</dl> }.into_any()
}
