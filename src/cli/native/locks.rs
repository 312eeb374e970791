//! Locks that the processes of one user share. The system frees a process's locks however it ends.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use engine::locks::{Lock, LockSurvey, Locks};
use futures::{FutureExt, future::LocalBoxFuture};

use super::store::{file_for, names_in};

const RETRY_PERIOD: Duration = Duration::from_millis(20);

/// One file for each lock that is held, in this folder.
pub struct FileLocks(pub PathBuf);

struct LockedFile {
    path: PathBuf,
    _file: File,
}

impl LockedFile {
    /// `None` while another holds it.
    fn take(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().create(true).append(true).read(true).open(path)?;
        match file.try_lock() {
            // The holder before may have removed the file that was just opened.
            Ok(()) => Ok(path.exists().then(|| Self { path: path.to_owned(), _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        // A file that stays is free, and the next survey removes it.
        let _ = fs::remove_file(&self.path);
    }
}

impl Locks for FileLocks {
    fn acquire(&self, name: &str) -> LocalBoxFuture<'static, Option<Lock>> {
        let folder = self.0.clone();
        let path = file_for(&folder, name);
        async move {
            fs::create_dir_all(folder).ok()?;
            loop {
                if let Some(lock) = LockedFile::take(&path).ok()? {
                    return Some(Box::new(lock) as Lock);
                }
                tokio::time::sleep(RETRY_PERIOD).await;
            }
        }
        .boxed_local()
    }

    fn survey(&self) -> LocalBoxFuture<'static, Option<LockSurvey>> {
        let is_held = |name: &String| !matches!(LockedFile::take(&file_for(&self.0, name)), Ok(Some(_)));
        let survey = LockSurvey { held: names_in(&self.0).filter(is_held).collect(), awaited: Vec::new() };
        futures::future::ready(Some(survey)).boxed_local()
    }

    fn unique_name(&self) -> String {
        format!("{:016x}", fastrand::u64(..))
    }

    fn are_connections_shared(&self) -> bool {
        false
    }
}
