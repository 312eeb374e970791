//! One turn's checks, to add to and to remove from.

use leptos::{
    html,
    prelude::*,
    task::{spawn_local, tick},
};
use model::cases::{Check, Example, ExampleRole};
use platform::{focus::focus_within, text::selected_text};
use widgets::button::Button;

use super::{
    CheckList, ToolWarnings,
    check_form::{CheckForm, TypedCheck},
};

/// The children are further actions, which stand beside Add check.
#[component]
pub fn CheckEditor(
    #[prop(into)] checks: Signal<Vec<Check>>,
    #[prop(into)] on_change: Callback<Vec<Check>>,
    /// The original and the attempts at this turn. Checks are offered from them.
    #[prop(into)]
    examples: Signal<Vec<Example>>,
    typed: TypedCheck,
    /// The name of the example whose checks are on offer. Setting it opens the form.
    #[prop(optional, into)]
    offered_from: RwSignal<Option<String>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    // While the form is open, this holds the text that was selected when it opened.
    let adding = RwSignal::new(None::<String>);
    let editor = NodeRef::<html::Div>::new();
    let focus = move |selector| {
        // A timer would let a quick Enter press the button that still has the focus.
        spawn_local(async move {
            tick().await;
            if let Some(editor) = editor.try_get_untracked().flatten() {
                focus_within(&editor, selector);
            }
        });
    };
    let open = move |first_control| {
        if adding.read_untracked().is_none() {
            adding.set(Some(selected_text()));
        }
        focus(first_control);
    };
    Effect::new(move || {
        if offered_from.read().is_some() {
            open(".offers select");
        }
    });
    let close = move || {
        adding.set(None);
        offered_from.set(None);
        focus(".check-actions button");
    };
    let add = move |check: Check| {
        if !checks.read_untracked().contains(&check) {
            on_change.run([checks.get_untracked(), vec![check]].concat());
        }
    };
    let remove = move |check: Check| {
        on_change.run(checks.get_untracked().into_iter().filter(|other| *other != check).collect());
        focus(".check-actions button");
    };
    let original = Memo::new(move |_| {
        examples
            .read()
            .iter()
            .find(|example| example.role == ExampleRole::Original)
            .map(|original| original.evidence.clone())
    });
    let seen = Memo::new(move |_| Example::tools_of(&examples.read()));
    let late_tools = move || {
        let examples = examples.read();
        let warning = checks.read().iter().find_map(|check| Example::warning_of_a_late_tool(&examples, check));
        warning.map(|text| view! { <p class="note warn-text">{text}</p> })
    };
    view! {
        <div class="check-editor" node_ref=editor>
            <CheckList checks original on_remove=remove />
            <ToolWarnings checks seen />
            {late_tools}
            <div class="check-actions inline">
                <Button class="small" on_click=move || open(".check-form input")>
                    "Add check"
                </Button>
                {children.map(|children| children())}
            </div>
            {move || {
                adding
                    .get()
                    .map(|phrase| view! { <CheckForm phrase examples offered_from typed on_add=add on_close=close /> })
            }}
        </div>
    }
}
