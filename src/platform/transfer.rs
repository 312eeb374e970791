//! Text to and from the reader: the clipboard, downloads and chosen files.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Reflect, Uint8Array};
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Clipboard, Event, HtmlAnchorElement, HtmlInputElement, Url};

/// Fails where the page is not served securely, or a frame was not given the clipboard.
pub async fn copy(text: &str) -> Result<(), JsValue> {
    let clipboard = Reflect::get(&window().navigator(), &"clipboard".into())?;
    if clipboard.is_undefined() {
        return Err(clipboard);
    }
    JsFuture::from(clipboard.unchecked_into::<Clipboard>().write_text(text)).await.map(drop)
}

pub fn download(name: &str, media_type: &str, text: &str) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(
        &Array::of1(&text.into()),
        &options,
    )?)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(10_000, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// A file that the reader chose. Its size is known before it is read.
pub struct ChosenFile(Blob);

impl ChosenFile {
    pub fn size(&self) -> usize {
        self.0.size() as usize
    }

    pub async fn bytes(&self) -> Option<Vec<u8>> {
        Some(Uint8Array::new(&JsFuture::from(self.0.array_buffer()).await.ok()?).to_vec())
    }
}

/// Takes the file out of the input that fired `change`, so that choosing the same one again fires it again.
pub fn take_file(change: &Event) -> Option<ChosenFile> {
    let input: HtmlInputElement = change.target()?.dyn_into().ok()?;
    let file = Reflect::get_u32(&Reflect::get(&input, &"files".into()).ok()?, 0).ok()?.dyn_into().ok()?;
    input.set_value("");
    Some(ChosenFile(file))
}
