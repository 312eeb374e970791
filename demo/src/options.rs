use std::path::PathBuf;

/// A scripted stand-in for the Fruxon API. The workspace is `demo`, and so is the token.
#[derive(clap::Parser)]
#[command(version)]
pub struct Options {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    pub port: u16,

    /// Also serve the built app from this folder
    #[arg(long, value_name = "DIR")]
    pub site: Option<PathBuf>,

    /// Name the sample cases as the team's file, with `casesUrl` in the site's config.json
    #[arg(long)]
    pub team_cases: bool,

    /// The pause between the frames of a sandbox turn
    #[arg(long, value_name = "N", default_value_t = 350)]
    pub frame_delay_ms: u64,

    #[command(flatten)]
    pub quirks: Quirks,

    /// How many runs arrive after a deploy, one for each pause between frames
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub runs_after_deploy: u32,

    /// Leave out `repair-desk`, the agent whose runs are failing now
    #[arg(long)]
    pub calm: bool,

    /// Add this many small agents
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=5_000))]
    pub extra_agents: u32,

    /// Add the topic `long`, with this many messages, to the second agent
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=250_000))]
    pub long_topic: u32,

    /// Add this many conversations with one write each to `billing-help`, over the last 20 days
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub extra_actions: u16,

    /// Add this many conversations of every generated kind to `order-support`, over the last day
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub extra_conversations: u16,

    /// The share of a fork's turns that take an unrelated action, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    pub noise: f64,
}

/// Other ways in which the real API might behave.
#[derive(clap::Args, Clone, Copy)]
pub struct Quirks {
    /// Leave the runs of forks out of the run list
    #[arg(long)]
    pub hide_fork_runs: bool,

    /// Count a bucket whole, even where the window cuts it
    #[arg(long)]
    pub whole_buckets: bool,

    /// Give a fork's approvals a session id that is not the fork's
    #[arg(long)]
    pub misfile_approvals: bool,
}
