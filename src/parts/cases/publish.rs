//! What the Publish dialog says of the saved cases. It warns, and blocks nothing.

use api::{drafts::DraftIdentity, ids::Id};
use leptos::prelude::*;
use model::{
    cases::Halt,
    format::counted,
    route::{AgentPage, Params},
};
use state::{cases::use_cases, queries, query::use_query, session::use_session};
use widgets::status::{Notice, Tone};

/// `draft` is the one that the dialog would publish.
#[component]
pub fn CasesBeforePublish(agent: Id, draft: DraftIdentity) -> impl IntoView {
    let cases = use_cases(&agent);
    let link = use_session().link(&agent, AgentPage::Cases, &Params::default());
    let now = use_query(move || (!cases.library.all().is_empty()).then(|| queries::cases::versions(&agent)));
    move || {
        let saved = cases.library.all().len();
        let summary = cases.runner.summary();
        if saved == 0 || now.is_loading() {
            return None;
        }
        let tested = cases.runner.run.get().state().versions;
        let (text, tone, action) = if !cases.runner.has_results_for(draft) {
            (
                format!("Your {} did not run on this version of the draft.", counted(saved, "saved case")),
                Tone::Neutral,
                "Run the cases",
            )
        } else if now.data().is_some_and(|now| tested.change_to(*now) == Some(Halt::DeployChanged)) {
            let text = format!("Another revision was deployed since the cases ran on {tested}. {summary}");
            (text, Tone::Warn, "Run the cases")
        } else if summary.regressed() > 0 {
            let text = match summary.regressed() {
                1 => "1 case passes today and fails with this draft.".to_owned(),
                several => format!("{} pass today and fail with this draft.", counted(several, "case")),
            };
            (format!("{text} In all, {}.", summary.in_brief("case").unwrap_or_default()), Tone::Bad, "Show the run")
        } else {
            (summary.to_string(), if summary.is_all_good() { Tone::Ok } else { Tone::Warn }, "Show the run")
        };
        let href = link.clone();
        Some(view! {
            <div role=(tone == Tone::Bad).then_some("alert")>
                <Notice text tone>
                    <a class="button small" href=href>
                        {action}
                    </a>
                </Notice>
            </div>
        })
    }
}
