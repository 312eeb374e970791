//! Which tools write.

use api::{
    ids::Id,
    tools::{self, Tool},
};
use futures::future::join_all;
use itertools::Itertools;
use model::actions::kinds::ToolKinds;

use crate::query::{Cache, Keep, Query};

/// A built-in integration may have no list, and the token may lack the scope. Asking again would not help.
fn of_integration(integration: &Id) -> Query<Vec<Tool>> {
    let pager = tools::list(integration);
    let query = Query::new(format!("/integrations/{}/tools", integration.encoded()), move |client| {
        let pager = pager.clone();
        async move {
            match client.up_to_the_limit(pager).await {
                Err(error) if matches!(error.status(), Some(400 | 403..=405)) => Ok(Vec::new()),
                listed => Ok(listed?.to_vec()),
            }
        }
    });
    query.keep(Keep::Always).paced()
}

/// It never fails: the tools of a list that cannot be read are of unknown kind.
pub async fn read_kinds(cache: &Cache, integrations: Vec<Id>) -> ToolKinds {
    let lists = join_all(integrations.iter().map(|integration| cache.fetch(of_integration(integration)))).await;
    ToolKinds(integrations.into_iter().zip(lists).filter_map(|(id, list)| Some((id, list.ok()?))).collect())
}

pub fn kinds(cache: Cache, integrations: Vec<Id>) -> Query<ToolKinds> {
    Query::new(format!("/integrations/kinds of {}", integrations.iter().map(Id::encoded).join(" ")), move |_| {
        let cache = cache.clone();
        let integrations = integrations.clone();
        async move { Ok(read_kinds(&cache, integrations).await) }
    })
}
