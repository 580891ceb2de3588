//! Lines and bars on linear or logarithmic axes.

use super::axis::{decade_ticks, ticks};
use super::scene::{Area, Color, END, FAINT, INK, MIDDLE, Point, START, Scene, text_width};
use crate::base::exact::{log10, to_f64};
use crate::base::outcome::Census;

const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 400.0;
const MAX_LEGEND: usize = 20;
/// A line of more points has no dots.
const MAX_DOTS: usize = 100;

pub struct Series {
    pub name: String,
    /// On a logarithmic axis a coordinate is given as its logarithm, so that no count is too large.
    pub points: Vec<(f64, f64)>,
}

pub struct Chart {
    pub title: String,
    pub detail: String,
    /// Along the bottom and up the side: the name, and whether the axis is logarithmic.
    pub axes: [(String, bool); 2],
    pub series: Vec<Series>,
    pub bars: bool,
}

impl Chart {
    pub fn of_census(title: &str, census: &Census) -> Self {
        let points =
            census.counts.iter().map(|(value, count)| (to_f64(value), log10(count))).collect();
        let total = crate::base::exact::roughly(log10(&census.total()));
        Self {
            title: title.to_owned(),
            detail: format!("exact counts of all {total} joint strategies; mean {}", census.mean()),
            axes: [("value".into(), false), ("joint strategies".into(), true)],
            series: vec![Series { name: String::new(), points }],
            bars: true,
        }
    }

    fn range(&self, axis: usize) -> (f64, f64) {
        let all = self
            .series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| [point.0, point.1][axis])
            .filter(|value| value.is_finite());
        let (low, high) =
            all.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let (low, high) = if self.axes[axis].1 {
            (low.floor(), high.max(low.floor() + 1.0))
        } else {
            (low, high)
        };
        let low = if self.bars && axis == 1 { 0.0 } else { low };
        // Around a single large value, a margin of a half would be lost to rounding.
        let margin = if high > low { (high - low) * 0.04 } else { (high.abs() * 1e-6).max(0.5) };
        (low - margin, high + margin)
    }

    pub fn draw(&self) -> Scene {
        self.draw_marking(|_, _| false)
    }

    /// Draws a ring for each point of which `is_unproved(series, point)` holds.
    pub fn draw_marking(&self, is_unproved: impl Fn(usize, usize) -> bool) -> Scene {
        let left = 90.0;
        let width = left + WIDTH + 24.0 + self.legend_width();
        let (mut scene, top) = Scene::titled(&self.title, &self.detail, width, HEIGHT + 65.0);
        let area = Area { left, top, width: WIDTH, height: HEIGHT };
        let frame = Frame { area, ranges: [self.range(0), self.range(1)] };
        self.draw_ticks(&mut scene, &frame);
        let mut rings = vec![];
        for (index, series) in self.series.iter().enumerate() {
            let mut points = vec![];
            for (place, &(x, y)) in series.points.iter().enumerate() {
                if x.is_finite() && y.is_finite() {
                    points.push(frame.at(x, y));
                    if is_unproved(index, place) {
                        rings.push((frame.at(x, y), self.color(index)));
                    }
                }
            }
            if self.bars {
                draw_bars(&mut scene, area, &points, self.color(index));
            } else {
                draw_line(&mut scene, &points, self.color(index));
            }
        }
        // Last, so that no line hides them.
        for (centre, color) in rings {
            scene.ring(centre, 11.0, color);
        }
        self.draw_legend(&mut scene, area);
        scene.frame(area);
        scene.text((area.at(0.5, 0.0).0, scene.height - 18.0), &self.axes[0].0, 15.0, MIDDLE);
        scene.upright_text((28.0, area.at(0.0, 0.5).1), &self.axes[1].0, 15.0, MIDDLE);
        scene
    }

    /// Distinct colours while they last, and otherwise a scale in the order of the series.
    fn color(&self, series: usize) -> Color {
        if self.series.len() <= colorous::TABLEAU10.len() {
            colorous::TABLEAU10[series].into_array()
        } else {
            colorous::VIRIDIS.eval_rational(series, self.series.len()).into_array()
        }
    }

    /// The series that the legend names, evenly spaced if there are too many.
    fn legend(&self) -> impl Iterator<Item = (usize, &Series)> {
        let step = self.series.len().div_ceil(MAX_LEGEND).max(1);
        self.series.iter().enumerate().step_by(step).filter(|(_, series)| !series.name.is_empty())
    }

    fn legend_width(&self) -> f32 {
        let width =
            |(_, series): (usize, &Series)| text_width(&series.name, 12.0).min(300.0) + 40.0;
        self.legend().map(width).fold(0.0, f32::max).ceil()
    }

    fn draw_legend(&self, scene: &mut Scene, area: Area) {
        let x = area.left + area.width + 16.0;
        for (row, (index, series)) in self.legend().enumerate() {
            let y = area.top + 10.0 + 20.0 * row as f32;
            scene.line((x, y), (x + 16.0, y), 3.0, self.color(index));
            scene.text((x + 24.0, y + 4.0), &series.name, 12.0, START);
        }
    }

    fn draw_ticks(&self, scene: &mut Scene, frame: &Frame) {
        let marks = |axis: usize| {
            let (low, high) = frame.ranges[axis];
            if self.axes[axis].1 { decade_ticks(low, high) } else { ticks(low, high, 8.0) }
        };
        for (value, text) in marks(0) {
            let (x, y) = frame.area.at(frame.share(0, value), 1.0);
            scene.line((x, y), (x, y + 5.0), 1.0, INK);
            scene.text((x, y + 20.0), &text, 12.0, MIDDLE);
        }
        for (value, text) in marks(1) {
            let (x, y) = frame.area.at(0.0, 1.0 - frame.share(1, value));
            scene.line((x, y), (x + frame.area.width, y), 1.0, FAINT);
            scene.text((x - 8.0, y + 4.0), &text, 12.0, END);
        }
    }
}

/// An area, and the values at the ends of its two axes.
struct Frame {
    area: Area,
    ranges: [(f64, f64); 2],
}

impl Frame {
    fn share(&self, axis: usize, value: f64) -> f32 {
        let (low, high) = self.ranges[axis];
        ((value - low) / (high - low)) as f32
    }

    fn at(&self, x: f64, y: f64) -> Point {
        self.area.at(self.share(0, x), 1.0 - self.share(1, y))
    }
}

fn draw_bars(scene: &mut Scene, area: Area, tops: &[Point], color: Color) {
    let width = (0.6 * area.width / tops.len() as f32).clamp(1.0, 7.0).round();
    for &(x, y) in tops {
        scene.line((x, y), (x, area.top + area.height - width / 2.0), width, color);
    }
}

fn draw_line(scene: &mut Scene, points: &[Point], color: Color) {
    for pair in points.windows(2) {
        scene.line(pair[0], pair[1], 2.0, color);
    }
    if points.len() <= MAX_DOTS {
        for &point in points {
            scene.line(point, point, 7.0, color);
        }
    }
}
