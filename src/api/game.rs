//! From a name, a file or arrays to a game.

use std::path::Path;
use std::sync::Arc;

use super::options::GameOptions;
use crate::base::error::{Locate, Result, refuse, require, unknown};
use crate::base::params::{Entry, Params};
use crate::chessboard::{self, Chessboard};
use crate::formats::games::array::Array;
use crate::formats::games::interpret::{interpret, interpret_pair};
use crate::formats::games::{self, Hints, Reading};
use crate::formats::{edges, graph6, text};
use crate::hats::{self, Graph, Hats};
use crate::nonlocal::{self, Nonlocal, Scenario};

/// Gives the bytes of the file with this name.
pub type Files<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

pub fn read_from_disk(name: &str) -> Result<Vec<u8>> {
    text::read(Path::new(name))
}

pub fn builtins() -> impl Iterator<Item = &'static Entry> {
    nonlocal::games::ALL.iter().map(|game| &game.entry).chain([&hats::ENTRY, &chessboard::ENTRY])
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Family {
    Nonlocal(Arc<Nonlocal>),
    Hats(Hats),
    Chessboard(Chessboard),
}

/// A cooperative game without communication: a nonlocal game, a hat game or the chessboard.
///
/// Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) name: String,
    pub(super) family: Family,
    /// Where the game is from, or how its file was understood.
    pub(super) account: Vec<String>,
    /// What had to be assumed in reading it.
    pub(super) assumed: Vec<String>,
}

