//! The site's `config.json`.

use std::sync::Arc;

use api::client::static_text;
use leptos::prelude::*;
use model::config::Config;

pub async fn read_config() -> Result<Config, String> {
    match static_text("config.json").await {
        Ok(Some(text)) => Config::parse(&text),
        Ok(None) => Ok(Config::default()),
        Err(error) => Err(format!("config.json could not be read. {}", error.cause())),
    }
}

pub fn use_config() -> Arc<Config> {
    expect_context()
}
