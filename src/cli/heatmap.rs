//! `heatmap`

use std::path::{Path, PathBuf};

use clap::Args;

use super::terminal::Terminal;
use crate::base::control::Control;
use crate::base::error::{Locate, Result, refuse, require};
use crate::formats::matrix_in::CsvIn;
use crate::formats::text;
use crate::plot::{self, Axis, Bin, Bins, PictureFile, Scene};
use crate::sweep::{Layout, Pivot};

/// The most row labels that are held, so that memory does not grow with the file.
const MAX_LABELS: usize = 4096;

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
    /// Subtract this matrix, or this sweep's results, and use a diverging scale
    #[arg(long, value_name = "FILE")]
    minus: Option<PathBuf>,
    /// How cells that share a pixel, or rows that share a point, are combined [default: mean]
    #[arg(long, value_enum)]
    bin: Option<Bin>,
    /// For a sweep: the parameter along the bottom [default: the first]
    #[arg(long, short, value_name = "NAME")]
    x: Option<String>,
    /// For a sweep: the parameter up the side [default: the second]
    #[arg(long, short, value_name = "NAME")]
    y: Option<String>,
    /// For a sweep: the column to draw [default: value]
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
    /// For a sweep: draw lines along x, one for each y, instead of colours
    #[arg(long)]
    lines: bool,
    /// The title [default: the file's name]
    #[arg(long)]
    title: Option<String>,
}

/// A file that is being read.
struct Table {
    name: String,
    csv: CsvIn,
}

impl Heatmap {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let picture = PictureFile::create(&self.output)?;
        let mut table = Table::open(&self.file)?;
        let mut minus = self.minus.as_deref().map(Table::open).transpose()?;
        let scene = if self.x.is_some() || table.is_sweep() {
            self.draw_sweep(&mut table, minus.as_mut(), terminal)
        } else {
            self.draw_matrix(&mut table, minus.as_mut(), terminal)
        };
        // What was skipped may explain an error, so it is shown either way.
        for table in [table].into_iter().chain(minus) {
            for remark in table.csv.remarks() {
                terminal.remark(format_args!("note: {}: {remark}", table.name));
            }
        }
        picture.finish(&scene?)?;
        if terminal.json {
            terminal.answer(
                &serde_json::json!({ "picture": self.output.to_string_lossy() }),
                Vec::new,
            )?;
        }
        Ok(())
    }

    fn title(&self) -> String {
        let stem = self.file.file_stem().unwrap_or_default();
        self.title.clone().unwrap_or_else(|| stem.to_string_lossy().into_owned())
    }

    fn remark_on_bin(&self, anything_is_combined: bool, terminal: &Terminal) {
        if self.bin.is_some() && !anything_is_combined {
            terminal.remark("note: every value is drawn by itself, so --bin changes nothing");
        }
    }

    fn draw_sweep(
        &self,
        table: &mut Table,
        minus: Option<&mut Table>,
        terminal: &Terminal,
    ) -> Result<Scene> {
        let (x, y) = self.axes(&table.csv.header).at(&table.name)?;
        let read = |table: &mut Table| {
            self.pivot(&mut table.csv, &x, y.as_deref(), &terminal.control).at(&table.name)
        };
        let mut pivot = read(table)?;
        if let Some(minus) = minus {
            pivot.subtract(&read(minus)?).at(&minus.name)?;
        }
        self.remark_on_bin(pivot.combines_rows() || !self.lines && pivot.is_binned(), terminal);
        if !self.lines {
            return Ok(pivot.heatmap(&self.title()));
        }
        match pivot.chart(&self.title()) {
            Some(chart) => Ok(chart),
            None => refuse!("--lines needs numbers along --x"),
        }
    }

    /// The columns along x and y: those that were asked for, and then the first parameters.
    fn axes(&self, header: &[String]) -> Result<(String, Option<String>)> {
        let is_taken =
            |name: &&String| [&self.x, &self.y].iter().any(|axis| axis.as_ref() == Some(name));
        let mut free = Layout::parameters(header).filter(|name| !is_taken(name));
        let Some(x) = self.x.as_ref().or_else(|| free.next()) else {
            refuse!("the sweep has no parameter to put along x; name a column with --x")
        };
        let y = self.y.as_ref().or_else(|| free.next().filter(|_| !self.lines));
        require!(y != Some(x), "--x and --y name the same column");
        Ok((x.clone(), y.cloned()))
    }

    fn pivot(&self, csv: &mut CsvIn, x: &str, y: Option<&str>, control: &Control) -> Result<Pivot> {
        let shown = self.value.as_deref().unwrap_or("value");
        csv.take_as_sweep();
        let layout = Layout::new(&csv.header, x, y, shown)?;
        let mut pivot = Pivot::new(layout, self.bin.unwrap_or_default());
        while csv.advance()? {
            control.check()?;
            let row: Vec<String> = (0..csv.header.len()).map(|column| csv.label(column)).collect();
            if let Some(axis) = pivot.layout().missing_axis(&row) {
                csv.skip(format!("nothing stands under {axis}"));
                continue;
            }
            let column = pivot.layout().shown;
            let value = if row[column].is_empty() { None } else { Some(csv.number(column)?) };
            pivot.add(&row, value);
            require!(
                pivot.points() <= Pivot::MAX_POINTS,
                "the two parameters make more than the limit of 4,194,304 points"
            );
        }
        require!(
            !pivot.is_empty(),
            "no row has a number under {shown}; choose a column with --value"
        );
        Ok(pivot)
    }

    fn draw_matrix(
        &self,
        table: &mut Table,
        mut minus: Option<&mut Table>,
        terminal: &Terminal,
    ) -> Result<Scene> {
        self.refuse_sweep_options(&table.name)?;
        table.expect_matrix()?;
        if let Some(minus) = &mut minus {
            minus.expect_matrix()?;
        }
        let width = table.csv.header.len() - 1;
        let mut bins = Bins::new(0, width as u64, self.bin.unwrap_or_default());
        let mut labels = RowLabels { kept: vec![], stride: 1 };
        while let Some(mut cells) = table.next_row()? {
            terminal.control.check()?;
            if let Some(minus) = &mut minus {
                minus.subtract_next_row(table, &mut cells)?;
            }
            labels.offer(bins.size[0], table.csv.text(0));
            bins.add_row(&cells);
        }
        require!(bins.size[0] > 0, "{}: there are no rows below the header", table.name);
        if let Some(minus) = &mut minus {
            require!(
                minus.next_row()?.is_none(),
                "{} has more rows than {}",
                minus.name,
                table.name
            );
        }
        self.remark_on_bin(bins.caption().is_some(), terminal);

        let columns = Axis::new("column strategy", width as u64, bins.steps[1], |column| {
            table.csv.header[column as usize + 1].clone()
        });
        let heatmap = plot::Heatmap {
            title: self.title(),
            detail: bins.caption().unwrap_or_default(),
            quantity: if minus.is_some() { "difference" } else { "value" }.to_owned(),
            axes: [labels.axis(&bins), columns],
            values: bins.values().collect(),
            columns: bins.columns(),
            unproved: vec![],
            diverging: minus.is_some(),
        };
        Ok(heatmap.draw())
    }

    fn refuse_sweep_options(&self, name: &str) -> Result<()> {
        let options =
            [("--y", self.y.is_some()), ("--value", self.value.is_some()), ("--lines", self.lines)];
        for (option, is_given) in options {
            require!(
                !is_given,
                "{name} is read as a matrix, but {option} is for a sweep's results; \
                 for another table of rows, also name a column with --x"
            );
        }
        Ok(())
    }
}

