//! An append-only record of finished work, keyed by a hash of what was asked.
//!
//! After a header line, each line is `checksum key payload`. A line is written in one piece, and
//! one that fails its checksum is ignored, so a kill or a full disk loses at most that line. Each
//! shard appends to a file of its own, under a lock, and reads all the files in its folder.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::shard::{Shard, files_like};
use crate::base::control::{Control, Ledger};
use crate::base::error::{Locate, Result, require};
use crate::base::output::create_folder;

const HEADER: &str = "nocomm journal, version 1\n";
/// The hexadecimal digits of a checksum, and of a key.
const CHECKSUM: usize = 8;
const KEY: usize = 32;
/// A power cut loses at most about this much work.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub type Key = u128;

pub fn key<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Key {
    let mut hasher = blake3::Hasher::new();
    parts
        .into_iter()
        .for_each(|part| _ = hasher.update(&(part.len() as u64).to_le_bytes()).update(part));
    u128::from_be_bytes(hasher.finalize().as_bytes().as_chunks().0[0])
}

fn checksum(record: &[u8]) -> String {
    blake3::hash(record).to_hex()[..CHECKSUM].to_owned()
}

/// Where a payload lies.
#[derive(Clone, Copy)]
struct Place {
    file: u32,
    length: u32,
    offset: u64,
}

pub struct Journal {
    paths: Vec<PathBuf>,
    state: Mutex<State>,
}

struct State {
    places: FxHashMap<Key, Place>,
    /// This process's own file, its length, and when it last reached the disk.
    own: Option<(File, u64, Instant)>,
    /// The file that was read last, and where its reader stands.
    reading: Option<(u32, BufReader<File>, u64)>,
}

impl Journal {
    /// Opens `shard`'s journal for appending. If another process has it, calls `waiting` and waits.
    pub fn open(
        folder: &Path,
        shard: Shard,
        control: &Control,
        waiting: impl FnOnce(),
    ) -> Result<Self> {
        create_folder(folder)?;
        let path = folder.join(shard.file("journal", "log"));
        let mut file =
            File::options().create(true).append(true).read(true).open(&path).at(path.display())?;
        let mut waiting = Some(waiting);
        // Some cluster file systems have no locks; the checksums still guard what is read.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            waiting.take().into_iter().for_each(|tell| tell());
            control.check()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut paths = files_like(folder, "journal", ".log")?;
        paths.retain(|other| *other != path);
        paths.push(path.clone());
        let (journal, mut length) = Self::index(paths)?;
        file.set_len(length).at(path.display())?;
        if length == 0 {
            file.write_all(HEADER.as_bytes()).at(path.display())?;
            length = HEADER.len() as u64;
        }
        journal.state.lock().unwrap().own = Some((file, length, Instant::now()));
        Ok(journal)
    }

    /// Opens the journals of these folders for reading only.
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let found = folders
            .iter()
            .filter(|folder| folder.exists())
            .map(|folder| files_like(folder, "journal", ".log"));
        Ok(Self::index(found.collect::<Result<Vec<_>>>()?.concat())?.0)
    }

    /// Also gives the length of the last file's whole lines.
    fn index(paths: Vec<PathBuf>) -> Result<(Self, u64)> {
        let (mut places, mut offset, mut line) = (FxHashMap::default(), 0, vec![]);
        for (file, path) in (0..).zip(&paths) {
            let mut reader =
                BufReader::with_capacity(1 << 16, File::open(path).at(path.display())?);
            offset = 0;
            loop {
                line.clear();
                reader.read_until(b'\n', &mut line).at(path.display())?;
                require!(
                    offset > 0 || HEADER.as_bytes().starts_with(&line),
                    "{}: this is not a journal, or one from a later release of nocomm",
                    path.display()
                );
                let Some(whole) = line.strip_suffix(b"\n") else { break };
                let start = CHECKSUM + KEY + 2;
                if whole.len() >= start
                    && whole[..CHECKSUM] == *checksum(&whole[CHECKSUM + 1..]).as_bytes()
                {
                    let key = u128::from_str_radix(
                        &String::from_utf8_lossy(&whole[CHECKSUM + 1..start - 1]),
                        16,
                    );
                    places.extend(key.map(|key| {
                        (
                            key,
                            Place {
                                file,
                                length: (whole.len() - start) as u32,
                                offset: offset + start as u64,
                            },
                        )
                    }));
                }
                offset += line.len() as u64;
            }
        }
        Ok((Self { paths, state: Mutex::new(State { places, own: None, reading: None }) }, offset))
    }

    pub fn get(&self, key: Key) -> Option<String> {
        let mut state = self.state.lock().unwrap();
        let place = *state.places.get(&key)?;
        let (mut reader, at) = match state.reading.take() {
            Some((file, reader, at)) if file == place.file => (reader, at),
            _ => (BufReader::new(File::open(&self.paths[place.file as usize]).ok()?), 0),
        };
        let mut payload = vec![0; place.length as usize];
        reader
            .seek_relative(place.offset as i64 - at as i64)
            .and_then(|()| reader.read_exact(&mut payload))
            .ok()?;
        state.reading = Some((place.file, reader, place.offset + u64::from(place.length)));
        String::from_utf8(payload).ok()
    }

    /// `payload` is one line. A journal that was opened for reading keeps nothing.
    pub fn put(&self, key: Key, payload: &str) -> Result<()> {
        let record = format!("{key:032x} {payload}");
        let line = format!("{} {record}\n", checksum(record.as_bytes()));
        let state = &mut *self.state.lock().unwrap();
        let Some((file, length, synced)) = &mut state.own else { return Ok(()) };
        let own = self.paths.len() - 1;
        let mut append = || {
            file.write_all(line.as_bytes())?;
            if synced.elapsed() > SYNC_EVERY {
                file.sync_data()?;
                *synced = Instant::now();
            }
            file.stream_position()
        };
        match append() {
            Ok(end) => *length = end,
            Err(error) => {
                // The next record must not be glued to half of this one.
                _ = file.set_len(*length);
                return Err(error).at(format!("cannot write {}", self.paths[own].display()));
            }
        }
        state.places.insert(
            key,
            Place {
                file: own as u32,
                length: payload.len() as u32,
                offset: *length - payload.len() as u64 - 1,
            },
        );
        Ok(())
    }
}

/// The parts of one long computation, kept in a journal.
pub struct Parts {
    pub journal: Arc<Journal>,
    pub task: Key,
    pub shard: Shard,
    /// Work that is over before this moment is not worth recording.
    pub from: Instant,
}

impl Parts {
    /// How work is cut into parts may change between releases, so the release is part of the key.
    fn key(&self, stage: &str, part: usize) -> Key {
        key([
            &self.task.to_le_bytes()[..],
            env!("CARGO_PKG_VERSION").as_bytes(),
            stage.as_bytes(),
            &(part as u64).to_le_bytes(),
        ])
    }
}

impl Ledger for Parts {
    fn owns(&self, part: usize) -> bool {
        self.shard.owns(part)
    }

    fn recall(&self, stage: &str, part: usize) -> Option<String> {
        self.journal.get(self.key(stage, part))
    }

    fn record(&self, stage: &str, part: usize, result: String) -> Result<()> {
        if Instant::now() < self.from {
            Ok(())
        } else {
            self.journal.put(self.key(stage, part), &result)
        }
    }
}
