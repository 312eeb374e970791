//! The agent's revisions, each with its deploys and a link to what it changed.

use api::{agents::Deploy, excerpt::excerpt_of};
use leptos::prelude::*;
use model::{
    authoring::{
        history::{self, HistoryEntry},
        view::{PromptVersion, PromptView},
    },
    reliability::deploys::{self, DeployKind},
};
use parts::{
    loaded::{LoadFailure, Pending},
    moment::Moment,
};
use state::agent::use_agent;
use widgets::{
    button::Button,
    status::{Badge, Empty, Tone},
};

use crate::screen::use_page;

const ENTRIES_AT_ONCE: usize = 10;
const LONGEST_REASON: usize = 400;

#[component]
pub fn History() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let entries = Memo::new(move |_| {
        let Some(revisions) = agent.revisions.data() else { return Vec::new() };
        history::entries(&revisions, &page.deploys.data().unwrap_or_default())
    });
    let wanted = RwSignal::new(ENTRIES_AT_ONCE);
    let shown = move || entries.read().iter().take(wanted.get()).cloned().collect::<Vec<_>>();
    view! {
        <section class="panel" aria-labelledby="history-title">
            <div class="panel-head">
                <h2 id="history-title">"History"</h2>
            </div>
            <Pending query=agent.revisions what="the revisions" lines=6 />
            <LoadFailure query=page.deploys what="the deploys" />
            <ol class="revisions">
                <For each=shown key=|entry| (entry.revision, entry.deploys.len()) let:entry>
                    <Row entry />
                </For>
            </ol>
            <Show when=move || agent.revisions.data().is_some_and(|revisions| revisions.is_empty())>
                <Empty title="No revisions yet" advice="The first is made in the console." />
            </Show>
            <Show when=move || wanted.get() < entries.read().len()>
                <div class="list-foot">
                    <Button on_click=move || *wanted.write() += 5 * ENTRIES_AT_ONCE>"Show earlier revisions"</Button>
                </div>
            </Show>
        </section>
    }
}

#[component]
fn Row(entry: HistoryEntry) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let revision = entry.revision;
    let is_shown = move || page.view.get().head == Some(PromptVersion::Revision(revision));
    view! {
        <li>
            <div class="inline spread">
                <a
                    class="title"
                    href=page.link(PromptView::comparing(entry.previous, revision))
                    aria-current=move || is_shown().then_some("true")
                >
                    {format!("Revision {revision}")}
                </a>
                <Show when=move || agent.deployed_revision() == Some(revision)>
                    <Badge label="Deployed" tone=Tone::Ok />
                </Show>
            </div>
            {entry.comment.map(|comment| view! { <p dir="auto">{comment}</p> })}
            {entry.deploys.into_iter().map(|deploy| view! { <DeployLine deploy /> }).collect_view()}
            {entry.published_at.map(|at| view! { <p class="note">"Published " <Moment at=Some(at) /></p> })}
        </li>
    }
}

#[component]
fn DeployLine(deploy: Deploy) -> impl IntoView {
    let kind = deploys::kind(&deploy);
    let what = match (kind, deploy.previous_revision) {
        (DeployKind::Rollback, Some(previous)) => format!("Restored in place of {previous}, "),
        (DeployKind::Failed, _) => "Deploy failed ".to_owned(),
        (DeployKind::Unknown, _) => "Deploy with an unknown outcome ".to_owned(),
        _ => "Deployed ".to_owned(),
    };
    let who = history::who_deployed(&deploy);
    let why = deploy.reason.as_deref().map(|reason| excerpt_of(reason, LONGEST_REASON));
    let connectors = deploy.failed_connectors().sentence();
    view! {
        <p class="note" class:warn-text=kind == DeployKind::Failed>
            {what}
            <Moment at=Some(deploy.created_at) />
            {deploy
                .failure_reason
                .map(|reason| {
                    view! {
                        ": "
                        <bdi>{reason}</bdi>
                    }
                })}
        </p>
        {who.map(|text| view! { <p class="note">{text}</p> })}
        {why.map(|text| view! { <p class="note">"Reason: " <bdi>{text}</bdi></p> })}
        {connectors.map(|text| view! { <p class="note warn-text">{text}</p> })}
    }
}
