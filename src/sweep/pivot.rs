//! One column of a sweep's results over two of its parameters.

use rustc_hash::FxHashMap;

use crate::formats::matrix_in::number;
use crate::plot::{Axis, Bin, Bins, Chart, Heatmap, Series};

/// The labels along an axis, in the order in which they came up.
#[derive(Default)]
struct Labels {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
}

impl Labels {
    fn place(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| {
            self.names.push(name.to_owned());
            *self.places.entry(name.to_owned()).or_insert(self.names.len() - 1)
        })
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        self.names.iter().map(|name| number(name)).collect()
    }

    /// The places, by size if all the labels are numbers.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        self.numbers()
            .into_iter()
            .for_each(|numbers| order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b])));
        order
    }
}

pub struct Pivot {
    /// The names of the columns along x and y, and of the one that is shown.
    names: [String; 3],
    how: Bin,
    labels: [Labels; 2],
    /// The sum or the maximum of each point's rows, and their number.
    cells: FxHashMap<[usize; 2], (f64, u32)>,
}

impl Pivot {
    /// The most points that a picture is drawn from.
    pub const MAX_POINTS: usize = 1 << 22;

    pub fn new(names: [&str; 3], how: Bin) -> Self {
        Self {
            names: names.map(str::to_owned),
            how,
            labels: Default::default(),
            cells: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, x: &str, y: &str, value: Option<f64>) {
        let point = [self.labels[0].place(x), self.labels[1].place(y)];
        if let Some(value) = value {
            let (total, count) = self.cells.entry(point).or_insert((0.0, 0));
            *total =
                if self.how == Bin::Max && *count > 0 { total.max(value) } else { *total + value };
            *count += 1;
        }
    }

    pub fn points(&self) -> usize {
        self.labels[0].names.len().saturating_mul(self.labels[1].names.len())
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    fn value(&self, point: [usize; 2]) -> f64 {
        self.cells.get(&point).map_or(f64::NAN, |&(total, count)| {
            if self.how == Bin::Max { total } else { total / f64::from(count) }
        })
    }

    fn detail(&self) -> Option<String> {
        let most = self.cells.values().map(|cell| cell.1).max().filter(|&most| most > 1)?;
        Some(format!(
            "each point is the {} of up to {most} rows",
            if self.how == Bin::Max { "maximum" } else { "mean" }
        ))
    }

    pub fn heatmap(&self, title: &str) -> Heatmap {
        let (across, mut down) = (self.labels[0].order(), self.labels[1].order());
        // Numbers grow upwards, as on a graph.
        self.labels[1].numbers().into_iter().for_each(|_| down.reverse());
        let mut bins = Bins::new(down.len() as u64, across.len() as u64, self.how);
        down.iter().for_each(|&y| {
            bins.add_row(&across.iter().map(|&x| self.value([x, y])).collect::<Vec<_>>())
        });
        let axis = |side: usize, order: &[usize]| {
            Axis::new(&self.names[side], order.len() as u64, bins.steps[1 - side], |cell| {
                self.labels[side].names[order[cell as usize]].clone()
            })
        };
        let gaps = (self.cells.len() < self.points()).then(|| "grey has no value".to_owned());
        Heatmap {
            title: title.to_owned(),
            detail: [self.detail(), bins.caption(), gaps]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; "),
            quantity: self.names[2].clone(),
            axes: [axis(1, &down), axis(0, &across)],
            values: bins.values().collect(),
            columns: bins.columns(),
            diverging: false,
        }
    }

    /// A line along x for each y, if x is numeric. An axis that spans decades is logarithmic.
    pub fn chart(&self, title: &str) -> Option<Chart> {
        let xs = self.labels[0].numbers()?;
        let spans = |values: &mut dyn Iterator<Item = f64>, factor: f64| {
            let (low, high) = values
                .fold((f64::MAX, 0f64), |(low, high), value| (low.min(value), high.max(value)));
            low > 0.0 && high >= factor * low
        };
        let is_geometric = xs.len() < 40 && spans(&mut xs.iter().copied(), 100.0);
        let logs =
            [is_geometric, spans(&mut self.cells.keys().map(|&point| self.value(point)), 30.0)];
        let scaled = |axis: usize, value: f64| if logs[axis] { libm::log10(value) } else { value };
        let line = |(y, name): (usize, &String)| Series {
            name: name.clone(),
            points: self.labels[0]
                .order()
                .into_iter()
                .map(|x| (scaled(0, xs[x]), scaled(1, self.value([x, y]))))
                .collect(),
        };
        Some(Chart {
            title: title.to_owned(),
            detail: self.detail().unwrap_or_default(),
            axes: [(self.names[0].clone(), logs[0]), (self.names[2].clone(), logs[1])],
            series: self.labels[1].names.iter().enumerate().map(line).collect(),
            bars: false,
        })
    }
}
