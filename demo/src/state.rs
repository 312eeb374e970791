//! Everything that the server remembers, behind one lock that is never held across an `await`.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::{Options, controls::Controls, options::Quirks, sandbox::Sandboxes, workspace::Workspace};

#[derive(Clone)]
pub struct Demo {
    world: Arc<Mutex<World>>,
    pub frame_delay: Duration,
    pub quirks: Quirks,
    pub runs_after_deploy: u32,
    pub noise: f64,
}

pub struct World {
    pub workspace: Workspace,
    pub sandboxes: Sandboxes,
    pub controls: Controls,
}

impl Demo {
    pub fn new(options: &Options, now: i64) -> Self {
        let workspace = Workspace::generate(options, now);
        let world = World { sandboxes: Sandboxes::new(&workspace), workspace, controls: Controls::default() };
        Self {
            world: Arc::new(Mutex::new(world)),
            frame_delay: Duration::from_millis(options.frame_delay_ms),
            quirks: options.quirks,
            runs_after_deploy: options.runs_after_deploy,
            noise: options.noise,
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
