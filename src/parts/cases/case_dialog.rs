//! The dialog in which a case is named and edited.

use leptos::prelude::*;
use model::{
    cases::{Case, Evidence, Example, FurtherTurn, original_after},
    format::listed,
};
use state::{
    agent::use_agent,
    cases::{AgentCases, use_cases},
};
use widgets::{
    button::Button,
    dialog::Dialog,
    status::{Mistake, Notice, Tone},
    text_fields::TextBox,
    text_line::TextLine,
};

use super::{CheckEditor, TypedCheck, further_turns::FurtherTurns, use_originals};

/// The children stand above its buttons.
#[component]
pub fn CaseDialog(
    title: &'static str,
    /// What the fields start as.
    case: Case,
    /// Gives what attempts did in answer to the last of these further turns, or at the first turn for none.
    #[prop(into)]
    attempts: Callback<Vec<FurtherTurn>, Vec<Example>>,
    /// The real first turn, where the caller has it. Otherwise it is read.
    #[prop(optional, into)]
    original: Option<Signal<Option<Evidence>>>,
    /// Has the last word on the case, as to give a new one its id.
    #[prop(optional, into)]
    before_save: Option<Callback<Case, Case>>,
    /// Told of the case that was saved, or of `None` after Cancel.
    #[prop(into)]
    on_close: Callback<Option<Case>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let AgentCases { library, runner, .. } = use_cases(&use_agent().id());
    let name = RwSignal::new(case.name.clone());
    let checks = RwSignal::new(case.expect.clone());
    let then = RwSignal::new(case.then.clone());
    let turn_count = Memo::new(move |_| 1 + then.read().len());
    let read =
        use_originals(&case, move || if original.is_some() && turn_count.get() == 1 { 0 } else { turn_count.get() });
    let originals = Memo::new(move |_| {
        let given = original.and_then(|original| original.get());
        let rest = read.turns.read().iter().skip(usize::from(given.is_some())).cloned().collect::<Vec<_>>();
        given.into_iter().chain(rest).collect::<Vec<_>>()
    });
    let examples = Callback::new(move |then: Vec<FurtherTurn>| {
        let original = original_after(&originals.read(), &then).cloned().map(Example::original);
        original.into_iter().chain(attempts.run(then)).collect::<Vec<_>>()
    });
    let [text, note] = [&case.text, &case.note].map(|given| RwSignal::new(given.clone().unwrap_or_default()));
    let typed_check = TypedCheck::default();
    let problem = RwSignal::new(None);
    // The latest saved form of the case that the operator knows of.
    let known = StoredValue::new(case.clone());
    let opened = StoredValue::new(case);
    let typed = move || Case {
        name: name.get(),
        text: Some(text.get()).filter(|text| !text.is_empty()),
        note: Some(note.get()).filter(|note| !note.is_empty()),
        expect: checks.get(),
        then: then.get().into_iter().filter(|turn| !turn.text.trim().is_empty() || !turn.expect.is_empty()).collect(),
        ..opened.get_value()
    };
    let try_to_save = move || -> Result<Case, String> {
        let mine = before_save.map_or(untrack(typed), |finish| finish.run(untrack(typed))).tidied()?;
        let case = match library.latest(&opened.read_value().id) {
            Some(theirs) => {
                let (case, clashes) = Case::merged(&opened.read_value(), mine, &theirs);
                if let Some(parts) = listed(&clashes).filter(|_| *known.read_value() != *theirs) {
                    known.set_value(Case::clone(&theirs));
                    return Err(format!(
                        "Another tab has changed this case's {parts} too, so nothing was saved. \
                         Save case again to replace its change with yours."
                    ));
                }
                case
            }
            None => mine,
        };
        library.save(vec![case.clone()]).map(|()| case)
    };
    let save = Callback::new(move |()| {
        if typed_check.take() {
            match try_to_save() {
                Ok(case) => on_close.run(Some(case)),
                Err(why) => problem.set(Some(why)),
            }
        }
    });
    let has_typed_text = move || typed_check.is_open() || typed() != *opened.read_value();
    let is_passed_by_the_original = Memo::new(move |_| typed().is_passed_by(&originals.read(), &runner.scores.get()));
    view! {
        <Dialog title class="case-dialog" has_typed_text on_close=move || on_close.run(None)>
            <TextLine label="Name" value=name on_submit=save />
            <TextBox label="Note" value=note on_edit=move |typed| note.set(typed) on_submit=save />
            <div>
                <TextBox label="Edited message" value=text on_edit=move |typed| text.set(typed) on_submit=save />
                <p class="note">
                    "While this is empty, the customer's own words are sent. Retake does not store those."
                </p>
            </div>
            <CheckEditor
                checks
                on_change=move |changed| checks.set(changed)
                examples=Memo::new(move |_| examples.run(Vec::new()))
                typed=typed_check
            />
            <FurtherTurns turns=then examples originals typed=typed_check on_submit=save />
            {move || read.problem.get().map(|text| view! { <p class="note">{text}</p> })}
            <div role="status" class="case-warning">
                <Show when=move || is_passed_by_the_original.get()>
                    <Notice
                        tone=Tone::Warn
                        text="The original passes every check. If it was a mistake, this case would not catch it: add a \
                        check that the original fails. If it was right, the case keeps it so."
                    />
                </Show>
            </div>
            <Show when=move || !typed().has_checks() && !typed_check.is_open()>
                <p class="note warn-text">
                    "With no check, a run shows this case's replies, but cannot pass or fail it."
                </p>
            </Show>
            {children.map(|children| children())}
            {move || problem.get().map(|text| view! { <Mistake text /> })}
            <div class="actions">
                <Button on_click=move || on_close.run(None)>"Cancel"</Button>
                <Button class="primary" once=true on_click=save>
                    "Save case"
                </Button>
            </div>
        </Dialog>
    }
}
