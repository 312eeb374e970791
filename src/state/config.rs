//! The site's `config.json`.

use std::sync::Arc;

use leptos::prelude::*;
use model::config::Config;
use platform::fetch::static_text;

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
