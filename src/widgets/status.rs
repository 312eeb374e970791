//! How a panel says that it is loading, empty or failed, and how a status is named.

use api::{runs::RunStatus, topics::TopicState};
use leptos::prelude::*;
use model::reliability::statistics::Trend;

use crate::{
    button::Button,
    icon::{Icon, Shape},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Neutral,
    Accent,
    Ok,
    Warn,
    Bad,
    /// Worse than `Bad`, and filled so that the two can be told apart at a glance.
    Severe,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Accent => "accent",
            Self::Ok => "ok",
            Self::Warn => "warn",
            Self::Bad => "bad",
            Self::Severe => "severe",
        }
    }
}

#[component]
pub fn Badge(#[prop(into)] label: String, #[prop(optional)] tone: Tone) -> impl IntoView {
    view! { <span class=format!("badge {}", tone.class())>{label}</span> }
}

#[component]
pub fn RunBadge(status: RunStatus) -> impl IntoView {
    let tone = match status {
        RunStatus::Completed => Tone::Ok,
        RunStatus::Failed => Tone::Bad,
        RunStatus::InProgress | RunStatus::Waiting => Tone::Accent,
        RunStatus::Cancelled | RunStatus::Rejected | RunStatus::Unknown => Tone::Neutral,
    };
    view! { <Badge label=status.label() tone /> }
}

#[component]
pub fn TopicBadges(state: TopicState, is_sandbox: bool) -> impl IntoView {
    // Resolved says that a conversation ended, and not that it ended well, so it is not green.
    let tone = if state == TopicState::Active { Tone::Accent } else { Tone::Neutral };
    view! {
        <Badge label=state.label() tone />
        {is_sandbox.then(|| view! { <Badge label="Sandbox" tone=Tone::Warn /> })}
    }
}

#[component]
pub fn TrendBadge(verdict: Trend) -> impl IntoView {
    let tone = match verdict {
        Trend::Higher => Tone::Bad,
        Trend::Lower => Tone::Ok,
        Trend::NoClearChange | Trend::TooFewRuns => Tone::Neutral,
    };
    view! { <Badge label=verdict.label() tone /> }
}

/// A failure with its cause. `on_retry` adds Try again, and the children are other ways on.
#[component]
pub fn Alert(
    #[prop(into)] title: String,
    #[prop(into)] cause: String,
    #[prop(optional, into)] on_retry: Option<Callback<()>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="notice bad" role="alert">
            <Icon shape=Shape::Warning />
            <div class="notice-text">
                <strong>{title}</strong>
                <p>{cause}</p>
            </div>
            {on_retry
                .map(|on_click| {
                    view! {
                        <Button once=true on_click>
                            "Try again"
                        </Button>
                    }
                })}
            {children.map(|children| children())}
        </div>
    }
}

/// What is wrong with something that the reader typed.
#[component]
pub fn Mistake(#[prop(into)] text: String) -> impl IntoView {
    view! {
        <p class="bad-text" role="alert">
            {text}
        </p>
    }
}

/// The children are its actions.
#[component]
pub fn Notice(
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] tone: Tone,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class=format!("notice {}", tone.class())>
            <p class="notice-text">{text}</p>
            {children.map(|children| children())}
        </div>
    }
}

/// The children are the ways on.
#[component]
pub fn Empty(
    #[prop(into)] title: String,
    #[prop(into)] advice: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <strong>{title}</strong>
            <p>{advice}</p>
            {children.map(|children| view! { <div class="inline">{children()}</div> })}
        </div>
    }
}

#[component]
pub fn Skeleton(lines: usize) -> impl IntoView {
    view! {
        <div class="skeleton" role="status" aria-label="Loading">
            {(0..lines).map(|_| view! { <div></div> }).collect_view()}
        </div>
    }
}

/// A labelled figure, for a `<dl class="figures">`.
#[component]
pub fn Figure(
    label: &'static str,
    #[prop(into)] value: String,
    #[prop(optional)] details: Vec<String>,
) -> impl IntoView {
    view! {
        <div>
            <dt>{label}</dt>
            <dd class="figure">{value}</dd>
            {details.into_iter().map(|detail| view! { <dd class="note">{detail}</dd> }).collect_view()}
        </div>
    }
}
