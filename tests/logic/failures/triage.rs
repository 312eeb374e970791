//! Which agents need attention.

use api::paging::Extent;
use model::reliability::{
    statistics::Failures,
    triage::{Concern, attention, summary},
};

fn reason([before, recent]: [(u64, u64); 2], is_enabled: bool) -> Option<(Concern, String)> {
    let [before, recent] = [before, recent].map(|(errors, runs)| Failures { runs, errors });
    attention(before, recent, is_enabled).map(|found| (found.concern, found.reason))
}

#[test]
fn each_concern_has_its_reason_and_the_most_urgent_sorts_first() {
    let weeks = [[(10, 200), (30, 200)], [(60, 200), (58, 200)], [(1, 200), (0, 0)], [(25, 500), (2, 500)]];
    let found = weeks.map(|weeks| reason(weeks, true).unwrap());
    assert!(found.is_sorted());
    assert_eq!(
        found.map(|(_, reason)| reason),
        [
            "Errors rose from 5.0% to 15.0%",
            "29.0% of 200 runs failed",
            "Nothing ran, after 200 runs the week before",
            "Errors fell from 5.0% to 0.40%"
        ]
    );
}

#[test]
fn noise_few_runs_and_a_disabled_agents_silence_need_no_attention() {
    assert_eq!(reason([(10, 200), (12, 200)], true), None);
    assert_eq!(reason([(0, 3), (1, 1)], true), None);
    assert_eq!(reason([(1, 200), (0, 0)], false), None);
}

#[test]
fn a_new_agent_whose_every_run_fails_needs_attention() {
    assert_eq!(reason([(0, 0), (6, 6)], true), Some((Concern::Failing, "100% of 6 runs failed".into())));
}

#[test]
fn all_is_called_well_only_once_every_agent_is_read() {
    assert_eq!(summary(0, 304, 304, Extent::Whole), "No error rate needs attention.");
    assert_eq!(summary(0, 303, 304, Extent::Whole), "1 of 304 agents is not read yet.");
    assert_eq!(summary(2, 4, 304, Extent::Whole), "2 agents need attention. 300 of 304 agents are not read yet.");
    for extent in [Extent::Cut, Extent::Stalled] {
        assert!(summary(0, 304, 304, extent).ends_with("among the agents that could be listed."));
    }
}
