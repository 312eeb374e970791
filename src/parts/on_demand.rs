//! Views whose code is downloaded when it is first needed. `src/main.rs` says which view each module holds.

use std::sync::OnceLock;

use futures::future::{LocalBoxFuture, OptionFuture};
use leptos::prelude::*;
use platform::{
    fetch::static_text,
    page::build_address,
    task::{Latest, pause},
};
use widgets::{
    button::Button,
    status::{Alert, Skeleton},
};

type ViewOf<P> = fn(P) -> AnyView;

pub struct Module<P = ()> {
    download: fn() -> LocalBoxFuture<'static, Option<ViewOf<P>>>,
    view: OnceLock<ViewOf<P>>,
}

impl<P> Module<P> {
    /// `download` gives `None` if it failed. It can be called again.
    pub const fn new(download: fn() -> LocalBoxFuture<'static, Option<ViewOf<P>>>) -> Self {
        Self { download, view: OnceLock::new() }
    }

    pub fn is_loaded(&self) -> bool {
        self.view.get().is_some()
    }

    /// Says whether the module is there.
    pub async fn load(&self) -> bool {
        if !self.is_loaded()
            && let Some(view) = (self.download)().await
        {
            self.view.get_or_init(|| view);
        }
        self.is_loaded()
    }
}

/// Fetches a module that a click will need, once the page `has_settled`, so that it delays nothing that is being read.
/// The signal says whether it is there. A failure is left for that click to report.
pub fn fetch_ahead<P>(module: &'static Module<P>, has_settled: impl Fn() -> bool + 'static) -> ReadSignal<bool> {
    /// Time for the page to be laid out and painted.
    const PAINT_MS: u32 = 100;
    let (is_there, set_is_there) = signal(module.is_loaded());
    let fetching = Latest::default();
    Effect::new(move |has_begun: Option<bool>| {
        let begins = has_begun != Some(true) && !module.is_loaded() && has_settled();
        if begins {
            fetching.run(async move {
                pause(PAINT_MS).await;
                set_is_there.set(module.load().await);
            });
        }
        begins || has_begun == Some(true)
    });
    is_there
}

#[derive(Clone, Copy, PartialEq)]
enum Download {
    UnderWay,
    Done,
    Failed,
    /// The site now serves another build. Its modules do not fit this one, and this one's are gone.
    Outdated,
}

/// A module that is already there is shown at once.
#[component]
pub fn OnDemand<P: Clone + Send + Sync + 'static>(
    module: &'static Module<P>,
    props: P,
    /// Completes "Could not load …".
    #[prop(default = "this page")]
    what: &'static str,
    #[prop(default = true)] skeleton: bool,
    /// For a view below the fold, whose download must not slow that of the view above it.
    #[prop(optional)]
    delay_ms: Option<u32>,
) -> impl IntoView {
    let download = RwSignal::new(Download::Done);
    let task = Latest::default();
    let start = move || {
        download.set(Download::UnderWay);
        task.run(async move {
            OptionFuture::from(delay_ms.map(pause)).await;
            download.set(if module.load().await { Download::Done } else { why_it_failed().await });
        });
    };
    if !module.is_loaded() {
        start();
    }
    view! {
        <Show
            when=move || download.get() == Download::Done
            fallback=move || view! { <NotThereYet download what skeleton on_retry=start /> }
        >
            {module.view.get().map(|view| view(props.clone()))}
        </Show>
    }
}

#[component]
fn NotThereYet(
    download: RwSignal<Download>,
    what: &'static str,
    skeleton: bool,
    #[prop(into)] on_retry: Callback<()>,
) -> impl IntoView {
    let content = move || match download.get() {
        Download::UnderWay | Download::Done => skeleton
            .then(|| {
                view! {
                    <div class="panel">
                        <Skeleton lines=6 />
                    </div>
                }
            })
            .into_any(),
        Download::Failed => {
            let cause = "Its code could not be downloaded. Check your connection, then try again.";
            view! { <Alert title=format!("Could not load {what}") cause on_retry /> }.into_any()
        }
        Download::Outdated => view! {
            <Alert title="Retake has been updated" cause=format!("Reload to see {what}. Your open forks are kept.")>
                <Button class="primary" on_click=|| location().reload().unwrap_or_default()>
                    "Reload"
                </Button>
            </Alert>
        }
        .into_any(),
    };
    view! { <div class:page=skeleton>{content}</div> }
}

async fn why_it_failed() -> Download {
    match (static_text("./").await, build_address()) {
        (Ok(Some(page)), Some(running)) if page.contains("app-wasm") && !page.contains(&running) => Download::Outdated,
        _ => Download::Failed,
    }
}
