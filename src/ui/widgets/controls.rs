//! Buttons and fields. Each takes its callback boxed, so that its code is in the module once.

use std::sync::atomic::{AtomicU32, Ordering};

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

use super::{
    dialog::Dialogs,
    icon::{Icon, icon},
};
use crate::ui::{
    browser::page::{copy, is_repeat},
    reactive::{Latest, effect, live},
};

const TYPING_PAUSE_MS: u32 = 250;

pub fn unique_id() -> String {
    static LAST: AtomicU32 = AtomicU32::new(0);
    format!("field-{}", LAST.fetch_add(1, Ordering::Relaxed))
}

pub struct Button {
    content: AnyView,
    class: &'static str,
    name: Option<&'static str>,
    unavailable: Signal<bool>,
    pressed: Option<Signal<bool>>,
    once: bool,
}

impl Button {
    pub fn new(content: impl IntoView + 'static, class: &'static str) -> Self {
        Self { content: content.into_any(), class, name: None, unavailable: false.into(), pressed: None, once: false }
    }

    pub fn icon(picture: Icon, name: &'static str) -> Self {
        Self { name: Some(name), ..Self::new(icon(picture), "square") }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// It keeps the focus and its place in the tab order, which `disabled` would take away.
    pub fn unavailable(self, unavailable: Signal<bool>) -> Self {
        Self { unavailable, ..self }
    }

    pub fn pressed(self, pressed: Signal<bool>) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    /// A double click counts as one.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    pub fn on(self, click: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(click))
    }

    fn build(self, click: Box<dyn Fn()>) -> AnyView {
        let Self { content, class, name, unavailable, pressed, once } = self;
        view! {
            <button
                type="button"
                class=format!("button {class}")
                aria-label=name
                title=name
                aria-disabled=move || unavailable.get().then_some("true")
                aria-pressed=move || pressed.map(|pressed| if pressed.get() { "true" } else { "false" })
                on:click=move |event| {
                    if !(unavailable.get_untracked() || once && is_repeat(&event)) {
                        click();
                    }
                }
            >
                {content}
            </button>
        }
        .into_any()
    }
}

pub fn button(label: &'static str, class: &'static str, click: impl Fn() + 'static) -> AnyView {
    Button::new(label, class).on(click)
}

pub fn link(label: String, class: &'static str, href: String) -> AnyView {
    view! { <a class=class href=href dir="auto">{label}</a> }.into_any()
}

pub fn external_link(label: &'static str, class: &'static str, href: String) -> AnyView {
    view! { <a class=class href=href target="_blank" rel="noopener noreferrer">{label}{icon(Icon::External)}</a> }
        .into_any()
}

/// Where the clipboard is out of reach, the text is shown to be copied by hand.
pub fn copy_button(dialogs: Dialogs, label: &'static str, class: &'static str, text: Callback<(), String>) -> AnyView {
    let (copied, task) = (RwSignal::new(false), Latest::default());
    let shown = live(move || if copied.get() { "Copied" } else { label }.into_any());
    Button::new(vec![live(move || icon(if copied.get() { Icon::Check } else { Icon::Link })), shown], class).on(
        move || {
            let text = text.run(());
            task.run(async move {
                if copy(&text).await.is_err() {
                    return dialogs.offer_text(text);
                }
                copied.set(true);
                TimeoutFuture::new(1_500).await;
                copied.set(false);
            });
        },
    )
}

pub fn field(label: &'static str, id: String, control: AnyView) -> AnyView {
    view! { <div class="field"><label for=id>{label}</label>{control}</div> }.into_any()
}

/// Pairs of a value and its label.
pub type Choices = Vec<(String, String)>;

pub fn choices(pairs: impl IntoIterator<Item = (&'static str, &'static str)>) -> Choices {
    pairs.into_iter().map(|(value, label)| (value.into(), label.into())).collect()
}

