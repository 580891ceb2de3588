//! One task of a sweep: what identifies it, and what becomes of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use num_traits::Signed;
use serde::{Deserialize, Serialize};

use super::journal::{Key, key};
use super::revision::{self, Claims, Revision};
use crate::api::{
    CensusOptions, EvalOptions, Game, GameOptions, MatrixOptions, Options, SolveOptions, seconds,
};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Locate, Result, recheck, require, unknown};
use crate::base::exact::{Rational, to_f64};
use crate::base::output::{Output, create_folder};
use crate::formats::{csv_out, text};

/// The columns of `results.csv` that follow the grid's names.
pub const COLUMNS: [&str; 17] = [
    "verb",
    "game",
    "status",
    "value",
    "decimal",
    "bound",
    "proved",
    "optimal_count",
    "sure_win",
    "estimate",
    "low",
    "high",
    "deviation",
    "strategy",
    "file",
    "reason",
    "message",
];
/// A strategy that takes more characters than this goes in a file of its own.
const MAX_INLINE: usize = 300;

/// The files that a plan refers to. Each is hashed once, and must not change during the run.
pub struct Inputs {
    folder: PathBuf,
    hashes: Mutex<BTreeMap<String, Key>>,
}

impl Inputs {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, hashes: Mutex::default() }
    }

    fn exists(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    fn hash(&self, name: &str) -> Result<Key> {
        require!(name != "-", "a sweep cannot read standard input");
        if let Some(&known) = self.hashes.lock().unwrap().get(name) {
            return Ok(known);
        }
        let hash = key([&text::read(&self.folder.join(name))?[..]]);
        Ok(*self.hashes.lock().unwrap().entry(name.to_owned()).or_insert(hash))
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let known = self.hash(name)?;
        let bytes =
            text::read(&self.folder.join(name)).ok().filter(|bytes| key([&bytes[..]]) == known);
        bytes.ok_or_else(|| {
            Error::new(
                ErrorKind::Io,
                format!("{name} changed while the sweep was running; run it again"),
            )
        })
    }
}

enum Verb {
    Solve(SolveOptions),
    Census(CensusOptions),
    Eval(String, EvalOptions),
    Matrix(MatrixOptions),
}

pub struct Task {
    pub game: String,
    /// The text of the game's file with the grid's values in it, where it has names.
    filled: Option<String>,
    /// The only files that the task may read, as its key covers no others.
    game_file: Option<String>,
    strategy_file: Option<String>,
    game_options: GameOptions,
    verb: Verb,
    pub time_limit: Option<Duration>,
    /// Covers everything that the result depends on, so not the time limit.
    pub key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Timeout,
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["ok", "timeout", "failed"][self as usize]
    }
}

/// What the journal keeps of a task.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub status: Status,
    /// By column.
    pub cells: BTreeMap<String, String>,
    pub seconds: f64,
    /// The time limit that the task had, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// The size of the file in the column `file`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(default)]
    pub revision: Revision,
}

impl Record {
    fn put(&mut self, column: &str, cell: impl ToString) {
        self.cells.insert(column.to_owned(), cell.to_string());
    }

    fn put_value(&mut self, value: &Rational) {
        self.put("value", value);
        self.put("decimal", to_f64(value));
    }

    fn remark(&mut self, notes: &[String]) {
        for note in notes {
            let message = self.cells.entry("message".to_owned()).or_default();
            if !message.is_empty() {
                message.push_str("; ");
            }
            message.push_str(note);
        }
    }

