//! One process's share of some work, and the note that it leaves when it is finished.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::revision::Revision;
use crate::base::error::{Error, Locate, Result, quoted};
use crate::base::output::write_file;
use crate::formats::{text, tree};

const VERSION: usize = 1;
pub const MAX_SHARDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn owns(self, item: usize) -> bool {
        item % self.count == self.index
    }

    /// A file's name for this shard, so that shards can share a folder.
    pub fn file(self, stem: &str, extension: &str) -> String {
        if self.count == 1 {
            format!("{stem}.{extension}")
        } else {
            format!("{stem}-{}-of-{}.{extension}", self.index, self.count)
        }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers
            .map(|(index, count)| Self { index, count })
            .filter(|shard| shard.index < shard.count && shard.count <= MAX_SHARDS);
        shard.ok_or_else(|| {
            Error::input(format!(
                "{} is not I/N, with I from 0 to N − 1 and N at most 100,000",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Sweep { tasks: usize },
    Long(super::Long),
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: usize,
    /// The same for all the shards of one piece of work, and for no other.
    pub identity: String,
    pub shard: Shard,
    pub work: Work,
    /// The size of the shard's CSV, if it has one.
    pub bytes: u64,
    #[serde(default)]
    pub revision: Revision,
}

impl Manifest {
    pub fn write(
        folder: &Path,
        identity: String,
        shard: Shard,
        work: Work,
        bytes: u64,
    ) -> Result<()> {
        let revision = Revision::CURRENT;
        let manifest = Self { version: VERSION, identity, shard, work, bytes, revision };
        let text = serde_json::to_string(&manifest).map_err(Error::internal)?;
        write_file(&folder.join(shard.file("finished", "json")), text + "\n")
    }

    /// Takes back an earlier note, before the shard's files are written again.
    pub fn withdraw(folder: &Path, shard: Shard) {
        _ = std::fs::remove_file(folder.join(shard.file("finished", "json")));
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = text::decode(&text::read(path)?).at(path.display())?;
        tree::check_version(&text, VERSION).at(path.display())?;
        let manifest: Self = serde_json::from_str(&text).map_err(Error::input).at(path.display())?;
        manifest.shard.to_string().parse::<Shard>().at(path.display())?;
        Ok(manifest)
    }
}

/// The files in `folder` whose names begin and end like this, in order.
pub fn files_like(folder: &Path, start: &str, end: &str) -> Result<Vec<std::path::PathBuf>> {
    let entries = folder.read_dir().map_err(|error| {
        Error::input(format!("cannot read the folder {}: {error}", folder.display()))
    })?;
    let fits = |entry: &std::fs::DirEntry| {
        entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(start) && name.ends_with(end))
    };
    let mut paths: Vec<_> = entries.flatten().filter(fits).map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}
