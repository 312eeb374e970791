//! A deploy also starts the agent's connectors. Its answer and its row in the history say which of them failed.

use serde::{Deserialize, Serialize};

use crate::ids::Id;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConnectorActivation {
    integration_id: Option<Id>,
    status: Option<String>,
}

/// The answer to a deploy.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConnectorReport {
    #[serde(default)]
    connector_activations: Vec<ConnectorActivation>,
    #[serde(default)]
    failed_connector_count: usize,
}

impl ConnectorReport {
    pub fn failed(&self) -> FailedConnectors {
        FailedConnectors::among(&self.connector_activations, self.failed_connector_count)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailedConnectors {
    names: Vec<String>,
    /// The API can count more of them than it names.
    count: usize,
}

impl FailedConnectors {
    pub(crate) fn among(activations: &[ConnectorActivation], counted: usize) -> Self {
        let has_failed = |status: &str| status.eq_ignore_ascii_case("FAILED");
        let failed = activations.iter().filter(|activation| activation.status.as_deref().is_some_and(has_failed));
        let names = failed.clone().filter_map(|activation| activation.integration_id.as_ref()).map(Id::to_string);
        Self { names: names.collect(), count: failed.count().max(counted) }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// `None` where none failed.
    pub fn sentence(&self) -> Option<String> {
        let names = self.names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>().join(", ");
        Some(match (self.count, self.names.len()) {
            (0, _) => return None,
            (1, 0) => "A connector failed to start.".into(),
            (1, _) => format!("The connector {names} failed to start."),
            (count, 0) => format!("{count} connectors failed to start."),
            (count, named) if named < count => format!("{count} connectors failed to start, among them {names}."),
            (count, _) => format!("{count} connectors failed to start: {names}."),
        })
    }
}
