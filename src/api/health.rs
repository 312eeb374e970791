//! What can stop an agent from outside: its model keys, its credentials and its budgets.

use serde::Deserialize;

use crate::{
    call::{Read, Target},
    ids::Id,
    reliability::Origin,
    wire::{Millis, non_blank, open_enum},
};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct ConnectionHealthList {
    #[serde(default)]
    pub items: Vec<ConnectionHealth>,
}

/// A model provider's key, or an integration's credential.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionHealth {
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub provider_id: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub integration_id: Option<String>,
    /// Kept as text, because a value that this version does not know is still a fault.
    #[serde(default)]
    health: String,
    #[serde(default, deserialize_with = "non_blank")]
    pub detail: Option<String>,
    pub since: Option<Millis>,
}

impl ConnectionHealth {
    /// The API's name for what is wrong, such as `INVALID_API_KEY`.
    pub fn fault(&self) -> Option<&str> {
        let health = self.health.trim();
        let is_sound = ["", "HEALTHY", "UNKNOWN", "UNSPECIFIED"].iter().any(|sound| health.eq_ignore_ascii_case(sound));
        if is_sound { None } else { Some(health) }
    }
}

pub fn models(agent: &Id) -> Read<ConnectionHealthList> {
    Target::agent(agent).then("/llmConfigHealth").read()
}

pub fn credentials(agent: &Id) -> Read<ConnectionHealthList> {
    Target::agent(agent).then("/credentialHealth").read()
}

open_enum!(BudgetPeriod {
    Daily = "DAILY", "Daily";
    Weekly = "WEEKLY", "Weekly";
    Monthly = "MONTHLY", "Monthly";
});

/// Amounts are in US dollars.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Budget {
    #[serde(default)]
    pub origin: Origin,
    /// Set where the budget caps this environment alone.
    #[serde(default, deserialize_with = "non_blank")]
    pub environment: Option<String>,
    #[serde(default)]
    pub period: BudgetPeriod,
    pub amount: Option<f64>,
    pub current_period_cost: Option<f64>,
    pub usage_percent: Option<f64>,
    /// Whether runs are rejected once the budget is spent.
    #[serde(default)]
    pub enforce_limit: bool,
}

impl Budget {
    /// The amounts count before the percentage, which may be rounded.
    pub fn is_spent(&self) -> bool {
        match (self.amount, self.current_period_cost) {
            (Some(amount), Some(cost)) if amount > 0.0 => cost >= amount,
            _ => self.usage_percent.is_some_and(|percent| percent >= 100.0),
        }
    }
}

pub fn budgets(agent: &Id) -> Read<Vec<Budget>> {
    Target::agent(agent).then("/budget/all").read()
}
