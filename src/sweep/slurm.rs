//! Scripts that run the shards as a Slurm job array, with the merge as a dependent job.

use std::path::{Path, PathBuf};

use super::shard::MAX_SHARDS;
use crate::base::error::{Result, quoted, require};
use crate::base::output::{create_folder, write_file};

pub struct Cluster<'a> {
    pub shards: usize,
    /// Options for both jobs, such as `--time=12:00:00`.
    pub sbatch: &'a [String],
}

/// A word that the shell takes as it is.
fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Writes the scripts into `folder`, and gives the one that submits them.
///
/// `command` is the program and its arguments, to which each task adds its `--shard`. The merge
/// goes to `merged` in the folder; with `report`, the command then runs once more, unsplit, which
/// finds everything done and writes the report.
pub fn write_scripts(
    folder: &Path,
    cluster: &Cluster,
    command: &[String],
    merged: &Path,
    report: bool,
) -> Result<PathBuf> {
    require!((1..=MAX_SHARDS).contains(&cluster.shards), "--slurm takes 1 to 100,000 shards");
    for option in cluster.sbatch {
        require!(
            option.starts_with('-'),
            "--sbatch {} must be an option of sbatch, such as --sbatch=--time=12:00:00",
            quoted(option)
        );
    }
    create_folder(&folder.join("logs"))?;
    let absolute = |path: &Path| -> Result<String> {
        Ok(quote(&std::path::absolute(path)?.to_string_lossy()))
    };
    let (here, out, shards) = (absolute(Path::new("."))?, absolute(folder)?, cluster.shards);
    let joined =
        |words: &[String]| words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ");
    let (program, command, options) = (quote(&command[0]), joined(command), joined(cluster.sbatch));

    // Users' text appears only in quoted words, never in a directive, which could not quote it.
    write_file(
        &folder.join("shard.sbatch"),
        format!(
            "#!/bin/sh\n#SBATCH --job-name=nocomm\n#SBATCH --array=0-{}\n#SBATCH --requeue\n#SBATCH --open-mode=append\n#SBATCH --output=logs/shard-%a.log\n\
             # A task that is requeued finds its finished work in the journal.\n\
             cd {here} || exit\nexec {command} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"\n",
            shards - 1
        ),
    )?;
    write_file(
        &folder.join("merge.sbatch"),
        format!(
            "#!/bin/sh\n#SBATCH --job-name=nocomm-merge\n#SBATCH --output=logs/merge.log\nset -e\ncd {here}\n{program} merge {out} -o {}\n{}",
            absolute(merged)?,
            if report { format!("{command}\n") } else { String::new() }
        ),
    )?;
    let submit = folder.join("submit.sh");
    write_file(
        &submit,
        format!(
            "#!/bin/sh\n# Submits the shards, and the merge to follow them. Arguments are passed on to sbatch.\nset -e\ncd {out}\n\
             array=$(sbatch --parsable {options} \"$@\" shard.sbatch)\n\
             merge=$(sbatch --parsable {options} \"$@\" --dependency=\"afterok:${{array%%;*}}\" --kill-on-invalid-dep=yes merge.sbatch)\n\
             echo \"array ${{array%%;*}} merge ${{merge%%;*}}\"\n"
        ),
    )?;
    Ok(submit)
}
