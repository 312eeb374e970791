//! A run of cases, as the other pages show it: it spends money, so it is never out of sight.

use leptos::prelude::*;
use model::{
    cases::Phase,
    route::{AgentPage, Page, Params},
};
use state::{
    cases::{Runner, use_cases},
    navigation::use_navigation,
    session::use_session,
};
use widgets::{
    button::Button,
    status::{Notice, Tone},
};

#[component]
pub fn CaseRunBanner() -> impl IntoView {
    let cases = use_cases();
    view! {
        <For each=move || cases.runners() key=|runner| runner.agent() let:runner>
            <RunNotice runner />
        </For>
    }
}

#[component]
fn RunNotice(runner: Runner) -> impl IntoView {
    let navigation = use_navigation();
    let agent = runner.agent();
    let link = StoredValue::new(use_session().link(&agent, AgentPage::Cases, &Params::default()));
    let is_elsewhere = Memo::new(move |_| navigation.route.read().page != Page::Agent(agent.clone(), AgentPage::Cases));
    let is_running = Memo::new(move |_| runner.run.get().state().phase == Phase::Running);
    // The end of a run is news until it is dismissed, or seen on its own screen.
    let is_news = RwSignal::new(false);
    Effect::new(move || {
        if is_running.get() || !is_elsewhere.get() {
            is_news.set(is_elsewhere.get());
        }
    });
    let text = move || {
        let run = runner.run.get();
        match &run.state().phase {
            Phase::Running => format!("Running the cases of {}: {}.", runner.agent(), run.progress()),
            Phase::Halted(halt) => format!("Cases of {}. {}.", runner.agent(), halt.title()),
            Phase::Finished | Phase::NotStarted => format!("Cases of {}. {}", runner.agent(), runner.summary()),
        }
    };
    view! {
        <Show when=move || is_elsewhere.get() && is_news.get()>
            <Notice tone=Tone::Accent text>
                <a class="button small" href=link.get_value()>
                    "Show the run"
                </a>
                <Show
                    when=move || is_running.get()
                    fallback=move || {
                        view! {
                            <Button class="small" on_click=move || is_news.set(false)>
                                "Dismiss"
                            </Button>
                        }
                    }
                >
                    <Button class="small" on_click=move || runner.stop()>
                        "Stop the run"
                    </Button>
                </Show>
            </Notice>
        </Show>
    }
}
