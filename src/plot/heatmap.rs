//! A grid of values as colours, with axes and a colour bar.

use std::collections::BTreeSet;

use super::axis::ticks;
use super::bins::Bins;
use super::scene::{Area, Color, END, FAINT, INK, MIDDLE, START, Scene, Shape, text_width};
use crate::matrix::{COLUMNS, Grid, ROWS};

const SIDE: f32 = 576.0;
const MAX_TICKS: u64 = 16;
const MAX_LABEL: usize = 18;
/// Cells that are smaller than this share a ring, so that it stays visible.
const SMALLEST_RING: f32 = 7.0;
const LARGEST_RING: f32 = 14.0;

pub struct Axis {
    name: String,
    /// Each label with its place along the axis, as a share.
    ticks: Vec<(f32, String)>,
}

impl Axis {
    /// An axis of `cells` cells, drawn in bins of `step`, where cell `i` is called `label(i)`.
    pub fn new(
        name: impl Into<String>,
        cells: u64,
        step: u64,
        label: impl Fn(u64) -> String,
    ) -> Self {
        Self::spaced(name, cells, step, 1, label)
    }

    /// The same, where only every `stride`-th cell has a label.
    pub fn spaced(
        name: impl Into<String>,
        cells: u64,
        step: u64,
        stride: u64,
        label: impl Fn(u64) -> String,
    ) -> Self {
        let short = |label: String| match label.chars().count().checked_sub(MAX_LABEL) {
            Some(excess @ 1..) => {
                format!("…{}", label.chars().skip(excess + 1).collect::<String>())
            }
            _ => label,
        };
        let place = |cell: u64| ((cell as f64 + 0.5) / cells.next_multiple_of(step) as f64) as f32;
        Self {
            name: name.into(),
            ticks: (0..cells)
                .step_by(cells.div_ceil(MAX_TICKS).next_multiple_of(stride) as usize)
                .map(|cell| (place(cell), short(label(cell))))
                .collect(),
        }
    }

    /// Whether the labels would touch if they stood side by side.
    fn is_crowded(&self) -> bool {
        self.widest() + 6.0 > SIDE / self.ticks.len() as f32
    }

    fn widest(&self) -> f32 {
        self.ticks.iter().map(|(_, label)| text_width(label, 12.0)).fold(0.0, f32::max)
    }
}

pub struct Heatmap {
    pub title: String,
    pub detail: String,
    pub quantity: String,
    /// Down the side, and along the bottom.
    pub axes: [Axis; 2],
    /// Row by row; a value that is not finite is drawn grey.
    pub values: Vec<f64>,
    pub columns: usize,
    /// The row and column of each value that is not proved.
    pub unproved: Vec<[usize; 2]>,
    /// Whether 0 is the neutral middle of the scale.
    pub diverging: bool,
}

