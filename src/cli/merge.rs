//! `merge`

use std::path::PathBuf;

use clap::Args;

use super::extension::Format;
use super::terminal::Terminal;
use crate::base::error::Result;
use crate::sweep::Shards;

/// Put shards together into what the unsplit run gives
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm merge part0 part1 part2 -o results.csv")]
pub struct Merge {
    /// The shards' folders; one folder may hold several
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where the CSV, or a solution's JSON, goes [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Merge {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let shards = Shards::find(&self.folders)?;
        let format = if shards.make_json() { Format::Json } else { Format::Csv };
        let mut output = terminal.output_of(format, self.output.as_deref())?;
        shards.merge(&mut output, &terminal.control)?;
        output.finish()
    }
}
