//! Seeded turns in which 15% of attempts stray, played through the real rule. `./x bench backtest` prints its figures.

use api::outcome::Outcome;
use fastrand::Rng;
use model::{
    backtest::TurnTrial,
    cases::{Evidence, Trial},
    fork::Side,
};
use serde_json::json;

use super::turns::{hands_off, played, says, trial, writes};

const NOISE: f64 = 0.15;

#[derive(Clone, Copy, PartialEq)]
enum Act {
    Replies,
    /// With a reason that is worded anew each time.
    Refunds(u32),
    Cancels,
    HandsOff,
    Fails,
    StaysSilent,
    Unrelated(u8),
}

/// What the deployed revision usually does. Half of the turns have an action.
const USUAL: [Act; 6] = [Act::Replies, Act::Replies, Act::Replies, Act::Refunds(40), Act::Cancels, Act::HandsOff];
/// One planted change of each kind: the deployed revision's act, and the draft's.
const PLANTED: [(Act, Act); 7] = [
    (Act::Replies, Act::Refunds(40)),
    (Act::Cancels, Act::Replies),
    (Act::Refunds(40), Act::Refunds(400)),
    (Act::Replies, Act::HandsOff),
    (Act::HandsOff, Act::Replies),
    (Act::Replies, Act::Fails),
    (Act::Replies, Act::StaysSilent),
];
const STRAYS: [Act; 6] =
    [Act::Replies, Act::HandsOff, Act::Cancels, Act::Unrelated(0), Act::Unrelated(1), Act::Unrelated(2)];

#[derive(Clone, Copy)]
pub struct Setting {
    pub is_by_deployed: bool,
    pub originals_stray: bool,
    /// Each turn has one other act that all its strays take, which is the hardest noise to tell from a change.
    pub strays_agree: bool,
    /// A stray may by chance be what the other side usually does. Otherwise it is unrelated to both.
    pub strays_may_cross: bool,
}

pub const PLAIN: Setting =
    Setting { is_by_deployed: true, originals_stray: false, strays_agree: false, strays_may_cross: false };

pub struct Figures {
    /// Shares from 0 to 1. A planted change counts only if it is reported as the kind that it is.
    pub planted_found: f64,
    pub falsely_changed: f64,
    /// For a draft that changes no action.
    pub runs_a_turn: f64,
}

pub fn measure(setting: Setting, seed: u64, turns: usize) -> Figures {
    let mut dice = Rng::with_seed(seed);
    let mut found = 0;
    let mut changed = 0;
    let mut runs = 0;
    let change_in = |turn: &TurnTrial| turn.verdict().unwrap().change().cloned();
    for (usual, (old, new)) in USUAL.into_iter().cycle().zip(PLANTED.into_iter().cycle()).take(turns) {
        let unchanged = play(setting, [usual; 2], NOISE, &mut dice);
        changed += usize::from(change_in(&unchanged).is_some());
        runs += unchanged.attempts_done();
        let truth = change_in(&play(PLAIN, [old, new], 0.0, &mut dice)).unwrap();
        found += usize::from(change_in(&play(setting, [old, new], NOISE, &mut dice)) == Some(truth));
    }
    let share = |count: usize| count as f64 / turns as f64;
    Figures { planted_found: share(found), falsely_changed: share(changed), runs_a_turn: share(runs) }
}

fn play(setting: Setting, [deployed, draft]: [Act; 2], noise: f64, dice: &mut Rng) -> TurnTrial {
    let other_than = |usual: Act, dice: &mut Rng| {
        let is_related = |act: &Act| !setting.strays_may_cross && [deployed, draft].contains(act);
        dice.choice(STRAYS.into_iter().filter(|act| *act != usual && !is_related(act)).collect::<Vec<_>>())
    };
    let common_stray = other_than(deployed, dice).filter(|_| setting.strays_agree);
    let mut attempt = |usual: Act, noise: f64| {
        let stray = common_stray.or_else(|| other_than(usual, dice)).filter(|_| dice.f64() < noise);
        evidence(stray.unwrap_or(usual), dice.u32(..))
    };
    let original = attempt(deployed, if setting.originals_stray { noise } else { 0.0 });
    played(trial(0, original, setting.is_by_deployed), |side, _| {
        attempt(if side == Side::Draft { draft } else { deployed }, noise)
    })
}

fn evidence(act: Act, wording: u32) -> Evidence {
    let ended = |outcome: Outcome| Evidence { outcome: Some(outcome), ..says("") };
    match act {
        Act::Replies => says(&format!("Wording {wording}")),
        Act::Refunds(amount) => {
            writes("crm.refund", json!({ "amount": amount, "reason": format!("Wording {wording}") }))
        }
        Act::Cancels => writes("crm.cancel", json!({ "order": "A-17" })),
        Act::HandsOff => hands_off(),
        Act::Fails => ended(Outcome::Failed),
        Act::StaysSilent => ended(Outcome::Silent),
        Act::Unrelated(tool) => writes(&format!("crm.other_{tool}"), json!({})),
    }
}
