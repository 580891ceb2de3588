//! The flags that let a long run be resumed, split, or sent to a cluster.

use std::path::{Path, PathBuf};

use clap::Args;

use super::terminal::Terminal;
use crate::api::Game;
use crate::base::control::Control;
use crate::base::error::{Error, Result, require};
use crate::sweep::{Checkpoint, Cluster, Long, Shard, write_scripts};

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

#[derive(Args)]
pub struct LongArgs {
    /// Keep checkpoints in DIR; the same command then goes on from them
    #[arg(long, visible_alias = "checkpoint", value_name = "DIR", help_heading = "Long runs")]
    out: Option<PathBuf>,
    #[command(flatten)]
    split: Split,
}

pub enum Mode {
    Plain,
    Resumable(Box<Checkpoint>),
    /// A shard has been computed, or scripts written; there is no result to show.
    Done,
}

impl LongArgs {
    pub fn is_plain(&self) -> bool {
        self.out.is_none() && self.split.shard.is_none() && self.split.slurm.is_none()
    }

    /// `output` is where the user wants the whole result, if they said.
    pub fn start(
        &self,
        game: &Game,
        work: Long,
        output: Option<&Path>,
        terminal: &Terminal,
        control: &Control,
    ) -> Result<Mode> {
        let Some(folder) = &self.out else {
            require!(
                self.is_plain(),
                "--shard and --slurm need --out DIR, a folder that merge can then read"
            );
            return Ok(Mode::Plain);
        };
        let shard = self.split.shard;
        if let Long::Solve(options) = &work {
            require!(
                options.count || game.as_nonlocal().is_some(),
                "only a nonlocal game's search, or --count, comes in parts; for many hat games, use sweep"
            );
            require!(
                options.time_limit.is_none() || (shard.is_none() && self.split.slurm.is_none()),
                "a shard runs until it is finished, so it takes no --time-limit; stop it and run it again instead"
            );
        }
        if self.split.slurm.is_some() {
            let merged = folder.join(if matches!(work, Long::Solve(_)) {
                "result.json"
            } else {
                "result.csv"
            });
            return self
                .split
                .write_scripts(folder, output.unwrap_or(&merged), false, terminal)
                .map(|()| Mode::Done);
        }
        require!(
            shard.is_none() || output.is_none(),
            "a shard writes only into --out; give -o to merge"
        );
        let checkpoint =
            Checkpoint::open(folder, shard.unwrap_or(Shard::WHOLE), game, work, control)?;
        let Some(shard) = shard else { return Ok(Mode::Resumable(Box::new(checkpoint))) };
        checkpoint.run_share(game, control)?;
        terminal.remark(format_args!("shard {shard} is finished, in {}", folder.display()));
        Ok(Mode::Done)
    }
}
