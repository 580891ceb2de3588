//! A sweep's HTML report: for each job, a picture and the first rows.

use super::pivot::Pivot;
use super::plan::{Job, Plan};
use super::runner::Tally;
use super::task::COLUMNS;
use crate::base::exact::grouped;
use crate::formats::matrix_in::number;
use crate::formats::report::Report;
use crate::plot::Bin;

const MAX_ROWS: usize = 200;
const MAX_POINTS: usize = 100_000;
const MAX_CURVE: usize = 2000;
/// The first of these that a job has is drawn.
const DRAWN: [&str; 4] = ["sure_win", "deviation", "value", "estimate"];

pub struct Summary<'a> {
    plan: &'a Plan,
    header: Vec<&'a str>,
    jobs: Vec<Gathered>,
}

struct Gathered {
    /// The columns along x and y; the others are averaged over.
    axes: Vec<usize>,
    pivots: [Pivot; 4],
    rows: Vec<Vec<String>>,
}

/// The job's names that vary, but for seeds, which are there to be averaged over.
fn varying(job: &Job) -> Vec<&str> {
    let names = job.names.iter().zip(job.sizes()).enumerate();
    let mut points = 1;
    let kept = names
        .filter(|(place, (_, size))| *size > 1 && !job.is_seed(*place))
        .take(2)
        .take_while(|(_, (_, size))| {
            points *= size;
            points <= MAX_POINTS
        });
    kept.map(|(_, (name, _))| name.as_str()).collect()
}

impl<'a> Summary<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let header: Vec<&str> = plan.names.iter().map(String::as_str).chain(COLUMNS).collect();
        let gathered = |job: &Job| {
            let names = varying(job);
            let axes = names
                .iter()
                .filter_map(|name| header.iter().position(|column| column == name))
                .collect();
            let name = |axis: usize| names.get(axis).copied().unwrap_or("");
            Gathered {
                axes,
                pivots: DRAWN.map(|drawn| Pivot::new([name(0), name(1), drawn], Bin::Mean)),
                rows: vec![],
            }
        };
        Self { plan, jobs: plan.jobs.iter().map(gathered).collect(), header }
    }

    pub fn add(&mut self, task: usize, cells: Vec<String>) {
        let job = &mut self.jobs[self.plan.job_of(task)];
        let label = |axis: usize| job.axes.get(axis).map_or("", |&column| &cells[column]);
        for (pivot, drawn) in job.pivots.iter_mut().zip(DRAWN).filter(|_| !job.axes.is_empty()) {
            let column = self
                .header
                .iter()
                .rposition(|&name| name == if drawn == "value" { "decimal" } else { drawn });
            let cell = column.map_or("", |column| &cells[column]);
            pivot.add(
                label(0),
                label(1),
                cell.parse().ok().or_else(|| (!cell.is_empty()).then(|| number(cell))?),
            );
        }
        job.rows.extend((job.rows.len() < MAX_ROWS).then_some(cells));
    }

    pub fn report(self, tally: &Tally) -> Report {
        let mut report = Report::new(&self.plan.title);
        let [tasks, ok, timeout, failed] =
            [tally.tasks, tally.ok, tally.timeout, tally.failed].map(grouped);
        report.text(format!("{tasks} tasks: {ok} finished, {timeout} timed out and {failed} failed. Every row is in results.csv."));
        for (index, (job, gathered)) in self.plan.jobs.iter().zip(self.jobs).enumerate() {
            let title = format!("{} {}", job.verb, job.game_text);
            report.heading(format!("Job {}: {title}", index + 1));
            if let Some(pivot) = gathered.pivots.iter().find(|pivot| !pivot.is_empty()) {
                let curve = (gathered.axes.len() == 1 && pivot.points() <= MAX_CURVE)
                    .then(|| pivot.chart(&title))
                    .flatten();
                report.figure(
                    curve.map_or_else(|| pivot.heatmap(&title).draw(), |chart| chart.draw()),
                );
            }
            let count = self.plan.starts[index + 1] - self.plan.starts[index];
            if count > MAX_ROWS {
                report.text(format!("The first {MAX_ROWS} of {} rows:", grouped(count)));
            }
            let is_shown = |&column: &usize| {
                !["verb", "strategy"].contains(&self.header[column])
                    && gathered.rows.iter().any(|row| !row[column].is_empty())
            };
            let shown: Vec<usize> = (0..self.header.len()).filter(is_shown).collect();
            let rows = gathered
                .rows
                .iter()
                .map(|row| shown.iter().map(|&column| row[column].clone()).collect());
            report
                .table(&shown.iter().map(|&column| self.header[column]).collect::<Vec<_>>(), rows);
        }
        report
    }
}
