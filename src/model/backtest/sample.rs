//! What the operator asks of a sample, the sample that is kept for the next draft, and how many runs it will take.

use api::{ids::Id, reliability::Window, wire::Millis};
use serde::{Deserialize, Serialize};

use super::MOST_RUNS_A_TURN;
use crate::{
    cases::cost::RunPrice,
    format::{count, counted, dollars},
    numbers::{typed_number, with_plain_numbers},
    reliability::view,
    route::Params,
    stored::Stored,
};

pub const DEFAULT_RANGE: &str = "7d";
pub const FIRST_SEED: u64 = 1;
pub const USUAL_TURNS: usize = 30;
pub const MOST_TURNS: usize = 500;

/// The runs that a turn takes where the draft changes nothing, going by `./x bench backtest`.
const LIKELY_RUNS_BY_DEPLOYED: f64 = 1.7;
const LIKELY_RUNS_BY_OTHER: f64 = 2.9;

pub fn typed_turns(text: &str) -> Result<usize, String> {
    let turns = typed_number(text).and_then(|number| with_plain_numbers(number.as_str()).parse().ok());
    let turns = turns.filter(|turns| (1..=MOST_TURNS).contains(turns));
    turns.ok_or_else(|| format!("Turns must be a whole number from 1 to {MOST_TURNS}."))
}

/// Which turns may be drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleScope {
    /// The keys of a link that set the window, such as `range=7d`.
    window: String,
    pub leaves_out_hand_offs: bool,
}

impl SampleScope {
    pub fn new(query: &Params, leaves_out_hand_offs: bool) -> Self {
        let window = query.only(&view::WINDOW_KEYS);
        let is_open = window.get("from").or(window.get("range")).is_none();
        let window = if is_open { window.with("range", DEFAULT_RANGE) } else { window };
        Self { window: window.to_string(), leaves_out_hand_offs }
    }

    pub fn query(&self) -> Params {
        Params::parse(&self.window)
    }

    pub fn window(&self, now: Millis) -> Result<Window, String> {
        view::forward_window(&self.query(), now)
    }
}

/// It outlasts the tab, so it holds ids and nobody's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptSample {
    pub scope: SampleScope,
    /// How many turns were last asked for.
    pub turns: usize,
    pub seed: u64,
    pub drawn_at: Millis,
    /// In the order of the sample. A smaller one takes the first of them.
    pub runs: Vec<KeptRun>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptRun {
    pub id: Id,
    pub revision: Option<u32>,
    pub has_an_action: bool,
}

impl Stored for KeptSample {
    const KEY: &'static str = "retake.backtest-sample";
}

/// How many real runs a backtest will start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunEstimate {
    pub turns: usize,
    /// Those of the turns that the deployed revision answered.
    by_deployed: usize,
}

impl RunEstimate {
    /// `all` and `by_deployed` count the window's turns, where the API tells that.
    pub fn of(
        wanted: usize,
        kept: Option<&KeptSample>,
        deployed: Option<u32>,
        all: Option<u64>,
        by_deployed: Option<u64>,
    ) -> Self {
        let kept: Vec<&KeptRun> = kept.iter().flat_map(|kept| &kept.runs).take(wanted).collect();
        let up_to = |most: usize, count: u64| usize::try_from(count).map_or(most, |count| count.min(most));
        let turns = all.map_or(wanted, |all| up_to(wanted, all)).max(kept.len());
        let kept_by_deployed = kept.iter().filter(|run| deployed.is_some() && run.revision == deployed).count();
        let to_draw = by_deployed.unwrap_or(0).saturating_sub(kept_by_deployed as u64);
        Self { turns, by_deployed: kept_by_deployed + up_to(turns - kept.len(), to_draw) }
    }

    pub fn likely(self) -> usize {
        let by_others = self.turns - self.by_deployed;
        (self.by_deployed as f64 * LIKELY_RUNS_BY_DEPLOYED + by_others as f64 * LIKELY_RUNS_BY_OTHER).round() as usize
    }

    pub fn most(self) -> usize {
        self.turns * MOST_RUNS_A_TURN
    }

    pub fn sentences(self, price: Option<RunPrice>) -> String {
        let cost = |runs: usize| price.map(|price| format!(", for {}", dollars(price.times(runs)))).unwrap_or_default();
        let basis = match price {
            Some(price) => format!("Those costs go by {} of this agent.", counted(price.runs, "recent run")),
            None => "The cost is not known, since no recent run of this agent tells its own.".into(),
        };
        format!(
            "If the draft changes little, this will likely take {}{}. At most it takes {} runs{}. {basis}",
            counted(self.likely(), "real run"),
            cost(self.likely()),
            count(self.most() as u64),
            cost(self.most())
        )
    }
}
