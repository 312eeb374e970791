//! How publishing is going: in the dialog, or on the page while that is closed.

use api::{excerpt::excerpt, order::InOrder};
use leptos::prelude::*;
use model::{
    authoring::{
        Activity, LONGEST_DELAY,
        publish::{PublishOutcome, SentPublish, Sighting},
    },
    calendar::MINUTE,
};
use state::{announcer::use_announcer, drafts::use_publisher};
use widgets::{
    button::Button,
    status::{Alert, Notice},
};

use crate::unseen_outcome::UnseenOutcome;

/// A success needs no notice, since the page's heading tells it.
#[component]
pub fn PublishNewsOnPage() -> impl IntoView {
    let publisher = use_publisher();
    let announcer = use_announcer();
    Effect::new(move || {
        if let Some(PublishOutcome::Published(revision)) = publisher.state.with(|state| state.outcome.clone()) {
            announcer.say(format!("Revision {revision} is published."));
            publisher.acknowledge();
        }
    });
    let has_notices = Memo::new(move |_| {
        publisher.state.with(|state| {
            !matches!(state.outcome, None | Some(PublishOutcome::Published(_)))
                || state.lost.iter().any(|sent| !sent.is_dismissed)
        })
    });
    let is_sending = move || publisher.state.with(|state| state.activity == Some(Activity::Sending));
    view! {
        <UnseenOutcome has_notices is_sending on_dismiss=move || publisher.dismiss()>
            <PublishNews in_dialog=false />
        </UnseenOutcome>
    }
}

#[component]
pub fn PublishNews(in_dialog: bool) -> impl IntoView {
    let publisher = use_publisher();
    let outcome = Memo::new(move |_| publisher.state.with(|state| state.outcome.clone()));
    let lost = move || {
        let mut lost = publisher.state.with(|state| state.lost.clone());
        lost.retain(|sent| !sent.is_dismissed || (in_dialog && sent.revision().is_none()));
        // Two of them can read the same, and one notice is enough for both.
        let mut notices = lost.iter().map(|sent| (sent.revision(), describe(sent))).in_order();
        notices.dedup();
        notices
    };
    let notice = move |(revision, text): (Option<u32>, String)| match revision {
        Some(_) => view! { <Notice text /> }.into_any(),
        None => view! {
            <Alert title="It is not known whether a Publish arrived" cause=text>
                <Button once=true on_click=move || publisher.look_again()>
                    "Check again"
                </Button>
            </Alert>
        }
        .into_any(),
    };
    view! {
        {move || outcome.get().map(|outcome| view! { <Problem outcome /> })}
        <For each=lost key=Clone::clone children=notice />
        {move || {
            let text = match publisher.state.with(|state| state.activity)? {
                Activity::Sending => "Publishing…",
                Activity::Looking => "Checking…",
            };
            Some(view! { <p class="note" role="status">{text}</p> })
        }}
    }
}

fn describe(sent: &SentPublish) -> String {
    let seen = match sent.sighting {
        Sighting::Became(revision) => {
            return format!("An earlier Publish, whose answer was lost, did arrive. It made revision {revision}.");
        }
        Sighting::NotListed => "No such revision is listed so far, but it may still arrive",
        Sighting::Unread => "The revisions could not be read either",
    };
    let which = match sent.comment() {
        "" => "It had no comment.".to_owned(),
        comment => format!("Its comment was “{}”.", excerpt(comment)),
    };
    format!("{which} {} {seen}. Retake has not sent it again.", sent.error.cause())
}

#[component]
fn Problem(outcome: PublishOutcome) -> impl IntoView {
    let has_lost = untrack(|| use_publisher().state.with(|state| !state.lost.is_empty()));
    let title = if has_lost { "This click published nothing" } else { "Nothing was published" };
    let mut fields = Vec::new();
    let (title, cause) = match outcome {
        PublishOutcome::Unknown | PublishOutcome::Published(_) => return None,
        PublishOutcome::Overtaken => {
            (title, "Someone deployed another revision meanwhile. Read the changes from that one.".into())
        }
        PublishOutcome::HeldBack => (title, "This draft is published already, with your earlier comment.".into()),
        PublishOutcome::NeverArrived => (
            "The Publish whose answer was lost has not arrived",
            format!("No such revision is listed, over {} minutes later.", LONGEST_DELAY / MINUTE),
        ),
        PublishOutcome::Failed(error) if error.field_errors().is_empty() => (title, error.to_string()),
        PublishOutcome::Failed(error) => {
            fields = error.field_errors().to_vec();
            (title, "The API found the revision invalid:".into())
        }
    };
    let field_row = |(field, problem): (String, String)| {
        view! {
            <li>
                <code>{field}</code>
                ": "
                <bdi>{problem}</bdi>
            </li>
        }
    };
    let list = (!fields.is_empty())
        .then(|| view! { <ul class="field-errors own-line">{fields.into_iter().map(field_row).collect_view()}</ul> });
    Some(view! { <Alert title cause>{list}</Alert> })
}
