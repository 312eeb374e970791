//! The incident note.

use std::collections::HashMap;

use api::reliability::{Origin, Window};
use model::{
    calendar::DAY,
    failures::{
        causes::group,
        customers::Affected,
        note::{Note, RateBaseline, deploy_behind},
        view::{FailuresView, Kind},
    },
    reliability::{finding::Comparison, statistics::Failures},
};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{deploy, failed_with, run};

fn note(error: &str, name: &str) -> String {
    let window = Window { from: 10 * DAY, to: 12 * DAY };
    let runs = [run(11 * DAY, 5, &["p1"]), run(10 * DAY, 5, &["p1"]), run(10 * DAY, 5, &[])];
    let causes = group(&runs, &[failed_with(error), failed_with(error), None], window);
    let deploys = [deploy(12 * DAY, 5, 4), deploy(10 * DAY, 4, 5), deploy(DAY, 3, 4)];
    let (deploy, sides) = deploy_behind(&runs, &deploys, 20 * DAY).unwrap();
    let (before, after) = (Failures { runs: 200, errors: 0 }, Failures { runs: 30, errors: 3 });
    Note {
        agent: "Orders",
        view: FailuresView { kind: Kind::Runs, window, revision: None, origin: Origin::Production },
        totals: Some(after),
        baseline: Some(RateBaseline::Deploy(Box::new(Comparison { deploy, sides, before, after }))),
        coverage: model::failures::causes::Coverage { listed: 3, is_list_whole: true, read: 2, is_sample_even: true },
        caveat: None,
        causes: &[(causes[0].clone(), Some(5))],
        affected: &Affected::of(&runs),
        names: &HashMap::from([("p1".into(), name.to_owned())]),
        link: "https://retake.test/#/pinned",
    }
    .markdown()
}

#[test]
fn the_note_has_the_window_rates_deploy_causes_customers_and_link() {
    let note = note("Too long", "Ida Moss");
    for line in [
        "## Orders: 3 failed runs",
        "- Window: 11 Jan 1970, 00:00 to 13 Jan 1970, 00:00 UTC (production, all revisions)",
        "- Deploy of revision 5: 11 Jan 1970, 00:00 UTC",
        "  - Before: 0% (0 of 200 runs), revision 4",
        "  - After: 10.0% (3 of 30 runs), revision 5",
        "- Affected: 1 customer, and 1 run with no customer",
        "- Link: <https://retake.test/#/pinned>",
        "Read 2 of 3 traces",
        "| Too long (new in revision 5) | Step: Answer | 2 | 1 |",
        "- Ida Moss: 2 runs, last on 12 Jan 1970, 00:00 UTC",
    ] {
        assert!(note.contains(line), "{line} is not in\n{note}");
    }
}

#[test]
fn errors_and_names_stay_text() {
    let (error, name) = ("a | b ![x](/p.png) <img src=x> *c* _d_ `e` &amp;", "1. [Ida](javascript:x)");
    let note = note(&format!("{error}\n# more"), name);
    let mut text = String::new();
    for event in Parser::new_ext(&note, Options::ENABLE_TABLES) {
        assert!(!matches!(
            event,
            Event::InlineHtml(_) | Event::Code(_) | Event::Start(Tag::Image { .. } | Tag::Emphasis)
        ));
        if let Event::Text(part) = event {
            text.push_str(&part);
        }
    }
    assert!(text.contains(&format!("{error} # more")) && text.contains(name), "{text}");
}

#[test]
fn no_deploy_is_named_for_runs_long_after_the_last_one() {
    assert_eq!(deploy_behind(&[run(30 * DAY, 5, &[])], &[deploy(DAY, 4, 5)], 40 * DAY), None);
}
