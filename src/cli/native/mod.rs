//! What the engine is given outside a browser.

mod clock;
mod http;
mod locks;
mod store;

use std::{path::PathBuf, rc::Rc};

use api::{connection::Connection, ids::Id, writer::Writer};
pub use clock::SystemClock;
use directories::ProjectDirs;
use engine::{Engine, reader::Reader, storage::Storage};
pub use http::{CorsAnswer, Http};

use self::{
    locks::FileLocks,
    store::{FolderStore, NoStore},
};

pub fn engine(connection: Connection) -> Engine {
    let folder = state_folder(&connection.api_base);
    let clock = connection.clock.clone();
    let writer = Writer::new(connection);
    Engine {
        reader: Reader::new(writer.client().clone(), clock.clone()),
        writer,
        clock,
        tab: Storage::private(Rc::new(NoStore)),
        device: Storage::shared(Rc::new(FolderStore(folder.join("notes")))),
        locks: Rc::new(FileLocks(folder.join("locks"))),
        spawner: Rc::new(|work| drop(tokio::task::spawn_local(work))),
    }
}

/// Each API has its own, so that no id of one server is sent to another.
pub fn state_folder(api_base: &str) -> PathBuf {
    let folders = ProjectDirs::from("", "", "retake");
    let own = folders.as_ref().map(|folders| folders.state_dir().unwrap_or(folders.data_local_dir()));
    own.map_or_else(|| PathBuf::from(".retake"), PathBuf::from).join(Id::from(api_base).encoded())
}
