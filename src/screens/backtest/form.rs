//! What the operator asks for. It starts as the last backtest's, so that the next draft meets the same turns.

use leptos::prelude::*;
use model::{
    backtest::{FIRST_SEED, KeptSample, SampleScope, USUAL_TURNS, typed_turns},
    reliability::view::WINDOW_KEYS,
    route::Params,
};
use state::{
    backtest::{Backtest, BacktestOrder},
    clock::server_now,
    navigation::use_navigation,
    session::{Session, use_session},
};

#[derive(Clone, Copy)]
pub struct SampleForm {
    pub typed_turns: RwSignal<String>,
    pub leaves_out_hand_offs: RwSignal<bool>,
    pub wants_other_turns: RwSignal<bool>,
    pub scope: Memo<SampleScope>,
    /// The kept sample, if it is of this scope.
    pub fitting_sample: Memo<Option<KeptSample>>,
    kept: Memo<Option<KeptSample>>,
    session: Session,
}

impl SampleForm {
    pub fn new(backtest: Backtest) -> Self {
        let navigation = use_navigation();
        let query = navigation.page_query();
        let kept = Memo::new(move |_| backtest.kept_sample());
        let last = kept.get_untracked();
        let names_a_window = query.read_untracked().only(&WINDOW_KEYS) != Params::default();
        let last_window = last.as_ref().map(|last| last.scope.query());
        if let Some(window) =
            last_window.filter(|last| !names_a_window && *last != SampleScope::new(&Params::default(), false).query())
        {
            Effect::new(move || untrack(|| navigation.replace(&navigation.link_here(|_| window.clone()))));
        }
        let leaves_out_hand_offs = RwSignal::new(last.as_ref().is_some_and(|last| last.scope.leaves_out_hand_offs));
        let scope = Memo::new(move |_| SampleScope::new(&query.read(), leaves_out_hand_offs.get()));
        let wants_other_turns = RwSignal::new(false);
        // Once other turns are drawn, those are the ones to meet again.
        Effect::watch(move || kept.get(), move |_, _, _| wants_other_turns.set(false), false);
        Self {
            typed_turns: RwSignal::new(last.map_or(USUAL_TURNS, |last| last.turns).to_string()),
            leaves_out_hand_offs,
            wants_other_turns,
            scope,
            fitting_sample: Memo::new(move |_| kept.get().filter(|kept| kept.scope == *scope.read())),
            kept,
            session: use_session(),
        }
    }

    /// The sample that a start would play again.
    pub fn replayed_sample(self) -> Option<KeptSample> {
        self.fitting_sample.get().filter(|_| !self.wants_other_turns.get())
    }

    pub fn order(self) -> Result<BacktestOrder, String> {
        let scope = self.scope.get();
        let last_seed = self.kept.read().as_ref().map_or(FIRST_SEED, |kept| kept.seed);
        let draws_anew = self.wants_other_turns.get() && self.fitting_sample.read().is_some();
        Ok(BacktestOrder {
            turns: typed_turns(&self.typed_turns.read())?,
            window: scope.window(server_now())?,
            seed: last_seed.wrapping_add(draws_anew.into()),
            keeps_sample: true,
            may_read_traces: self.session.allows("traces:read"),
            scope,
        })
    }
}
