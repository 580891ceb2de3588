//! Scripts that run the shards as a Slurm job array, with the merge as a dependent job.
//!
//! There is always one array. Slurm limits an array's size (`MaxArraySize`, 1001 by default) and
//! counts each task as a job (`MaxJobCount`, 10,000), so more arrays would only meet the second
//! limit. Past the first, task `t` of `T` does the shards `t`, `t + T`, and so on.
//!
//! Users' text appears only in quoted words, never in a directive, which could not quote it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::shard::MAX_SHARDS;
use crate::base::error::{Result, quoted, require};
use crate::base::output::{create_folder, write_file};

pub struct Cluster<'a> {
    pub shards: usize,
    pub max_array_size: NonZeroUsize,
    /// Options for sbatch, such as `--time=12:00:00`.
    pub sbatch: &'a [String],
}

impl Cluster<'_> {
    pub fn shards_per_task(&self) -> usize {
        self.shards.div_ceil(self.max_array_size.get())
    }

    /// The size of the array, with the shards spread evenly.
    pub fn tasks(&self) -> usize {
        self.shards.div_ceil(self.shards_per_task())
    }

    /// The options as sbatch's arguments: `--time 1:00` and `-t 1:00` are two words each.
    fn arguments(&self) -> Result<Vec<&str>> {
        let is_flag = |word: &str| word.len() == 2 || word.starts_with("--") && !word.contains('=');
        let mut words = vec![];
        for option in self.sbatch {
            require!(
                option.starts_with('-'),
                "--sbatch {} must be an option of sbatch, such as --sbatch=--time=12:00:00",
                quoted(option)
            );
            match option.split_once(' ') {
                Some((flag, value)) if is_flag(flag) => words.extend([flag, value.trim_start()]),
                _ => words.push(option),
            }
        }
        Ok(words)
    }
}

/// Writes the scripts into `folder`, and gives the one that submits them.
///
/// `command` is the program and its arguments, to which each task adds its `--shard`. The merge
/// goes to `merged`; with `report`, the command then runs once more, unsplit, which finds
/// everything done and writes the report.
pub fn write_scripts(
    folder: &Path,
    cluster: &Cluster,
    command: &[String],
    merged: &Path,
    report: bool,
) -> Result<PathBuf> {
    require!((1..=MAX_SHARDS).contains(&cluster.shards), "--slurm takes 1 to 100,000 shards");
    let submit_script = submit_script(folder, cluster)?;
    create_folder(&folder.join("logs"))?;
    write_file(&folder.join("shard.sbatch"), shard_script(cluster, command)?)?;
    write_file(&folder.join("merge.sbatch"), merge_script(folder, command, merged, report)?)?;
    let submit = folder.join("submit.sh");
    write_file(&submit, submit_script)?;
    Ok(submit)
}

fn shard_script(cluster: &Cluster, command: &[String]) -> Result<String> {
    let here = absolute(Path::new("."))?;
    let shards = cluster.shards;
    let tasks = cluster.tasks();
    let last_task = tasks - 1;
    // After `--`, a flag would be taken for a file.
    let end_of_flags = command.iter().position(|word| word == "--").unwrap_or(command.len());
    let before = quote_all(&command[..end_of_flags]);
    let after = quote_all(&command[end_of_flags..]);
    Ok(format!(
        r#"#!/bin/sh
#SBATCH --job-name=nocomm
#SBATCH --array=0-{last_task}
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=logs/shard-%a.log
# A task that is requeued finds its finished work in the journal.
set -eu
cd {here}
shard=$SLURM_ARRAY_TASK_ID
if [ "$shard" -gt {last_task} ]; then
    echo "task $shard has nothing to do: the last one is {last_task}"
    exit
fi
while [ "$shard" -lt {shards} ]; do
    {before} --shard "$shard/{shards}" {after}
    shard=$((shard + {tasks}))
done
"#
    ))
}

fn merge_script(folder: &Path, command: &[String], merged: &Path, report: bool) -> Result<String> {
    let here = absolute(Path::new("."))?;
    let program = quote(&command[0]);
    let folder = absolute(folder)?;
    let merged = absolute(merged)?;
    let write_report = if report { quote_all(command) } else { String::new() };
    Ok(format!(
        "#!/bin/sh
#SBATCH --job-name=nocomm-merge
#SBATCH --output=logs/merge.log
set -e
cd {here}
{program} merge {folder} -o {merged}
{write_report}
"
    ))
}

fn submit_script(folder: &Path, cluster: &Cluster) -> Result<String> {
    let folder = absolute(folder)?;
    let last_task = cluster.tasks() - 1;
    let options = quote_all(&cluster.arguments()?);
    let body = include_str!("submit.sh");
    Ok(format!(
        r#"#!/bin/sh
# Submits the shards, and the merge to follow them. Arguments are passed on to sbatch.
set -e
cd {folder}
all_tasks=0-{last_task}
set -- {options} "$@"
{body}"#
    ))
}

/// A word that the shell takes as it is.
fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn quote_all(words: &[impl AsRef<str>]) -> String {
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn absolute(path: &Path) -> Result<String> {
    Ok(quote(&std::path::absolute(path)?.to_string_lossy()))
}
