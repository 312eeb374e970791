//! Where things stand, in one line, and the steps that take a draft to customers.

use leptos::prelude::*;
use model::authoring::{
    access::{Action, NO_DEFINITION},
    changes::are_alike,
    history::{rolled_back_at, stays_rolled_back},
    view::{PromptVersion, PromptView},
};
use parts::{
    loaded::LoadFailure,
    on_demand::{Module, OnDemand, fetch_ahead},
};
use state::{agent::use_agent, drafts::use_access, queries, query::use_query};
use widgets::button::Button;

use crate::{
    publish_news::PublishNewsOnPage,
    screen::{PromptPage, use_page},
};

#[component]
pub fn Head(publish_dialog: &'static Module<Callback<()>>) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let access = use_access();
    // A revision that was taken back is not waiting for a deploy.
    let waiting = Memo::new(move |_| {
        let newest =
            page.revision_numbers().first().copied().filter(|newest| Some(*newest) > agent.deployed_revision())?;
        let is_known = agent.details.data().is_some() && (page.deploys.data().is_some() || !page.deploys.is_loading());
        (is_known && rolled_back_at(&page.deploys.data().unwrap_or_default(), newest).is_none()).then_some(newest)
    });
    let to_deploy = Memo::new(move |_| match page.view.get().head {
        Some(PromptVersion::Revision(shown)) if Some(shown) != agent.deployed_revision() => Some(shown),
        _ => waiting.get(),
    });
    let why_no_publish =
        Memo::new(move |_| access.why_off(Action::Publish).or_else(|| draft_obstacle(page).map(String::from)));
    let why_no_deploy = Memo::new(move |_| {
        let nothing = "To deploy, publish the draft or pick a revision from the history.";
        access.why_off(Action::Deploy).or(to_deploy.get().is_none().then(|| nothing.into()))
    });
    let reasons = move || {
        let taken_back =
            to_deploy.get().filter(|shown| stays_rolled_back(&page.deploys.data().unwrap_or_default(), *shown));
        let warning = taken_back.map(|shown| format!("Revision {shown} was rolled back."));
        let mut reasons: Vec<String> =
            [warning, why_no_publish.get(), why_no_deploy.get()].into_iter().flatten().collect();
        reasons.dedup();
        reasons.join(" ")
    };
    // Only a new revision that waits is the next step. An older one on screen may be the very one that went wrong.
    let is_next_step = Memo::new(move |_| to_deploy.get().is_some_and(|revision| Some(revision) == waiting.get()));
    let deploy = move || {
        view! {
            <Button
                class=if is_next_step.get() { "primary" } else { "" }
                unavailable=Signal::derive(move || why_no_deploy.read().is_some())
                on_click=move || page.set_deploy_dialog(to_deploy.get_untracked())
            >
                "Deploy"
            </Button>
        }
    };
    let is_publishing = RwSignal::new(false);
    let close = Callback::new(move |()| is_publishing.set(false));
    fetch_ahead(publish_dialog, move || page.draft.version().is_some() && agent.revisions.data().is_some());
    let cannot_publish = Signal::derive(move || why_no_publish.read().is_some() || page.draft.version().is_none());
    view! {
        <div class="prompt-head">
            <PromptHeadline waiting />
            <div class="actions">
                <a
                    class="button"
                    href=page.link(PromptView::EDITOR)
                    aria-current=move || page.is_editing().then_some("page")
                >
                    "Edit draft"
                </a>
                <Button unavailable=cannot_publish on_click=move || is_publishing.set(true)>
                    "Publish"
                </Button>
                {deploy}
            </div>
            <p class="note own-line">{reasons}</p>
        </div>
        <LoadFailure query=agent.details what="which revision is deployed" />
        <Show when=move || is_publishing.get() fallback=|| view! { <PublishNewsOnPage /> }>
            <OnDemand module=publish_dialog props=close what="the Publish dialog" skeleton=false />
        </Show>
    }
}

fn draft_obstacle(page: PromptPage) -> Option<&'static str> {
    let Some(source) = page.draft.source() else {
        return page.draft_reading.error().map(|_| "Your draft could not be read, so it cannot be published.");
    };
    if !source.payload.can_hold_a_prompt() {
        return Some(NO_DEFINITION);
    }
    if page.draft.has_unsaved_text() {
        return Some("To publish, save your text first.");
    }
    source.version.is_none().then_some("To publish, save a draft first.")
}

#[component]
fn PromptHeadline(waiting: Memo<Option<u32>>) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let latest = Memo::new(move |_| waiting.get().or(agent.deployed_revision()));
    let latest_payload = use_query(move || Some(queries::authoring::revision(&agent.id(), latest.get()?)));
    let about_customers = move || match (agent.details.data(), agent.deployed_revision()) {
        (None, _) => "Prompt".to_owned(),
        (_, Some(deployed)) => format!("Customers get revision {deployed}."),
        (_, None) => "No revision is deployed.".to_owned(),
    };
    let about_waiting =
        move || waiting.get().map(|waiting| format!(" Revision {waiting} is published and not deployed."));
    let about_draft = move || {
        if page.draft.has_unsaved_text() {
            return Some(" Your draft has unsaved text.".to_owned());
        }
        if page.draft.is_of_a_ci_job() {
            return Some(" A CI job's temporary draft is in the place of yours.".to_owned());
        }
        let draft = page.draft.source().filter(|source| source.version.is_some())?.payload.publishable()?;
        let is_published = are_alike(&*latest_payload.data()?, &draft);
        (!is_published).then(|| format!(" Your draft differs from revision {}.", latest.get().unwrap_or_default()))
    };
    view! { <h2>{about_customers} <span class="muted">{about_waiting} {about_draft}</span></h2> }
}
