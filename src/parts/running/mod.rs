//! What the screens of saved cases and of the backtest share: a run's cap, its progress, and why it is not whole.

mod banner;
mod cap;
mod notices;
mod obstacles;
mod paced_run;
mod progress;
mod role_question;
mod switch;

pub use banner::RunBanner;
pub use cap::{CapField, RunCost};
pub use notices::RunNotices;
pub use obstacles::Obstacles;
pub use paced_run::PacedRun;
pub use progress::RunProgress;
pub use switch::RunKindSwitch;
