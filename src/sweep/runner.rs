//! Running a plan: check it, do what the journal lacks, and write the tables from the journal.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::journal::{Journal, Key, key};
use super::ledger::JournalLedger;
use super::plan::Plan;
use super::report::Summary;
use super::shard::{Manifest, Shard, Work};
use super::task::{COLUMNS, Record, Status, Task};
use crate::base::control::Control;
use crate::base::draft;
use crate::base::error::{Error, Result};
use crate::base::output::{Output, write_file};
use crate::formats::csv_out::Rows;

/// The usual [`Settings::checkpoint_after`]. Less than this is cheaper to compute again.
pub const CHECKPOINT_AFTER: Duration = Duration::from_secs(2);
/// Why a task that has a record is computed again.
const IN_DOUBT: &str = "stored by nocomm 0.1.0, which had a fault that may have touched it";

pub struct Settings<'a> {
    pub folder: &'a Path,
    pub shard: Shard,
    /// Replaces every task's own.
    pub time_limit: Option<Duration>,
    /// Whether to run failures and time-outs again even without a larger limit.
    pub retry: bool,
    /// A task that runs longer than this starts to record its parts.
    pub checkpoint_after: Duration,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub tasks: usize,
    /// The tasks that the journal did not have, or that it had in doubt.
    pub computed: usize,
    pub ok: usize,
    pub timeout: usize,
    pub failed: usize,
    /// The tasks that are ok but have a remark, and the first such remark.
    #[serde(skip)]
    pub remarks: Option<(usize, String)>,
}

enum Progress {
    Done,
    ToDo,
    /// Done, but by a method that has since been corrected.
    InDoubt,
}

impl Settings<'_> {
    fn task(&self, plan: &Plan, index: usize) -> Result<Task> {
        let mut task = plan.task(index)?;
        task.time_limit = self.time_limit.or(task.time_limit);
        Ok(task)
    }

    fn progress(&self, plan: &Plan, task: &Task, journal: &Journal) -> Progress {
        match recall(journal, task.key) {
            Some(record) if task.doubts(&record, &plan.inputs) => Progress::InDoubt,
            Some(record) if self.accepts(task, &record) => Progress::Done,
            _ => Progress::ToDo,
        }
    }

    /// Whether a record is all that these settings would get.
    fn accepts(&self, task: &Task, record: &Record) -> bool {
        let has_file = record.bytes.is_none_or(|bytes| {
            self.folder.join(record.cell("file")).metadata().is_ok_and(|found| found.len() == bytes)
        });
        let has_more_time = match task.time_limit {
            Some(limit) => limit.as_secs_f64() > record.limit.unwrap_or(record.seconds),
            None => record.limit.is_some(),
        };
        let deserves_another_run = match record.status {
            Status::Ok => false,
            Status::Timeout => self.retry || has_more_time,
            Status::Failed => self.retry,
        };
        has_file && !deserves_another_run
    }
}

fn recall(journal: &Journal, task: Key) -> Option<Record> {
    serde_json::from_str(&journal.get(task)?).ok()
}

/// Lists the tasks as CSV, and gives their number and about how many bytes they would write.
pub fn dry_run(
    plan: &Plan,
    settings: &Settings,
    to: impl Write,
    control: &Control,
) -> Result<(usize, f64)> {
    let journal = Journal::read(&[settings.folder.to_owned()], control)?;
    let (mut rows, mut totals) = (Rows::new(to), (0, 0.0));
    rows.write(
        plan.names.iter().map(String::as_str).chain(["verb", "game", "state", "bytes", "message"]),
    )?;
    for index in (0..plan.len()).filter(|&index| settings.shard.owns(index)) {
        control.check()?;
        let task = settings.task(plan, index)?;
        let (state, bytes, message) = match task.forecast(&plan.inputs) {
            Ok(bytes) => match settings.progress(plan, &task, &journal) {
                Progress::Done => ("done", bytes, String::new()),
                Progress::ToDo => ("to do", bytes, String::new()),
                Progress::InDoubt => ("to do", bytes, IN_DOUBT.to_owned()),
            },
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
pub fn run(plan: &Plan, keys: &[Key], settings: &Settings, control: &Control) -> Result<Tally> {
    let journal = Arc::new(Journal::open(settings.folder, settings.shard, control)?);
    // A run that writes no file there would otherwise leave a killed run's drafts.
    draft::clear_folder(&settings.folder.join("files"));
    let own: Vec<usize> = (0..plan.len()).filter(|&index| settings.shard.owns(index)).collect();
    let (next, computed, corrected) = (AtomicUsize::new(0), AtomicUsize::new(0), Once::new());
    let failed = AtomicBool::new(false);
    let do_one = |index: usize| -> Result<()> {
        control.check()?;
        let task = settings.task(plan, index)?;
        match settings.progress(plan, &task, &journal) {
            Progress::Done => return Ok(()),
            Progress::ToDo => {}
            Progress::InDoubt => corrected.call_once(|| {
                control.remark(format_args!(
                    "note: {}: nocomm 0.1.0 stored results that a corrected fault may have \
                     touched; those tasks are computed again, and the rest are reused",
                    settings.folder.display()
                ));
            }),
        }
        let ledger = JournalLedger {
            from: Instant::now() + settings.checkpoint_after,
            ..JournalLedger::new(journal.clone(), task.key, Shard::WHOLE)
        };
        let control = control.aside().with_ledger(Arc::new(ledger));
        let record = task.run(&plan.inputs, settings.folder, &control)?;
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
    journal.sync()?;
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
            if record.status == Status::Ok && !record.cell("message").is_empty() {
                tally.remarks.get_or_insert_with(|| (0, record.cell("message").to_owned())).0 += 1;
            }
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