impl Table {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let csv = CsvIn::new(text::open(path)?).at(&name)?;
        Ok(Self { name, csv })
    }

    fn is_sweep(&self) -> bool {
        ["game", "status"].iter().all(|name| self.csv.column(name).is_some())
    }

    fn expect_matrix(&mut self) -> Result<()> {
        let header = &self.csv.header;
        require!(!self.is_sweep(), "{}: this is a sweep's results, not a matrix", self.name);
        require!(
            header[..2] != ["row", "col"] && *header != ["value", "count"],
            "{}: this is a list, not a matrix; draw a census with census --chart",
            self.name
        );
        self.csv.take_as_matrix();
        Ok(())
    }

    fn next_row(&mut self) -> Result<Option<Vec<f64>>> {
        if !self.csv.advance().at(&self.name)? {
            return Ok(None);
        }
        let cells = (1..self.csv.header.len()).map(|column| self.csv.number(column));
        cells.collect::<Result<_>>().map(Some).at(&self.name)
    }

    /// Subtracts this matrix's next row from `cells`, which are the current row of `from`.
    fn subtract_next_row(&mut self, from: &Table, cells: &mut [f64]) -> Result<()> {
        let own = self.next_row()?.filter(|_| {
            self.csv.header[1..] == from.csv.header[1..] && self.csv.text(0) == from.csv.text(0)
        });
        let Some(own) = own else {
            refuse!("{} does not have the same rows and columns as {}", self.name, from.name)
        };
        for (cell, own) in cells.iter_mut().zip(own) {
            *cell -= own;
        }
        Ok(())
    }
}

/// The label of every `stride`-th row.
struct RowLabels {
    kept: Vec<String>,
    stride: u64,
}

impl RowLabels {
    fn offer(&mut self, row: u64, label: String) {
        if self.kept.len() == MAX_LABELS {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
        if row.is_multiple_of(self.stride) {
            self.kept.push(label);
        }
    }

    fn axis(&self, bins: &Bins) -> Axis {
        Axis::spaced("row strategy", bins.size[0], bins.steps[0], self.stride, |row| {
            self.kept[(row / self.stride) as usize].clone()
        })
    }
}
