//! The hidden file that an output is written to until it is complete.
//!
//! A process that is killed cannot remove its drafts, so the next one to write in the folder does.
//! A draft is locked for as long as its writer lives, which tells the two kinds apart.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".nocomm-";
const SUFFIX: &str = ".part";
/// Where a lock cannot tell whether a draft's writer lives, this much idle time does.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// A large file starts going to the disk after this many bytes, while the rest is still computed.
const SYNC_EARLY_AFTER: usize = 16 << 20;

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
    /// The bytes since the last early sync began, and the thread that does it.
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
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
                return Ok(Self { file, unsynced: 0, syncing: None, _listed: Listed(path) });
            }
        }
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Is told of each write, so that a large file leaves little to wait for at the end.
    pub fn has_grown(&mut self, bytes: usize) -> io::Result<()> {
        self.unsynced += bytes;
        if self.unsynced >= SYNC_EARLY_AFTER
            && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.await_early_sync()?;
            self.unsynced = 0;
            let file = self.file().try_clone()?;
            self.syncing = Some(std::thread::Builder::new().spawn(move || sync(&file))?);
        }
        Ok(())
    }

    /// The system reports a failed write only once, so an early sync's error must not be lost.
    fn await_early_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |thread| thread.join().expect("a sync does not panic"))
    }

    /// Gives the file its name, once it is safely on the disk.
    pub fn rename(mut self, to: &Path) -> io::Result<()> {
        self.await_early_sync()?;
        // A second handle is closed, so that the draft stays locked until it has its name.
        sync_and_close(self.file().try_clone()?)?;
        self.file.persist(to)?;
        Ok(())
    }
}

/// Waits until a file's bytes are on the disk. A network file system may report a full disk or
/// an exceeded quota only now, and dropping a `File` would ignore that.
pub fn sync_and_close(file: File) -> io::Result<()> {
    sync(&file)?;
    #[cfg(unix)]
    nix::unistd::close(file)?;
    Ok(())
}

fn sync(file: &File) -> io::Result<()> {
    // Some file systems cannot sync, which is no failure of the write.
    let cannot_sync = [io::ErrorKind::Unsupported, io::ErrorKind::InvalidInput];
    match file.sync_all() {
        Err(error) if cannot_sync.contains(&error.kind()) => Ok(()),
        synced => synced,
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
    fn a_file_that_is_synced_early_arrives_whole() {
        let folder = tempfile::tempdir().unwrap();
        let mut draft = Draft::create(folder.path()).unwrap();
        for piece in ["one ", "two ", "three"] {
            io::Write::write_all(&mut draft.file(), piece.as_bytes()).unwrap();
            draft.has_grown(SYNC_EARLY_AFTER).unwrap();
            assert!(draft.syncing.is_some());
        }
        draft.rename(&folder.path().join("whole")).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("whole")).unwrap(), "one two three");
    }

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
