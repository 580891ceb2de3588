//! The flags that split work into shards, or send it to a cluster.

use std::path::Path;

use clap::Args;

use super::terminal::Terminal;
use crate::base::error::{Error, Result};
use crate::sweep::{Cluster, Shard, write_scripts};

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
        let text = |word: std::ffi::OsString| {
            word.into_string().map_err(|_| {
                Error::input("a script can hold only arguments that are valid Unicode")
            })
        };
        let (mut command, mut words) =
            (vec![text(std::env::current_exe()?.into())?], std::env::args_os().skip(1));
        while let Some(word) = words.next().map(text).transpose()? {
            match word.split_once('=').map_or((word.as_str(), false), |(flag, _)| (flag, true)) {
                ("--slurm" | "--sbatch" | "-o" | "--output", has_value) => {
                    words.by_ref().take(usize::from(!has_value)).for_each(drop)
                }
                _ => command.push(word),
            }
        }
        let cluster = Cluster { shards: self.slurm.unwrap_or(1), sbatch: &self.sbatch };
        let submit = write_scripts(folder, &cluster, &command, merged, report)?;
        terminal.answer(&serde_json::json!({ "submit": submit }), || {
            vec![vec![format!("Submit with: sh {}", submit.display())]]
        })
    }
}
