//! `matrix`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::extension::Format;
use super::long::{LongArgs, Mode};
use super::terminal::Terminal;
use super::{GameArgs, TimeLimit};
use crate::api::MatrixOptions;
use crate::base::error::{Result, require};
use crate::formats::matrix_out::Cells;
use crate::formats::text;
use crate::plot::{Bin, PictureFile};
use crate::sweep::LongRun;

/// The value of every pair of strategies, streamed as CSV
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm matrix magic-square --above 0.8\n  nocomm matrix magic-square --rounds 16000 --draws independent -o sampled.csv\n  nocomm matrix hats --family affine --heatmap hats.png --bin max"
)]
pub struct Command {
    /// Where the CSV goes [default: standard output; with --heatmap, nowhere]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: MatrixOptions,
    /// Also draw the matrix, as .png or .svg
    #[arg(long, value_name = "FILE")]
    heatmap: Option<PathBuf>,
    /// How cells that share a pixel are combined [default: mean]
    #[arg(long)]
    bin: Option<Bin>,
    /// The heatmap's title
    #[arg(long, requires = "heatmap")]
    title: Option<String>,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    long: LongArgs,
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (game, control) = (self.game.open()?, &self.limit.control(terminal));
        require!(
            self.heatmap.is_none() || self.long.is_plain(),
            "a matrix in shards or with checkpoints is drawn afterwards, by nocomm heatmap FILE.csv"
        );
        let picture = self.heatmap.as_deref().map(PictureFile::create).transpose()?;
        let wants_csv = picture.is_none() || self.output.is_some() || self.options.above.is_some();
        let mut output = wants_csv
            .then(|| terminal.output_of(Format::Csv, self.output.as_deref()))
            .transpose()?;
        let matrix = game.matrix(&self.options, control)?;
        terminal.remark_notes(&game.notes());
        terminal.remark_notes(&matrix.notes);
        if self.bin.is_some() && picture.is_none() {
            terminal.remark("note: --bin has no effect without --heatmap");
        }
        if !wants_csv
            && self.options.cells != Cells::default()
            && self.options.cells != Cells::Flips
        {
            terminal
                .remark("note: --cells has no effect on a heatmap; give -o to have the CSV too");
        }
        if let Some(rounds) = self.options.rounds {
            let payoffs = matrix.grid.payoffs();
            let (low, high) = payoffs.interval((payoffs.least + payoffs.most) / 2.0, rounds);
            terminal.remark(format_args!("note: the cells are estimates; a 95% interval reaches at most {:.6} to either side", (high - low) / 2.0));
        }
        match self.long.start(
            &game,
            LongRun::Matrix(self.options.clone()),
            self.output.as_deref(),
            terminal,
            control,
        )? {
            Mode::Done => return Ok(()),
            Mode::Resumable(checkpoint) => {
                let mut rows = text::open(&checkpoint.write_rows(&matrix, control)?)?;
                output
                    .iter_mut()
                    .try_for_each(|output| std::io::copy(&mut rows, output).map(drop))?;
            }
            Mode::Plain => {
                let to = output.as_mut().map(|output| output as &mut (dyn Write + Send));
                let streamed = matrix.stream(
                    to,
                    picture.is_some().then(|| self.bin.unwrap_or_default()),
                    control,
                )?;
                if let Some((picture, mut heatmap)) = picture.zip(streamed.heatmap) {
                    heatmap.title = self.title.unwrap_or(heatmap.title);
                    picture.finish(&heatmap.draw())?;
                }
            }
        }
        output.map_or(Ok(()), |output| output.finish())
    }
}