    pub fn cell(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Sets each option on the verb or on the game, whichever has it.
fn settle<O: Options + Default>(options: &[&(&str, String)], game: &mut GameOptions) -> Result<O> {
    let mut own = O::default();
    for (key, value) in options {
        match (O::KEYS.contains(key), GameOptions::KEYS.contains(key)) {
            (true, _) => own.set(key, value)?,
            (_, true) => game.set(key, value)?,
            _ => {
                return Err(unknown(
                    "option",
                    key,
                    O::KEYS.iter().chain(GameOptions::KEYS).copied().chain(["time-limit"]),
                ));
            }
        }
    }
    Ok(own)
}

impl Task {
    /// `options` are sorted by key.
    pub fn new(
        verb: &str,
        game: String,
        filled: Option<String>,
        options: &[(&str, String)],
        inputs: &Inputs,
    ) -> Result<Self> {
        let given = |wanted: &str| {
            options.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value.as_str())
        };
        let lasting: Vec<_> = options.iter().filter(|(key, _)| *key != "time-limit").collect();
        let mut game_options = GameOptions::default();
        let parsed = match verb {
            "solve" => Verb::Solve(settle(&lasting, &mut game_options)?),
            "census" => Verb::Census(settle(&lasting, &mut game_options)?),
            "matrix" => Verb::Matrix(settle(&lasting, &mut game_options)?),
            "eval" => {
                let others: Vec<_> =
                    lasting.iter().copied().filter(|(key, _)| *key != "strategy").collect();
                let strategy = given("strategy").ok_or_else(|| {
                    Error::input("eval needs a strategy: a file, or a name such as best")
                })?;
                Verb::Eval(strategy.to_owned(), settle(&others, &mut game_options)?)
            }
            _ => return Err(unknown("verb", verb, ["solve", "census", "matrix", "eval"])),
        };
        let game_file = Game::file_of(&game, |name| inputs.exists(name))?;
        let strategy_file =
            given("strategy").filter(|name| !Game::is_strategy_name(name)).map(str::to_owned);
        let files = game_file.iter().chain(&strategy_file);
        let hashes = files
            .map(|name| inputs.hash(name).map(Key::to_le_bytes))
            .collect::<Result<Vec<_>>>()?;
        let words = [verb, &game]
            .into_iter()
            .chain(filled.as_deref())
            .chain(lasting.iter().flat_map(|(key, value)| [key, value.as_str()]));
        let key = key(words.map(str::as_bytes).chain(hashes.iter().map(|hash| &hash[..])));
        let time_limit = given("time-limit").map(seconds).transpose().at("time-limit")?;
        let verb = parsed;
        Ok(Self { game, filled, game_file, strategy_file, game_options, verb, time_limit, key })
    }

    fn read(&self, name: &str, inputs: &Inputs) -> Result<Vec<u8>> {
        let is_in_key = self.game_file.iter().chain(&self.strategy_file).any(|own| own == name);
        recheck!(is_in_key, "a task read a file that its key does not cover");
        inputs.read(name)
    }

    fn open(&self, inputs: &Inputs) -> Result<Game> {
        let read = |name: &str| {
            self.filled
                .clone()
                .map_or_else(|| self.read(name, inputs), |text| Ok(text.into_bytes()))
        };
        Game::open_from(&self.game, &self.game_options, |name| inputs.exists(name), &read)
    }

    /// Whether a fault that has since been corrected may have touched `record`.
    pub fn doubts(&self, record: &Record, inputs: &Inputs) -> bool {
        if record.revision > Revision::FIRST {
            return false;
        }
        // The labels in a strategy's file were not obeyed, and some files were wrongly refused.
        let was_refused = self.game_file.is_some() && record.status == Status::Failed;
        if self.strategy_file.is_some() || was_refused {
            return true;
        }
        let claims = Claims::of_row(|column| record.cell(column));
        let has_claims = matches!(self.verb, Verb::Solve(_)) && claims.any();
        if self.game_file.is_none() && !has_claims {
            return false;
        }
        let Ok(game) = self.open(inputs) else { return true };
        let is_misread = |name: &String| {
            let bytes = inputs.read(name).unwrap_or_default();
            revision::doubts_reading(&bytes, &game, record.cell("message"))
        };
        self.game_file.iter().any(is_misread)
            || (has_claims && revision::doubts_solver(&game, claims))
    }

    /// About how many bytes the task will write, or why it will fail.
    pub fn forecast(&self, inputs: &Inputs) -> Result<f64> {
        let (game, control) =
            (self.open(inputs)?, Control::default().with_time_limit(Duration::ZERO));
        let Verb::Matrix(options) = &self.verb else { return Ok(200.0) };
        Ok(game
            .matrix_from(options, &|name| self.read(name, inputs), &control)?
            .csv(&control)
            .size())
    }

    /// Bad input and running out of time are outcomes; a full disk and Ctrl-C are errors.
    pub fn run(&self, inputs: &Inputs, folder: &Path, control: &Control) -> Result<Record> {
        let (started, limit) = (Instant::now(), self.time_limit.map(|limit| limit.as_secs_f64()));
        let mut record = Record {
            status: Status::Ok,
            cells: BTreeMap::new(),
            seconds: 0.0,
            limit,
            bytes: None,
            revision: Revision::CURRENT,
        };
        let limited = control.limited_by(self.time_limit);
        if let Err(error) = self.fill(&mut record, inputs, folder, &limited) {
            record.status = match error.kind() {
                ErrorKind::Stopped => Status::Timeout,
                ErrorKind::Input | ErrorKind::Internal => Status::Failed,
                _ => return Err(error),
            };
            record.put("message", error);
        }
        if control.cancelled() {
            return Err(Error::stopped());
        }
        Ok(Record { seconds: started.elapsed().as_micros() as f64 / 1e6, ..record })
    }

    fn fill(
        &self,
        record: &mut Record,
        inputs: &Inputs,
        folder: &Path,
        control: &Control,
    ) -> Result<()> {
        let (game, files) = (self.open(inputs)?, &|name: &str| self.read(name, inputs));
        let save = |record: &mut Record,
                    extension: &str,
                    write: &dyn Fn(&mut Output) -> Result<()>|
         -> Result<()> {
            let name = format!("files/{:032x}.{extension}", self.key);
            let opened = create_folder(&folder.join("files"))
                .and_then(|()| Output::create(&folder.join(&name)));
            let mut output =
                opened.map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
            write(&mut output)?;
            output.finish()?;
            record.bytes = Some(folder.join(&name).metadata()?.len());
            record.put("file", name);
            Ok(())
        };
        let save_bytes = |record: &mut Record, extension, bytes: &[u8]| {
            save(record, extension, &|output| Ok(std::io::Write::write_all(output, bytes)?))
        };
        record.remark(&game.notes());
        match &self.verb {
            Verb::Solve(options) => {
                record.remark(&options.idle(&game));
                let solution = game.solve(options, control)?;
                record.put_value(&solution.value);
                record.put("bound", &solution.bound);
                record.put("proved", solution.proved);
                solution.optimal_count.iter().for_each(|count| record.put("optimal_count", count));
                if let Some(verdict) = &solution.verdict {
                    verdict.sure_win.iter().for_each(|wins| record.put("sure_win", wins));
                    record.put("reason", &verdict.reason);
                }
                let strategy =
                    serde_json::to_string(&solution.strategy).map_err(Error::internal)?;
                if strategy.len() <= MAX_INLINE {
                    record.put("strategy", strategy)
                } else {
                    save_bytes(record, "json", strategy.as_bytes())?
                }
                let settled = solution
                    .verdict
                    .map_or(solution.value == solution.bound, |verdict| verdict.sure_win.is_some());
                record.status = if settled && (!options.count || solution.optimal_count.is_some()) {
                    Status::Ok
                } else {
                    Status::Timeout
                };
            }
            Verb::Census(options) => {
                record.remark(&options.idle(&game));
                let census = game.census(options, control)?;
                let (best, count) = if game.as_nonlocal().is_some_and(|game| game.minimize) {
                    &census.counts[0]
                } else {
                    census.top()
                };
                record.put_value(best);
                record.put("optimal_count", count);
                save_bytes(record, "csv", &csv_out::census(&census)?)?;
            }
            Verb::Eval(strategy, options) => {
                let (strategy, notes) = game.strategy_from(strategy, files, control)?;
                record.remark(&notes);
                control.check()?;
                let evaluation = game.evaluate(&strategy, options, control)?;
                evaluation.value.iter().for_each(|value| record.put_value(value));
                if evaluation.estimate.is_none() {
                    record.remark(&options.idle());
                }
                if let Some(estimate) = &evaluation.estimate {
                    [
                        ("estimate", to_f64(&estimate.rate)),
                        ("low", estimate.low),
                        ("high", estimate.high),
                    ]
                    .iter()
                    .for_each(|(column, number)| record.put(column, number));
                    evaluation.value.iter().for_each(|value| {
                        record.put("deviation", to_f64(&(value - &estimate.rate).abs()))
                    });
                }
            }
            Verb::Matrix(options) => {
                let (matrix, highest) = (game.matrix_from(options, files, control)?, Mutex::new(0));
                record.remark(&matrix.notes);
                save(record, "csv", &|output| {
                    matrix
                        .stream(Some(output), None, control)
                        .map(|streamed| *highest.lock().unwrap() = streamed.highest)
                })?;
                let highest = matrix.grid.scale.value(highest.into_inner().unwrap());
                if options.rounds.is_some() {
                    record.put("estimate", to_f64(&highest))
                } else {
                    record.put_value(&highest)
                }
            }
        }
        Ok(())
    }
}
