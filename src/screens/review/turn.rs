//! A turn in the order in which it is judged: what the agent had said, the answer, the action, and the reply.

use std::sync::Arc;

use api::topics::Author;
use leptos::prelude::*;
use model::review::item::ReviewItem;
use parts::tool_calls::{RunCalls, RunRemark, TRACE_IS_GONE};
use state::session::use_session;
use widgets::message_text::{MessageText, PlainText};

use crate::page::use_page;

#[component]
pub fn TurnBody(item: Arc<ReviewItem>) -> impl IntoView {
    let reply = item.words.as_ref().ok().and_then(|words| words.reply.clone());
    let has_reply = reply.is_some() || item.words.is_err();
    let run = item.run.clone();
    view! {
        <div class="review-turn">
            <div>
                <Question item=item.clone() />
            </div>
            <div>
                <Calls item />
                {reply
                    .map(|text| {
                        view! {
                            <Said who="The agent replied">
                                <MessageText text />
                            </Said>
                        }
                    })}
                <RunRemark run has_reply />
            </div>
        </div>
    }
}

#[component]
fn Said(who: &'static str, #[prop(optional)] is_customer: bool, children: Children) -> impl IntoView {
    view! {
        <div class="message" class:customer=is_customer>
            <p class="note">{who}</p>
            {children()}
        </div>
    }
}

#[component]
fn Question(item: Arc<ReviewItem>) -> impl IntoView {
    let words = match &item.words {
        Ok(words) => words.clone(),
        Err(why) => {
            let subject = item.run.record.as_ref().and_then(|run| run.subject.clone());
            return view! {
                <p class="remark">{format!("It is shown without its turn. {why}")}</p>
                {subject
                    .map(|text| {
                        view! {
                            <Said who="The run's subject">
                                <PlainText text />
                            </Said>
                        }
                    })}
            }
            .into_any();
        }
    };
    let asked = if words.before.is_some() { "The customer answered" } else { "The customer wrote" };
    let before = words.before.map(|(author, text)| {
        let who = if author == Author::HumanOperator { "A colleague had said" } else { "The agent had said" };
        view! {
            <Said who>
                <MessageText text />
            </Said>
        }
    });
    let customer = match words.customer {
        Some(text) => view! {
            <Said who=asked is_customer=true>
                <PlainText text />
            </Said>
        }
        .into_any(),
        None => view! { <p class="remark">"No customer message comes before this run, so it cannot be forked."</p> }
            .into_any(),
    };
    (before, customer).into_any()
}

#[component]
fn Calls(item: Arc<ReviewItem>) -> impl IntoView {
    let run = item.run.clone();
    let note = match &run.calls {
        None if !use_session().allows("traces:read") => Some("Its tool calls need a token with the traces:read scope."),
        None => Some(TRACE_IS_GONE),
        Some(calls) if calls.is_empty() => Some("It called no tool."),
        _ if run.has_handed_off() && item.hand_off.is_none() => {
            Some("It is not known whether a person took this hand-off.")
        }
        _ => None,
    };
    view! {
        <RunCalls run laid_open_too=use_page().tool() />
        {note.map(|note| view! { <p class="note">{note}</p> })}
    }
}
