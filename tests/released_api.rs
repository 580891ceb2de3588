//! The Rust API of release 0.1.0: every item, with its signature, its fields and its traits.
//!
//! A change that would break a program written against that release stops this file compiling.
//! Add each later release's items, and never change or remove a line.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::io::Write;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use nocomm::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Checks that each type has all the traits.
macro_rules! implement {
    ([$($traits:tt)*] $($type:ty),*) => {{
        fn check<T: $($traits)*>() {}
        $(check::<$type>();)*
    }};
}

/// Checks the type of each field.
macro_rules! fields {
    ($type:ty { $($field:ident: $of:ty),* }) => {
        $(let _: fn($type) -> $of = |whole| whole.$field;)*
    };
}

const _TRAITS: fn() = || {
    implement!([Send + Sync] Matrix, Control);
    implement!([Clone + Default] Control);
    implement!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
        Game, Array, Error, Experiment, Solution, Evaluation, Census, Facet, PValue, Estimate, Verdict,
        GameOptions, SolveOptions, CensusOptions, EvalOptions, MatrixOptions);
    implement!([PartialEq + Serialize] Solution, Evaluation, Facet, PValue, Estimate, Verdict);
    implement!([PartialEq] Census, Array);
    implement!([Default] Evaluation, Isa, Cells, Draws, Bin);
    implement!([Options + Default + clap::Args]
        GameOptions, SolveOptions, CensusOptions, EvalOptions, MatrixOptions);
    implement!([Serialize + DeserializeOwned]
        SolveOptions, CensusOptions, MatrixOptions, Notation, Cells, Draws);
    implement!([Copy + Debug + Eq + Send + Sync] ErrorKind, Isa, Notation, Cells, Draws, Bin);
    implement!([clap::ValueEnum] Notation, Cells, Draws, Bin);
    implement!([Display] Isa, Notation, Error);
    implement!([std::error::Error + From<std::io::Error> + From<csv::Error>] Error);
};

