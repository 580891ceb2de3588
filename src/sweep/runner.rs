//! Running a plan: check it, do what the journal lacks, and write the tables from the journal.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::journal::{Journal, Key, Parts, key};
use super::plan::Plan;
use super::report::Summary;
use super::shard::{Manifest, Shard, Work};
use super::task::{COLUMNS, Record, Status, Task};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::output::{Output, write_file};
use crate::formats::csv_out::Rows;

/// A task that runs longer than this starts to checkpoint its parts.
const CHECKPOINT_AFTER: Duration = Duration::from_secs(2);

pub struct Settings<'a> {
    pub folder: &'a Path,
    pub shard: Shard,
    /// Replaces every task's own.
    pub time_limit: Option<Duration>,
    /// Whether to run failures and time-outs again even without a larger limit.
    pub retry: bool,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub tasks: usize,
    /// The tasks that were not in the journal.
    pub computed: usize,
    pub ok: usize,
    pub timeout: usize,
    pub failed: usize,
}

impl Settings<'_> {
    fn task(&self, plan: &Plan, index: usize) -> Result<Task> {
        let mut task = plan.task(index)?;
        task.time_limit = self.time_limit.or(task.time_limit);
        Ok(task)
    }

    fn is_done(&self, task: &Task, journal: &Journal) -> bool {
        let Some(record) = recall(journal, task.key) else { return false };
        let has_file = record.bytes.is_none_or(|bytes| {
            self.folder.join(record.cell("file")).metadata().is_ok_and(|found| found.len() == bytes)
        });
        let limit = task.time_limit.map(|limit| limit.as_secs_f64());
        let has_more_time = limit
            .map_or(record.limit.is_some(), |limit| limit > record.limit.unwrap_or(record.seconds));
        has_file
            && (record.status == Status::Ok
                || !(self.retry || (record.status == Status::Timeout && has_more_time)))
    }
}

fn recall(journal: &Journal, task: Key) -> Option<Record> {
    serde_json::from_str(&journal.get(task)?).ok()
}

/// Lists the tasks as CSV, and gives their number and about how many bytes they would write.
pub fn dry_run(plan: &Plan, settings: &Settings, to: impl Write) -> Result<(usize, f64)> {
    let (journal, mut rows, mut totals) =
        (Journal::read(&[settings.folder.to_owned()])?, Rows::new(to), (0, 0.0));
    rows.write(
        plan.names.iter().map(String::as_str).chain(["verb", "game", "state", "bytes", "message"]),
    )?;
    for index in (0..plan.len()).filter(|&index| settings.shard.owns(index)) {
        let task = settings.task(plan, index)?;
        let (state, bytes, message) = match task.forecast(&plan.inputs) {
            Ok(bytes) => (
                if settings.is_done(&task, &journal) { "done" } else { "to do" },
                bytes,
                String::new(),
            ),
            Err(error) => ("will fail", 0.0, error.to_string()),
        };
        rows.write(leading_cells(plan, index).into_iter().chain([
            task.game,
            state.to_owned(),
            bytes.to_string(),
            message,
        ]))?;
        totals = (totals.0 + 1, totals.1 + bytes);
    }
    rows.flush().map(|()| totals)
}

/// The cells of the grid's names, and the verb.
fn leading_cells(plan: &Plan, index: usize) -> Vec<String> {
    let (job, point) = plan.point(index);
    let job = &plan.jobs[job];
    let cell = |name: &String| {
        job.names
            .iter()
            .position(|own| own == name)
            .map_or_else(String::new, |place| point[place].clone())
    };
    plan.names.iter().map(cell).chain([job.verb.clone()]).collect()
}

/// `keys` are those that [`Plan::check`] gave.
pub fn run(
    plan: &Plan,
    keys: &[Key],
    settings: &Settings,
    control: &Control,
    waiting: impl FnOnce(),
) -> Result<Tally> {
    let journal = Arc::new(Journal::open(settings.folder, settings.shard, control, waiting)?);
    let own: Vec<usize> = (0..plan.len()).filter(|&index| settings.shard.owns(index)).collect();
    let (next, computed, failed) =
        (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let do_one = |index: usize| -> Result<()> {
        control.check()?;
        let task = settings.task(plan, index)?;
        if settings.is_done(&task, &journal) {
            return Ok(());
        }
        let parts = Parts {
            journal: journal.clone(),
            task: task.key,
            shard: Shard::WHOLE,
            from: Instant::now() + CHECKPOINT_AFTER,
        };
        let record =
            task.run(&plan.inputs, settings.folder, &control.aside().with_ledger(Arc::new(parts)))?;
        computed.fetch_add(1, Relaxed);
        journal.put(task.key, &serde_json::to_string(&record).map_err(Error::internal)?)
    };
    let drive = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&place| place < own.len() && !failed.load(Relaxed));
        taken
            .inspect(|&place| control.report(place as u64, own.len() as u64))
            .try_for_each(|place| do_one(own[place]))
            .inspect_err(|_| failed.store(true, Relaxed))
    };
    // Tasks are driven from threads outside rayon's pool. A small task runs on its driver; a large
    // one hands its parts to the pool, and never waits behind another task that it has stolen.
    std::thread::scope(|scope| {
        let drivers: Vec<_> =
            (0..rayon::current_num_threads()).map(|_| scope.spawn(drive)).collect();
        drivers.into_iter().try_for_each(|driver| {
            driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    Ok(Tally {
        computed: computed.into_inner(),
        ..write_tables(plan, settings, &own, keys, &journal)?
    })
}

fn write_tables(
    plan: &Plan,
    &Settings { folder, shard, .. }: &Settings,
    own: &[usize],
    keys: &[Key],
    journal: &Journal,
) -> Result<Tally> {
    let paths = ["results", "timings"].map(|stem| folder.join(shard.file(stem, "csv")));
    let (mut results, mut timings) = (Output::create(&paths[0])?, Output::create(&paths[1])?);
    let (mut tally, mut summary) =
        (Tally { tasks: own.len(), ..Tally::default() }, Summary::new(plan));
    {
        let (mut results, mut timings) = (Rows::new(&mut results), Rows::new(&mut timings));
        results.write(plan.names.iter().map(String::as_str).chain(COLUMNS))?;
        timings.write(["task", "game", "seconds"])?;
        for &index in own {
            let record = recall(journal, keys[index])
                .ok_or_else(|| Error::internal("a finished task is not in the journal"))?;
            let (mut cells, game) = (leading_cells(plan, index), plan.game(index));
            timings.write([&index.to_string(), &game, &record.seconds.to_string()])?;
            cells.extend([game, record.status.name().to_owned()]);
            cells.extend(COLUMNS[3..].iter().map(|column| record.cell(column).to_owned()));
            results.write(&cells)?;
            *[&mut tally.ok, &mut tally.timeout, &mut tally.failed][record.status as usize] += 1;
            summary.add(index, cells);
        }
        results.flush()?;
        timings.flush()?;
    }
    Manifest::withdraw(folder, shard);
    results.finish()?;
    timings.finish()?;
    if shard == Shard::WHOLE {
        write_file(&folder.join("report.html"), summary.report(&tally).to_html())?;
    }
    let identity =
        keys.iter().fold(key(plan.names.iter().map(|name| name.as_bytes())), |all, one| {
            key([&all.to_le_bytes()[..], &one.to_le_bytes()])
        });
    Manifest::write(
        folder,
        format!("{identity:032x}"),
        shard,
        Work::Sweep { tasks: plan.len() },
        paths[0].metadata()?.len(),
    )?;
    Ok(tally)
}
