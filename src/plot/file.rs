//! A picture's file.

use std::path::Path;

use super::scene::Scene;
use crate::base::error::{Result, refuse};
use crate::base::output::Output;

/// A picture's file, checked before the work that it will show.
pub struct PictureFile {
    output: Output,
    is_svg: bool,
}

impl PictureFile {
    pub fn create(path: &Path) -> Result<Self> {
        let is_svg = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "svg" || extension == "png" => extension == "svg",
            _ => refuse!("{}: a picture's name must end in .png or .svg", path.display()),
        };
        Ok(Self { output: Output::create(path)?, is_svg })
    }

    pub fn finish(self, scene: &Scene) -> Result<()> {
        self.output.finish_with(&if self.is_svg {
            scene.to_svg().into_bytes()
        } else {
            scene.to_png()
        })
    }
}
