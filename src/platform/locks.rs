//! Web Locks, with which one of a site's tabs takes something for itself. Only a secure page has them.

use futures::{
    channel::oneshot,
    future::{Either, select},
};
use js_sys::{Date, Function, Math, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// It is held until it is dropped, or the page goes.
pub struct Lock {
    release: Function,
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.release.call0(&JsValue::NULL);
    }
}

/// Waits until no other tab holds `name`. It gives `None` at once where the page has no Web Locks.
pub async fn acquire(name: &str) -> Option<Lock> {
    let locks = Reflect::get(&window().navigator(), &"locks".into()).ok()?;
    let request: Function = Reflect::get(&locks, &"request".into()).ok()?.dyn_into().ok()?;
    let (grant, granted) = oneshot::channel();
    let mut grant = Some(grant);
    let hold = Closure::once_into_js(move |_: JsValue| {
        Promise::new(&mut |release, _| {
            // If nobody waits any more, the lock is dropped here, and so released.
            let _ = grant.take().map(|grant| grant.send(Lock { release }));
        })
    });
    let refusal: Promise = request.call2(&locks, &name.into(), &hold).ok()?.dyn_into().ok()?;
    match select(granted, JsFuture::from(refusal)).await {
        Either::Left((lock, _)) => lock.ok(),
        Either::Right(_) => None,
    }
}

/// A name that no other tab will think of.
pub fn unique_name() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 2f64.powi(52)) as u64)
}
