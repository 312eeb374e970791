//! Publish: all that will change, what was tested, and one click that makes a revision of exactly that.

use api::{drafts::DraftVersion, payload::Payload};
use leptos::prelude::*;
use model::authoring::{
    access::Action,
    changes::are_alike,
    publish::{Proposal, Publishing, Undone},
    view::PromptView,
};
use parts::{cases::CasesBeforePublish, loaded::Pending};
use state::{
    agent::use_agent,
    announcer::use_announcer,
    cases::use_cases,
    drafts::{Publisher, use_access},
    queries,
    query::use_query,
};
use widgets::{
    button::Button,
    dialog::Dialog,
    fields::{Field, unique_id},
    prompt_diff::PayloadDiff,
    status::{Alert, Notice, Tone},
};

use crate::{outcomes::PublishProblem, screen::use_page};

#[component]
pub fn PublishDialog(base: u32, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (page, agent, access, announcer) = (use_page(), use_agent(), use_access(), use_announcer());
    let (publisher, comment_id) = (Publisher::for_current_agent(), unique_id());
    let query = use_query(move || Some(queries::authoring::proposal(&agent.id(), base)));
    let proposal = Memo::new(move |_| (*query.data()?).clone());
    let typed = RwSignal::new(None::<String>);
    let comment = move || {
        typed.get().or_else(|| Some(proposal.read().as_ref()?.suggested_comment().to_owned())).unwrap_or_default()
    };
    Effect::new(move || {
        if let Publishing::Done(revision) = publisher.state() {
            announcer.say(format!("Revision {revision} is published. It is not deployed."));
            page.show(PromptView::comparing(
                proposal.get_untracked().and_then(|shown| shown.deployed_revision()),
                revision,
            ));
            publisher.dismiss();
            on_close.run(());
        }
    });
    // An unknown outcome is kept, so that the next click looks for that revision before it sends.
    let on_close = Callback::new(move |()| {
        if !matches!(untrack(|| publisher.state()), Publishing::Unknown { .. }) {
            publisher.dismiss();
        }
        on_close.run(());
    });
    let unavailable = Signal::derive(move || {
        let is_current = proposal.read().is_some() && !query.is_loading() && query.error().is_none();
        !(is_current && publisher.state().can_send() && access.allows(Action::Publish))
    });
    let publish = move || {
        if let Some(shown) = proposal.get_untracked() {
            publisher.publish(&shown, &untrack(comment));
        }
    };
    view! {
        <Dialog title="Publish your draft" class="wide" on_close>
            <p>
                "This makes a new revision of " <bdi>{move || agent.name()}</bdi>
                ". It deploys nothing: customers get it only when you deploy it."
            </p>
            <Field label="Comment" control=comment_id.clone()>
                <input
                    id=comment_id
                    dir="auto"
                    placeholder="What changed, and why"
                    prop:value=comment
                    on:input=move |event| typed.set(Some(event_target_value(&event)))
                />
            </Field>
            <div class="dialog-body stack" role="group" aria-label="What will change" tabindex="0">
                <Pending query what="your draft" lines=4 />
                <Show when=move || query.data().is_some_and(|found| found.is_none())>
                    <Alert title="There is nothing to publish" cause="The draft was discarded elsewhere." />
                </Show>
                {move || proposal.get().map(|proposal| view! { <Details proposal /> })}
            </div>
            {move || view! { <PublishProblem state=publisher.state() publisher /> }}
            <div class="actions">
                <Button on_click=on_close>
                    {move || if publisher.state() == Publishing::Working { "Close" } else { "Cancel" }}
                </Button>
                <Button class="primary" once=true unavailable on_click=publish>
                    "Publish revision"
                </Button>
            </div>
        </Dialog>
    }
}

#[component]
fn Details(proposal: Proposal) -> impl IntoView {
    let (is_behind, undoes, base) = (proposal.is_behind(), proposal.undoes(), proposal.version.base);
    let (deployed, old) = proposal.deployed.unwrap_or((base, proposal.base.clone()));
    let undone = is_behind.then(|| {
        let warning =
            format!("The draft began as revision {base}, which is older than the deployed revision {deployed}.");
        let (effect, title) = match undoes {
            Undone::Nothing => {
                let text = format!("{warning} It lacks nothing that changed in between, so nothing would be undone.");
                return view! { <Notice text /> }.into_any();
            }
            Undone::Part => ("some of what", "What would be undone in part"),
            Undone::All => ("what", "What would be undone"),
        };
        let text = format!("{warning} Deploying it would undo or alter {effect} changed in between.");
        let (began_as, old) = (proposal.base, old.clone());
        view! {
            <Notice tone=Tone::Warn text />
            <h3>{format!("{title}: revision {base} to {deployed}")}</h3>
            <PayloadDiff old=began_as new=old />
        }
        .into_any()
    });
    let left_out = (!proposal.left_out.is_empty()).then(|| {
        let text = format!(
            "A revision cannot hold these keys of the draft, so they are left out: {}.",
            proposal.left_out.join(", ")
        );
        view! { <Notice tone=Tone::Warn text /> }
    });
    view! {
        <AlreadyPublished draft=proposal.payload.clone() />
        <Tested version=proposal.version />
        {undone}
        <h3>{format!("What changes from revision {deployed}")}</h3>
        <PayloadDiff old new=proposal.payload />
        {left_out}
    }
}

#[component]
fn AlreadyPublished(draft: Payload) -> impl IntoView {
    let (page, agent) = (use_page(), use_agent());
    let newest = move || page.revision_numbers().first().copied();
    let published = use_query(move || Some(queries::authoring::revision(&agent.id(), newest()?)));
    move || {
        let text = format!("Revision {} already equals this draft.", newest()?);
        are_alike(&*published.data()?, &draft).then(|| view! { <Notice tone=Tone::Warn text /> })
    }
}

#[component]
fn Tested(version: DraftVersion) -> impl IntoView {
    let (draft, agent) = (use_page().draft, use_agent().id());
    let runner = use_cases().of(&agent).runner;
    let tests = move || {
        let tests = draft.tests_of(version);
        if tests.is_empty() && !runner.has_results_for(version) {
            let text = format!("Nothing was tested on {version} of the draft in this tab.");
            return view! { <Notice tone=Tone::Warn text /> }.into_any();
        }
        let rows = tests.into_iter().map(|test| {
            view! {
                <li>
                    <bdi>{test.summary}</bdi>
                    " "
                    <a href=test.link>"Open"</a>
                </li>
            }
        });
        view! { <ul class="tested">{rows.collect_view()}</ul> }.into_any()
    };
    view! {
        <h3>{format!("Tests of {version}")}</h3>
        <CasesBeforePublish agent version />
        {tests}
    }
}
