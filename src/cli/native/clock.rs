//! The machine's clock.

use std::time::{Duration, Instant, SystemTime};

use api::{clock::Clock, wire::Millis};
use futures::{FutureExt, future::LocalBoxFuture};

pub struct SystemClock {
    start: Instant,
}

impl SystemClock {
    pub fn new() -> Self {
        Self { start: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Millis {
        unix_ms(SystemTime::now())
    }

    fn monotonic(&self) -> Millis {
        self.start.elapsed().as_millis() as Millis
    }

    fn sleep(&self, ms: u32) -> LocalBoxFuture<'static, ()> {
        tokio::time::sleep(Duration::from_millis(ms.into())).boxed_local()
    }
}

pub fn unix_ms(time: SystemTime) -> Millis {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as Millis
}
