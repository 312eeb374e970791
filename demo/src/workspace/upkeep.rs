//! What can stop an agent from running: its budgets, its model key and its credential.

use super::{Agent, Origin, Run};
use crate::{clock::DAY, script::AgentScript};

/// Money is counted in millionths of a dollar.
pub const DOLLAR: i64 = 1_000_000;
pub const FORK_RUN_COST: i64 = DOLLAR / 100;

pub struct Upkeep {
    pub model_health: String,
    pub credential_health: String,
    pub budgets: [Budget; 2],
}

pub struct Budget {
    pub origin: Origin,
    pub period: &'static str,
    /// The period reaches this far back from the midnight before the server started.
    earlier_days: i64,
    pub amount: i64,
    /// What a control has added to the cost of the listed runs.
    pub spent_elsewhere: i64,
}

impl Upkeep {
    pub fn scripted(script: &AgentScript) -> Self {
        let budget = |origin, period, earlier_days, dollars: i64| Budget {
            origin,
            period,
            earlier_days,
            amount: dollars * DOLLAR,
            spent_elsewhere: 0,
        };
        Self {
            model_health: "HEALTHY".into(),
            credential_health: script.credential.as_ref().map_or("HEALTHY", |known| &known.health).into(),
            budgets: [budget(Origin::Production, "MONTHLY", 29, 200), budget(Origin::Test, "DAILY", 0, 50)],
        }
    }
}

impl Agent {
    pub fn spent(&self, budget: &Budget) -> i64 {
        let runs = self.runs_since(self.today - budget.earlier_days * DAY).iter();
        budget.spent_elsewhere + runs.filter(|run| run.origin == budget.origin).filter_map(Run::cost).sum::<i64>()
    }

    pub fn is_over_budget(&self, origin: Origin) -> bool {
        self.upkeep.budgets.iter().any(|budget| budget.origin == origin && self.spent(budget) >= budget.amount)
    }
}

/// A decimal in a string, as the API may send it.
pub fn dollars(millionths: i64) -> String {
    let digits = format!("{:06}", millionths % DOLLAR);
    format!("{}.{:0<2}", millionths / DOLLAR, digits.trim_end_matches('0'))
}
