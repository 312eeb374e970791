//! A request to stop: Ctrl+C, a cancelled CI job, or a closed terminal.

use std::{io, pin::pin};

use engine::watched::Watched;
use futures::future::{Either, select};
use tokio::task::spawn_local;

use crate::exit::CannotStart;

/// While one exists, no such signal ends the process. A runner sends a second one while the first is being obeyed.
pub struct StopSignal(Watched<bool>);

impl StopSignal {
    pub fn listen() -> Result<Self, CannotStart> {
        let has_come = Watched::default();
        listen(&has_come).map_err(|error| format!("Could not listen for signals: {error}."))?;
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.get()
    }

    /// `None` if the signal comes first, or has come already. The work is then dropped.
    pub async fn unless<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(self.0.until(|has_come| *has_come)), pin!(work)).await {
            Either::Left(_) => None,
            Either::Right((result, _)) => Some(result),
        }
    }
}

#[cfg(unix)]
fn listen(has_come: &Watched<bool>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut signals = signal(kind)?;
        let has_come = has_come.clone();
        spawn_local(async move { has_come.set(signals.recv().await.is_some()) });
    }
    Ok(())
}

#[cfg(windows)]
fn listen(has_come: &Watched<bool>) -> io::Result<()> {
    let mut signals = tokio::signal::windows::ctrl_c()?;
    let has_come = has_come.clone();
    spawn_local(async move {
        while signals.recv().await.is_some() {
            has_come.set(true);
        }
    });
    Ok(())
}
