//! Putting shards together again.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::checkpoint::{Long, game_file, rows_file};
use super::journal::{Journal, Parts};
use super::shard::{Manifest, Shard, Work, files_like};
use crate::api::Game;
use crate::base::control::Control;
use crate::base::error::{Error, Locate, Result, require};
use crate::formats::{csv_out, text};

type Found<'a> = (&'a Path, Manifest);

/// Writes what the unsplit run would have: a sweep's `results.csv`, a matrix or a census as CSV,
/// or a solution as JSON.
pub fn merge(folders: &[PathBuf], to: &mut dyn Write, control: &Control) -> Result<()> {
    let shards = complete_set(folders)?;
    let (folder, Manifest { identity, work, .. }) = &shards[0];
    let replay = || -> Result<(Game, Control)> {
        let path = game_file(folder, identity);
        let game =
            Game::restore(&std::fs::read_to_string(&path).at(path.display())?).at(path.display())?;
        let task = u128::from_str_radix(identity, 16).map_err(Error::input).at(folder.display())?;
        let parts = Parts {
            journal: Arc::new(Journal::read(folders)?),
            task,
            shard: Shard::WHOLE,
            from: Instant::now(),
        };
        Ok((game, control.clone().with_ledger(Arc::new(parts))))
    };
    match work {
        Work::Sweep { tasks } => interleave(&shards, *tasks, to),
        Work::Long(Long::Matrix(_)) => shards.iter().try_for_each(|(folder, manifest)| {
            let mut rows = open_whole(&rows_file(folder, identity, manifest.shard), manifest)?;
            Ok(std::io::copy(&mut rows, to).map(drop)?)
        }),
        Work::Long(Long::Census(options)) => {
            let (game, control) = replay()?;
            Ok(to.write_all(&csv_out::census(&game.census(options, &control)?)?)?)
        }
        Work::Long(Long::Solve(options)) => {
            let (game, control) = replay()?;
            Ok(writeln!(
                to,
                "{}",
                serde_json::to_string(&game.solve(options, &control)?).map_err(Error::internal)?
            )?)
        }
    }
}

/// The shards in order, if they are all there, once each, and belong together.
fn complete_set(folders: &[PathBuf]) -> Result<Vec<Found<'_>>> {
    let (mut found, mut problems): (Vec<Found>, _) = (vec![], vec![]);
    for folder in folders {
        let notes = files_like(folder, "finished", ".json")?;
        problems.extend(
            notes.is_empty().then(|| format!("{} holds no finished shard", folder.display())),
        );
        let mut manifests =
            notes.iter().map(|path| Manifest::read(path)).collect::<Result<Vec<_>>>()?;
        // An unsplit run over the same folder, such as one made for the report, is no stranger.
        if manifests.len() > 1 {
            manifests.retain(|manifest| manifest.shard != Shard::WHOLE);
        }
        found.extend(manifests.into_iter().map(|manifest| (folder.as_path(), manifest)));
    }
    let kind = |(_, manifest): &Found| (manifest.identity.clone(), manifest.shard.count);
    let mut votes = std::collections::BTreeMap::new();
    found.iter().for_each(|one| *votes.entry(kind(one)).or_insert(0) += 1);
    let usual = found.iter().map(kind).rev().max_by_key(|kind| votes[kind]).unwrap_or_default();
    let (mut own, foreign): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|one| kind(one) == usual);
    for (folder, manifest) in foreign {
        problems.push(format!(
            "shard {} in {} is foreign: it is of other work, or of another split",
            manifest.shard,
            folder.display()
        ));
    }
    own.sort_by_key(|(_, manifest)| manifest.shard.index);
    for pair in own.windows(2).filter(|pair| pair[0].1.shard == pair[1].1.shard) {
        problems.push(format!(
            "shard {} is repeated: in {} and in {}",
            pair[0].1.shard,
            pair[0].0.display(),
            pair[1].0.display()
        ));
    }
    let missing = (0..usual.1).filter(|index| {
        own.binary_search_by_key(index, |(_, manifest)| manifest.shard.index).is_err()
    });
    problems
        .extend(missing.map(|index| format!("shard {index}/{} is missing or unfinished", usual.1)));
    let more = problems
        .len()
        .checked_sub(50)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more"));
    require!(
        problems.is_empty(),
        "cannot merge:\n  {}",
        problems.into_iter().take(50).chain(more).collect::<Vec<_>>().join("\n  ")
    );
    Ok(own)
}

fn open_whole(path: &Path, manifest: &Manifest) -> Result<impl std::io::Read + use<>> {
    let file = text::open(path)?;
    require!(
        path.metadata()?.len() == manifest.bytes,
        "{} has changed since shard {} wrote it; run that shard again",
        path.display(),
        manifest.shard
    );
    Ok(file)
}

/// Task `i` is the next row of shard `i mod N`.
fn interleave(shards: &[Found], tasks: usize, to: &mut dyn Write) -> Result<()> {
    // Each file is read whole and closed, as there may be more shards than open files allowed.
    let load = |(folder, manifest): &Found| -> Result<_> {
        let mut bytes = vec![];
        std::io::Read::read_to_end(
            &mut open_whole(&folder.join(manifest.shard.file("results", "csv")), manifest)?,
            &mut bytes,
        )?;
        Ok(csv::Reader::from_reader(std::io::Cursor::new(bytes)))
    };
    let mut readers = shards.iter().map(load).collect::<Result<Vec<_>>>()?;
    let (mut writer, mut row) = (csv::Writer::from_writer(to), csv::ByteRecord::new());
    writer.write_byte_record(readers[0].byte_headers()?)?;
    for task in 0..tasks {
        let shard = task % shards.len();
        require!(
            readers[shard].read_byte_record(&mut row)?,
            "shard {shard}/{} has too few rows",
            shards.len()
        );
        writer.write_byte_record(&row)?;
    }
    Ok(writer.flush()?)
}
