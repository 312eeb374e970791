//! Retake's entry, and the points at which its module is split. `docs/architecture.md` maps the code.

fn main() {
    #[cfg(target_arch = "wasm32")]
    shell::start(modules::screens());
}

#[cfg(target_arch = "wasm32")]
mod modules {
    use std::sync::Arc;

    use api::ids::Id;
    use conversations::ForkModules;
    use leptos::prelude::*;
    use model::cases::Case;
    use shell::{Module, Screens};

    /// Puts `$view`, and all the code that only it reaches, into the file `$file`. A debug build stays one file.
    macro_rules! module {
        ($file:ident, $entry:ident, $props:ty, $view:expr) => {{
            #[cfg(not(debug_assertions))]
            #[leptos::wasm_split::wasm_split($file, wasm_split_path = ::leptos::wasm_split, fallible)]
            fn $entry() -> Result<fn($props) -> AnyView, leptos::wasm_split::SplitLoaderError> {
                Ok($view)
            }
            #[cfg(debug_assertions)]
            async fn $entry() -> Result<fn($props) -> AnyView, ()> {
                Ok($view)
            }
            static MODULE: Module<$props> = Module::new(|| Box::pin(async { $entry().await.ok() }));
            &MODULE
        }};
    }

    /// Reading a transcript needs none of these, and Fork here needs only the panel.
    fn fork_modules() -> ForkModules {
        use conversations::{
            DraftPane, ForkChecksEditor, ForkSide, PromptChanges, Results, ReviewerFindings, SavedCases,
        };

        ForkModules {
            fork_side: module!(panel, side_entry, (), |()| view! { <ForkSide /> }.into_any()),
            results: module!(results, results_entry, (), |()| view! { <Results /> }.into_any()),
            saved_cases: module!(workbench, saved_entry, (), |()| view! { <SavedCases /> }.into_any()),
            checks_editor: module!(workbench, checks_entry, (), |()| view! { <ForkChecksEditor /> }.into_any()),
            draft_pane: module!(workbench, pane_entry, (), |()| view! { <DraftPane /> }.into_any()),
            prompt_changes: module!(workbench, blocks_entry, (), |()| view! { <PromptChanges /> }.into_any()),
            reviewer_findings: module!(workbench, findings_entry, (), |()| view! { <ReviewerFindings /> }.into_any()),
        }
    }

    pub fn screens() -> Screens {
        use backtest::{BacktestResults, BacktestScreen, StartControls};
        use cases::{CasesScreen, EditCase, OpenedResult, RunControls};
        use conversations::{ConversationScreen, ConversationsScreen, DiscardedForks, ForkBanner, OpenForks};
        use failures::FailuresScreen;
        use overview::OverviewScreen;
        use prompt::{PromptScreen, PublishDialog};
        use reliability::{ReliabilityScreen, SlotTable, WhatChanged};
        use review::{GoodTurns, GuardButton, ReviewScreen};
        use runs::{RunScreen, RunsScreen};

        Screens {
            overview: module!(overview, overview_entry, (), |()| view! { <OverviewScreen /> }.into_any()),
            reliability: module!(reliability, reliability_entry, (), |()| {
                let changes = module!(changes, changes_entry, (), |()| view! { <WhatChanged /> }.into_any());
                let table = module!(changes, table_entry, (), |()| view! { <SlotTable /> }.into_any());
                view! { <ReliabilityScreen changes table /> }.into_any()
            }),
            // Each module adds to the first download, so the two small lists share one.
            runs: module!(lists, runs_entry, (), |()| view! { <RunsScreen /> }.into_any()),
            conversations: module!(lists, list_entry, (), |()| view! { <ConversationsScreen /> }.into_any()),
            run: module!(run, run_entry, Id, |id| view! { <RunScreen id /> }.into_any()),
            conversation: module!(transcript, transcript_entry, Id, |id| {
                view! { <ConversationScreen id modules=fork_modules() /> }.into_any()
            }),
            cases: module!(cases, cases_entry, (), |()| {
                let controls = module!(running, controls_entry, (), |()| view! { <RunControls /> }.into_any());
                let result =
                    module!(running, result_entry, Arc<Case>, |case| view! { <OpenedResult case /> }.into_any());
                let editor = module!(running, editor_entry, Arc<Case>, |case| view! { <EditCase case /> }.into_any());
                view! { <CasesScreen controls result editor /> }.into_any()
            }),
            backtest: module!(backtest, backtest_entry, (), |()| {
                let controls = module!(replaying, start_entry, (), |()| view! { <StartControls /> }.into_any());
                let results = module!(replayed, turns_entry, (), |()| view! { <BacktestResults /> }.into_any());
                view! { <BacktestScreen controls results /> }.into_any()
            }),
            prompt: module!(prompt, prompt_entry, (), |()| {
                let publish_dialog = module!(shipping, publish_entry, Callback<()>, |on_close| {
                    view! { <PublishDialog on_close /> }.into_any()
                });
                view! { <PromptScreen publish_dialog /> }.into_any()
            }),
            failures: module!(failures, failures_entry, (), |()| view! { <FailuresScreen /> }.into_any()),
            review: module!(review, review_entry, (), |()| {
                let guarding =
                    module!(guarding, guard_entry, GoodTurns, |turns| view! { <GuardButton turns /> }.into_any());
                view! { <ReviewScreen guarding /> }.into_any()
            }),
            fork_banner: module!(forks, banner_entry, (), |()| view! { <ForkBanner /> }.into_any()),
            open_forks: module!(forks, open_forks_entry, (), |()| view! { <OpenForks /> }.into_any()),
            discarded_forks: module!(forks, discarded_entry, (), |()| view! { <DiscardedForks /> }.into_any()),
        }
    }
}
