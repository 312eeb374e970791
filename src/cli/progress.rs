//! How far a run is: a bar on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::Output;

const LOG_PERIOD: Duration = Duration::from_secs(10);

pub struct Headway {
    pub done: usize,
    pub total: usize,
    pub text: String,
}

/// The bar goes when this is dropped.
pub struct ProgressDisplay<'a> {
    bar: ProgressBar,
    output: &'a Output,
    logged_at: Instant,
}

impl<'a> ProgressDisplay<'a> {
    pub fn new(output: &'a Output) -> Self {
        let style = ProgressStyle::with_template("{bar:20.cyan/dim} {elapsed:>3.dim} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸─");
        let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, output, logged_at: Instant::now() }
    }

    pub fn show(&mut self, Headway { done, total, text }: Headway) {
        if !self.bar.is_hidden() {
            self.bar.set_length(total.max(1) as u64);
            self.bar.set_position(done as u64);
            self.bar.set_message(text);
        } else if self.logged_at.elapsed() >= LOG_PERIOD {
            self.logged_at = Instant::now();
            self.output.status(&text);
        }
    }
}
