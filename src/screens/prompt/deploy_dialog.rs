//! Deploy and Roll back: who gets what in place of what, and one click that does it.

use leptos::prelude::*;
use model::authoring::{
    access::Action,
    deploy::{Deploying, Plan},
    history::rolled_back_at,
    view::PromptView,
};
use parts::loaded::Pending;
use state::{
    agent::use_agent,
    announcer::use_announcer,
    drafts::{Deployer, use_access},
    queries,
    query::use_query,
    session::use_session,
    settings::use_settings,
};
use widgets::{
    button::Button,
    dialog::Dialog,
    status::{Notice, Tone},
};

use crate::{comparison::RevisionDiff, outcomes::DeployProblem, screen::use_page};

#[component]
pub fn DeployDialog(revision: u32) -> impl IntoView {
    let (page, agent, access, announcer) = (use_page(), use_agent(), use_access(), use_announcer());
    let (deployer, settings) = (Deployer::for_current_agent(), use_settings());
    let live = use_query(move || Some(queries::authoring::live(&agent.id())));
    let plan = Memo::new(move |_| live.data().map(|live| Plan { from: live.revision, to: revision }));
    let [old, new] = [true, false].map(|is_old| {
        use_query(move || {
            Some(queries::authoring::revision(&agent.id(), if is_old { plan.get()?.from? } else { revision }))
        })
    });
    // What is left of an earlier dialog may be about another revision.
    deployer.dismiss();
    let was_sent = StoredValue::new(false);
    Effect::new(move || {
        // After a lost answer, a later read may be the first to show that the deploy went through.
        let showed_up =
            matches!(deployer.state(), Deploying::Unknown { .. }) && plan.get().is_some_and(Plan::changes_nothing);
        if !showed_up && deployer.state() != Deploying::Done {
            return;
        }
        if was_sent.get_value() {
            announcer.say(format!("Revision {revision} is deployed."));
            page.show_in_place(PromptView::default());
        } else {
            deployer.dismiss();
        }
    });
    // A diff that cannot be read does not stand in the way of a rollback, but one that is on its way is waited for.
    let unavailable = Signal::derive(move || {
        let is_shown = !live.is_loading() && live.error().is_none() && !old.is_loading() && !new.is_loading();
        let has_effect = plan.get().is_some_and(|plan| !plan.changes_nothing());
        !(is_shown && has_effect && deployer.state().can_send() && access.allows(Action::Deploy))
    });
    let title = move || match plan.get() {
        Some(plan) if plan.is_rollback() => format!("Roll back to revision {revision}?"),
        _ => format!("Deploy revision {revision}?"),
    };
    let taken_back = move || {
        let at = rolled_back_at(live.data()?.deploys.as_ref()?, revision)?;
        Some(
            view! { <Notice tone=Tone::Warn text=format!("Revision {revision} was rolled back on {}.", settings.moment(at)) /> },
        )
    };
    let deploy = move || {
        if let Some(shown) = plan.get_untracked() {
            was_sent.set_value(true);
            deployer.deploy(shown);
        }
    };
    let close = Callback::new(move |()| {
        if !matches!(untrack(|| deployer.state()), Deploying::Unknown { .. }) {
            deployer.dismiss();
        }
        page.set_deploy_dialog(None);
    });
    view! {
        <Dialog title class="wide" on_close=close>
            <div class="dialog-body stack" role="group" aria-label="What will change" tabindex="0">
                <Pending query=live what="which revision is deployed" lines=4 />
                {move || plan.get().map(|plan| view! { <Facts plan /> })}
                {taken_back}
                {move || {
                    plan
                        .get()?
                        .from
                        .filter(|old| *old != revision)
                        .map(|old| view! { <RevisionDiff old new=revision /> })
                }}
            </div>
            {move || view! { <DeployProblem state=deployer.state() deployer /> }}
            {move || access.why_off(Action::Deploy).map(|text| view! { <Notice text /> })}
            <div class="actions">
                <Button on_click=close attr:autofocus=true>
                    {move || if deployer.state() == Deploying::Working { "Close" } else { "Cancel" }}
                </Button>
                <Button class="danger" once=true unavailable on_click=deploy>
                    {format!("Deploy revision {revision}")}
                </Button>
            </div>
        </Dialog>
    }
}

#[component]
fn Facts(plan: Plan) -> impl IntoView {
    let agent = use_agent();
    let named = move |revision: u32| match agent.comment(revision) {
        Some(comment) => format!("Revision {revision}: {comment}"),
        None => format!("Revision {revision}"),
    };
    let effect = if plan.changes_nothing() {
        format!("Customers already get revision {}, so there is nothing to deploy.", plan.to)
    } else {
        format!("Customers get revision {} at once.", plan.to)
    };
    view! {
        <p>
            <strong>{effect}</strong>
        </p>
        <dl class="deploy-facts">
            <dt>"Workspace"</dt>
            <dd>
                <bdi>{use_session().workspace().to_string()}</bdi>
            </dd>
            <dt>"Agent"</dt>
            <dd>
                <bdi>{move || agent.name()}</bdi>
                " "
                <code class="muted">{agent.id().to_string()}</code>
            </dd>
            <dt>"Deployed now"</dt>
            <dd>{move || plan.from.map_or("No revision".into(), named)}</dd>
            <dt>"To deploy"</dt>
            <dd>{move || named(plan.to)}</dd>
        </dl>
    }
}
