//! The sentence above the charts.

use api::{
    agents::Deploy,
    reliability::{Interval, Origin, SeriesQuery, Window},
};
use model::{
    calendar::{DAY, Utc},
    reliability::{
        deploys::{charted, sides},
        finding::{Comparison, Finding, finding},
        statistics::{Totals, Trend},
    },
};
use proptest::prelude::*;

use super::deploy;
use crate::{
    samples::{point, series},
    seeded,
};

/// `errors` of `runs` on each day from 1 January. The deploys are newest first.
fn found(runs: u32, errors: &[u32], deploys: &[Deploy]) -> Finding {
    let window = Window { from: 0, to: errors.len() as i64 * DAY };
    let points = (0..).zip(errors).map(|(day, errors)| point(day * DAY, runs, *errors, 1.0)).collect();
    let series = series(Interval::Day, window, points);
    let compare = |deploy: &Deploy| {
        let sides = sides(deploy, deploys, window.to).unwrap();
        let [before, after] = sides.map(|side| {
            let slots = series.slots.iter().filter(|slot| side.window.contains(slot.span.from));
            Totals::of(&slots.copied().collect::<Vec<_>>()).failures
        });
        Comparison { deploy: deploy.clone(), sides, before, after }
    };
    finding(&series, &[], &deploys.iter().map(compare).collect::<Vec<_>>(), &Utc)
}

#[test]
fn a_rise_names_its_deploy_and_its_rollback_and_leads_to_that_revisions_runs() {
    let deploys = [deploy(5 * DAY, 4, 6), deploy(4 * DAY, 5, 4), deploy(2 * DAY, 4, 5)];
    let finding = found(500, &[10, 10, 98, 98, 10, 10], &deploys);
    assert_eq!(
        finding.sentence,
        "Errors rose from 2.0% to 19.6% after revision 5 was deployed on 3 Jan, and fell after its rollback."
    );
    assert_eq!(finding.failures, Some((Window { from: 2 * DAY, to: 4 * DAY }, Some(5))));
}

#[test]
fn a_rollback_that_did_not_help_is_not_said_to() {
    let finding = found(500, &[10, 98, 98], &[deploy(2 * DAY, 5, 4), deploy(DAY, 4, 5)]);
    assert_eq!(finding.sentence, "Errors rose from 2.0% to 19.6% after revision 5 was deployed on 2 Jan.");
}

#[test]
fn a_rise_that_goes_on_comes_before_a_larger_one_that_is_over() {
    let deploys = [deploy(4 * DAY, 4, 6), deploy(2 * DAY, 5, 4), deploy(DAY, 4, 5)];
    let finding = found(500, &[10, 300, 10, 10, 40], &deploys);
    assert_eq!(finding.sentence, "Errors rose from 2.0% to 8.0% after revision 6 was deployed on 5 Jan.");
}

#[test]
fn a_fall_alone_is_reported() {
    let finding = found(500, &[98, 10], &[deploy(DAY, 5, 4)]);
    assert_eq!(finding.sentence, "Errors fell from 19.6% to 2.0% after the rollback to revision 4 on 2 Jan.");
}

#[test]
fn a_spike_with_no_deploy_is_not_called_no_change() {
    let finding = found(500, &[10, 10, 100, 10], &[]);
    assert_eq!(
        finding.sentence,
        "Errors were at 20.0% from 3 Jan 1970, 00:00 to 4 Jan 1970, 00:00 UTC, against 2.0% in the rest of this window."
    );
    assert_eq!(finding.failures, Some((Window { from: 2 * DAY, to: 3 * DAY }, None)));
}

#[test]
fn no_change_and_too_few_runs_are_said_plainly() {
    let sentence = |runs, errors: &[u32]| found(runs, errors, &[deploy(DAY, 4, 5)]).sentence;
    assert_eq!(sentence(200, &[10, 12]), "Errors did not clearly change within this window: 5.5% of 400 runs failed.");
    assert_eq!(sentence(200, &[0, 0]), "None of the 400 runs in this window failed.");
    assert_eq!(sentence(3, &[0, 1]), "There are too few runs to tell a change: 1 of 6 runs failed.");
    assert_eq!(sentence(0, &[0, 0]), "Nothing ran in this window.");
    assert_eq!(found(200, &[0, 0], &[]).failures, None);
}

#[test]
fn the_bad_deploy_is_named_however_many_followed_it() {
    let deploys: Vec<_> = (1..=12).rev().map(|day| deploy(day * DAY, day as u32, day as u32 + 1)).collect();
    let mut errors = [10; 13];
    errors[3] = 98;
    assert!(found(500, &errors, &deploys).sentence.starts_with("Errors rose from 2.0% to 19.6% after revision 4 was"));
}

#[test]
fn a_deploy_is_compared_only_over_the_runs_on_the_charts() {
    let window = Window { from: 9 * DAY, to: 11 * DAY };
    let asked = SeriesQuery { revision: None, interval: Interval::Day, origin: Origin::Production, window };
    let all = [deploy(10 * DAY, 4, 5)];
    let windows = |asked| {
        Vec::from_iter(charted(&all, asked, 30 * DAY).iter().flat_map(|(_, sides)| sides.map(|side| side.window)))
    };
    assert_eq!(windows(asked), [Window { to: 10 * DAY, ..window }, Window { from: 10 * DAY, ..window }]);
    assert_eq!(windows(SeriesQuery { revision: Some(5), ..asked }), [], "the other side is another revision's");
}

proptest! {
    #![proptest_config(seeded::cases(40))]

    #[test]
    fn noise_around_a_steady_rate_is_no_spike(dice in prop::collection::vec(0..25_u8, 60 * 50)) {
        let errors: Vec<u32> = dice.chunks(50).map(|day| day.iter().filter(|die| **die == 0).count() as u32).collect();
        prop_assert_eq!(found(50, &errors, &[]).verdict, Trend::NoClearChange);
    }
}
