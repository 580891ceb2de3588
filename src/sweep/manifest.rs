//! The note that a shard leaves when it is finished.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::long_run::LongRun;
use super::revision::Revision;
use super::shard::Shard;
use crate::base::error::{Error, Locate, Result};
use crate::base::output::write_file;
use crate::formats::{text, tree};

const VERSION: usize = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Sweep { tasks: usize },
    Long(LongRun),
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
