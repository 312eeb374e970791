//! Web Locks as the engine's locks. Only a secure page has them.

use engine::locks::{Lock, LockSurvey, Locks};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, LocalBoxFuture, select},
};
use js_sys::{Array, Date, Function, Math, Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::abort::AbortOnDrop;

pub struct WebLocks;

impl Locks for WebLocks {
    fn acquire(&self, name: &str) -> LocalBoxFuture<'static, Option<Lock>> {
        acquire(name.to_owned()).boxed_local()
    }

    fn survey(&self) -> LocalBoxFuture<'static, Option<LockSurvey>> {
        survey().boxed_local()
    }

    fn unique_name(&self) -> String {
        unique_name()
    }
}

/// A name that no other tab will think of.
pub fn unique_name() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 2f64.powi(52)) as u64)
}

struct ReleaseOnDrop(Function);

impl Drop for ReleaseOnDrop {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::NULL);
    }
}

/// web-sys has these calls only among its unstable ones.
fn call(method: &str, arguments: &Array) -> Option<Promise> {
    let locks = Reflect::get(&window().navigator(), &"locks".into()).ok()?;
    let method: Function = Reflect::get(&locks, &method.into()).ok()?.dyn_into().ok()?;
    method.apply(&locks, arguments).ok()?.dyn_into().ok()
}

async fn acquire(name: String) -> Option<Lock> {
    let withdrawal = AbortOnDrop::new()?;
    let options = Object::new();
    Reflect::set(&options, &"signal".into(), &withdrawal.signal()).ok()?;
    let (grant, granted) = oneshot::channel();
    let mut grant = Some(grant);
    // The browser frees this closure, also if it never calls it.
    let hold = Closure::<dyn FnMut() -> Promise>::new(move || {
        Promise::new(&mut |release, _| {
            // If nobody waits any more, the lock is dropped here, and so released.
            let _ = grant.take().map(|grant| grant.send(ReleaseOnDrop(release)));
        })
    });
    let request = call("request", &Array::of3(&name.into(), &options, &hold.into_js_value()))?;
    match select(granted, JsFuture::from(request)).await {
        Either::Left((lock, _)) => Some(Box::new(lock.ok()?)),
        Either::Right(_) => None,
    }
}

async fn survey() -> Option<LockSurvey> {
    let snapshot = JsFuture::from(call("query", &Array::new())?).await.ok()?;
    let names = |list: &str| -> Option<Vec<String>> {
        let locks: Array = Reflect::get(&snapshot, &list.into()).ok()?.dyn_into().ok()?;
        locks.iter().map(|lock| Reflect::get(&lock, &"name".into()).ok()?.as_string()).collect()
    };
    Some(LockSurvey { held: names("held")?, awaited: names("pending")? })
}
