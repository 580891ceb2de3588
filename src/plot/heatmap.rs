//! A grid of values as colours, with axes and a colour bar.

use super::axis::ticks;
use super::bins::Bins;
use super::scene::{Area, Color, END, FAINT, INK, MIDDLE, START, Scene, Shape, text_width};
use crate::matrix::{COLUMNS, Grid, ROWS};

const SIDE: f32 = 576.0;
const MAX_TICKS: u64 = 16;
const MAX_LABEL: usize = 18;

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
        let ([side, bottom], (low, high)) = (&self.axes, self.range());
        let upright = bottom.widest() + 6.0 > SIDE / bottom.ticks.len() as f32;
        let below = if upright { bottom.widest().ceil() } else { 12.0 };
        let marks = ticks(low, high, 7.0);
        let marks_width =
            marks.iter().map(|(_, text)| text_width(text, 12.0)).fold(0.0, f32::max).ceil();
        let area = Area { left: side.widest().ceil() + 52.0, top: 70.0, width: SIDE, height: SIDE };
        let bar = Area { left: area.left + SIDE + 22.0, width: 20.0, ..area };
        let mut scene = Scene::new(bar.left + marks_width + 72.0, area.top + SIDE + below + 54.0);
        scene.title(&self.title, &self.detail);

        let pixel = |value: &f64| {
            if value.is_finite() { self.color((value - low) / (high - low)) } else { FAINT }
        };
        scene.shapes.push(Shape::Image {
            area,
            columns: self.columns,
            pixels: self.values.iter().map(pixel).collect(),
        });
        scene.shapes.push(Shape::Image {
            area: bar,
            columns: 1,
            pixels: (0..256).rev().map(|step| self.color(f64::from(step) / 255.0)).collect(),
        });
        scene.frame(bar);
        for (share, label) in &side.ticks {
            let (x, y) = area.at(0.0, *share);
            scene.line((x - 5.0, y), (x - 1.0, y), 1.0, INK);
            scene.text((x - 9.0, y + 4.0), label, 12.0, END);
        }
        for (share, label) in &bottom.ticks {
            let (x, y) = area.at(*share, 1.0);
            scene.line((x, y + 1.0), (x, y + 5.0), 1.0, INK);
            if upright {
                scene.upright_text((x + 4.0, y + 9.0), label, 12.0, END)
            } else {
                scene.text((x, y + 20.0), label, 12.0, MIDDLE)
            }
        }
        for (value, text) in &marks {
            let (x, y) = bar.at(1.0, ((high - value) / (high - low)) as f32);
            scene.line((x, y), (x + 4.0, y), 1.0, INK);
            scene.text((x + 8.0, y + 4.0), text, 12.0, START);
        }
        let (centre, middle) = area.at(0.5, 0.5);
        scene.upright_text((26.0, middle), &side.name, 15.0, MIDDLE);
        scene.text((centre, scene.height - 16.0), &bottom.name, 15.0, MIDDLE);
        scene.upright_text((scene.width - 18.0, middle), &self.quantity, 15.0, MIDDLE);
        scene
    }
}
