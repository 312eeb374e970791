//! Messages to and from the page that holds this one in a frame.

use js_sys::{Object, Reflect};
use leptos::prelude::{location, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use crate::page::on_window;

pub fn is_framed() -> bool {
    window().parent().ok().flatten().is_none_or(|parent| parent != window())
}

/// Firefox does not tell.
pub fn parent_origin() -> Option<String> {
    let ancestors = Reflect::get(&location(), &"ancestorOrigins".into()).ok()?;
    Reflect::get(&ancestors, &JsValue::from(0)).ok()?.as_string().filter(|origin| origin != "null")
}

/// The message is dropped unless the parent has this origin.
pub fn post_to_parent(fields: &[(&str, &str)], origin: &str) {
    let message = Object::new();
    for (key, value) in fields {
        let _ = Reflect::set(&message, &(*key).into(), &(*value).into());
    }
    if let Ok(Some(parent)) = window().parent() {
        let _ = parent.post_message(&message, origin);
    }
}

pub struct ParentMessage {
    pub origin: String,
    data: JsValue,
}

impl ParentMessage {
    pub fn field(&self, key: &str) -> Option<String> {
        Reflect::get(&self.data, &key.into()).ok()?.as_string()
    }
}

/// Hears the parent, and no other window, for as long as the calling view exists.
pub fn on_parent_message(listener: impl Fn(ParentMessage) + 'static) {
    on_window("message", move |event| {
        let event: &MessageEvent = event.unchecked_ref();
        let parent = window().parent().ok().flatten();
        if event.source().zip(parent).is_some_and(|(source, parent)| Object::is(&source, &parent)) {
            listener(ParentMessage { origin: event.origin(), data: event.data() });
        }
    });
}
