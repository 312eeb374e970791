//! Every shortcut goes through here, so that none fires while an input method composes, and all work on any layout.

use model::keys::shortcut_name;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use crate::page::on_window;

/// Safari ends a composition before it reports the key that did so, and marks that key only with this code.
const KEY_CODE_OF_AN_INPUT_METHOD: u32 = 229;

pub struct Press {
    /// Such as `s`, `/`, `Enter` or `ArrowLeft`.
    name: String,
    event: KeyboardEvent,
}

impl Press {
    /// `None` for a key that belongs to an input method, and for autofill, whose key event is no `KeyboardEvent`.
    pub fn of(event: &Event) -> Option<Self> {
        let event = event.dyn_ref::<KeyboardEvent>().filter(|event| !is_composing(event))?;
        Some(Self { name: shortcut_name(&event.key(), &event.code()), event: event.clone() })
    }

    /// The key, whatever is held with it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The key, if nothing but Shift is held. AltGr only chooses a character, though Windows reports it as Ctrl + Alt.
    pub fn plain(&self) -> Option<&str> {
        let is_modified = self.event.ctrl_key() || self.event.meta_key() || self.event.alt_key();
        (!is_modified || self.event.get_modifier_state("AltGraph")).then_some(&self.name)
    }

    /// The key, if Ctrl or Cmd is held.
    pub fn command(&self) -> Option<&str> {
        ((self.event.ctrl_key() || self.event.meta_key()) && !self.event.alt_key()).then_some(&self.name)
    }

    pub fn has_shift(&self) -> bool {
        self.event.shift_key()
    }

    pub fn is_repeat(&self) -> bool {
        self.event.repeat()
    }

    /// The nearest element that matches `selector`, from the one with the focus outwards.
    pub fn within(&self, selector: &str) -> Option<Element> {
        self.event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
    }

    /// Whether a field or a dialog has the focus, and so the first claim to the key.
    pub fn is_for_a_field(&self) -> bool {
        self.within("input, textarea, select, dialog").is_some()
    }

    /// The browser then does nothing more with it.
    pub fn take(&self) {
        self.event.prevent_default();
    }

    /// Nor does any element around the one that heard it.
    pub fn take_alone(&self) {
        self.take();
        self.event.stop_propagation();
    }
}

/// Makes a listener for `on:keydown`.
pub fn on_press(listener: impl Fn(Press) + 'static) -> impl Fn(KeyboardEvent) + 'static {
    move |event| Press::of(&event).into_iter().for_each(&listener)
}

/// Hears keys anywhere in the page, for as long as the calling view exists.
pub fn on_any_press(listener: impl Fn(Press) + 'static) {
    on_window("keydown", move |event| Press::of(event).into_iter().for_each(&listener));
}

/// Keeps the Escape that ends a composition from also closing a dialog or clearing a search box.
pub fn guard_compositions() {
    on_window("keydown", |event| {
        if event.dyn_ref::<KeyboardEvent>().is_some_and(|event| is_composing(event) && event.key() == "Escape") {
            event.prevent_default();
        }
    });
}

fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == KEY_CODE_OF_AN_INPUT_METHOD
}
