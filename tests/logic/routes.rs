//! The text after `#`.

use api::ids::MessageId;
use model::route::{AgentPage, Page, Params, Route, link};

use crate::samples::query;

fn agent(page: AgentPage) -> Page {
    Page::Agent("a".into(), page)
}

#[test]
fn every_page_has_one_link_that_leads_back_to_it() {
    for (hash, page) in [
        ("#/acme/agents", Page::Agents),
        ("#/acme/agents/a/reliability?revision=*&range=7d", agent(AgentPage::Reliability)),
        ("#/acme/agents/a/runs?status=FAILED", agent(AgentPage::Runs)),
        ("#/acme/agents/a/runs/r", agent(AgentPage::Run("r".into()))),
        ("#/acme/agents/a/review?tool=crm.refund", agent(AgentPage::Review)),
        ("#/acme/agents/a/backtest?range=7d", agent(AgentPage::Backtest)),
        ("#/acme/agents/a/topics", agent(AgentPage::Topics)),
        ("#/acme/agents/a/topics/t?message=7", agent(AgentPage::Topic("t".into()))),
    ] {
        let route = Route::parse(hash);
        assert_eq!((&route.page, link(&route.workspace.unwrap(), &page, &route.query).as_str()), (&page, hash));
    }
}

#[test]
fn short_and_untidy_links_still_arrive() {
    assert_eq!(Route::parse(""), Route { workspace: None, page: Page::Agents, query: Params::default() });
    assert_eq!(Route::parse("/acme//agents/a/").page, agent(AgentPage::Reliability));
}

#[test]
fn an_id_with_reserved_characters_stays_one_segment() {
    for id in ["a/b", "a?b", "a#b", "../b", "100%", "a b+c", "שלום"] {
        let page = Page::Agent(id.into(), AgentPage::Topic(id.into()));
        let expected = Route { workspace: Some(id.into()), page, query: Params::default().with("run", id) };
        assert_eq!(Route::parse(&link(&id.into(), &expected.page, &expected.query)), expected);
    }
}

#[test]
fn dot_segments_and_unknown_pages_are_not_found() {
    for hash in ["#/acme/agents/../runs", "#/acme/agents/a/runs/%2E%2e", "#/acme/people", "#/acme/agents/a/runs/r/x"] {
        assert_eq!(Route::parse(hash).page, Page::NotFound, "{hash}");
    }
}

#[test]
fn a_linked_message_is_exact_absent_or_an_error() {
    assert_eq!(query("message=9007199254740993").message(), Ok(Some(MessageId(9_007_199_254_740_993))));
    assert_eq!(query("message=").message(), Ok(None));
    assert!(query("message=first").message().unwrap_err().contains("“first”"));
}
