//! Where cases are kept, and the file that carries them to a repository or a colleague.

use leptos::prelude::*;
use model::{
    cases::{Case, Import, Replacement, file},
    format::counted,
    stored::Unreadable,
};
use parts::moment::Moment;
use platform::{
    focus::bring_into_view,
    page::after_render,
    task::Latest,
    text::preview,
    transfer::{ChosenFile, take_file},
};
use state::{
    agent::{CurrentAgent, use_agent},
    cases::Library,
};
use widgets::{
    button::Button,
    dialog::Dialog,
    status::{Alert, Notice, Tone},
};

use crate::screen::use_screen;

const MOST_LISTED: usize = 20;
const NAME_BYTES: usize = 120;

#[derive(Clone, Default)]
enum Step {
    #[default]
    Idle,
    /// Nothing is saved until the operator has answered.
    Asking(Import),
    Done(String),
    Refused(String),
}

#[derive(Clone, Copy)]
pub struct Importer {
    agent: CurrentAgent,
    library: Library,
    step: RwSignal<Step>,
    reading: Latest,
}

impl Importer {
    pub fn new() -> Self {
        let library = use_screen().cases.library;
        Self { agent: use_agent(), library, step: RwSignal::default(), reading: Latest::default() }
    }

    fn read(self, chosen: ChosenFile) {
        if let Err(why) = file::check_size(chosen.size()) {
            return self.tell(Step::Refused(why));
        }
        self.reading.run(async move {
            let bytes = chosen.bytes().await.ok_or_else(|| "The browser could not read the file.".to_owned());
            match bytes.and_then(|bytes| file::read(&bytes, &self.agent.id())) {
                Ok(cases) => self.take(cases),
                Err(why) => self.tell(Step::Refused(why)),
            }
        });
    }

    pub fn take(self, cases: Vec<Case>) {
        self.import(cases, None);
    }

    /// `answered` is the question that the operator saw, and whether they chose to replace. If another tab has changed
    /// those cases since, they are asked again.
    fn import(self, cases: Vec<Case>, answered: Option<(Import, bool)>) {
        self.reading.run(self.library.alone(move || match (self.library.plan_import(cases), answered) {
            (Ok(import), _) if import.differing.is_empty() => self.finish(&import, false),
            (Ok(import), Some((seen, replace))) if import.differing == seen.differing => self.finish(&import, replace),
            (Ok(import), _) => self.step.set(Step::Asking(import)),
            (Err(why), _) => self.tell(Step::Refused(why)),
        }));
    }

    fn finish(self, import: &Import, replace: bool) {
        self.tell(match self.library.save(import.cases_to_save(replace)) {
            Ok(()) => Step::Done(import.outcome(replace)),
            Err(why) => Step::Refused(why),
        });
    }

    /// The file is chosen below the table, which may be long.
    fn tell(self, step: Step) {
        self.step.set(step);
        after_render(|| bring_into_view(".import-notices"));
    }
}

#[component]
pub fn ImportNotices(importer: Importer) -> impl IntoView {
    let step = importer.step;
    let outcome = move || {
        let Step::Done(text) = step.get() else { return None };
        Some(view! {
            <Notice text>
                <Button class="small" on_click=move || step.set(Step::Idle)>
                    "Dismiss"
                </Button>
            </Notice>
        })
    };
    view! {
        <div class="import-notices">
            <div role="status">{outcome}</div>
            {move || match step.get() {
                Step::Refused(why) => {
                    view! { <Alert title="Nothing was imported" cause=format!("{why} Your cases are as they were.") /> }
                        .into_any()
                }
                Step::Asking(import) => view! { <ReplaceDialog importer import /> }.into_any(),
                Step::Idle | Step::Done(_) => ().into_any(),
            }}
        </div>
    }
}

#[component]
fn ReplaceDialog(importer: Importer, import: Import) -> impl IntoView {
    let line = |Replacement { saved, incoming }: &Replacement| {
        let parts = format!(": {}", saved.differences(incoming).join(", "));
        view! {
            <li>
                <bdi class="title">{preview(&saved.name, NAME_BYTES)}</bdi>
                {parts}
            </li>
        }
    };
    let lines = import.differing.iter().take(MOST_LISTED).map(line).collect_view();
    let more = import.differing.len().saturating_sub(MOST_LISTED);
    let title = format!("Replace {} with the file's?", counted(import.differing.len(), "case"));
    let added = format!("Either way, the file adds {}.", counted(import.added.len(), "new case"));
    let import = StoredValue::new(import);
    let finish = move |replace| {
        move || importer.import(import.read_value().incoming.clone(), Some((import.get_value(), replace)))
    };
    let cancel = Callback::new(move |()| {
        importer.step.update(|step| {
            // The dialog also reports its close after an answer.
            if matches!(step, Step::Asking(_)) {
                *step = Step::Idle;
            }
        })
    });
    view! {
        <Dialog title on_close=cancel>
            <p>"These differ from the file:"</p>
            <ul class="differing">{lines} {(more != 0).then(|| view! { <li>{format!("and {more} more")}</li> })}</ul>
            <p>{added}</p>
            <div class="actions">
                <Button on_click=cancel>"Cancel"</Button>
                <Button once=true on_click=finish(false)>
                    "Keep mine"
                </Button>
                <Button class="danger" once=true on_click=finish(true)>
                    "Replace"
                </Button>
            </div>
        </Dialog>
    }
}

#[component]
pub fn Keeping(importer: Importer) -> impl IntoView {
    let screen = use_screen();
    let library = screen.cases.library;
    let has_none = Signal::derive(move || screen.saved.read().is_empty());
    let export_failed = RwSignal::new(false);
    let exported = move || match library.exported_at() {
        Some(at) => view! {
            "Last exported "
            <Moment at=Some(at) />
            "."
        }
        .into_any(),
        None => "They were never exported from here.".into_any(),
    };
    let left_out = move |why: Unreadable, reason: &'static str| {
        move || {
            let cases = library.unreadable(why);
            let text = format!("Not shown, and left in storage untouched: {}. {reason}", counted(cases, "saved case"));
            (cases != 0).then(|| view! { <Notice tone=Tone::Warn text /> })
        }
    };
    view! {
        {left_out(Unreadable::LaterVersion, "The cause is a later release of Retake. Reload to get that release.")}
        {left_out(Unreadable::Damaged, "The stored text is damaged. An import of your file mends that.")}
        <div class="inline spread">
            <p class="note">
                "Cases are saved in this browser only, and they stay after Disconnect. \
                 Keep their file in git to share them. "
                <Show when=move || !has_none.get()>{exported}</Show>
            </p>
            <div class="inline">
                <label class="button file-button">
                    "Import cases"
                    <input
                        type="file"
                        accept=".json,application/json"
                        on:change=move |event| take_file(&event).into_iter().for_each(|chosen| importer.read(chosen))
                    />
                </label>
                <Button unavailable=has_none on_click=move || export_failed.set(!library.export())>
                    "Export cases"
                </Button>
            </div>
        </div>
        <Show when=move || export_failed.get()>
            <Alert title="Could not export" cause="The browser refused the download. Allow downloads for this page." />
        </Show>
    }
}
