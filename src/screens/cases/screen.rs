//! The screen: what the last run found, the controls, the cases, and where they are kept.

use std::{collections::HashSet, sync::Arc};

use api::{excerpt::excerpt, ids::Id};
use leptos::prelude::*;
use model::{
    cases::{Case, CaseResult, Versions},
    format::counted,
};
use parts::{
    cases::UnsavedAlert,
    on_demand::{Module, OnDemand},
    running::{PacedRun, RunKindSwitch, RunNotices},
};
use platform::{
    focus::focus,
    lasting::{Lasting, LastingSignal},
    page::{after_render, on_window},
};
use state::{
    agent::use_agent,
    cases::{AgentCases, use_cases},
    navigation::use_navigation,
    queries,
    query::{QueryResult, use_query},
    running::RunKind,
};
use widgets::{button::Button, status::Notice};

use crate::{
    detail::OpenCase,
    empty::NoCases,
    finding::RunFinding,
    table::{CaseTable, in_table_order},
    team::TeamCases,
    transfer::{ImportNotices, Importer, Keeping},
};

/// What the parts of this screen share.
#[derive(Clone, Copy)]
pub struct Screen {
    pub cases: AgentCases,
    pub paced_run: PacedRun<CaseResult>,
    /// In the order of their names.
    pub saved: Lasting<Memo<Vec<Arc<Case>>>>,
    /// In the order of the table.
    pub listed: Lasting<Memo<Vec<Arc<Case>>>>,
    /// The case that the link names.
    pub opened: Lasting<Memo<Option<Id>>>,
    pub selected: LastingSignal<HashSet<Id>>,
    pub editing: RwSignal<Option<Arc<Case>>>,
    /// What a run that started now would test.
    pub versions: QueryResult<Versions>,
}

pub fn use_screen() -> Screen {
    expect_context()
}

impl Screen {
    pub fn selection(self) -> Vec<Arc<Case>> {
        let selected = self.selected.read();
        self.saved.read().iter().filter(|case| selected.contains(&case.id)).cloned().collect()
    }

    pub fn delete(self, cases: Vec<Arc<Case>>) {
        self.cases.library.delete(&cases);
        self.selected.write().retain(|id| cases.iter().all(|case| case.id != *id));
        // The button that was pressed has gone with its row.
        after_render(|| focus(".undo button"));
    }
}

/// The modules hold [`crate::RunControls`], which needs all the code of forks, [`crate::OpenedResult`]
/// and [`crate::EditCase`].
#[component]
pub fn CasesScreen(
    controls: &'static Module,
    result: &'static Module<Arc<Case>>,
    editor: &'static Module<Arc<Case>>,
) -> impl IntoView {
    let agent = use_agent();
    agent.set_title(|| "Cases".into());
    let cases = use_cases(&agent.id());
    let saved = Lasting(Memo::new(move |_| cases.library.all()));
    let has_cases = Memo::new(move |_| !saved.read().is_empty());
    let versions = use_query(move || has_cases.get().then(|| queries::cases::versions(&agent.id())));
    // The reader may be back from the console's editor, and the results then be for an older text.
    on_window("focus", move |_| versions.refresh());
    let paced_run = PacedRun::follow(cases.runner.run);
    let query = use_navigation().page_query();
    provide_context(Screen {
        cases,
        paced_run,
        saved,
        listed: Lasting(Memo::new(move |_| in_table_order(saved.get(), &paced_run.read()))),
        opened: Lasting(Memo::new(move |_| query.read().get("case").map(Id::from))),
        selected: Lasting::default(),
        editing: RwSignal::new(None),
        versions,
    });
    let importer = Importer::new();
    view! {
        <div class="page cases">
            <RunKindSwitch current=RunKind::Cases />
            <Show when=move || has_cases.get()>
                <RunFinding />
                <RunNotices runner=*cases.runner versions />
                <OnDemand module=controls props=() what="the controls" />
            </Show>
            <UnsavedAlert library=cases.library />
            <TeamCases importer />
            <ImportNotices importer />
            <Undo />
            <div class="cases-layout">
                <Show when=move || has_cases.get() fallback=move || view! { <NoCases importer /> }>
                    <CaseTable />
                </Show>
                <OpenCase result />
            </div>
            <Keeping importer />
            <Editor dialog=editor />
        </div>
    }
}

#[component]
fn Undo() -> impl IntoView {
    let library = use_screen().cases.library;
    let deleted = Memo::new(move |_| library.bin.latest());
    let refusal = RwSignal::new(String::new());
    let text = move || {
        let what = match deleted.read().as_deref().unwrap_or_default() {
            [one] => format!("“{}”", excerpt(&one.name)),
            several => counted(several.len(), "case"),
        };
        let warning = if library.bin.outlasts_the_page() { "" } else { "Undo lasts only until you close Retake. " };
        format!("Deleted {what}. {warning}{}", refusal.read())
    };
    view! {
        <div class="undo" role="status">
            <Show when=move || deleted.read().is_some()>
                <Notice text>
                    <Button
                        class="small"
                        once=true
                        on_click=move || refusal.set(library.undo_deletion().err().unwrap_or_default())
                    >
                        "Undo"
                    </Button>
                    <Button class="small quiet" once=true on_click=move || library.bin.empty()>
                        "Delete for good"
                    </Button>
                </Notice>
            </Show>
        </div>
    }
}

#[component]
fn Editor(dialog: &'static Module<Arc<Case>>) -> impl IntoView {
    let editing = use_screen().editing;
    move || editing.get().map(|case| view! { <OnDemand module=dialog props=case what="the editor" skeleton=false /> })
}