/// What a `GAME` argument refers to.
enum Spec<'a> {
    Builtin(&'static Entry, Params),
    File(&'a str),
}

impl<'a> Spec<'a> {
    fn parse(spec: &'a str, is_file: impl Fn(&str) -> bool) -> Result<Self> {
        let (name, params) = spec.split_once(':').unwrap_or((spec, ""));
        let plain = name.trim().to_lowercase().replace('_', "-");
        let plain = if plain == "mermin" { "ghz" } else { &plain };
        match builtins().find(|entry| entry.name == plain) {
            Some(entry) => {
                Ok(Self::Builtin(entry, Params::parse(params, entry.parameters).at(entry.name)?))
            }
            None if spec == "-" || name.contains(['.', '/', '\\']) || is_file(spec) => {
                Ok(Self::File(spec))
            }
            None => Err(unknown("game or file", name, builtins().map(|entry| entry.name))),
        }
    }
}

impl Game {
    /// A built-in game, as `name[:key=value,…]`, or the game in a file.
    ///
    /// ```
    /// let game = nocomm::Game::open("cglmp:d=4")?;
    /// assert_eq!(game.name(), "cglmp:d=4");
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn open(spec: &str) -> Result<Self> {
        Self::open_with(spec, &GameOptions::default())
    }

    /// As [`Game::open`], with options such as a file's notation or a number of repetitions.
    pub fn open_with(spec: &str, options: &GameOptions) -> Result<Self> {
        Self::open_from(spec, options, |name| Path::new(name).exists(), &read_from_disk)
    }

    /// The nonlocal game in the bytes of a file, in any format that [`Game::open`] reads.
    pub fn from_bytes(bytes: &[u8], options: &GameOptions) -> Result<Self> {
        Self::of_reading("game", games::read(bytes, &hints(options))?, options)
    }

    /// The nonlocal game with these coefficients: by default `[a][b][x][y]`, as in a file.
    pub fn from_array(coefficients: Array, options: &GameOptions) -> Result<Self> {
        Self::of_reading("array", interpret(coefficients, &hints(options))?, options)
    }

    /// The nonlocal game with a distribution `[x][y]` and payoffs `[a][b][x][y]`.
    pub fn from_distribution(
        distribution: Array,
        payoffs: Array,
        options: &GameOptions,
    ) -> Result<Self> {
        Self::of_reading("arrays", interpret_pair(distribution, payoffs, &hints(options))?, options)
    }

    /// The nonlocal game that is won when `wins(questions, answers)`. `answers[player][question]`
    /// is a number of answers; without a distribution, questions are uniform.
    ///
    /// ```
    /// use nocomm::{Control, Game, GameOptions, SolveOptions};
    ///
    /// let wins = |q: &[usize], a: &[usize]| a[0] ^ a[1] == q[0] & q[1];
    /// let chsh = Game::from_predicate(vec![vec![2, 2]; 2], None, &GameOptions::default(), wins)?;
    /// assert_eq!(chsh.solve(&SolveOptions::default(), &Control::default())?.value.to_string(), "3/4");
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn from_predicate(
        answers: Vec<Vec<usize>>,
        distribution: Option<Array>,
        options: &GameOptions,
        wins: impl FnMut(&[usize], &[usize]) -> bool,
    ) -> Result<Self> {
        Self::of_reading(
            "predicate",
            games::interpret::interpret_rule(Scenario::new(answers)?, distribution, wins)?,
            options,
        )
    }

    /// The name or file that the game was opened by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks a `GAME` argument as far as can be done without building it, and gives the file
    /// that it refers to, if any.
    pub(crate) fn file_of(spec: &str, is_file: impl Fn(&str) -> bool) -> Result<Option<String>> {
        Ok(match Spec::parse(spec, is_file)? {
            Spec::File(name) => Some(name.to_owned()),
            Spec::Builtin(_, params) => params.given("file").map(str::to_owned),
        })
    }

    pub(crate) fn open_from(
        spec: &str,
        options: &GameOptions,
        is_file: impl Fn(&str) -> bool,
        files: Files,
    ) -> Result<Self> {
        let (entry, params) = match Spec::parse(spec, is_file)? {
            Spec::File(name) => {
                return Self::of_reading(
                    name,
                    games::read(&files(name)?, &hints(options)).at(name)?,
                    options,
                );
            }
            Spec::Builtin(entry, params) => (entry, params),
        };
        let for_files = options.notation.is_some()
            || [&options.axes, &options.answers, &options.array]
                .iter()
                .any(|given| given.is_some());
        require!(
            !for_files,
            "--notation, --axes, --answers and --array are for files, and {} is built in",
            entry.name
        );
        let mut account = vec![entry.about.to_owned(), format!("source: {}", entry.source)];
        if let Some(builtin) =
            nonlocal::games::ALL.iter().find(|game| game.entry.name == entry.name)
        {
            return Self::of_reading(
                spec,
                Reading {
                    game: (builtin.build)(&params).at(entry.name)?,
                    account,
                    assumed: vec![],
                },
                options,
            );
        }
        require!(
            options.repeat.is_none() && !options.minimize,
            "--repeat and --minimize are for nonlocal games, not for {}",
            entry.name
        );
        let family = if entry.name == hats::ENTRY.name {
            Family::Hats(
                graph(&params, files, &mut account)
                    .and_then(|graph| Hats::from_params(graph, &params))
                    .at(entry.name)?,
            )
        } else {
            Family::Chessboard(Chessboard::from_params(&params).at(entry.name)?)
        };
        Ok(Self { name: spec.to_owned(), family, account, assumed: vec![] })
    }

    fn of_reading(
        name: &str,
        Reading { mut game, account, assumed }: Reading,
        options: &GameOptions,
    ) -> Result<Self> {
        game.minimize |= options.minimize;
        let copies = options.repeat.unwrap_or(1);
        let name = if copies > 1 { format!("{name} × {copies}") } else { name.to_owned() };
        Ok(Self {
            name,
            family: Family::Nonlocal(Arc::new(game.repeated(copies)?)),
            account,
            assumed,
        })
    }

    /// The nonlocal game, for a question that only those can be asked.
    pub(crate) fn nonlocal(&self, question: &str) -> Result<&Arc<Nonlocal>> {
        let Family::Nonlocal(game) = &self.family else {
            refuse!(
                "{question} is for nonlocal games, and {} is not one; solve, census and eval take any game",
                self.name
            );
        };
        Ok(game)
    }

    pub(crate) fn as_nonlocal(&self) -> Option<&Nonlocal> {
        if let Family::Nonlocal(game) = &self.family { Some(game) } else { None }
    }

    pub(crate) fn as_hats(&self) -> Option<&Hats> {
        if let Family::Hats(game) = &self.family { Some(game) } else { None }
    }
}

fn hints(options: &GameOptions) -> Hints<'_> {
    Hints {
        notation: options.notation,
        axes: options.axes.as_deref(),
        answers: options.answers.as_deref(),
        array: options.array.as_deref(),
    }
}

fn graph(params: &Params, files: Files, account: &mut Vec<String>) -> Result<Graph> {
    match ["graph", "g6", "file"].map(|key| params.given(key)) {
        [_, None, None] => Graph::named(params.text("graph")),
        [None, Some(line), None] => graph6::read(line).at("g6"),
        [None, None, Some(name)] => {
            let (graph, names) = edges::read(&files(name)?).at(name)?;
            account.extend(
                (!names.is_empty())
                    .then(|| format!("the players, from 0, are the file's {}", names.join(", "))),
            );
            Ok(graph)
        }
        _ => refuse!("give only one of graph, g6 and file"),
    }
}
