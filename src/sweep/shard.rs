//! One process's share of some work.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, quoted};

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
