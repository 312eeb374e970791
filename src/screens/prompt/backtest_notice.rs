//! A text's backtest, in the Publish and Deploy dialogs. It blocks nothing, since a change may be the wanted one.

use leptos::prelude::*;
use model::{
    authoring::test_records::BacktestRecord,
    route::{AgentPage, Params},
};
use state::agent::use_agent;
use widgets::status::{Notice, Tone};

#[component]
pub fn BacktestNotice(
    record: Option<BacktestRecord>,
    /// Whether the operator's draft has this text. A backtest can run no other.
    is_the_draft: bool,
) -> impl IntoView {
    let agent = use_agent();
    let href = agent.link(AgentPage::Backtest, &Params::default());
    move || {
        let (text, tone) = match &record {
            Some(record) => {
                let deployed = agent.deployed_revision();
                (record.sentences(deployed), if record.needs_a_look(deployed) { Tone::Warn } else { Tone::Neutral })
            }
            None if is_the_draft => (
                "This text has had no backtest in this browser. One shows what else it would change.".into(),
                Tone::Neutral,
            ),
            None => (
                "This text has had no backtest in this browser. To run one, start your draft from this revision."
                    .into(),
                Tone::Neutral,
            ),
        };
        let label = if record.is_some() { "Go to Backtest" } else { "Run a backtest" };
        let href = href.clone();
        view! {
            <Notice text tone>
                {is_the_draft
                    .then(|| {
                        view! {
                            <a class="button small" href=href>
                                {label}
                            </a>
                        }
                    })}
            </Notice>
        }
    }
}
