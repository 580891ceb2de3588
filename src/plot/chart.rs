//! Lines and bars on linear or logarithmic axes.

use super::axis::{decade_ticks, ticks};
use super::scene::{Area, END, FAINT, INK, MIDDLE, START, Scene, text_width};
use crate::base::exact::{log10, to_f64};
use crate::base::outcome::Census;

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
        let margin = if high > low { (high - low) * 0.04 } else { 0.5 };
        (low - margin, high + margin)
    }

    pub fn draw(&self) -> Scene {
        let named: Vec<&Series> =
            self.series.iter().filter(|series| !series.name.is_empty()).take(20).collect();
        let legend = named
            .iter()
            .map(|series| text_width(&series.name, 12.0).min(300.0) + 40.0)
            .fold(0.0, f32::max)
            .ceil();
        let area = Area { left: 90.0, top: 70.0, width: 640.0, height: 400.0 };
        let mut scene = Scene::new(area.left + area.width + 24.0 + legend, 535.0);
        scene.title(&self.title, &self.detail);
        let ranges = [self.range(0), self.range(1)];
        let share = |axis: usize, value: f64| {
            ((value - ranges[axis].0) / (ranges[axis].1 - ranges[axis].0)) as f32
        };
        let marks = |axis: usize| {
            if self.axes[axis].1 {
                decade_ticks(ranges[axis].0, ranges[axis].1)
            } else {
                ticks(ranges[axis].0, ranges[axis].1, 8.0)
            }
        };
        for (value, text) in marks(0) {
            let (x, y) = area.at(share(0, value), 1.0);
            scene.line((x, y), (x, y + 5.0), 1.0, INK);
            scene.text((x, y + 20.0), &text, 12.0, MIDDLE);
        }
        for (value, text) in marks(1) {
            let (x, y) = area.at(0.0, 1.0 - share(1, value));
            scene.line((x, y), (x + area.width, y), 1.0, FAINT);
            scene.text((x - 8.0, y + 4.0), &text, 12.0, END);
        }
        for (index, series) in self.series.iter().enumerate() {
            let color = colorous::TABLEAU10[index % 10].into_array();
            let finite = series.points.iter().filter(|(x, y)| x.is_finite() && y.is_finite());
            let points: Vec<_> =
                finite.map(|&(x, y)| area.at(share(0, x), 1.0 - share(1, y))).collect();
            if self.bars {
                let width = (0.6 * area.width / points.len() as f32).clamp(1.0, 7.0).round();
                points.iter().for_each(|&(x, y)| {
                    scene.line((x, y), (x, area.top + area.height - width / 2.0), width, color)
                });
            } else {
                points.windows(2).for_each(|pair| scene.line(pair[0], pair[1], 2.0, color));
                points
                    .iter()
                    .filter(|_| points.len() <= 100)
                    .for_each(|&point| scene.line(point, point, 7.0, color));
            }
            if index < named.len() {
                let (x, y) = (area.left + area.width + 16.0, area.top + 10.0 + 20.0 * index as f32);
                scene.line((x, y), (x + 16.0, y), 3.0, color);
                scene.text((x + 24.0, y + 4.0), &series.name, 12.0, START);
            }
        }
        scene.frame(area);
        scene.text((area.at(0.5, 0.0).0, scene.height - 18.0), &self.axes[0].0, 15.0, MIDDLE);
        scene.upright_text((28.0, area.at(0.0, 0.5).1), &self.axes[1].0, 15.0, MIDDLE);
        scene
    }
}
