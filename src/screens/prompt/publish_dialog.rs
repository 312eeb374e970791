//! Publish: all that will change, what was tested, and one click that makes a revision of exactly that.

use api::payload::Payload;
use leptos::prelude::*;
use model::authoring::{
    Activity,
    access::Action,
    changes::are_alike,
    proposal::{Proposal, Undone},
    publish::PublishOutcome,
    view::PromptView,
};
use parts::loaded::Pending;
use state::{
    agent::use_agent,
    announcer::use_announcer,
    drafts::{use_access, use_publisher},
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

use crate::{
    publish_news::PublishNews,
    publish_tests::{LineOffer, Tested, use_test_line},
    screen::use_page,
};

#[component]
pub fn PublishDialog(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let access = use_access();
    let announcer = use_announcer();
    let publisher = use_publisher();
    let comment_id = unique_id();
    // An earlier click may have been for another text, so its outcome is not this dialog's.
    publisher.acknowledge();
    let activity = move || publisher.state.with(|state| state.activity);
    let query = use_query(move || Some(queries::authoring::proposal(&agent.id())));
    let proposal = Memo::new(move |_| (*query.data()?).clone());
    let shows_what_was_sent = move || proposal.read().as_ref().map(|shown| shown.draft) == publisher.last_clicked();
    Effect::new(move || {
        let outcome = publisher.state.with(|state| state.outcome.clone());
        if let Some(PublishOutcome::Published(revision)) = outcome.filter(|_| shows_what_was_sent()) {
            announcer.say(format!("Revision {revision} is published. It is not deployed."));
            page.show(PromptView::comparing(
                proposal.get_untracked().and_then(|shown| shown.deployed_revision()),
                revision,
            ));
            publisher.acknowledge();
            on_close.run(());
        }
    });
    let on_close = Callback::new(move |()| {
        publisher.acknowledge();
        on_close.run(());
    });
    let unavailable = Signal::derive(move || {
        let is_current = proposal.read().is_some() && !query.is_loading() && query.error().is_none();
        !(is_current && activity().is_none() && access.allows(Action::Publish))
    });
    let test_line = use_test_line(move || Some(proposal.read().as_ref()?.draft));
    let adds_the_line = RwSignal::new(true);
    let publish = move || {
        if let Some(shown) = proposal.get_untracked() {
            publisher.publish(
                access,
                shown,
                test_line.get_untracked().filter(|_| adds_the_line.get_untracked()).map(|line| line.text),
            );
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
                    prop:value=move || publisher.comment(proposal.read().as_ref())
                    on:input=move |event| publisher.type_comment(event_target_value(&event))
                />
            </Field>
            {move || test_line.get().map(|line| view! { <LineOffer line adds=adds_the_line /> })}
            <div class="dialog-body stack" role="group" aria-label="What will change" tabindex="0">
                <Pending query what="your draft" lines=4 />
                <Show when=move || query.data().is_some_and(|found| found.is_none())>
                    <Alert
                        title="There is nothing to publish"
                        cause="The draft was discarded elsewhere, or customers have had it already."
                    />
                </Show>
                {move || proposal.get().map(|proposal| view! { <Details proposal /> })}
            </div>
            <PublishNews in_dialog=true />
            <div class="actions">
                <Button on_click=on_close>
                    {move || if activity() == Some(Activity::Sending) { "Close" } else { "Cancel" }}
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
    let identity = proposal.draft;
    let base = identity.version.base;
    let payload = proposal.payload.clone();
    let rolled_back = proposal.base_was_rolled_back.then(|| {
        let text = format!(
            "The draft began as revision {base}, which was rolled back. Check that it does not bring the fault back."
        );
        view! { <Notice tone=Tone::Warn text /> }
    });
    let changes = proposal.deployed.clone().or(proposal.began_as.clone().map(|began_as| (base, began_as)));
    let changes = changes.map(|(revision, old)| {
        let new = payload.clone();
        view! {
            <h3>{format!("What changes from revision {revision}")}</h3>
            <PayloadDiff old new />
        }
    });
    let left_out = (!proposal.left_out.is_empty()).then(|| {
        let text = format!(
            "A revision cannot hold these keys of the draft, so they are left out: {}.",
            proposal.left_out.join(", ")
        );
        view! { <Notice tone=Tone::Warn text /> }
    });
    view! {
        <AlreadyPublished draft=payload />
        {rolled_back}
        <Tested identity />
        <WouldUndo proposal />
        {changes}
        {left_out}
    }
}

#[component]
fn WouldUndo(proposal: Proposal) -> impl IntoView {
    let undoes = proposal.undoes();
    let base = proposal.draft.version.base;
    let (deployed, live) = proposal.deployed.clone().filter(|_| proposal.is_behind())?;
    let Some(began_as) = proposal.began_as else {
        let text = "The draft is from before the agent's first revision. Deploying it could undo every change since.";
        return Some(view! { <Notice tone=Tone::Warn text /> }.into_any());
    };
    let warning = format!("The draft began as revision {base}, which is older than the deployed revision {deployed}.");
    let (effect, title) = match undoes {
        Undone::Nothing => {
            let text = format!("{warning} It lacks nothing that changed in between, so nothing would be undone.");
            return Some(view! { <Notice text /> }.into_any());
        }
        Undone::Part => ("some of what", "What would be undone in part"),
        Undone::All => ("what", "What would be undone"),
    };
    let text = format!("{warning} Deploying it would undo or alter {effect} changed in between.");
    let undone = view! {
        <Notice tone=Tone::Warn text />
        <h3>{format!("{title}: revision {base} to {deployed}")}</h3>
        <PayloadDiff old=began_as new=live />
    };
    Some(undone.into_any())
}

#[component]
fn AlreadyPublished(draft: Payload) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let newest = move || page.revision_numbers().first().copied();
    let published = use_query(move || Some(queries::authoring::revision(&agent.id(), newest()?)));
    move || {
        let text = format!("Revision {} already equals this draft.", newest()?);
        are_alike(&*published.data()?, &draft).then(|| view! { <Notice tone=Tone::Warn text /> })
    }
}
