//! What a run will cost, said before it starts.

use api::{
    health::{Budget, BudgetPeriod},
    reliability::Origin,
};

use super::{Case, Check, Versions};
use crate::format::{count, counted};

/// `24 real runs: 4 cases, 3 attempts each on Deployed and Draft.`
pub fn runs<'a>(cases: impl IntoIterator<Item = &'a Case>, attempts: usize, versions: Versions) -> String {
    let judges_of = |case: &Case| case.expect.iter().filter_map(Check::metric).count();
    let judges: Vec<usize> = cases.into_iter().map(judges_of).collect();
    let (sides, played_on) = match versions.draft {
        Some(_) => (2, "Deployed and Draft"),
        None => (1, "Deployed alone, as you have no draft"),
    };
    let runs = judges.len() * attempts * sides;
    let judge_calls = judges.iter().sum::<usize>() * attempts * sides;
    let mut text = format!(
        "{}: {}, {} each on {played_on}.",
        counted(runs, "real run"),
        counted(judges.len(), "case"),
        counted(attempts, "attempt")
    );
    if judge_calls > 0 {
        text += &format!(" The judge is paid for each different reply, at most {} times.", count(judge_calls as u64));
    }
    text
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
