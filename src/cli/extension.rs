//! An output file's extension must not promise a format other than the one that it gets.

use std::path::Path;

use crate::base::error::{Result, require};

/// Extensions that other programs take for a format. Any other, such as `.txt`, promises nothing.
const MEANINGFUL: &[&str] = &[
    "7z", "arrow", "avro", "bmp", "br", "bz2", "csv", "db", "doc", "docx", "dta", "eps", "feather",
    "gif", "gz", "h5", "hdf", "hdf5", "htm", "html", "jld2", "jpeg", "jpg", "json", "jsonl", "lz4",
    "mat", "md", "mtx", "nc", "ndjson", "npy", "npz", "ods", "orc", "parquet", "pdf", "pickle",
    "pkl", "png", "pq", "rdata", "rds", "sav", "sqlite", "svg", "tar", "tex", "tgz", "tif", "tiff",
    "toml", "tsv", "webp", "xls", "xlsx", "xml", "xz", "yaml", "yml", "zarr", "zip", "zst",
];

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Json,
    /// One JSON value a line.
    JsonLines,
}

impl Format {
    pub fn check(self, path: &Path) -> Result<()> {
        let (name, own): (_, &[&str]) = match self {
            Self::Csv => ("CSV", &["csv"]),
            Self::Json => ("JSON", &["json"]),
            Self::JsonLines => ("lines of JSON", &["jsonl", "ndjson", "json"]),
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        require!(
            own.contains(&&*extension) || !MEANINGFUL.contains(&&*extension),
            "cannot write {}: this output is {name}, not .{extension}; name the file .{}",
            path.display(),
            own[0]
        );
        Ok(())
    }
}
