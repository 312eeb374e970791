//! A list of checks, to add to and to remove from.

use leptos::{
    html,
    prelude::*,
    task::{spawn_local, tick},
};
use model::cases::Check;
use platform::{focus::focus_within, text::selected_text};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
};

use super::check_form::{CheckForm, TypedCheck};

/// The children are further actions, which stand beside Add check.
#[component]
pub fn CheckEditor(
    #[prop(into)] checks: Signal<Vec<Check>>,
    #[prop(into)] on_change: Callback<Vec<Check>>,
    /// The tools that were seen, to be offered.
    #[prop(into)]
    tools: Signal<Vec<String>>,
    typed: TypedCheck,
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
    let open = move || {
        if adding.read_untracked().is_none() {
            adding.set(Some(selected_text()));
        }
        focus(".check-form input");
    };
    let close = move || {
        adding.set(None);
        focus(".check-actions button");
    };
    let add = move |check: Check| {
        if !checks.read_untracked().contains(&check) {
            on_change.run([checks.get_untracked(), vec![check]].concat());
        }
        close();
    };
    let chip = move |check: Check| {
        let text = check.to_string();
        let remove = move |_| {
            on_change.run(checks.get_untracked().into_iter().filter(|other| *other != check).collect());
            focus(".check-actions button");
        };
        view! {
            <li>
                <bdi>{text.clone()}</bdi>
                <button type="button" aria-label=format!("Remove check: {text}") on:click=remove>
                    <Icon shape=Shape::Close />
                </button>
            </li>
        }
    };
    view! {
        <div class="check-editor" node_ref=editor>
            <Show when=move || !checks.read().is_empty()>
                <ul class="check-list" aria-label="Checks">
                    {move || checks.get().into_iter().map(chip).collect_view()}
                </ul>
            </Show>
            <div class="check-actions inline">
                <Button class="small" on_click=open>
                    "Add check"
                </Button>
                {children.map(|children| children())}
            </div>
            {move || adding.get().map(|phrase| view! { <CheckForm phrase tools typed on_add=add on_cancel=close /> })}
        </div>
    }
}
