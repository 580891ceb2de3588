//! The flags that split work into shards, or send it to a cluster.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

use clap::Args;

use super::terminal::Terminal;
use crate::base::error::{Error, Result};
use crate::sweep::{Cluster, Shard, write_scripts};

/// The flags that are for writing the scripts, or for the merge. Each takes a value.
const NOT_FOR_SHARDS: [&str; 4] = ["--slurm", "--sbatch", "--max-array-size", "--output"];

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Split {
    /// Do only the I-th of N shares, counting from 0; `nocomm merge` puts them together
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Do no work, but write Slurm scripts that do it in N shards and merge them
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    pub slurm: Option<usize>,
    /// An option for sbatch, such as --sbatch=--time=12:00:00; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// The most tasks in the job array; with more shards, each task does several
    #[arg(long, value_name = "N", requires = "slurm", default_value = "1001")]
    max_array_size: NonZeroUsize,
}

impl Split {
    /// Writes scripts that run this same command line, less the flags that asked for them.
    pub fn write_scripts(
        &self,
        folder: &Path,
        merged: &Path,
        report: bool,
        terminal: &Terminal,
    ) -> Result<()> {
        let cluster = Cluster {
            shards: self.slurm.unwrap_or(1),
            max_array_size: self.max_array_size,
            sbatch: &self.sbatch,
        };
        let submit = write_scripts(folder, &cluster, &command_for_shards()?, merged, report)?;
        if cluster.shards_per_task() > 1 {
            terminal.remark(format_args!(
                "note: the array has {} tasks, and each does up to {} shards within one --time; \
                 if the cluster's MaxArraySize is above {}, give it as --max-array-size",
                cluster.tasks(),
                cluster.shards_per_task(),
                self.max_array_size
            ));
        }
        terminal.answer(&serde_json::json!({ "submit": submit }), || {
            vec![vec![format!("Submit with: sh {}", submit.display())]]
        })
    }
}

/// This program and its arguments, without those that a shard must not get.
fn command_for_shards() -> Result<Vec<String>> {
    let mut command = vec![unicode(std::env::current_exe()?.into())?];
    let arguments = std::env::args_os().skip(1).map(unicode).collect::<Result<Vec<_>>>()?;
    let mut words = arguments.into_iter();
    while let Some(word) = words.next() {
        let flag = word.split('=').next().unwrap_or_default();
        if word == "--" {
            command.push(word);
            command.extend(&mut words);
        } else if NOT_FOR_SHARDS.contains(&flag) {
            if flag == word {
                words.next();
            }
        } else if let Some(file) = word.strip_prefix("-o").or(word.strip_prefix("-qo")) {
            if word.starts_with("-q") {
                command.push("-q".to_owned());
            }
            if file.is_empty() {
                words.next();
            }
        } else {
            command.push(word);
        }
    }
    Ok(command)
}

fn unicode(word: OsString) -> Result<String> {
    word.into_string()
        .map_err(|_| Error::input("a script can hold only arguments that are valid Unicode"))
}
