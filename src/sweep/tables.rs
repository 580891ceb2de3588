//! Writing a sweep's results, timings and report from its journal.

use std::path::Path;

use super::journal::{Journal, Key, key};
use super::manifest::{Manifest, Work};
use super::plan::SweepPlan;
use super::record::Record;
use super::report::Summary;
use super::shard::Shard;
use super::tally::Tally;
use crate::base::error::{Error, Result};
use crate::base::output::{Output, write_file};
use crate::formats::csv_out::Rows;

/// `keys` are those of all the plan's tasks. The journal has a record of each that `shard` owns.
pub fn write(
    plan: &SweepPlan,
    keys: &[Key],
    journal: &Journal,
    folder: &Path,
    shard: Shard,
) -> Result<Tally> {
    let results_path = folder.join(shard.file("results", "csv"));
    let mut results = Output::create(&results_path)?;
    let mut timings = Output::create(&folder.join(shard.file("timings", "csv")))?;
    let mut tally = Tally::default();
    let mut summary = Summary::new(plan);
    {
        let mut results = Rows::new(&mut results);
        let mut timings = Rows::new(&mut timings);
        results.write(&plan.columns.header)?;
        timings.write(["task", "game", "seconds"])?;
        for index in (0..plan.len()).filter(|&index| shard.owns(index)) {
            let record = Record::recall(journal, keys[index])
                .ok_or_else(|| Error::internal("a finished task is not in the journal"))?;
            let game = plan.game(index);
            timings.write([&index.to_string(), &game, &record.seconds.to_string()])?;
            let mut cells = plan.leading_cells(index);
            cells.extend([game, record.status.name().to_owned()]);
            cells.extend(plan.columns.recorded.iter().map(|name| record.cell(name).to_owned()));
            results.write(&cells)?;
            tally.add(&record);
            summary.add(index, cells);
        }
        results.flush()?;
        timings.flush()?;
    }
    // An earlier manifest must not vouch for the new files, should the run be killed here.
    Manifest::withdraw(folder, shard);
    results.finish()?;
    timings.finish()?;
    if shard == Shard::WHOLE {
        write_file(&folder.join("report.html"), summary.report(&tally).to_html())?;
    }
    let work = Work::Sweep { tasks: plan.len() };
    Manifest::write(folder, identity(plan, keys), shard, work, results_path.metadata()?.len())?;
    Ok(tally)
}

/// The same for all the shards of one plan, and for no other.
fn identity(plan: &SweepPlan, keys: &[Key]) -> String {
    let mut all = key(plan.names.iter().map(|name| name.as_bytes()));
    for one in keys {
        all = key([&all.to_le_bytes()[..], &one.to_le_bytes()]);
    }
    format!("{all:032x}")
}
