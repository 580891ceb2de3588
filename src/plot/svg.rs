//! A scene as SVG. Text stays text; images are embedded.

use base64::Engine;

use super::raster::encode_png;
use super::scene::{Area, END, START, Scene, Shape};

/// Text that is safe between tags and in quoted attributes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

impl Scene {
    pub fn to_svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let shapes: Vec<String> = self.shapes.iter().map(element).collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" fill=\"#222\" stroke-linecap=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}\n</svg>\n",
            shapes.join("\n")
        )
    }
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Line { from, to, width, color: [red, green, blue] } => format!(
            "<path d=\"M{:.1} {:.1}L{:.1} {:.1}\" stroke=\"#{red:02x}{green:02x}{blue:02x}\" stroke-width=\"{width}\"/>",
            from.0, from.1, to.0, to.1
        ),
        Shape::Text { at: (x, y), text, size, anchor, upright } => format!(
            "<text transform=\"translate({x:.1} {y:.1}){}\" font-size=\"{size:.1}\" text-anchor=\"{}\">{}</text>",
            if *upright { " rotate(-90)" } else { "" },
            match *anchor {
                START => "start",
                END => "end",
                _ => "middle",
            },
            escape(text)
        ),
        Shape::Image { area: Area { left, top, width, height }, columns, pixels } => {
            // Some viewers smooth an image whatever they are told, so a small one is enlarged first.
            let [across, down] =
                [*columns, pixels.len() / columns].map(|cells| (512 / cells).max(1));
            let rows = pixels.chunks(*columns).flat_map(|row| std::iter::repeat_n(row, down));
            let enlarged: Vec<_> =
                rows.flatten().flat_map(|&pixel| std::iter::repeat_n(pixel, across)).collect();
            format!(
                "<image x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" preserveAspectRatio=\"none\" \
                 style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>",
                base64::engine::general_purpose::STANDARD
                    .encode(encode_png(columns * across, &enlarged))
            )
        }
    }
}
