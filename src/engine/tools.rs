//! The lists that tell which tools write.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    tools::{self, Tool},
};
use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use model::{actions::kinds::ToolKinds, cases::KnownTools};

/// A built-in integration may have no list, and the token may lack the scope. Asking again would not help.
pub async fn read_tools(client: &Client, integration: &Id) -> Result<Vec<Tool>, ApiError> {
    match client.up_to_the_limit(tools::list(integration)).await {
        Err(error) if matches!(error.status(), Some(400 | 403..=405)) => Ok(Vec::new()),
        listed => Ok(listed?.to_vec()),
    }
}

/// `read_kinds` reads the lists of the integrations that it is given.
pub async fn read_known_tools(
    client: &Client,
    agent: &Id,
    read_kinds: impl AsyncFnOnce(Vec<Id>) -> ToolKinds,
) -> Result<KnownTools, ApiError> {
    let used: Vec<String> =
        client.get(tools::usage(agent)).await?.tools.into_iter().map(|tool| tool.tool_key).collect();
    let integrations = ToolKinds::integrations_of(used.iter().map(String::as_str));
    Ok(KnownTools::new(&used, read_kinds(integrations).await))
}

type Reading = Shared<LocalBoxFuture<'static, Option<Arc<Vec<Tool>>>>>;

/// Reads each integration's list once, however many attempts ask for it.
#[derive(Default)]
pub struct ToolLists(RefCell<HashMap<Id, Reading>>);

impl ToolLists {
    /// A list that cannot be read is left out, and is read again for the next who asks.
    pub async fn kinds<'a>(&self, client: &Client, tools: impl IntoIterator<Item = &'a str>) -> ToolKinds {
        self.of_integrations(client, ToolKinds::integrations_of(tools)).await
    }

    pub async fn of_integrations(&self, client: &Client, integrations: Vec<Id>) -> ToolKinds {
        let mut kinds = ToolKinds::default();
        for integration in integrations {
            let read = || {
                let client = client.clone();
                let integration = integration.clone();
                async move { read_tools(&client, &integration).await.ok().map(Arc::new) }.boxed_local().shared()
            };
            let reading = self.0.borrow_mut().entry(integration.clone()).or_insert_with(read).clone();
            match reading.await {
                Some(list) => kinds.0.push((integration, list)),
                None => drop(self.0.borrow_mut().remove(&integration)),
            }
        }
        kinds
    }

    pub fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}
