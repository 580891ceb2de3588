//! One column of a sweep's results over two of its parameters.
//!
//! The picture says all that it does to the rows: what it averages over, what is missing, and
//! which points are not proved.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::{Doubt, Layout};
use crate::base::error::{Result, refuse, require};
use crate::formats::matrix_in::number;
use crate::plot::{Axis, Bin, Bins, Chart, Heatmap, RING, Scene, Series};

const X: usize = 0;
const Y: usize = 1;
/// The x axis is logarithmic if it has few values, which span this factor.
const LOG_X_SPAN: f64 = 100.0;
const LOG_X_MAX_VALUES: usize = 39;
const LOG_VALUE_SPAN: f64 = 30.0;

/// The labels along an axis, in the order in which they came up.
#[derive(Default)]
struct Labels {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
}

impl Labels {
    fn place(&mut self, name: &str) -> usize {
        if let Some(&place) = self.places.get(name) {
            return place;
        }
        self.places.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        self.names.len() - 1
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        self.names.iter().map(|name| number(name)).collect()
    }

    /// The places, by size if all the labels are numbers.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        if let Some(numbers) = self.numbers() {
            order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        order
    }
}

/// The rows that share a place on both axes.
#[derive(Default)]
struct Point {
    /// The mean or the maximum of the rows that have a number, and how many they are.
    value: Option<f64>,
    rows: u32,
    /// Hashes of the first such row's other parameters.
    first: Vec<u64>,
    doubts: BTreeSet<Doubt>,
}

pub struct Pivot {
    layout: Layout,
    how: Bin,
    labels: [Labels; 2],
    points: FxHashMap<[usize; 2], Point>,
    /// What the rows of one point differ in.
    combined_over: Vec<String>,
    is_difference: bool,
}

impl Pivot {
    /// The most points that a picture is drawn from.
    pub const MAX_POINTS: usize = 1 << 22;

