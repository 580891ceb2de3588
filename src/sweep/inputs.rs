//! The files that a plan refers to.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use super::journal::{Key, key};
use crate::base::error::{Error, ErrorKind, Result, require};
use crate::formats::text;

/// Each file is hashed once, and must not change during the run.
pub struct Inputs {
    folder: PathBuf,
    hashes: Mutex<BTreeMap<String, Key>>,
}

impl Inputs {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, hashes: Mutex::default() }
    }

    pub fn exists(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    pub fn hash(&self, name: &str) -> Result<Key> {
        require!(name != "-", "a sweep cannot read standard input");
        if let Some(&known) = self.hashes.lock().unwrap().get(name) {
            return Ok(known);
        }
        let hash = key([&text::read(&self.folder.join(name))?[..]]);
        Ok(*self.hashes.lock().unwrap().entry(name.to_owned()).or_insert(hash))
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let known = self.hash(name)?;
        let bytes =
            text::read(&self.folder.join(name)).ok().filter(|bytes| key([&bytes[..]]) == known);
        bytes.ok_or_else(|| {
            Error::new(
                ErrorKind::Io,
                format!("{name} changed while the sweep was running; run it again"),
            )
        })
    }
}
