//! All that the transcript knows of forks and cases. Their code comes later, since reading needs none of it.

use api::ids::MessageId;
use leptos::prelude::*;
use parts::on_demand::Module;
use platform::lasting::LastingSignal;
use widgets::status::Tone;

/// Each holds the component of its name. `src/main.rs` says which of them share a file.
#[derive(Clone, Copy)]
pub struct ForkModules {
    pub fork_side: &'static Module,
    pub results: &'static Module,
    pub saved_cases: &'static Module,
    pub checks_editor: &'static Module,
    pub draft_pane: &'static Module,
    pub prompt_changes: &'static Module,
    pub reviewer_findings: &'static Module,
}

#[derive(Clone, Copy, Default)]
pub struct ForkLink {
    /// A row at which Fork here was chosen. The fork's code takes it from here.
    pub wanted: RwSignal<Option<MessageId>>,
    /// A row whose fork is to open with the original's checks on offer. Its panel takes it from here.
    pub offers_checks_at: StoredValue<Option<MessageId>>,
    /// Whether the module with the saved cases and the reviewer's findings has come. It waits for the fork panel's.
    pub has_workbench: RwSignal<bool>,
    pub is_panel_shown: RwSignal<bool>,
    pub fork_badges: LastingSignal<Vec<RowBadge>>,
    pub case_badges: LastingSignal<Vec<RowBadge>>,
}

#[derive(Clone, PartialEq)]
pub struct RowBadge {
    pub message: MessageId,
    pub label: String,
    pub tone: Tone,
    pub href: Option<String>,
}

#[component]
pub fn RowBadges(message: MessageId, badges: LastingSignal<Vec<RowBadge>>) -> impl IntoView {
    let own = Memo::new(move |_| badges.read().iter().find(|badge| badge.message == message).cloned());
    move || {
        let RowBadge { label, tone, href, .. } = own.get()?;
        let class = format!("badge {}", tone.class());
        Some(match href {
            Some(href) => view! { <a class=class href=href>{label}</a> }.into_any(),
            None => view! { <span class=class>{label}</span> }.into_any(),
        })
    }
}
