//! A button that opens a small panel of controls below itself.

use leptos::{html::Div, prelude::*};
use platform::{focus::focus_within, keys::on_press, page::on_window};
use web_sys::{Event, Node};

use crate::icon::{Icon, Shape};

/// Escape closes it, and so does a click or the focus elsewhere. It builds its contents only while it is open.
#[component]
pub fn Popover(
    /// The name of the panel.
    label: &'static str,
    /// What the button shows.
    #[prop(into)]
    summary: ViewFn,
    /// `end` opens it towards the left.
    #[prop(optional)]
    class: &'static str,
    /// Pass one to close it from inside.
    #[prop(optional)]
    open: RwSignal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let frame = NodeRef::<Div>::new();
    let close_from_outside = move |event: &Event| {
        let is_outside = frame.get_untracked().is_some_and(|frame| !frame.contains(Some(&event_target::<Node>(event))));
        if is_outside && open.get_untracked() {
            open.set(false);
        }
    };
    on_window("pointerdown", close_from_outside);
    on_window("focusin", close_from_outside);
    Effect::new(move |was_open: Option<bool>| {
        let has_lost_focus =
            || document().active_element().is_none_or(|focused| focused.matches("body, .popover-panel *") == Ok(true));
        let is_open = open.get();
        if let Some(frame) = frame.get_untracked().filter(|_| was_open == Some(true) && !is_open && has_lost_focus()) {
            focus_within(&frame, "button");
        }
        is_open
    });
    let on_key = on_press(move |press| {
        if press.name() == "Escape" && open.get_untracked() {
            press.take_alone();
            open.set(false);
        }
    });
    view! {
        <div node_ref=frame class=format!("popover {class}") on:keydown=on_key>
            <button
                type="button"
                class="button"
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {summary.run()}
                <Icon shape=Shape::Down />
            </button>
            {move || {
                open.get()
                    .then(|| {
                        view! {
                            <div class="popover-panel" role="group" aria-label=label>
                                {untrack(|| children())}
                            </div>
                        }
                    })
            }}
        </div>
    }
}
