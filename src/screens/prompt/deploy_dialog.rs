//! Deploy and Roll back: who gets what in place of what, and one click that does it.

use leptos::prelude::*;
use model::authoring::{
    Activity, access::Action, deploy::DeployPlan, history::rolled_back_at, revision_tests::RevisionTests,
};
use parts::loaded::Pending;
use state::{
    agent::use_agent,
    drafts::{use_access, use_deployer},
    queries,
    query::use_query,
    session::use_session,
    settings::use_settings,
};
use widgets::{
    button::Button,
    dialog::Dialog,
    fields::Checkbox,
    status::{Alert, Notice, Tone},
};

use crate::{
    comparison::RevisionDiff,
    deploy_news::DeployNews,
    deploy_tests::{KnownTests, use_revision_tests},
    screen::use_page,
};

#[component]
pub fn DeployDialog(revision: u32) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let access = use_access();
    let deployer = use_deployer();
    let settings = use_settings();
    let live = use_query(move || Some(queries::authoring::live(&agent.id())));
    let plan = Memo::new(move |_| live.data().map(|live| DeployPlan { from: live.revision, to: revision }));
    let [old, new] = [true, false].map(|is_old| {
        use_query(move || {
            Some(queries::authoring::revision(&agent.id(), if is_old { plan.get()?.from? } else { revision }))
        })
    });
    // What is known of an earlier deploy may be about another revision.
    deployer.acknowledge();
    let is_missing = Memo::new(move |_| revision == 0 || new.error().is_some_and(|error| error.status() == Some(404)));
    let activity = move || deployer.state.with(|state| state.activity);
    let is_rollback =
        Memo::new(move |_| page.view.get().is_rollback || plan.get().is_some_and(DeployPlan::is_rollback));
    let has_effect = Memo::new(move |_| plan.get().is_some_and(|plan| !plan.changes_nothing()));
    let tests = use_revision_tests(revision, new);
    let accepts_the_regression = RwSignal::new(false);
    // Nothing may stand between a bad revision and its rollback.
    let needs_a_tick = Memo::new(move |_| {
        has_effect.get() && !is_rollback.get() && tests.read().as_ref().is_some_and(RevisionTests::has_a_regression)
    });
    let tests_allow_it =
        move || is_rollback.get() || (tests.read().is_some() && (!needs_a_tick.get() || accepts_the_regression.get()));
    // A diff that cannot be read does not stand in the way of a rollback, but one that is on its way is waited for.
    let unavailable = Signal::derive(move || {
        let is_shown = !live.is_loading() && live.error().is_none() && !old.is_loading() && !new.is_loading();
        !(is_shown
            && has_effect.get()
            && tests_allow_it()
            && !is_missing.get()
            && activity().is_none()
            && access.allows(Action::Deploy))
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
    let diff = move || {
        let old = plan.get()?.from.filter(|old| *old != revision)?;
        Some(view! {
            <h3>{format!("What changes from revision {old}")}</h3>
            <RevisionDiff old new=revision />
        })
    };
    let missing = move || {
        view! { <Alert title=format!("There is no revision {revision}") cause="Pick a revision from the history." /> }
    };
    let deploy = move || {
        if let Some(shown) = plan.get_untracked() {
            deployer.deploy(access, shown);
        }
    };
    let close = Callback::new(move |()| {
        deployer.acknowledge();
        page.set_deploy_dialog(None);
    });
    view! {
        <Dialog title class="wide" on_close=close>
            <Show when=move || !is_missing.get() fallback=missing>
                <div class="dialog-body stack" role="group" aria-label="What will change" tabindex="0">
                    <Pending query=live what="which revision is deployed" lines=4 />
                    {move || plan.get().map(|plan| view! { <Facts plan /> })}
                    {taken_back}
                    {move || {
                        tests.get().map(|tests| view! { <KnownTests revision tests is_rollback=is_rollback.get() /> })
                    }}
                    {diff}
                </div>
            </Show>
            <Show when=move || needs_a_tick.get()>
                <Checkbox
                    label="Deploy it although a test regressed"
                    checked=accepts_the_regression
                    on_change=move |is_on| accepts_the_regression.set(is_on)
                />
            </Show>
            <DeployNews in_dialog=true />
            {move || access.why_off(Action::Deploy).map(|text| view! { <Notice text /> })}
            <div class="actions">
                <Button on_click=close attr:autofocus=true>
                    {move || if activity() == Some(Activity::Sending) { "Close" } else { "Cancel" }}
                </Button>
                <Button class="danger" once=true unavailable on_click=deploy>
                    {format!("Deploy revision {revision}")}
                </Button>
            </div>
        </Dialog>
    }
}

#[component]
fn Facts(plan: DeployPlan) -> impl IntoView {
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
