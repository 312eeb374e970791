//! How a publish or a deploy is going: in its dialog, or on the page if that was closed before the answer came.

use leptos::prelude::*;
use model::authoring::{deploy::Deploying, publish::Publishing};
use state::{
    agent::use_agent,
    announcer::use_announcer,
    drafts::{Deployer, Publisher},
};
use widgets::{button::Button, status::Alert};

/// A success needs no notice, since the page's heading tells it.
#[component]
pub fn UnseenDeploy() -> impl IntoView {
    let (deployer, agent) = (Deployer::for_current_agent(), use_agent());
    Effect::new(move || match deployer.state() {
        Deploying::Done => deployer.dismiss(),
        Deploying::Unknown { sent, .. } if agent.deployed_revision() == Some(sent.plan.to) => deployer.dismiss(),
        _ => {}
    });
    move || match deployer.state() {
        Deploying::Asking | Deploying::Done => ().into_any(),
        state => {
            let is_settled = state != Deploying::Working;
            view! {
                <Unseen is_settled on_dismiss=move || deployer.dismiss()>
                    <DeployProblem state deployer />
                </Unseen>
            }
            .into_any()
        }
    }
}

#[component]
pub fn UnseenPublish() -> impl IntoView {
    let (publisher, announcer) = (Publisher::for_current_agent(), use_announcer());
    Effect::new(move || {
        if let Publishing::Done(revision) = publisher.state() {
            announcer.say(format!("Revision {revision} is published."));
            publisher.dismiss();
        }
    });
    move || match publisher.state() {
        Publishing::Asking | Publishing::Done(_) => ().into_any(),
        state => {
            let is_settled = state != Publishing::Working;
            view! {
                <Unseen is_settled on_dismiss=move || publisher.dismiss()>
                    <PublishProblem state publisher />
                </Unseen>
            }
            .into_any()
        }
    }
}

#[component]
fn Unseen(is_settled: bool, #[prop(into)] on_dismiss: Callback<()>, children: Children) -> impl IntoView {
    view! {
        <div class="unseen-outcome">
            {children()}
            <Show when=move || is_settled>
                <Button on_click=on_dismiss>"Dismiss"</Button>
            </Show>
        </div>
    }
}

#[component]
pub fn DeployProblem(state: Deploying, deployer: Deployer) -> impl IntoView {
    let (title, cause) = match state {
        Deploying::Asking | Deploying::Done => return ().into_any(),
        Deploying::Working => {
            return view! {
                <p class="note" role="status">
                    "Deploying…"
                </p>
            }
            .into_any();
        }
        Deploying::Overtaken(deployed) => {
            let deployed = deployed.map_or("no revision".into(), |number| format!("revision {number}"));
            (
                "Nothing was sent",
                format!(
                    "Someone else deployed meanwhile, and customers now get {deployed}. \
                     Read the changes again."
                ),
            )
        }
        Deploying::Refused(error) => ("Nothing was deployed", error.to_string()),
        Deploying::Failed(reason) => {
            ("The deploy failed", reason.unwrap_or_else(|| "The platform gave no reason.".into()))
        }
        Deploying::Unknown { sent, live } => {
            let answer = sent.answer.err().map_or("The API accepted it.".into(), |error| error.cause());
            let seen = match live {
                Some(_) => format!("Revision {} is not shown as deployed so far", sent.plan.to),
                None => "Which revision is deployed could not be read".into(),
            };
            return view! {
                <Alert
                    title="It is not known whether it was deployed"
                    cause=format!("{answer} {seen}. Retake has not sent it again.")
                >
                    <Button once=true on_click=move || deployer.look_again()>
                        "Check again"
                    </Button>
                </Alert>
            }
            .into_any();
        }
    };
    view! { <Alert title cause /> }.into_any()
}

#[component]
pub fn PublishProblem(state: Publishing, publisher: Publisher) -> impl IntoView {
    match state {
        Publishing::Asking | Publishing::Done(_) => ().into_any(),
        Publishing::Working => view! {
            <p class="note" role="status">
                "Publishing…"
            </p>
        }
        .into_any(),
        Publishing::Overtaken => {
            let cause = "Someone deployed another revision meanwhile. Read the changes from that one.";
            view! { <Alert title="Nothing was published" cause /> }.into_any()
        }
        Publishing::Failed(error) if error.field_errors().is_empty() => {
            view! { <Alert title="Nothing was published" cause=error.to_string() /> }.into_any()
        }
        Publishing::Failed(error) => {
            let fields = error.field_errors().to_vec().into_iter();
            view! {
                <Alert title="Nothing was published" cause="The API found the revision invalid:">
                    <ul class="field-errors own-line">
                        {fields
                            .map(|(field, problem)| {
                                view! {
                                    <li>
                                        <code>{field}</code>
                                        ": "
                                        <bdi>{problem}</bdi>
                                    </li>
                                }
                            })
                            .collect_view()}
                    </ul>
                </Alert>
            }
            .into_any()
        }
        Publishing::Unknown { error, list_was_read, .. } => {
            let seen = if list_was_read {
                "No such revision is listed so far"
            } else {
                "The revisions could not be read either"
            };
            let cause = format!("{} {seen}. Retake has not sent it again.", error.cause());
            view! {
                <Alert title="It is not known whether the draft was published" cause>
                    <Button once=true on_click=move || publisher.look_again()>
                        "Check again"
                    </Button>
                </Alert>
            }
            .into_any()
        }
    }
}
