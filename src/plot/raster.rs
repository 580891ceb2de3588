//! A scene as PNG, drawn with the embedded font.

use ab_glyph::{Font, PxScale, ScaleFont, point};

use super::scene::{Area, Color, FONT, INK, Point, Scene, Shape, text_width};

/// Pixels per point.
const SCALE: f32 = 2.0;

pub fn encode_png(width: usize, pixels: &[Color]) -> Vec<u8> {
    let mut bytes = vec![];
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Pictures of flat cells repeat whole rows and runs, which unfiltered data shows best.
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
    written.expect("a picture of whole rows encodes into memory");
    bytes
}

struct Canvas {
    width: usize,
    pixels: Vec<Color>,
}

impl Scene {
    pub fn to_png(&self) -> Vec<u8> {
        let [width, height] = [self.width, self.height].map(|points| (points * SCALE) as usize);
        let mut canvas = Canvas { width, pixels: vec![[255; 3]; width * height] };
        let scaled = |(x, y): Point| (x * SCALE, y * SCALE);
        for shape in &self.shapes {
            match shape {
                Shape::Line { from, to, width, color } => {
                    canvas.line(scaled(*from), scaled(*to), width * SCALE / 2.0, *color)
                }
                Shape::Text { at, text, size, anchor, upright } => {
                    canvas.text(scaled(*at), text, size * SCALE, *anchor, *upright)
                }
                Shape::Image { area, columns, pixels } => canvas.image(*area, *columns, pixels),
            }
        }
        encode_png(width, &canvas.pixels)
    }
}

impl Canvas {
    fn blend(&mut self, x: i32, y: i32, color: Color, coverage: f32) {
        let inside = (0..self.width as i32).contains(&x) && y >= 0 && coverage > 0.0;
        if let Some(pixel) =
            inside.then(|| self.pixels.get_mut(y as usize * self.width + x as usize)).flatten()
        {
            let mix = |under: u8, over: u8| {
                f32::from(under) + (f32::from(over) - f32::from(under)) * coverage.min(1.0)
            };
            *pixel =
                std::array::from_fn(|channel| mix(pixel[channel], color[channel]).round() as u8);
        }
    }

    fn line(&mut self, from: Point, to: Point, radius: f32, color: Color) {
        let span =
            |a: f32, b: f32| (a.min(b) - radius - 1.0) as i32..=(a.max(b) + radius + 1.0) as i32;
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        for (x, y) in span(from.1, to.1).flat_map(|y| span(from.0, to.0).map(move |x| (x, y))) {
            let (px, py) = (x as f32 + 0.5 - from.0, y as f32 + 0.5 - from.1);
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-6)).clamp(0.0, 1.0);
            let (ex, ey) = (px - along * dx, py - along * dy);
            self.blend(x, y, color, radius + 0.5 - (ex * ex + ey * ey).sqrt());
        }
    }

    fn text(&mut self, (x, y): Point, text: &str, size: f32, anchor: f32, upright: bool) {
        let font = FONT.as_scaled(PxScale::from(
            size * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0),
        ));
        let mut pen = -anchor * text_width(text, size);
        for letter in text.chars() {
            let glyph =
                font.glyph_id(letter).with_scale_and_position(font.scale(), point(pen, 0.0));
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|column, row, coverage| {
                let (along, below) =
                    (corner.x as i32 + column as i32, corner.y as i32 + row as i32);
                let (dx, dy) = if upright { (below, -along) } else { (along, below) };
                self.blend(x as i32 + dx, y as i32 + dy, INK, coverage);
            });
        }
    }

    fn image(&mut self, area: Area, columns: usize, pixels: &[Color]) {
        let [left, top, width, height] = [area.left, area.top, area.width, area.height]
            .map(|points| (points * SCALE).round() as usize);
        for (y, line) in self.pixels.chunks_mut(self.width).skip(top).take(height).enumerate() {
            let row = &pixels[y * (pixels.len() / columns) / height * columns..];
            line.iter_mut()
                .skip(left)
                .take(width)
                .enumerate()
                .for_each(|(x, pixel)| *pixel = row[x * columns / width]);
        }
    }
}
