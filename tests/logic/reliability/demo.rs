//! The journeys count the demo's agents that need attention, and run at any time of day.

use api::client::Client;
use engine::health::judge;
use futures::executor::block_on;
use model::{
    calendar::{DAY, HOUR},
    reliability::trouble::Scope,
};

use crate::rig::demo;

#[test]
fn only_the_agent_of_the_walk_through_is_in_trouble_at_any_hour() {
    let written = ["order-support", "gear-advisor", "billing-help", "wholesale-desk"].map(String::from);
    let agents: Vec<String> = written.into_iter().chain((1..=26).map(|number| format!("store-{number:03}"))).collect();
    for hour in 0..24 {
        let now = 20_000 * DAY + hour * HOUR + HOUR / 2;
        let client = Client::new(demo::connection(&["--extra-agents", "26"], now, "demo"));
        for agent in &agents {
            let (_, diagnosis) = block_on(judge(&client, &agent.as_str().into(), Scope::production(now))).unwrap();
            assert_eq!(diagnosis, Default::default(), "{agent} at {hour}:30");
        }
        let (_, diagnosis) = block_on(judge(&client, &"repair-desk".into(), Scope::production(now))).unwrap();
        assert_ne!(diagnosis, Default::default(), "at {hour}:30");
    }
}
