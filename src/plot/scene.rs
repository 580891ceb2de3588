//! Shapes on a page, in points from the top left.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

pub type Color = [u8; 3];
pub type Point = (f32, f32);

pub const INK: Color = [0x22, 0x22, 0x22];
pub const FAINT: Color = [0xdd, 0xdd, 0xdd];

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
    pub(super) fn new(width: f32, height: f32) -> Self {
        Self { width, height, shapes: vec![] }
    }

    pub(super) fn line(&mut self, from: Point, to: Point, width: f32, color: Color) {
        self.shapes.push(Shape::Line { from, to, width, color });
    }

    pub(super) fn text(&mut self, at: Point, text: &str, size: f32, anchor: f32) {
        self.shapes.push(Shape::Text { at, text: printable(text), size, anchor, upright: false });
    }

    pub(super) fn upright_text(&mut self, at: Point, text: &str, size: f32, anchor: f32) {
        self.shapes.push(Shape::Text { at, text: printable(text), size, anchor, upright: true });
    }

    pub(super) fn frame(&mut self, area: Area) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)]
            .map(|(across, down)| area.at(across, down));
        corners.windows(2).for_each(|side| self.line(side[0], side[1], 1.0, INK));
    }

    /// A title at the top, made smaller if it would not fit, with a line of detail below it.
    pub(super) fn title(&mut self, title: &str, detail: &str) {
        for (text, size, baseline) in [(title, 21.0f32, 32.0), (detail, 13.0, 54.0)] {
            let size = size.min((self.width - 30.0) / text_width(&printable(text), 1.0));
            self.text((self.width / 2.0, baseline), text, size, MIDDLE);
        }
    }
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
