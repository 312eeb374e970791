//! Retake's entry, and the points at which its module is split. `docs/architecture.md` maps the code.

fn main() {
    #[cfg(target_arch = "wasm32")]
    shell::start(modules::screens());
}

#[cfg(target_arch = "wasm32")]
mod modules {
    use api::ids::Id;
    use leptos::prelude::*;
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

    pub fn screens() -> Screens {
        use cases::CasesScreen;
        use conversations::{ConversationScreen, ConversationsScreen, DiscardedForks, ForkBanner, OpenForks};
        use failures::FailuresScreen;
        use overview::OverviewScreen;
        use prompt::PromptScreen;
        use reliability::{ReliabilityScreen, WhatChanged};
        use runs::{RunScreen, RunsScreen};

        Screens {
            overview: module!(overview, overview_entry, (), |()| view! { <OverviewScreen /> }.into_any()),
            reliability: module!(reliability, reliability_entry, (), |()| {
                let changes = module!(changes, changes_entry, (), |()| view! { <WhatChanged /> }.into_any());
                view! { <ReliabilityScreen changes /> }.into_any()
            }),
            // Each module adds to the first download, so the two small lists share one.
            runs: module!(lists, runs_entry, (), |()| view! { <RunsScreen /> }.into_any()),
            run: module!(lists, run_entry, Id, |id| view! { <RunScreen id /> }.into_any()),
            conversations: module!(lists, list_entry, (), |()| view! { <ConversationsScreen /> }.into_any()),
            conversation: module!(transcript, transcript_entry, Id, |id| view! { <ConversationScreen id /> }
                .into_any()),
            cases: module!(cases, cases_entry, (), |()| view! { <CasesScreen /> }.into_any()),
            prompt: module!(prompt, prompt_entry, (), |()| view! { <PromptScreen /> }.into_any()),
            failures: module!(failures, failures_entry, (), |()| view! { <FailuresScreen /> }.into_any()),
            fork_banner: module!(forks, banner_entry, (), |()| view! { <ForkBanner /> }.into_any()),
            open_forks: module!(forks, open_forks_entry, (), |()| view! { <OpenForks /> }.into_any()),
            discarded_forks: module!(forks, discarded_entry, (), |()| view! { <DiscardedForks /> }.into_any()),
        }
    }
}
