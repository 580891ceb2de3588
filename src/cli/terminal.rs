//! What every verb shares: threads, Ctrl-C, progress, and the two streams.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use crate::base::control::Control;
use crate::base::error::{Error, Result, unknown};
use crate::base::output::Output;
use crate::formats::report::aligned;
use crate::kernel::Isa;

/// Work that is over sooner shows no progress.
const PROGRESS_AFTER: Duration = Duration::from_millis(400);
/// How long work has to wind up after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// Threads to use [default: all that the CPU affinity and quota allow]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print one JSON object, where the output is not CSV
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress and no remarks
    #[arg(long, short, global = true)]
    quiet: bool,
    /// The kernels' instruction set: portable, avx2 or avx512 [default: the fastest]
    #[arg(long, global = true, env = "NOCOMM_ISA", value_parser = isa)]
    isa: Option<Isa>,
}

fn isa(name: &str) -> Result<Isa> {
    let names: Vec<String> = Isa::available().map(|isa| isa.to_string()).collect();
    Isa::available().find(|isa| isa.to_string() == name).ok_or_else(|| {
        unknown("instruction set for this CPU", name, names.iter().map(String::as_str))
    })
}

pub struct Terminal {
    pub control: Control,
    pub json: bool,
    pub isa: Option<Isa>,
    quiet: bool,
    bar: Option<ProgressBar>,
}

impl Terminal {
    pub fn start(Global { threads, json, quiet, isa }: Global) -> Result<Self> {
        if let Some(threads) = threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(std::io::Error::other)?;
        }
        let mut control = Control::default().with_isa(isa.unwrap_or_default());
        let switch = control.clone();
        // Without a handler Ctrl-C just ends the process, which is no reason not to run.
        _ = ctrlc::set_handler(move || {
            switch.cancel();
            std::thread::sleep(GRACE);
            std::process::exit(1);
        });
        let bar = (!quiet && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template(
                "{wide_bar} {percent:>3}%  {elapsed} gone, about {eta} left",
            )
            .expect("the template is valid");
            ProgressBar::hidden().with_style(style)
        });
        if let Some(bar) = bar.clone() {
            let started = Instant::now();
            control = control.with_progress(move |done, total| {
                if started.elapsed() > PROGRESS_AFTER && bar.is_hidden() && !bar.is_finished() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                if bar.length() != Some(total) {
                    bar.set_length(total);
                    bar.reset_eta();
                }
                bar.set_position(done);
            });
        }
        Ok(Self { control, json, isa, quiet, bar })
    }

    /// Ends the progress bar for good.
    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Opens `path`, or standard output, where results would run into a progress bar.
    pub fn output(&self, path: Option<&Path>) -> Result<Output> {
        let path = path.unwrap_or(Path::new("-"));
        if path == Path::new("-") && std::io::stdout().is_terminal() {
            self.clear();
        }
        Output::create(path)
    }

    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.clear();
        self.output(None)?.finish_with(text.as_ref().as_bytes())
    }

    /// Prints `value` as JSON if that was asked for, and otherwise the rows, in columns.
    pub fn answer(
        &self,
        value: &impl Serialize,
        rows: impl FnOnce() -> Vec<Vec<String>>,
    ) -> Result<()> {
        self.print(if self.json {
            serde_json::to_string(value).map_err(Error::internal)? + "\n"
        } else {
            aligned(&rows(), "")
        })
    }

    /// A remark on standard error.
    pub fn remark(&self, text: impl std::fmt::Display) {
        let say = || _ = writeln!(std::io::stderr(), "{text}");
        match &self.bar {
            _ if self.quiet => {}
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    pub fn remark_notes(&self, notes: &[String]) {
        notes.iter().for_each(|note| self.remark(format_args!("note: {note}")));
    }

    /// What to call when another process holds the journal in `folder`.
    pub fn waiting_for(&self, folder: &Path) -> impl FnOnce() {
        move || {
            self.remark(format_args!(
                "waiting for another nocomm that is using {}",
                folder.display()
            ))
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A row of a two-column answer.
pub fn row(name: &str, text: impl ToString) -> Vec<String> {
    vec![name.to_owned(), text.to_string()]
}
