//! Starting downloads and reads before a screen asks for them.

use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use model::route::{AgentPage, Page};
use platform::{page::next_frame, task::Latest};
use state::{navigation::use_navigation, queries, query::use_query, session::use_session};

use crate::screens::{Screens, use_screens};

/// How long nothing must have been loading before the page counts as idle.
const IDLE_MS: u32 = 500;

/// The code of the page in the address comes while the configuration and the token are being read.
pub fn first_screen(screens: Screens, page: &Page) {
    let page = page.clone();
    spawn_local(async move { load(screens, &page).await });
}

/// Starts the first reads of the two pages that Retake usually opens on, so that they do not wait for the page's code.
/// The screen asks for the same keys, and so shares the requests. Other pages' wire types stay out of the main module.
pub fn first_read(page: &Page) {
    let query = use_navigation().page_query();
    match page.clone() {
        Page::Agents => {
            use_query(|| Some(queries::agents::all()));
        }
        Page::Agent(agent, AgentPage::Reliability) => {
            let id = agent.clone();
            use_query(move || queries::reliability::charts(&id, &query.read()));
            use_query(move || Some(queries::agents::deploys(&agent)));
        }
        _ => {}
    }
}

/// Downloads the screens that usually come next, once this page is painted and its reads are done.
pub fn next_screens(page: &Page) {
    let screens = use_screens();
    let cache = use_session().cache();
    let page = page.clone();
    Latest::default().run(async move {
        load(screens, &page).await;
        loop {
            let was_busy = cache.is_busy();
            TimeoutFuture::new(IDLE_MS).await;
            next_frame().await;
            if !was_busy && !cache.is_busy() {
                break;
            }
        }
        for next in likely_after(&page) {
            load(screens, &Page::Agent(Default::default(), next)).await;
        }
    });
}

fn likely_after(page: &Page) -> Vec<AgentPage> {
    let any_topic = AgentPage::Topic(Default::default());
    match page {
        Page::Agents | Page::NotFound => vec![AgentPage::Reliability],
        // It fetches the fork panel by itself, and nothing may compete with that.
        Page::Agent(_, AgentPage::Topic(_)) => Vec::new(),
        Page::Agent(_, AgentPage::Reliability) => vec![AgentPage::Runs, AgentPage::Failures],
        Page::Agent(..) => vec![any_topic],
    }
}

/// A failure is left for the screen to report, should the reader go there.
async fn load(screens: Screens, page: &Page) {
    match page {
        Page::NotFound => false,
        Page::Agents => screens.overview.load().await,
        Page::Agent(_, AgentPage::Reliability) => screens.reliability.load().await,
        Page::Agent(_, AgentPage::Cases) => screens.cases.load().await,
        Page::Agent(_, AgentPage::Backtest) => screens.backtest.load().await,
        Page::Agent(_, AgentPage::Prompt) => screens.prompt.load().await,
        Page::Agent(_, AgentPage::Failures) => screens.failures.load().await,
        Page::Agent(_, AgentPage::Review) => screens.review.load().await,
        Page::Agent(_, AgentPage::Runs) => screens.runs.load().await,
        Page::Agent(_, AgentPage::Run(_)) => screens.run.load().await,
        Page::Agent(_, AgentPage::Topics) => screens.conversations.load().await,
        Page::Agent(_, AgentPage::Topic(_)) => screens.conversation.load().await,
    };
}
