//! What Fruxon's reviewer found in this conversation, and the button that asks it to look.

use api::{
    excerpt::excerpt_of,
    reviewer::{ConversationReview, ReviewSettings, ReviewerFinding},
};
use leptos::prelude::*;
use model::format::{capitalised, dollars};
use parts::reviewer::{QuietFailure, SeverityBadge, WhereReviewerIsOn};
use state::{agent::use_agent, queries, query::use_query, review::use_review_request};
use widgets::{
    button::Button,
    status::{Alert, Skeleton},
};

use crate::transcript::use_transcript;

const LONGEST_TITLE: usize = 400;

#[component]
pub fn ReviewerFindings() -> impl IntoView {
    view! {
        <WhereReviewerIsOn let:settings>
            <Findings settings />
        </WhereReviewerIsOn>
    }
}

#[component]
fn Findings(settings: ReviewSettings) -> impl IntoView {
    let agent = use_agent();
    let topic = use_transcript().topic_id;
    let review = use_query(move || Some(queries::review::of_conversation(&agent.id(), &topic.read_value())));
    let request = use_review_request(agent.id(), topic.get_value());
    let shown = move || request.mutation.answer().or_else(|| review.data());
    let spending = settings.spent_today_usd.zip(settings.daily_budget_usd).map(|(spent, budget)| {
        format!(" Reviews had used {} of today's {} when this page opened.", dollars(spent), dollars(budget))
    });
    let failure = move || {
        let error = request.mutation.error()?;
        let (title, cause) = match error.may_have_taken_effect() {
            true => (
                "No review came back",
                format!("{} It may have been charged. Retake does not ask again.", error.cause()),
            ),
            false => ("The review was refused", error.cause()),
        };
        Some(view! { <Alert title cause /> })
    };
    view! {
        <h3>"Fruxon's reviewer"</h3>
        <QuietFailure query=review what="Its findings" />
        <Show when=move || review.is_loading() && shown().is_none()>
            <Skeleton lines=1 />
        </Show>
        {move || shown().map(|review| view! { <FindingList review=ConversationReview::clone(&review) /> })}
        <div>
            <Button
                class="small"
                once=true
                unavailable=move || request.mutation.is_pending()
                on_click=move || request.send()
            >
                "Ask for a review"
            </Button>
        </div>
        <p class="note" role="status">
            {move || match request.mutation.is_pending() {
                true => "The reviewer is reading. That often takes 30 seconds. Closing the tab cancels it.".into(),
                false if request.mutation.answer().is_some() => {
                    "The review is done, and its result is above. Another costs money again.".into()
                }
                false => format!("Each review costs money.{}", spending.clone().unwrap_or_default()),
            }}
        </p>
        {failure}
    }
}

#[component]
fn FindingList(review: ConversationReview) -> impl IntoView {
    let note = match (review.findings.is_empty(), review.unit) {
        (false, _) => "The reviewer is a model. These are its findings, in its words:",
        (true, Some(_)) => "The reviewer, a model, read this conversation and reported nothing.",
        (true, None) => "It has not read this conversation.",
    };
    let item = |ReviewerFinding { title, severity, cause }: ReviewerFinding| {
        let cause = cause.map(|cause| capitalised(&excerpt_of(&cause, LONGEST_TITLE).replace('_', " ").to_lowercase()));
        view! {
            <li>
                <SeverityBadge severity />
                " "
                <bdi>{excerpt_of(title.as_deref().unwrap_or("Untitled finding"), LONGEST_TITLE)}</bdi>
                <p class="note">{cause}</p>
            </li>
        }
    };
    view! {
        <p class="note">{note}</p>
        <ol>{review.findings.into_iter().map(item).collect_view()}</ol>
    }
}