/// A value that is not among the choices, as from a link, is shown as itself.
pub fn select(
    label: &'static str,
    choices: Signal<Choices>,
    value: Signal<String>,
    change: Callback<String>,
) -> AnyView {
    let id = unique_id();
    let listed = Memo::new(move |_| {
        let (mut choices, value) = (choices.get(), value.get());
        if !choices.iter().any(|(known, _)| known.eq_ignore_ascii_case(&value)) {
            choices.push((value.clone(), value));
        }
        choices
    });
    let option = move |(own, label): (String, String)| {
        let key = own.clone();
        view! { <option value=own prop:selected=move || key.eq_ignore_ascii_case(&value.get())>{label}</option> }
            .into_any()
    };
    let options = live(move || listed.get().into_iter().map(option).collect::<Vec<_>>().into_any());
    let control = view! { <select id=id.clone() on:change=move |event| change.run(event_target_value(&event))>{options}</select> };
    field(label, id, control.into_any())
}

/// It shows `checked` alone, so a change that needs confirming leaves it as it was. A locked box is not
/// greyed out, since a pale tick reads as off.
pub fn checkbox(label: &'static str, checked: Signal<bool>, locked: Signal<bool>, change: Callback<bool>) -> AnyView {
    let on_change = move |event| {
        if !locked.get_untracked() {
            change.run(event_target_checked(&event));
        }
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(checked.get_untracked());
    };
    view! {
        <label class="check"><input type="checkbox" prop:checked=checked aria-disabled=move || locked.get().then_some("true") on:change=on_change />{label}</label>
    }
    .into_any()
}

pub struct Choice {
    pub label: &'static str,
    pub checked: Signal<bool>,
    pub disabled: Signal<bool>,
    pub choose: Callback<()>,
}

pub fn radios(legend: &'static str, choices: Vec<Choice>) -> AnyView {
    let name = unique_id();
    let radio = |Choice { label, checked, disabled, choose }| {
        view! {
            <label>
                <input type="radio" name=name.clone() prop:checked=checked disabled=disabled on:change=move |_| choose.run(()) />
                {label}
            </label>
        }
        .into_any()
    };
    let radios: Vec<AnyView> = choices.into_iter().map(radio).collect();
    view! { <fieldset class="field"><legend>{legend}</legend><div class="segments">{radios}</div></fieldset> }
        .into_any()
}

/// Reports its text once the typing pauses.
pub fn search_box(label: &'static str, value: Signal<String>, change: Callback<String>) -> AnyView {
    let (pause, typed) = (Latest::default(), RwSignal::new(value.get_untracked()));
    effect(move || {
        if value.get().trim() != typed.get_untracked().trim() {
            typed.set(value.get_untracked());
        }
    });
    let on_input = move |event| {
        typed.set(event_target_value(&event));
        pause.run(async move {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
            change.run(typed.get_untracked());
        });
    };
    view! { <input type="search" class="search" dir="auto" aria-label=label placeholder=label prop:value=typed on:input=on_input /> }
        .into_any()
}

/// Enter makes a new line, also where it confirms an input method's choice. Ctrl or Cmd with Enter submits.
pub fn text_box(label: &'static str, value: Signal<String>, edit: Callback<String>, submit: Callback<()>) -> AnyView {
    let id = unique_id();
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() && !event.repeat()
        {
            event.prevent_default();
            submit.run(());
        }
    };
    let on_input = move |event| edit.run(event_target_value(&event));
    let control = view! { <textarea id=id.clone() dir="auto" rows="2" prop:value=value on:input=on_input on:keydown=on_key></textarea> };
    field(label, id, control.into_any())
}

/// Builds its contents only once opened.
pub fn disclosure(summary: String, open: RwSignal<bool>, contents: Callback<(), AnyView>) -> AnyView {
    let on_toggle = move |event: web_sys::Event| {
        open.try_set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    };
    let body = crate::ui::reactive::when(move || open.get(), move || contents.run(()));
    view! { <details open=open.get_untracked() on:toggle=on_toggle><summary>{summary}</summary>{body}</details> }
        .into_any()
}
