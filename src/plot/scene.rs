//! Shapes on a page, in points from the top left.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

pub type Color = [u8; 3];
pub type Point = (f32, f32);

pub const INK: Color = [0x22, 0x22, 0x22];
pub const FAINT: Color = [0xdd, 0xdd, 0xdd];
const WHITE: Color = [0xff; 3];

/// How a line of detail refers to [`Scene::ring`].
pub const RING: char = '○';

const MARGIN: f32 = 15.0;
const TITLE_SIZE: f32 = 21.0;
const TITLE_BASELINE: f32 = 32.0;
const DETAIL_SIZE: f32 = 13.0;
const DETAIL_BASELINE: f32 = 54.0;
const DETAIL_SPACING: f32 = 16.0;

pub static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
});

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    /// The point at these shares of the width and the height.
    pub fn at(self, across: f32, down: f32) -> Point {
        (self.left + across * self.width, self.top + down * self.height)
    }
}

/// The share of a text's length that lies before its position.
pub const START: f32 = 0.0;
pub const MIDDLE: f32 = 0.5;
pub const END: f32 = 1.0;

pub enum Shape {
    /// Round at its ends, so a line of no length is a dot.
    Line { from: Point, to: Point, width: f32, color: Color },
    /// `upright` text reads from bottom to top.
    Text { at: Point, text: String, size: f32, anchor: f32, upright: bool },
    /// Stretched over its area without smoothing.
    Image { area: Area, columns: usize, pixels: Vec<Color> },
}

pub struct Scene {
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) shapes: Vec<Shape>,
}

pub fn text_width(text: &str, size: f32) -> f32 {
    text.chars().map(|letter| FONT.h_advance_unscaled(FONT.glyph_id(letter))).sum::<f32>() * size
        / FONT.units_per_em().unwrap_or(1.0)
}

impl Scene {
    /// A page with a title, lines of detail, and `body_height` below them. Gives the top of the body.
    pub(super) fn titled(title: &str, detail: &str, width: f32, body_height: f32) -> (Self, f32) {
        let room = width - 2.0 * MARGIN;
        let lines = wrapped(detail, room);
        let top = DETAIL_BASELINE + DETAIL_SPACING * lines.len().max(1) as f32;
        let mut scene = Self { width, height: top + body_height, shapes: vec![] };
        scene.centred(title, TITLE_SIZE, TITLE_BASELINE);
        for (index, line) in lines.iter().enumerate() {
            scene.centred(line, DETAIL_SIZE, DETAIL_BASELINE + DETAIL_SPACING * index as f32);
        }
        (scene, top)
    }

    /// Text across the page, made smaller if it would not fit.
    fn centred(&mut self, text: &str, size: f32, baseline: f32) {
        let overflow = text_width(&printable(text), size) / (self.width - 2.0 * MARGIN);
        self.text((self.width / 2.0, baseline), text, size / overflow.max(1.0), MIDDLE);
    }

    /// Lines and text take their places from data. One that has no place is not drawn.
    pub(super) fn line(&mut self, from: Point, to: Point, width: f32, color: Color) {
        if is_finite(from) && is_finite(to) {
            self.shapes.push(Shape::Line { from, to, width, color });
        }
    }

    pub(super) fn text(&mut self, at: Point, text: &str, size: f32, anchor: f32) {
        self.add_text(at, text, size, anchor, false);
    }

    pub(super) fn upright_text(&mut self, at: Point, text: &str, size: f32, anchor: f32) {
        self.add_text(at, text, size, anchor, true);
    }

    fn add_text(&mut self, at: Point, text: &str, size: f32, anchor: f32, upright: bool) {
        if is_finite(at) && !text.is_empty() {
            self.shapes.push(Shape::Text { at, text: printable(text), size, anchor, upright });
        }
    }

    pub(super) fn frame(&mut self, area: Area) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)]
            .map(|(across, down)| area.at(across, down));
        corners.windows(2).for_each(|side| self.line(side[0], side[1], 1.0, INK));
    }

    /// The mark of a value that is not proved. It is white inside, so it shows on any colour.
    pub(super) fn ring(&mut self, centre: Point, diameter: f32, color: Color) {
        self.line(centre, centre, diameter, color);
        self.line(centre, centre, (diameter * 0.65).round(), WHITE);
    }
}

fn is_finite((x, y): Point) -> bool {
    x.is_finite() && y.is_finite()
}

/// The lines of `detail`, broken between words where they are wider than `room`.
fn wrapped(detail: &str, room: f32) -> Vec<String> {
    let mut lines = vec![];
    for paragraph in detail.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if !line.is_empty() && text_width(&format!("{line}{word}"), DETAIL_SIZE) > room {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
        }
        lines.push(line);
    }
    lines
}

fn printable(text: &str) -> String {
    text.chars()
        .take(160)
        .map(|letter| {
            if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') {
                ' '
            } else {
                letter
            }
        })
        .collect()
}
