//! The screen's layout, and what its parts share.

use api::{agents::Deploy, order::InOrder};
use leptos::prelude::*;
use model::{
    authoring::view::{PromptVersion, PromptView},
    route::AgentPage,
};
use parts::on_demand::Module;
use state::{
    agent::{CurrentAgent, use_agent},
    drafts::{Draft, DraftReading, use_draft, use_publisher},
    navigation::{Navigation, use_navigation},
    queries,
    query::{QueryResult, use_query},
};
use widgets::status::Alert;

use crate::{
    card_instruction::CardInstruction,
    comparison::Comparison,
    deploy_dialog::DeployDialog,
    deploy_news::{DeployNewsOnPage, follow_deploys},
    head::Head,
    history::History,
    watch::WatchPanel,
};

#[derive(Clone, Copy)]
pub struct PromptPage {
    agent: CurrentAgent,
    navigation: Navigation,
    pub view: Memo<PromptView>,
    pub deploys: QueryResult<Vec<Deploy>>,
    pub draft: Draft,
    pub draft_reading: DraftReading,
}

pub fn use_page() -> PromptPage {
    expect_context()
}

impl PromptPage {
    pub fn link(self, view: PromptView) -> String {
        self.agent.link(AgentPage::Prompt, &view.query())
    }

    pub fn show(self, view: PromptView) {
        self.navigation.go(&self.link(view));
    }

    /// It leaves no step in the history, so that Back does not bring a dialog up again.
    pub fn show_in_place(self, view: PromptView) {
        self.navigation.replace(&self.link(view));
    }

    pub fn set_deploy_dialog(self, deploy: Option<u32>) {
        self.show_in_place(PromptView { deploy, is_rollback: false, ..self.view.get_untracked() });
    }

    pub fn open_rollback_dialog(self, target: Option<u32>) {
        self.show_in_place(PromptView { deploy: target, is_rollback: true, ..self.view.get_untracked() });
    }

    pub fn is_editing(self) -> bool {
        self.view.get().head == Some(PromptVersion::Draft)
    }

    /// Highest first.
    pub fn revision_numbers(self) -> Vec<u32> {
        let Some(revisions) = self.agent.revisions.data() else { return Vec::new() };
        let mut numbers =
            revisions.iter().map(|revision| revision.agent_revision).in_order_of(|number| std::cmp::Reverse(*number));
        numbers.dedup();
        numbers
    }
}

/// The dialog comes later, since it needs the code of the cases.
#[component]
pub fn PromptScreen(publish_dialog: &'static Module<Callback<()>>) -> impl IntoView {
    let agent = use_agent();
    let navigation = use_navigation();
    agent.set_title(|| "Prompt".into());
    // The header read these when the agent was opened, which may be long ago.
    let _ = use_query(move || Some(queries::agents::details(&agent.id())));
    let _ = use_query(move || Some(queries::agents::revisions(&agent.id())));

    let query = navigation.page_query();
    let parsed = Memo::new(move |_| PromptView::from_query(&query.read()));
    let (draft, draft_reading) = use_draft();
    let page = PromptPage {
        agent,
        navigation,
        view: Memo::new(move |_| parsed.get().unwrap_or_default()),
        deploys: use_query(move || Some(queries::agents::deploys(&agent.id()))),
        draft,
        draft_reading,
    };
    provide_context(page);
    follow_deploys();
    use_publisher().look_again();
    // Whoever follows a link to a diff came for the diff.
    let is_comparing = move || page.view.get().base.is_some();

    view! {
        <div class="page">
            {move || parsed.get().err().map(|cause| view! { <Alert title="This link cannot be followed" cause /> })}
            <Head publish_dialog />
            {navigation.take_errand().map(|instruction| view! { <CardInstruction instruction /> })}
            <Show when=move || page.view.get().deploy.is_none()>
                <DeployNewsOnPage />
            </Show>
            <div class="prompt-layout">
                <div class="prompt-main">
                    <Show when=move || !page.is_editing() && !is_comparing()>
                        <WatchPanel />
                    </Show>
                    <Comparison />
                    <Show when=move || !page.is_editing() && is_comparing()>
                        <WatchPanel />
                    </Show>
                </div>
                <History />
            </div>
            <For each=move || page.view.get().deploy key=|revision| *revision let:revision>
                <DeployDialog revision />
            </For>
        </div>
    }
}
