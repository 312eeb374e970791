//! What the API reports as broken around an agent, in an operator's words.

use api::{
    error::ApiError,
    excerpt::excerpt,
    health::{Budget, BudgetPeriod, ConnectionHealth},
    reliability::Origin,
};

use crate::calendar::{Zone, moment};

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub detail: String,
    /// Whether it can stop customers' runs, and so calls for attention on the overview.
    pub is_urgent: bool,
}

/// What the API says about the things that an agent depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Upkeep {
    pub model_keys: Vec<ConnectionHealth>,
    pub credentials: Vec<ConnectionHealth>,
    pub budgets: Vec<Budget>,
    /// What could not be read, such as "credentials", and why.
    pub unread: Vec<(&'static str, ApiError)>,
}

impl Upkeep {
    pub fn notices(&self, zone: &dyn Zone) -> Vec<Notice> {
        let keys = self.model_keys.iter().filter_map(|key| of_connection("model key", key, zone));
        let credentials = self.credentials.iter().filter_map(|one| of_connection("credential", one, zone));
        keys.chain(credentials).chain(self.budgets.iter().filter_map(of_budget)).collect()
    }
}

/// `noun` is "model key" or "credential".
pub fn of_connection(noun: &str, connection: &ConnectionHealth, zone: &dyn Zone) -> Option<Notice> {
    let fault = connection.fault()?;
    let problem = match fault.to_ascii_uppercase().as_str() {
        "INVALID_API_KEY" => "is not accepted".into(),
        "MODEL_NOT_FOUND" => "names a model that was not found".into(),
        "QUOTA_EXCEEDED" => "is over its quota".into(),
        "REAUTH_REQUIRED" | "REFRESH_REJECTED" => "needs a new sign-in".into(),
        _ => format!("reports {}", excerpt(fault)),
    };
    let name = connection.display_name.as_ref().or(connection.provider_id.as_ref());
    let title = match name.or(connection.integration_id.as_ref()) {
        Some(name) => format!("The {noun} “{}” {problem}", excerpt(name)),
        None => format!("A {noun} {problem}"),
    };
    let mut detail = String::new();
    if let Some(text) = &connection.detail {
        detail.push_str(&format!("{}. ", text.trim().trim_end_matches('.')));
    }
    if let Some(since) = connection.since.filter(|since| *since > 0) {
        detail.push_str(&format!("Since {}. ", moment(since, zone)));
    }
    let advice = if fault.eq_ignore_ascii_case("QUOTA_EXCEEDED") {
        "This clears by itself when the provider renews the quota."
    } else {
        "Mend it in the Fruxon console."
    };
    Some(Notice { title, detail: detail + advice, is_urgent: true })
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
    let title = format!("The {period}{origin}budget");
    let (title, runs) = match &budget.environment {
        Some(name) => {
            (format!("{title} of the environment “{}”", excerpt(name)), format!("{runs} in that environment alone"))
        }
        None => (title, runs.to_owned()),
    };
    let effect = if budget.enforce_limit {
        format!("{runs} are rejected until it is raised or its period ends.")
    } else {
        "It is not enforced, so runs go on.".into()
    };
    // Whether any customer uses that one environment is not known.
    let is_urgent = budget.enforce_limit && budget.origin != Origin::Test && budget.environment.is_none();
    Some(Notice { title: title + " is spent", detail: amounts + &effect, is_urgent })
}
