//! What the API reports as broken around an agent, in an operator's words.

use api::{
    health::{Budget, BudgetPeriod, ConnectionHealth},
    reliability::Origin,
};

use crate::calendar::{Zone, moment};

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub detail: String,
}

/// `noun` is "model key" or "credential".
pub fn of_connection(noun: &str, connection: &ConnectionHealth, zone: &dyn Zone) -> Option<Notice> {
    let fault = connection.fault()?;
    let problem = match fault.to_ascii_uppercase().as_str() {
        "INVALID_API_KEY" => "is not accepted".into(),
        "MODEL_NOT_FOUND" => "names a model that was not found".into(),
        "QUOTA_EXCEEDED" => "is over its quota".into(),
        "REAUTH_REQUIRED" | "REFRESH_REJECTED" => "needs a new sign-in".into(),
        _ => format!("reports {fault}"),
    };
    let name = connection.display_name.as_ref().or(connection.provider_id.as_ref());
    let title = match name.or(connection.integration_id.as_ref()) {
        Some(name) => format!("The {noun} “{name}” {problem}"),
        None => format!("A {noun} {problem}"),
    };
    let mut detail = String::new();
    if let Some(text) = &connection.detail {
        detail.push_str(&format!("{}. ", text.trim().trim_end_matches('.')));
    }
    if let Some(since) = connection.since.filter(|since| *since > 0) {
        detail.push_str(&format!("Since {}. ", moment(since, zone)));
    }
    Some(Notice { title, detail: detail + "Mend it in the Fruxon console." })
}

pub fn of_budget(budget: &Budget) -> Option<Notice> {
    if !budget.is_spent() {
        return None;
    }
    let period = match budget.period {
        BudgetPeriod::Unknown => String::new(),
        known => known.label().to_ascii_lowercase() + " ",
    };
    let (origin, runs) = match budget.origin {
        Origin::Production => ("production ", "Customers' runs"),
        Origin::Test => ("test ", "Forks and other test runs"),
        Origin::Unknown => ("", "Runs"),
    };
    let amounts = match (budget.current_period_cost, budget.amount) {
        (Some(cost), Some(amount)) => format!("${cost:.2} of ${amount:.2} is used. "),
        _ => String::new(),
    };
    let effect = if budget.enforce_limit {
        format!("{runs} are rejected until it is raised or its period ends.")
    } else {
        "It is not enforced, so runs go on.".into()
    };
    Some(Notice { title: format!("The {period}{origin}budget is spent"), detail: amounts + &effect })
}
