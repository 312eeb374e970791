//! A run of cases or a backtest, as the other pages show it: it spends money, so it is never out of sight.

use leptos::prelude::*;
use model::route::{Page, Params};
use state::{
    navigation::use_navigation,
    running::{RunHandle, use_opened_runs},
    session::use_session,
};
use widgets::{
    button::Button,
    status::{Notice, Tone},
};

#[component]
pub fn RunBanner() -> impl IntoView {
    let runs = use_opened_runs();
    view! {
        <For each=move || runs.all() key=|run| (run.agent.clone(), run.kind) let:run>
            <RunNotice run />
        </For>
    }
}

#[component]
fn RunNotice(run: RunHandle) -> impl IntoView {
    let navigation = use_navigation();
    let RunHandle { agent, kind, is_going, news, stop, .. } = run;
    let link = StoredValue::new(use_session().link(&agent, kind.page(), &Params::default()));
    let is_elsewhere = Memo::new(move |_| navigation.route.read().page != Page::Agent(agent.clone(), kind.page()));
    let is_going = Memo::new(move |_| is_going.get());
    // The end of a run is news until it is dismissed, or seen on its own screen.
    let is_news = RwSignal::new(false);
    Effect::new(move || {
        if is_going.get() || !is_elsewhere.get() {
            is_news.set(is_elsewhere.get());
        }
    });
    view! {
        <Show when=move || is_elsewhere.get() && is_news.get()>
            <Notice tone=Tone::Accent text=news>
                <a class="button small" href=link.get_value()>
                    "Show the run"
                </a>
                <Show
                    when=move || is_going.get()
                    fallback=move || {
                        view! {
                            <Button class="small" on_click=move || is_news.set(false)>
                                "Dismiss"
                            </Button>
                        }
                    }
                >
                    <Button class="small" on_click=stop>
                        "Stop the run"
                    </Button>
                </Show>
            </Notice>
        </Show>
    }
}