impl Heatmap {
    pub fn of_grid(title: &str, grid: &Grid, bins: &Bins) -> Self {
        let axis = |side: usize| {
            Axis::new(grid.space.axis(side), bins.size[side], bins.steps[side], |index| {
                grid.label(side, index)
            })
        };
        let kind = grid.sampling.map_or("exact".to_owned(), |sampling| {
            format!("Monte Carlo, {} rounds a cell", crate::base::exact::grouped(sampling.rounds))
        });
        Self {
            title: title.to_owned(),
            detail: [Some(kind), bins.caption()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; "),
            quantity: grid.space.quantity().to_owned(),
            axes: [axis(ROWS), axis(COLUMNS)],
            values: bins.values().map(grid.scale.approximate()).collect(),
            columns: bins.columns(),
            unproved: vec![],
            diverging: false,
        }
    }

    fn range(&self) -> (f64, f64) {
        let finite = self.values.iter().copied().filter(|value| value.is_finite());
        let (low, high) = finite
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        match (low, high) {
            _ if low > high => (0.0, 1.0),
            _ if self.diverging => (low.min(-high).min(-1e-12), high.max(-low).max(1e-12)),
            _ if low == high => (low - low.abs().max(1.0), high),
            range => range,
        }
    }

    /// Viridis is perceptually uniform; the diverging scale runs from blue through white to red.
    fn color(&self, share: f64) -> Color {
        if self.diverging {
            colorous::RED_BLUE.eval_continuous(1.0 - share)
        } else {
            colorous::VIRIDIS.eval_continuous(share)
        }
        .into_array()
    }

    pub fn draw(&self) -> Scene {
        let [side, bottom] = &self.axes;
        let (low, high) = self.range();
        let marks = ticks(low, high, 7.0);
        let marks_width = marks.iter().map(|(_, text)| text_width(text, 12.0)).fold(0.0, f32::max);
        let left = side.widest().ceil() + 52.0;
        let bar_left = left + SIDE + 22.0;
        let below = if bottom.is_crowded() { bottom.widest().ceil() } else { 12.0 };
        let width = bar_left + marks_width.ceil() + 72.0;
        let (mut scene, top) = Scene::titled(&self.title, &self.detail, width, SIDE + below + 54.0);
        let area = Area { left, top, width: SIDE, height: SIDE };

        let pixel = |value: &f64| {
            if value.is_finite() { self.color((value - low) / (high - low)) } else { FAINT }
        };
        let pixels = self.values.iter().map(pixel).collect();
        scene.shapes.push(Shape::Image { area, columns: self.columns, pixels });
        self.draw_rings(&mut scene, area);
        self.draw_bar(&mut scene, Area { left: bar_left, width: 20.0, ..area }, &marks);
        self.draw_axes(&mut scene, area);
        scene
    }

    fn draw_rings(&self, scene: &mut Scene, area: Area) {
        let cells = [self.values.len() / self.columns, self.columns];
        let places = cells.map(|cells| cells.min((SIDE / SMALLEST_RING) as usize));
        let place_of = |cell: &[usize; 2]| {
            [ROWS, COLUMNS].map(|side| (2 * cell[side] + 1) * places[side] / (2 * cells[side]))
        };
        let spacing = SIDE / places[ROWS].max(places[COLUMNS]) as f32;
        let diameter = (0.6 * spacing).clamp(SMALLEST_RING, LARGEST_RING);
        for place in self.unproved.iter().map(place_of).collect::<BTreeSet<_>>() {
            let share = |side: usize| (place[side] as f32 + 0.5) / places[side] as f32;
            scene.ring(area.at(share(COLUMNS), share(ROWS)), diameter, INK);
        }
    }

    fn draw_bar(&self, scene: &mut Scene, bar: Area, marks: &[(f64, String)]) {
        let (low, high) = self.range();
        let pixels = (0..256).rev().map(|step| self.color(f64::from(step) / 255.0)).collect();
        scene.shapes.push(Shape::Image { area: bar, columns: 1, pixels });
        scene.frame(bar);
        for (value, text) in marks {
            let (x, y) = bar.at(1.0, ((high - value) / (high - low)) as f32);
            scene.line((x, y), (x + 4.0, y), 1.0, INK);
            scene.text((x + 8.0, y + 4.0), text, 12.0, START);
        }
        scene.upright_text((scene.width - 18.0, bar.at(0.0, 0.5).1), &self.quantity, 15.0, MIDDLE);
    }

    fn draw_axes(&self, scene: &mut Scene, area: Area) {
        let [side, bottom] = &self.axes;
        for (share, label) in &side.ticks {
            let (x, y) = area.at(0.0, *share);
            scene.line((x - 5.0, y), (x - 1.0, y), 1.0, INK);
            scene.text((x - 9.0, y + 4.0), label, 12.0, END);
        }
        for (share, label) in &bottom.ticks {
            let (x, y) = area.at(*share, 1.0);
            scene.line((x, y + 1.0), (x, y + 5.0), 1.0, INK);
            if bottom.is_crowded() {
                scene.upright_text((x + 4.0, y + 9.0), label, 12.0, END)
            } else {
                scene.text((x, y + 20.0), label, 12.0, MIDDLE)
            }
        }
        let (centre, middle) = area.at(0.5, 0.5);
        scene.upright_text((26.0, middle), &side.name, 15.0, MIDDLE);
        scene.text((centre, scene.height - 16.0), &bottom.name, 15.0, MIDDLE);
    }
}
