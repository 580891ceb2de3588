//! The hidden file that an output is written to until it is complete.
//!
//! A process that is killed cannot remove its drafts, so the next one to write in the folder does.
//! A draft is locked for as long as its writer lives, which tells the two kinds apart.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".nocomm-";
const SUFFIX: &str = ".part";
/// Where a lock cannot tell whether a draft's writer lives, this much idle time does.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Stands for this machine in a draft's name. A cluster's locks may not reach other machines.
static HOST: LazyLock<String> = LazyLock::new(|| {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().unwrap_or_default();
    #[cfg(not(unix))]
    let name = std::env::var_os("COMPUTERNAME").unwrap_or_default();
    blake3::hash(name.as_encoded_bytes()).to_hex()[..8].to_owned()
});
/// The drafts that this process is writing.
static OPEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// The folders that this process has cleared. Once is enough, however many files it writes there.
static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Dropping a draft removes it.
pub struct Draft {
    file: NamedTempFile,
    _listed: Listed,
}

/// An entry in `OPEN`.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        OPEN.lock().unwrap().remove(&self.0);
    }
}

impl Draft {
    pub fn create(folder: &Path) -> io::Result<Self> {
        clear_folder(folder);
        let prefix = format!("{PREFIX}{}-", *HOST);
        loop {
            // The builder's own files are private to the user; an output has the usual permissions.
            let file = tempfile::Builder::new()
                .prefix(&prefix)
                .suffix(SUFFIX)
                .make_in(folder, |path| File::create_new(path))?;
            // Some file systems have no locks.
            _ = file.as_file().lock();
            // Another process may have cleared the folder before the lock was taken.
            if file.path().exists() {
                let path = file.path().to_owned();
                OPEN.lock().unwrap().insert(path.clone());
                return Ok(Self { file, _listed: Listed(path) });
            }
        }
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn rename(self, to: &Path) -> io::Result<()> {
        self.file.persist(to)?;
        Ok(())
    }
}

/// Removes this process's drafts, before it exits without unwinding.
pub fn remove_own() {
    for path in OPEN.lock().unwrap().iter() {
        _ = fs::remove_file(path);
    }
}

/// Removes the drafts in `folder` whose writers are gone. A failure only leaves them there.
pub fn clear_folder(folder: &Path) {
    // The lock is held throughout, so that no other thread starts a draft here meanwhile.
    let mut cleared = CLEARED.lock().unwrap();
    if !cleared.insert(folder.to_owned()) {
        return;
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let tag = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        if let Some(tag) = tag
            && entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            _ = remove_if_abandoned(&entry.path(), tag);
        }
    }
}

fn remove_if_abandoned(path: &Path, tag: &str) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    let is_foreign = tag.split_once('-').is_some_and(|(host, _)| host != *HOST);
    let idle = file.metadata()?.modified()?.elapsed().unwrap_or_default();
    let is_abandoned = match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => false,
        Ok(()) if !is_foreign => true,
        _ => idle > ABANDONED_AFTER,
    };
    if is_abandoned { fs::remove_file(path) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_drafts_whose_writers_are_gone_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let plant = |name: &str| File::create(folder.path().join(name)).unwrap();
        plant(&format!(".nocomm-{}-killed.part", *HOST));
        plant(".nocomm-Ab12Cd.part");
        let long_ago = std::time::SystemTime::now() - 2 * ABANDONED_AFTER;
        plant(".nocomm-elsewhere-idle.part").set_modified(long_ago).unwrap();
        let busy = format!(".nocomm-{}-busy.part", *HOST);
        let writer = plant(&busy);
        writer.lock().unwrap();
        plant(".nocomm-elsewhere-busy.part");
        plant("rows.part");

        drop(Draft::create(folder.path()).unwrap());
        let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name();
        let left: BTreeSet<_> = folder.path().read_dir().unwrap().map(name).collect();
        let kept = [busy.as_str(), ".nocomm-elsewhere-busy.part", "rows.part"];
        assert_eq!(left, kept.into_iter().map(Into::into).collect());
    }
}
