//! What a run will cost, said before it starts.

use api::{
    health::{Budget, BudgetPeriod},
    reliability::Origin,
    runs::{Run, RunStatus},
};

use super::{Case, Check, Versions};
use crate::format::{count, counted, dollars};

/// What one of the agent's recent runs cost on average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunPrice {
    pub dollars: f64,
    /// How many runs that is taken from.
    pub runs: usize,
}

impl RunPrice {
    /// A run that failed, cost nothing, or came from a schedule or another run says little about a whole turn.
    pub fn of(recent: &[Run]) -> Option<Self> {
        let is_like_a_turn = |run: &&Run| run.is_root() && run.trigger.as_deref() != Some("SCHEDULER");
        let turns = recent.iter().filter(|run| run.status == RunStatus::Completed).filter(is_like_a_turn);
        let costs: Vec<f64> = turns.filter_map(|run| run.total_cost).filter(|cost| *cost > 0.0).collect();
        (!costs.is_empty()).then(|| Self { dollars: costs.iter().sum::<f64>() / costs.len() as f64, runs: costs.len() })
    }

    pub fn times(self, runs: usize) -> f64 {
        self.dollars * runs as f64
    }
}

/// What a sandbox's turns cost together. `None` unless each has a record that has ended, since a server may leave a
/// fork's runs out, list others, or add the cost late.
pub fn of_sandbox(listed: &[Run], turns: usize) -> Option<f64> {
    let own: Vec<&Run> = listed.iter().filter(|run| run.is_root()).collect();
    let cost = |run: &&Run| {
        run.total_cost.filter(|cost| *cost > 0.0 && matches!(run.status, RunStatus::Completed | RunStatus::Failed))
    };
    if own.len() == turns { own.iter().map(cost).sum() } else { None }
}

/// Each turn of each attempt is a real run.
pub fn run_count<'a>(cases: impl IntoIterator<Item = &'a Case>, attempts: usize, versions: Versions) -> usize {
    cases.into_iter().map(Case::turn_count).sum::<usize>() * attempts * versions.sides()
}

/// `24 real runs: 4 cases, 3 attempts each on Deployed and Draft.`
pub fn runs<'a>(cases: impl IntoIterator<Item = &'a Case>, attempts: usize, versions: Versions) -> String {
    let cases: Vec<&Case> = cases.into_iter().collect();
    let played_on =
        if versions.draft.is_some() { "Deployed and Draft" } else { "Deployed alone, as you have no draft" };
    let turns: usize = cases.iter().map(|case| case.turn_count()).sum();
    let with_turns =
        if turns > cases.len() { format!(" with {} in all", counted(turns, "turn")) } else { String::new() };
    let judges = cases.iter().flat_map(|case| case.checks()).filter_map(Check::metric).count();
    let judge_calls = judges * attempts * versions.sides();
    let mut text = format!(
        "{}: {}{with_turns}, {} each on {played_on}.",
        counted(run_count(cases.iter().copied(), attempts, versions), "real run"),
        counted(cases.len(), "case"),
        counted(attempts, "attempt")
    );
    if judge_calls > 0 {
        text += &format!(" The judge is paid for each different reply, at most {} times.", count(judge_calls as u64));
    }
    text
}

pub fn likely(runs: usize, price: Option<RunPrice>) -> String {
    match price {
        Some(price) => format!(
            "Running all will likely cost {}, going by {} of this agent.",
            dollars(price.times(runs)),
            counted(price.runs, "recent run")
        ),
        None => "The likely cost is not known, since no recent run of this agent tells its own.".into(),
    }
}

/// Whether an enforced budget would end a run of this cost part of the way.
pub fn outruns_the_budget(cost: f64, budgets: &[Budget]) -> bool {
    test_budgets(budgets).any(|(budget, _, left)| budget.enforce_limit && 0.0 < left && left < cost)
}

/// Each test budget that has amounts, with its size and what is left of it.
fn test_budgets(budgets: &[Budget]) -> impl Iterator<Item = (&Budget, f64, f64)> {
    budgets.iter().filter(|budget| budget.origin == Origin::Test).filter_map(|budget| {
        let amount = budget.amount.filter(|amount| *amount > 0.0)?;
        Some((budget, amount, amount - budget.current_period_cost?))
    })
}

pub fn rejects_runs(budgets: &[Budget]) -> bool {
    test_budgets(budgets).any(|(budget, _, left)| budget.enforce_limit && left <= 0.0)
}

/// What is left of the tightest test budget. `None` where there is none, or it has no amounts.
pub fn budget_left(budgets: &[Budget]) -> Option<String> {
    let (budget, amount, left) = test_budgets(budgets).min_by(|first, second| first.2.total_cmp(&second.2))?;
    let period = BudgetPeriod::KNOWN.contains(&budget.period).then(|| budget.period.label().to_lowercase() + " ");
    let name = format!("the {}test budget of ${amount:.2}", period.unwrap_or_default());
    Some(match left {
        ..=0.0 if budget.enforce_limit => format!("Nothing is left of {name}, so Fruxon will reject the runs."),
        ..=0.0 => format!("Nothing is left of {name}."),
        ..0.01 => format!("Less than $0.01 is left of {name}."),
        _ => format!("${left:.2} is left of {name}."),
    })
}
