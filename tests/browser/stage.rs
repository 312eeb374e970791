use std::any::Any;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A mounted view, which is unmounted when this is dropped.
pub struct Stage {
    pub root: HtmlElement,
    _mounted: Box<dyn Any>,
}

pub async fn settle() {
    TimeoutFuture::new(0).await;
}

impl Stage {
    pub async fn show<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) -> Self {
        let root: HtmlElement = document().create_element("div").unwrap().unchecked_into();
        document().body().unwrap().append_child(&root).unwrap();
        let stage = Self { _mounted: Box::new(leptos::mount::mount_to(root.clone(), view)), root };
        settle().await;
        stage
    }

    pub fn all(&self, selector: &str) -> Vec<HtmlElement> {
        let found = self.root.query_selector_all(selector).unwrap();
        (0..found.length()).map(|index| found.item(index).unwrap().unchecked_into()).collect()
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.all(selector).iter().map(|element| element.text_content().unwrap()).collect()
    }

    pub fn text(&self) -> String {
        self.root.text_content().unwrap()
    }

    pub async fn click(&self, selector: &str) {
        self.all(selector)[0].click();
        settle().await;
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.root.remove();
    }
}