    pub fn new(layout: Layout, how: Bin) -> Self {
        Self {
            layout,
            how,
            labels: Default::default(),
            points: FxHashMap::default(),
            combined_over: vec![],
            is_difference: false,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// `value` is the number in the row's shown column.
    pub fn add(&mut self, row: &[String], value: Option<f64>) {
        let layout = &self.layout;
        let x = self.labels[X].place(&row[layout.x]);
        let y = self.labels[Y].place(layout.y.map_or("", |column| &row[column]));
        let point = self.points.entry([x, y]).or_default();
        point.doubts.extend(layout.doubt(row));
        let Some(value) = value else { return };

        let hash = |column: usize| FxBuildHasher.hash_one(&row[column]);
        point.rows += 1;
        let Some(so_far) = point.value else {
            point.value = Some(value);
            point.first = layout.others.iter().map(|&column| hash(column)).collect();
            return;
        };
        point.value = Some(match self.how {
            Bin::Max => so_far.max(value),
            Bin::Mean => so_far + (value - so_far) / f64::from(point.rows),
        });

        let mut is_alike = true;
        for (&column, &first) in layout.others.iter().zip(&point.first) {
            if hash(column) != first {
                is_alike = false;
                add_once(&mut self.combined_over, layout.name(column));
            }
        }
        // Jobs can differ in options, which have no column.
        if is_alike {
            add_once(&mut self.combined_over, "job");
        }
    }

    /// Subtracts another sweep's results at the same points.
    pub fn subtract(&mut self, other: &Self) -> Result<()> {
        const DIFFERENT: &str = "the two sweeps do not have the same points";
        require!(self.points.len() == other.points.len(), "{DIFFERENT}");
        for (place, point) in &mut self.points {
            let there = |side: usize| {
                other.labels[side].places.get(&self.labels[side].names[place[side]]).copied()
            };
            let twin = there(X).zip(there(Y)).and_then(|(x, y)| other.points.get(&[x, y]));
            let Some(twin) = twin else { refuse!("{DIFFERENT}") };
            point.value = point.value.zip(twin.value).map(|(own, other)| own - other);
            point.rows = point.rows.max(twin.rows);
            point.doubts.extend(&twin.doubts);
        }
        for name in &other.combined_over {
            add_once(&mut self.combined_over, name);
        }
        self.is_difference = true;
        Ok(())
    }

    /// The size of the grid, with its gaps.
    pub fn points(&self) -> usize {
        self.labels[X].names.len().saturating_mul(self.labels[Y].names.len())
    }

    pub fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    pub fn combines_rows(&self) -> bool {
        !self.combined_over.is_empty()
    }

    /// Whether the heatmap has fewer pixels than points.
    pub fn is_binned(&self) -> bool {
        self.bins().caption().is_some()
    }

    fn bins(&self) -> Bins {
        let [columns, rows] = [X, Y].map(|side| self.labels[side].names.len() as u64);
        Bins::new(rows, columns, self.how)
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.points.values().filter_map(|point| point.value)
    }

    fn gaps(&self) -> usize {
        self.points() - self.values().count()
    }

    fn value(&self, place: [usize; 2]) -> f64 {
        self.points.get(&place).and_then(|point| point.value).unwrap_or(f64::NAN)
    }

    fn is_unproved(&self, place: [usize; 2]) -> bool {
        self.points.get(&place).is_some_and(|point| !point.doubts.is_empty())
    }

    fn axis_name(&self, side: usize) -> &str {
        [Some(self.layout.x), self.layout.y][side].map_or("", |column| self.layout.name(column))
    }

    fn quantity(&self) -> String {
        let name = self.layout.name(self.layout.shown);
        if self.is_difference { format!("difference in {name}") } else { name.to_owned() }
    }

    /// The lines under the title: how the points were made, then the legend of the rings.
    fn detail<'a>(&self, remarks: Vec<String>, drawn: impl Iterator<Item = &'a Point>) -> String {
        let mut lines = vec![];
        if self.combines_rows() {
            let how = if self.how == Bin::Max { "maximum" } else { "mean" };
            let most = self.points.values().map(|point| point.rows).max().unwrap_or(0);
            let over = self.combined_over.join(", ");
            lines.push(format!("each point is the {how} of up to {most} rows, over {over}"));
        }
        if !remarks.is_empty() {
            lines.push(remarks.join("; "));
        }
        let doubts: BTreeSet<&Doubt> = drawn.flat_map(|point| &point.doubts).collect();
        if !doubts.is_empty() {
            let reasons: Vec<&str> = doubts.iter().map(|doubt| doubt.reason()).collect();
            lines.push(format!("{RING} not proved: {}", reasons.join(", or ")));
        }
        lines.join("\n")
    }

    pub fn heatmap(&self, title: &str) -> Scene {
        let across = self.labels[X].order();
        let mut down = self.labels[Y].order();
        // Numbers grow upwards, as on a graph.
        if self.labels[Y].numbers().is_some() {
            down.reverse();
        }
        let mut bins = self.bins();
        let [row_step, column_step] = bins.steps;
        let mut unproved = vec![];
        for (row, &y) in down.iter().enumerate() {
            bins.add_row(&across.iter().map(|&x| self.value([x, y])).collect::<Vec<_>>());
            for (column, &x) in across.iter().enumerate() {
                if self.is_unproved([x, y]) {
                    unproved.push([row / row_step as usize, column / column_step as usize]);
                }
            }
        }
        let axis = |side: usize, order: &[usize], step: u64| {
            Axis::new(self.axis_name(side), order.len() as u64, step, |cell| {
                self.labels[side].names[order[cell as usize]].clone()
            })
        };
        let mut remarks = Vec::from_iter(bins.caption());
        if self.gaps() > 0 {
            remarks.push("grey is where a value is missing".to_owned());
        }
        let heatmap = Heatmap {
            title: title.to_owned(),
            detail: self.detail(remarks, self.points.values()),
            quantity: self.quantity(),
            axes: [axis(Y, &down, row_step), axis(X, &across, column_step)],
            values: bins.values().collect(),
            columns: bins.columns(),
            unproved,
            diverging: self.is_difference,
        };
        heatmap.draw()
    }

    /// A line along x for each y, if x is numeric. An axis that spans decades is logarithmic.
    pub fn chart(&self, title: &str) -> Option<Scene> {
        let xs = self.labels[X].numbers()?;
        let log_x = xs.len() <= LOG_X_MAX_VALUES && spans(xs.iter().copied(), LOG_X_SPAN);
        let log_value = spans(self.values(), LOG_VALUE_SPAN);
        let scaled = |is_log: bool, value: f64| if is_log { libm::log10(value) } else { value };
        let [along, lines] = [X, Y].map(|side| self.labels[side].order());
        let series = |&y: &usize| {
            let point = |&x: &usize| (scaled(log_x, xs[x]), scaled(log_value, self.value([x, y])));
            Series {
                name: self.labels[Y].names[y].clone(),
                points: along.iter().map(point).collect(),
            }
        };
        let mut remarks = vec![];
        if self.layout.y.is_some() {
            remarks.push(format!("a line for each value of {}", self.axis_name(Y)));
        }
        if self.gaps() > 0 {
            remarks.push(format!("no value at {} of the {} points", self.gaps(), self.points()));
        }
        let chart = Chart {
            title: title.to_owned(),
            detail: self
                .detail(remarks, self.points.values().filter(|point| point.value.is_some())),
            axes: [(self.axis_name(X).to_owned(), log_x), (self.quantity(), log_value)],
            series: lines.iter().map(series).collect(),
            bars: false,
        };
        Some(chart.draw_marking(|line, point| self.is_unproved([along[point], lines[line]])))
    }
}

/// Whether the values are positive, and the largest is at least `factor` times the smallest.
fn spans(values: impl Iterator<Item = f64>, factor: f64) -> bool {
    let (low, high) =
        values.fold((f64::MAX, 0f64), |(low, high), value| (low.min(value), high.max(value)));
    low > 0.0 && high >= factor * low
}

fn add_once(names: &mut Vec<String>, name: &str) {
    if !names.iter().any(|known| known == name) {
        names.push(name.to_owned());
    }
}
