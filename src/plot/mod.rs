//! Numbers to pictures. A picture is a scene of plain shapes, written as SVG or PNG.

mod bins;

pub use bins::{Bin, Binner, Bins};

#[cfg(feature = "pictures")]
mod axis;
#[cfg(feature = "pictures")]
mod chart;
#[cfg(feature = "pictures")]
mod file;
#[cfg(feature = "pictures")]
mod heatmap;
#[cfg(feature = "pictures")]
mod raster;
#[cfg(feature = "pictures")]
mod scene;
#[cfg(feature = "pictures")]
mod svg;

#[cfg(feature = "pictures")]
pub use {
    chart::{Chart, Series},
    file::PictureFile,
    heatmap::{Axis, Heatmap},
    scene::{RING, Scene},
    svg::escape,
};
