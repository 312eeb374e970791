//! How deploys are going: in the dialog, or on the page while that is closed.

use leptos::prelude::*;
use model::{
    authoring::{
        Activity, LONGEST_DELAY,
        access::Action,
        deploy::{DeployOutcome, DeployReport, SentDeploy},
        view::PromptView,
    },
    calendar::MINUTE,
};
use state::{
    agent::use_agent,
    announcer::use_announcer,
    drafts::{use_access, use_deployer},
};
use widgets::{button::Button, status::Alert};

use crate::{screen::use_page, unseen_outcome::UnseenOutcome};

/// Looks for a lost deploy whenever the deployed revision is news, and closes the dialog of one that went through.
pub fn follow_deploys() {
    let page = use_page();
    let agent = use_agent();
    let announcer = use_announcer();
    let deployer = use_deployer();
    let deployed = Memo::new(move |_| agent.deployed_revision());
    Effect::new(move || {
        if deployed.get().is_some() {
            deployer.look_again();
        }
    });
    let arrived = Memo::new(move |_| {
        deployer.state.with(|state| Some(state.reports.iter().find(|report| report.is_deployed())?.plan.to))
    });
    Effect::new(move || {
        let Some(revision) = arrived.get() else { return };
        announcer.say(format!("Revision {revision} is deployed."));
        if page.view.get_untracked().deploy == Some(revision) {
            page.show_in_place(PromptView::default());
        }
        deployer.acknowledge_successes();
    });
}

#[component]
pub fn DeployNewsOnPage() -> impl IntoView {
    let deployer = use_deployer();
    let has_notices = Memo::new(move |_| {
        deployer.state.with(|state| {
            state.reports.iter().any(|report| !report.is_all_well()) || state.lost.iter().any(|sent| !sent.is_dismissed)
        })
    });
    let is_sending = move || deployer.state.with(|state| state.activity == Some(Activity::Sending));
    view! {
        <UnseenOutcome has_notices is_sending on_dismiss=move || deployer.dismiss()>
            <DeployNews in_dialog=false />
        </UnseenOutcome>
    }
}

#[component]
pub fn DeployNews(in_dialog: bool) -> impl IntoView {
    let deployer = use_deployer();
    let reports = Memo::new(move |_| deployer.state.with(|state| state.reports.clone()));
    let lost = move || {
        let mut lost = deployer.state.with(|state| state.lost.clone());
        lost.retain(|sent| in_dialog || !sent.is_dismissed);
        lost
    };
    let alerts = move || reports.get().into_iter().map(|report| view! { <Report report in_dialog /> }).collect_view();
    view! {
        {alerts}
        <For each=lost key=unknown_cause let:sent>
            <Alert title="It is not known whether it was deployed" cause=unknown_cause(&sent)>
                <Button once=true on_click=move || deployer.look_again()>
                    "Check again"
                </Button>
            </Alert>
        </For>
        {move || {
            let text = match deployer.state.with(|state| state.activity)? {
                Activity::Sending => "Deploying… This can take two minutes while the agent's connectors start.",
                Activity::Looking => "Checking…",
            };
            Some(
                view! {
                    <p class="note" role="status">
                        {text}
                    </p>
                },
            )
        }}
    }
}

fn unknown_cause(sent: &SentDeploy) -> String {
    let revision = sent.plan.to;
    let mut sentences = vec![sent.error.as_ref().map_or("The API accepted it.".into(), |error| error.cause())];
    sentences.extend(sent.connectors.sentence());
    sentences.push(if sent.was_looked_for {
        format!("Revision {revision} is not shown as deployed so far, and may still go live.")
    } else {
        format!("Whether revision {revision} is deployed could not be read.")
    });
    sentences.push("Retake has not sent it again.".into());
    sentences.join(" ")
}

/// A success needs no notice, since the page's heading tells it.
#[component]
fn Report(report: DeployReport, in_dialog: bool) -> impl IntoView {
    let page = use_page();
    let access = use_access();
    let revision = report.plan.to;
    let back_to = report.plan.from.filter(|_| report.is_deployed() && !in_dialog);
    let has_lost = untrack(|| use_deployer().state.with(|state| !state.lost.is_empty()));
    let (title, cause) = match report.outcome {
        DeployOutcome::Overtaken(now) => (
            "Nothing was sent".into(),
            format!(
                "There was another deploy meanwhile, and customers now get {}. Read the changes again.",
                named(now)
            ),
        ),
        DeployOutcome::HeldBack => (
            "Nothing was sent".into(),
            "An earlier deploy of yours has turned up. See what customers get now, then choose again.".into(),
        ),
        DeployOutcome::NoSuchRevision => ("Nothing was sent".into(), format!("There is no revision {revision}.")),
        DeployOutcome::Refused(error) if has_lost => ("This click deployed nothing".into(), error.to_string()),
        DeployOutcome::Refused(error) => ("Nothing was deployed".into(), error.to_string()),
        DeployOutcome::Failed { reason, connectors } => {
            let causes: Vec<String> = [connectors.sentence(), reason].into_iter().flatten().collect();
            let cause = if causes.is_empty() { "The platform gave no reason.".into() } else { causes.join(" ") };
            (format!("The deploy of revision {revision} failed"), cause)
        }
        DeployOutcome::NeverArrived => (
            format!("Revision {revision} is not deployed"),
            format!("Its deploy was sent over {} minutes ago, and has not taken effect.", LONGEST_DELAY / MINUTE),
        ),
        DeployOutcome::Replaced { by } => (
            format!("Revision {revision} was deployed, and then replaced"),
            format!("Customers now get {}.", named(by)),
        ),
        DeployOutcome::Deployed(connectors) => (
            format!("Revision {revision} was deployed, but not all of it works"),
            format!("{} Check it in the Fruxon console, or roll back.", connectors.sentence()?),
        ),
    };
    let cannot_deploy = Signal::derive(move || !access.allows(Action::Deploy));
    let roll_back = move |previous: u32| {
        view! {
            <Button unavailable=cannot_deploy on_click=move || page.open_rollback_dialog(Some(previous))>
                {format!("Go back to revision {previous}")}
            </Button>
        }
    };
    Some(view! {
        <Alert title cause>
            {back_to.map(roll_back)}
        </Alert>
    })
}

fn named(revision: Option<u32>) -> String {
    revision.map_or("no revision".into(), |number| format!("revision {number}"))
}
