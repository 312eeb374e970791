//! The modules that the shell shows. `src/main.rs` says which view each holds.

use api::ids::Id;
use leptos::prelude::*;
use parts::on_demand::Module;

#[derive(Clone, Copy)]
pub struct Screens {
    pub overview: &'static Module,
    pub reliability: &'static Module,
    pub runs: &'static Module,
    pub run: &'static Module<Id>,
    pub conversations: &'static Module,
    pub conversation: &'static Module<Id>,
    pub cases: &'static Module,
    pub backtest: &'static Module,
    pub prompt: &'static Module,
    pub failures: &'static Module,
    pub review: &'static Module,
    pub fork_banner: &'static Module,
    pub open_forks: &'static Module,
    pub discarded_forks: &'static Module,
}

pub fn use_screens() -> Screens {
    expect_context()
}
