//! What a run has cost so far, and whether its cap allows more. The judge's calls are not counted.

use serde::{Deserialize, Serialize};

use super::Halt;
use crate::numbers::typed_number;

/// Three runs of $0.01 must fit a cap of $0.03, although their sum as floats is a little more.
const ROUNDING: f64 = 1e-9;

/// Both are in dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostLimit {
    pub cap: Option<f64>,
    /// What one of the agent's recent runs cost on average.
    pub likely_price: Option<f64>,
}

impl CostLimit {
    /// Reads a cap such as `0.50` or `$2`. An empty text is no cap.
    pub fn typed_cap(text: &str) -> Result<Option<f64>, &'static str> {
        if text.trim().is_empty() {
            return Ok(None);
        }
        let cap = typed_number(text).and_then(|number| number.as_f64()).filter(|cap| *cap > 0.0);
        cap.map(Some).ok_or("The cap must be an amount in dollars above 0, such as 0.50. Leave it empty for no cap.")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    pub limit: CostLimit,
    runs: usize,
    /// The runs whose own cost was read, and the sum of those costs.
    priced_runs: usize,
    priced_dollars: f64,
}

impl Spending {
    pub fn within(limit: CostLimit) -> Self {
        Self { limit, ..Self::default() }
    }

    /// `dollars` is what the runs cost together, where Fruxon told.
    pub fn add(&mut self, runs: usize, dollars: Option<f64>) {
        self.runs += runs;
        if let Some(dollars) = dollars {
            self.priced_runs += runs;
            self.priced_dollars += dollars;
        }
    }

    /// A draft can cost more than production does, so this run's own costs come first.
    fn price(self) -> Option<f64> {
        if self.priced_runs > 0 { Some(self.priced_dollars / self.priced_runs as f64) } else { self.limit.likely_price }
    }

    pub fn runs(self) -> usize {
        self.runs
    }

    pub fn so_far(self) -> Option<f64> {
        Some(self.price()? * self.runs as f64)
    }

    /// Why `wanted` more runs may not start while others are `under_way`. With no price, one attempt goes to find it.
    pub fn obstacle(self, under_way: usize, wanted: usize) -> Option<Halt> {
        let cap = self.limit.cap?;
        let fits = match self.price() {
            Some(price) => price * (self.runs + under_way + wanted) as f64 <= cap + ROUNDING,
            None => self.runs + under_way == 0,
        };
        (!fits).then(|| Halt::AtCap { cap, spent: self.so_far() })
    }
}
