//! `heatmap`

use std::path::PathBuf;

use clap::Args;

use super::terminal::Terminal;
use crate::base::control::Control;
use crate::base::error::{Locate, Result, refuse, require};
use crate::formats::matrix_in::{CsvIn, number};
use crate::formats::text;
use crate::plot::{self, Axis, Bin, Bins, PictureFile};
use crate::sweep::Pivot;

/// Draw a matrix CSV, or a sweep's results over two of its parameters
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm heatmap matrix.csv -o matrix.png\n  nocomm heatmap sampled.csv --minus exact.csv -o error.svg\n  nocomm heatmap out/results.csv --x p --y q -o value.png"
)]
pub struct Heatmap {
    /// A matrix, or a sweep's results.csv; - for standard input
    file: PathBuf,
    /// The picture, .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Subtract this matrix, and use a diverging scale
    #[arg(long, value_name = "FILE")]
    minus: Option<PathBuf>,
    /// How cells that share a pixel are combined
    #[arg(long, value_enum, default_value_t)]
    bin: Bin,
    /// For a sweep: the parameter along the bottom [default: the first]
    #[arg(long, short, value_name = "NAME")]
    x: Option<String>,
    /// For a sweep: the parameter up the side [default: the second]
    #[arg(long, short, value_name = "NAME")]
    y: Option<String>,
    /// For a sweep: the column to draw
    #[arg(long, value_name = "COLUMN", default_value = "value")]
    value: String,
    /// For a sweep: draw lines along x, one for each y, instead of colours
    #[arg(long)]
    lines: bool,
    /// The title [default: the file's name]
    #[arg(long)]
    title: Option<String>,
}

impl Heatmap {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let picture = PictureFile::create(&self.output)?;
        let mut csv = CsvIn::new(text::open(&self.file)?).at(self.file.display())?;
        let title = self.title.clone().unwrap_or_else(|| {
            self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        });
        let is_sweep =
            self.x.is_some() || ["game", "status"].iter().all(|name| csv.column(name).is_ok());
        if !is_sweep {
            return picture.finish(&self.of_matrix(csv, title, &terminal.control)?.draw());
        }
        let pivot = self.pivot(&mut csv).at(self.file.display())?;
        match self.lines.then(|| pivot.chart(&title)) {
            None => picture.finish(&pivot.heatmap(&title).draw()),
            Some(Some(chart)) => picture.finish(&chart.draw()),
            Some(None) => refuse!("--lines needs numbers along --x"),
        }
    }

    fn pivot(&self, csv: &mut CsvIn) -> Result<Pivot> {
        let names = csv.header[..csv.column("verb").unwrap_or(0)].to_vec();
        let mut free =
            names.iter().filter(|name| ![&self.x, &self.y].contains(&&Some(name.to_string())));
        let (x, y) = (
            self.x.as_ref().or_else(|| free.next()),
            self.y.as_ref().or_else(|| free.next().filter(|_| !self.lines)),
        );
        let Some(x) = x else {
            refuse!("the sweep has no parameters; name the columns with --x and --y")
        };
        let (across, down, drawn) =
            (csv.column(x)?, y.map(|y| csv.column(y)).transpose()?, csv.column(&self.value)?);
        let mut pivot = Pivot::new([x, y.map_or("", String::as_str), &self.value], self.bin);
        while csv.advance()? {
            let (x, y) = (csv.text(across), down.map(|column| csv.text(column)));
            // Rows of other jobs have nothing under these names.
            if !x.is_empty() && y.as_ref().is_none_or(|y| !y.is_empty()) {
                let cell = csv.text(drawn);
                let value = if cell.is_empty() {
                    None
                } else {
                    Some(number(&cell).map_or_else(|| csv.number(drawn), Ok)?)
                };
                pivot.add(&x, &y.unwrap_or_default(), value);
                require!(
                    pivot.points() <= Pivot::MAX_POINTS,
                    "the two parameters make more than the limit of 4,194,304 points"
                );
            }
        }
        require!(
            !pivot.is_empty(),
            "no row has a number under {}; choose a column with --value",
            self.value
        );
        Ok(pivot)
    }

    fn of_matrix(&self, mut csv: CsvIn, title: String, control: &Control) -> Result<plot::Heatmap> {
        let name = self.file.display();
        require!(
            csv.header[..2] != ["row", "col"] && csv.header != ["value", "count"],
            "{name}: this is a list, not a matrix; draw a census with census --chart"
        );
        let mut minus = self
            .minus
            .as_ref()
            .map(|path| {
                Ok::<_, crate::Error>((
                    CsvIn::new(text::open(path)?).at(path.display())?,
                    path.display(),
                ))
            })
            .transpose()?;
        let width = csv.header.len() - 1;
        let (mut bins, mut cells) = (Bins::new(0, width as u64, self.bin), vec![0.0; width]);
        // Only every `stride`-th row's label is kept, so memory does not grow with the file.
        let (mut labels, mut stride) = (vec![], 1);
        while csv.advance().at(&name)? {
            control.check()?;
            (1..)
                .zip(&mut cells)
                .try_for_each(|(column, cell)| csv.number(column).map(|value| *cell = value))
                .at(&name)?;
            if let Some((other, path)) = &mut minus {
                let same = other.advance().at(&path)?
                    && other.header == csv.header
                    && other.text(0) == csv.text(0);
                require!(same, "{path} does not have the same rows and columns as {name}");
                (1..)
                    .zip(&mut cells)
                    .try_for_each(|(column, cell)| other.number(column).map(|value| *cell -= value))
                    .at(&path)?;
            }
            if labels.len() == 4096 {
                (labels, stride) = (labels.into_iter().step_by(2).collect(), 2 * stride);
            }
            labels.extend((bins.size[0] % stride == 0).then(|| csv.text(0)));
            bins.add_row(&cells);
        }
        require!(!labels.is_empty(), "{name}: there are no rows below the header");
        if let Some((other, path)) = &mut minus {
            require!(!other.advance().at(&path)?, "{path} has more rows than {name}");
        }
        let rows = Axis::spaced("row strategy", bins.size[0], bins.steps[0], stride, |row| {
            labels[(row / stride) as usize].clone()
        });
        let columns = Axis::new("column strategy", width as u64, bins.steps[1], |column| {
            csv.header[column as usize + 1].clone()
        });
        let quantity = if minus.is_some() { "difference" } else { "value" }.to_owned();
        let (detail, values) = (bins.caption().unwrap_or_default(), bins.values().collect());
        Ok(plot::Heatmap {
            title,
            detail,
            quantity,
            axes: [rows, columns],
            values,
            columns: bins.columns(),
            diverging: minus.is_some(),
        })
    }
}