const _FIELDS: fn() = || {
    fields!(GameOptions { repeat: Option<usize>, minimize: bool, notation: Option<Notation>,
        axes: Option<String>, answers: Option<String>, array: Option<String> });
    fields!(SolveOptions { count: bool, sure_win: bool, time_limit: Option<Duration>,
        no_symmetry: bool });
    fields!(CensusOptions { family: Option<String>, no_symmetry: bool });
    fields!(EvalOptions { rounds: Option<u64>, seed: u64 });
    fields!(MatrixOptions { rounds: Option<u64>, seed: u64, draws: Option<Draws>, cells: Cells,
        rows: Option<String>, cols: Option<String>, above: Option<String>, family: Option<String>,
        strategy: Option<String> });
    fields!(Solution { value: BigRational, bound: BigRational, proved: bool,
        strategy: Vec<Vec<usize>>, optimal_count: Option<BigUint>, verdict: Option<Verdict>,
        notes: Vec<String> });
    fields!(Verdict { sure_win: Option<bool>, reason: String });
    fields!(Evaluation { value: Option<BigRational>, lost: Vec<Vec<usize>>,
        lost_count: Option<BigUint>, lost_truncated: bool, method: String,
        estimate: Option<Estimate>, notes: Vec<String> });
    fields!(Estimate { rounds: u64, rate: BigRational, low: f64, high: f64 });
    fields!(Census { counts: Vec<(BigRational, BigUint)> });
    fields!(Facet { facet: bool, face_dimension: usize, polytope_dimension: usize });
    fields!(PValue { p: f64, log10_p: f64, wins: u64, rounds: u64, bound: BigRational,
        assumptions: &'static str });
};

const _VARIANTS: fn(BigRational, BigInt) = |rate, _| {
    use ErrorKind::*;
    use Notation::*;
    _ = [Input, Io, ClosedPipe, Stopped, Internal];
    _ = [Probability, CollinsGisin, Correlator, CorrelatorMarginals];
    _ = ([Cells::Rate, Cells::Wins, Cells::Flips], [Draws::Shared, Draws::Independent]);
    _ = [Bin::Mean, Bin::Max];
    _ = [
        Experiment::Score { wins: 0u64, rounds: 0u64 },
        Experiment::Counts(PathBuf::new()),
        Experiment::Planned { p: rate.clone(), rate },
    ];
};

const _FUNCTIONS: fn() = || {
    let _: fn(&str) -> Result<Game> = Game::open;
    let _: fn(&str, &GameOptions) -> Result<Game> = Game::open_with;
    let _: fn(&[u8], &GameOptions) -> Result<Game> = Game::from_bytes;
    let _: fn(Array, &GameOptions) -> Result<Game> = Game::from_array;
    let _: fn(Array, Array, &GameOptions) -> Result<Game> = Game::from_distribution;
    let _: fn(_, Option<Array>, &GameOptions, Box<dyn FnMut(&[usize], &[usize]) -> bool>) -> _ =
        Game::from_predicate;
    let _: fn(&Game) -> &str = Game::name;
    let _: fn(&Game) -> Vec<String> = Game::notes;
    let _: fn(&Game) -> String = Game::save;
    let _: fn(&str) -> Result<Game> = Game::restore;
    let _: fn(&Game, &SolveOptions, &Control) -> Result<Solution> = Game::solve;
    let _: fn(&Game, &Control, Box<dyn FnMut(&Strategy) -> Result<()>>) -> Result<()> =
        Game::for_each_optimum;
    let _: fn(&Game, &CensusOptions, &Control) -> Result<Census> = Game::census;
    let _: fn(&Game, &Strategy, &EvalOptions, &Control) -> Result<Evaluation> = Game::evaluate;
    let _: fn(&Game, &str, &Control) -> Result<Strategy> = Game::strategy;
    let _: fn(&Game, &MatrixOptions, &Control) -> Result<Matrix> = Game::matrix;
    let _: fn(&Game, &Experiment, &Control) -> Result<PValue> = Game::p_value;
    let _: fn(&Game, &Control) -> Result<Facet> = Game::facet;
    let _: fn(&Game, &Control) -> Result<f64> = Game::no_signalling_value;

    let _: fn(&Matrix) -> (u64, u64) = Matrix::shape;
    let _: [fn(&Matrix, u64) -> String; 2] = [Matrix::row_label, Matrix::column_label];
    let _: fn(&Matrix) -> &BigRational = Matrix::unit;
    let _: fn(&Matrix, Range<u64>, &Control) -> Result<Vec<i64>> = Matrix::wins;
    let _: fn(&Matrix, Range<u64>, &Control) -> Result<Vec<f64>> = Matrix::rates;
    let _: fn(&Matrix, &mut (dyn Write + Send), &Control) -> Result<()> = Matrix::write_csv;
    let _: fn(&Matrix, Bin, &Control) -> Result<String> = Matrix::heatmap_svg;
    let _: fn(&Matrix, Bin, &Control) -> Result<Vec<u8>> = Matrix::heatmap_png;

    let _: fn(Vec<usize>, Vec<i128>) -> Result<Array> = Array::from_integers;
    let _: fn(Vec<usize>, Vec<f64>, u32) -> Result<Array> = Array::from_floats;
    let _: fn(Vec<usize>, Vec<&'static str>) -> Result<Array> = Array::from_texts;
    let _: fn(Control, Duration) -> Control = Control::with_time_limit;
    let _: fn(Control, fn(u64, u64)) -> Control = Control::with_progress;
    let _: fn(Control, Isa) -> Control = Control::with_isa;
    let _: fn(&Control) = Control::cancel;
    let _: fn(ErrorKind, String) -> Error = Error::new;
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Census) -> BigUint = Census::total;
    let _: fn(&Census) -> BigRational = Census::mean;
    let _: Vec<Isa> = Isa::available().collect();
};

/// A user's own options, so the trait may gain no item that has to be written.
#[derive(Default)]
struct Own(String);

impl Options for Own {
    const KEYS: &'static [&'static str] = &["name"];

    fn set(&mut self, _: &str, value: &str) -> Result<()> {
        self.0 = value.to_owned();
        Ok(())
    }
}

#[test]
fn every_released_option_can_still_be_set_from_text() {
    fn check<O: Options + Default>(settings: &str) {
        for (key, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
            assert!(O::KEYS.contains(&key), "{key}");
            O::default().set(key, value).unwrap();
        }
    }
    check::<Own>("name=mine");
    check::<GameOptions>(
        "repeat=2 minimize=True notation=Collins-Gisin axes=xyab answers=3 array=p",
    );
    check::<SolveOptions>("count=true sure-win=true time-limit=1/2 no-symmetry=false");
    check::<CensusOptions>("family=affine no-symmetry=true");
    check::<EvalOptions>("rounds=1e6 seed=1_000");
    check::<MatrixOptions>(
        "rounds=5 seed=1 draws=independent cells=wins rows=0..2 cols=1..2 above=1/2 family=full strategy=xor",
    );
}

/// serde_json's feature `arbitrary_precision` would break this in every crate that uses nocomm.
#[test]
fn a_user_s_untagged_numbers_still_parse() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    enum Number {
        Float(f64),
    }
    assert_eq!(serde_json::from_str::<Number>("0.5").unwrap(), Number::Float(0.5));
}
