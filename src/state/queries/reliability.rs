//! Time series: the charts, the overview's figures, and the periods around a deploy.

use std::sync::Arc;

use api::{
    agents::Deploy,
    client::Client,
    clock::server_time,
    error::ApiError,
    ids::Id,
    reliability::{Interval, Origin, SeriesQuery, timeseries},
    wire::Millis,
};
use futures::future::{OptionFuture, join, try_join_all};
use model::{
    reliability::{
        deploys::Period,
        finding::Comparison,
        health::{AgentHealth, Diagnosis},
        notices::Upkeep,
        previous::Previous,
        series::{Refusal, Series},
        statistics::Totals,
        trouble::Scope,
        view,
    },
    route::Params,
};

use super::agent_key;
use crate::{
    clock::server_now,
    query::{Cache, Query},
};

/// The keys of the URL that decide which data the charts show. The others only change how it looks.
const DATA_KEYS: [&str; 7] = ["from", "to", "range", "interval", "revision", "origin", "compare"];

pub struct Charts {
    /// The part of the URL's parameters that this answers.
    pub params: Params,
    pub asked: SeriesQuery,
    pub loaded_at: Millis,
    pub series: Series,
    pub totals: Totals,
    /// Present when a comparison was asked for.
    pub previous: Option<Result<Previous, ApiError>>,
}

impl Charts {
    /// The time up to which the charts count runs.
    pub fn end(&self) -> Millis {
        self.asked.window.to.min(self.loaded_at)
    }

    pub fn previous(&self) -> Option<&Series> {
        self.previous.as_ref()?.as_ref().ok()?.series()
    }
}

impl AsRef<Series> for Charts {
    fn as_ref(&self) -> &Series {
        &self.series
    }
}

pub type ChartsAnswer = Result<Arc<Charts>, Refusal>;

pub fn data_params(params: &Params) -> Params {
    params.only(&DATA_KEYS)
}

/// `None` for a link that cannot be charted. A window that ends now is worked out anew for each read.
pub fn charts(agent: &Id, params: &Params) -> Option<Query<ChartsAnswer>> {
    let agent = agent.clone();
    let params = data_params(params);
    let first_asked = view::series_query(&params, server_now()).ok()?;
    Some(Query::new(format!("{}/charts?{params}", agent_key(&agent)), move |client| {
        let asked = view::series_query(&params, server_now()).unwrap_or(first_asked);
        read_charts(client, agent.clone(), params.clone(), asked)
    }))
}

pub fn health(agent: &Id) -> Query<AgentHealth> {
    let agent = agent.clone();
    let query = Query::new(format!("{}/health", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move { engine::health::agent_health(&client, &agent, server_now()).await }
    });
    query.summary().paced()
}

pub fn diagnosis(agent: &Id, scope: Scope) -> Query<Diagnosis> {
    let agent = agent.clone();
    let key = format!("{} from {}", timeseries(&agent, scope.history()).target, scope.window.from);
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        async move { Ok(engine::health::judge(&client, &agent, scope).await?.1) }
    });
    query.summary()
}

pub fn upkeep(agent: &Id) -> Query<Upkeep> {
    let agent = agent.clone();
    Query::new(format!("{}/upkeep", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move { Ok(engine::health::upkeep(&client, &agent).await) }
    })
}

/// The periods before and after a deploy, each with the totals of its own revision.
#[derive(PartialEq)]
pub struct Compared {
    pub origin: Origin,
    pub sides: [(Period, Totals); 2],
}

pub fn comparison(agent: &Id, sides: [Period; 2], origin: Origin) -> Query<Compared> {
    let asked = move |period: Period| SeriesQuery {
        revision: Some(period.revision),
        interval: Interval::Hour,
        origin,
        window: period.window,
    };
    let key = sides.map(|period| timeseries(agent, asked(period)).target.to_string()).join(" against ");
    let agent = agent.clone();
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        async move {
            let mut sides = sides.map(|period| (period, Totals::default()));
            for (period, totals) in &mut sides {
                *totals = Totals::of(&filled(&client, &agent, asked(*period)).await?.slots);
            }
            Ok(Compared { origin, sides })
        }
    });
    query.paced()
}

/// Many deploys at once. Each goes through `cache`, and so shares its requests with the deploy's own row.
pub fn comparisons(
    cache: Cache,
    agent: &Id,
    deploys: Vec<(Deploy, [Period; 2])>,
    origin: Origin,
) -> Query<Vec<Comparison>> {
    let each: Vec<_> = deploys.iter().map(|(_, sides)| comparison(agent, *sides, origin)).collect();
    let key = format!("{}/comparisons of {}", agent_key(agent), each.iter().map(Query::key).collect::<String>());
    Query::new(key, move |_| {
        try_join_all(deploys.clone().into_iter().zip(each.clone()).map(|((deploy, sides), query)| {
            let cache = cache.clone();
            async move {
                let [before, after] = cache.fetch(query).await?.sides.map(|(_, totals)| totals.failures);
                Ok(Comparison { deploy, sides, before, after })
            }
        }))
    })
}

pub async fn filled(client: &Client, agent: &Id, asked: SeriesQuery) -> Result<Series, ApiError> {
    let response = client.get(timeseries(agent, asked)).await?;
    Ok(Series::fill(&response, asked.interval, server_now())?)
}

async fn read_charts(client: Client, agent: Id, params: Params, asked: SeriesQuery) -> Result<ChartsAnswer, ApiError> {
    let asked_at = platform::clock::now();
    let previous =
        params.is("compare", "true").then(|| filled(&client, &agent, view::previous_period(asked, server_now())));
    let (response, previous) = join(client.get(timeseries(&agent, asked)), OptionFuture::from(previous)).await;
    // The answer cannot count runs that came after it was asked for. It may be the first to tell the server's time.
    let loaded_at = server_time(asked_at);
    Ok(Series::fill(&response?, asked.interval, loaded_at).map(|series| {
        let previous = previous.map(|earlier| Ok(Previous::of(earlier?, &series, loaded_at)));
        Arc::new(Charts { params, asked, loaded_at, totals: Totals::of(&series.slots), series, previous })
    }))
}
