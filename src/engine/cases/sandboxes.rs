//! Where a run's attempts are played. It is a trait so that reading a run's results needs none of the forks' code.

use futures::{FutureExt, future::LocalBoxFuture};
use model::fork::{Click, Unattended, UnattendedResult};

use crate::forks::ForkDriver;

pub trait Sandboxes {
    fn play(&self, attempt: Unattended) -> LocalBoxFuture<'_, UnattendedResult>;
    fn stop(&self);
}

impl Sandboxes for ForkDriver {
    fn play(&self, attempt: Unattended) -> LocalBoxFuture<'_, UnattendedResult> {
        ForkDriver::play(self, attempt).boxed_local()
    }

    fn stop(&self) {
        self.click(Click::StopUnattended);
    }
}
