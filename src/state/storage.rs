//! The browser's two stores.

use std::rc::Rc;

use engine::storage::Storage;
use platform::storage::Area;

thread_local! {
    static TAB: Storage = Storage::private(Rc::new(Area::Tab));
    static DEVICE: Storage = Storage::shared(Rc::new(Area::Device));
}

/// sessionStorage
pub fn tab() -> Storage {
    TAB.with(Storage::clone)
}

/// localStorage
pub fn device() -> Storage {
    DEVICE.with(Storage::clone)
}
