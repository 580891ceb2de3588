//! Writing a game for other tools, so that it reads back the same.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::array::{Array, Numbers};
use super::bundle::{Bundle, EXACT};
use super::{Hints, document, mat_out, npy};
use crate::base::error::{Result, refuse, require};
use crate::base::exact::{Rational, integer, ratio, to_f64};
use crate::base::radix;
use crate::formats::csv_out;
use crate::nonlocal::Nonlocal;

/// A larger array is written for QETLAB only once, or the file would be too large to read back.
const MAX_WRITTEN_TWICE: usize = 1 << 23;
/// The arguments of QETLAB's `BellInequalityMax`.
const COEFFICIENTS: &str = "coefficients";
const DESC: &str = "desc";
const NOTATION: &str = "notation";

/// What `export` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// nocomm's own game file (.json)
    Json,
    /// A row per term (.csv)
    Csv,
    /// prob_mat and pred_mat for toqito (.npz)
    #[value(alias = "npz")]
    Toqito,
    /// coefficients, desc and notation for QETLAB's BellInequalityMax, beside p and V (.mat)
    #[value(alias = "mat")]
    Qetlab,
    /// G[a, b, x, y] for Ket.jl's local_bound or bound_local, to load with NPZ.jl (.npz, or .npy where that is exact)
    #[value(alias = "ket.jl")]
    Ket,
    /// The sure-win formula of a hat game, for a SAT solver (.cnf)
    #[value(alias = "cnf")]
    Dimacs,
}

impl Target {
    /// The extensions of its files, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Json => &["json"],
            Self::Csv => &["csv"],
            Self::Toqito => &["npz", "toqito"],
            Self::Qetlab => &["mat", "qetlab"],
            Self::Ket => &["npy", "npz", "ket"],
            Self::Dimacs => &["cnf", "dimacs"],
        }
    }
}

pub(super) enum Data {
    Floats(Vec<f64>),
    Bytes(Vec<u8>),
}

pub(super) struct Variable {
    pub name: &'static str,
    pub shape: Vec<usize>,
    pub data: Data,
}

/// `bare` asks for a single `.npy` array.
pub fn write(game: &Nonlocal, target: Target, bare: bool) -> Result<Vec<u8>> {
    game.scenario.check_full_table()?;
    let mut variables = match target {
        Target::Json => return Ok(as_json(game, false).into_bytes()),
        Target::Csv => return as_csv(game),
        Target::Dimacs => refuse!(
            "DIMACS is for hat games; a nonlocal game goes to json, csv, toqito, qetlab or ket"
        ),
        Target::Toqito => vec![distribution("prob_mat", game), payoffs("pred_mat", game)?],
        Target::Qetlab => for_qetlab(game)?,
        Target::Ket => vec![weights("G", game)?],
    };
    let pack = |variables: &[Variable]| match target {
        Target::Qetlab if game.scenario.players() == 2 => {
            mat_out::write(variables, &[(NOTATION, "fp")])
        }
        Target::Qetlab => mat_out::write(variables, &[]),
        Target::Ket if bare => npy::write_array(&variables[0]),
        _ => npy::write_archive(variables),
    };
    let bytes = pack(&variables)?;
    // A bare array has no place to say that ties were lost, and gets a caveat.
    let hides_rounding = |read: &Nonlocal| !bare && read.ties_are_exact() && !game.ties_are_exact();
    let reading = super::read(&bytes, &Hints::default());
    if reading.is_ok_and(|read| is_same(&read.game, game) && !hides_rounding(&read.game)) {
        return Ok(bytes);
    }
    require!(!bare, "one array of floats cannot hold this game exactly; write a .npz file");
    let exact = as_json(game, true).into_bytes();
    variables.push(Variable { name: EXACT, shape: vec![exact.len()], data: Data::Bytes(exact) });
    pack(&variables)
}

/// Why the tool that `target` is for would fail on this game, or give another value.
pub fn caveats(game: &Nonlocal, target: Target) -> Vec<&'static str> {
    let players = game.scenario.players();
    let mut caveats = vec![];
    let mut add = |applies: bool, caveat| {
        if applies {
            caveats.push(caveat);
        }
    };
    add(
        !game.ties_are_exact() && matches!(target, Target::Csv | Target::Ket),
        "a .csv or .npy file cannot say that the weights are rounded, so counts and facets from \
         it may wrongly be called proved; .json, .npz and .mat files can",
    );
    match target {
        Target::Json | Target::Csv | Target::Dimacs => return caveats,
        Target::Toqito => {
            add(players != 2, "toqito's NonlocalGame takes only two players; Ket.jl takes more");
            add(
                game.table.has_negatives(),
                "this game has negative payoffs; before version 1.2, toqito's classical_value \
                 clamps negative sums to 0, and can come out too high",
            );
        }
        Target::Qetlab if players != 2 => add(
            true,
            "QETLAB's BellInequalityMax takes only two players, so the file has just p and V; \
             Ket.jl takes more",
        ),
        Target::Qetlab => {
            add(
                game.scenario.most_answers() == [1, 1],
                "QETLAB's BellInequalityMax can be wrong when both players have only one answer",
            );
            add(
                !fits_twice(game),
                "to save space, the file has no coefficients; they are V .* shiftdim(p, -2)",
            );
        }
        Target::Ket => add(players == 1, "Ket.jl takes an array of two axes for correlators"),
    }
    add(
        game.minimize,
        "this game is minimised, but other tools maximise; negate its payoffs there",
    );
    caveats
}

fn is_same(a: &Nonlocal, b: &Nonlocal) -> bool {
    a.minimize == b.minimize && a.table.is_equivalent(&b.table)
}

/// The stored game, if the arrays beside it are still the ones that it would export.
pub(super) fn exact_game(stored: &str, bundle: &Bundle) -> Option<Nonlocal> {
    let game = super::read(stored.as_bytes(), &Hints::default()).ok()?.game;
    let Data::Floats(expected) = weights("", &game).ok()?.data else { return None };
    let agree = |shares: &[f64], payoffs: &[f64]| {
        let found = payoffs.iter().zip(shares.iter().cycle()).map(|(payoff, share)| payoff * share);
        let close = |(found, wanted): (f64, &f64)| (found - wanted).abs() <= wanted.abs() * 1e-15;
        payoffs.len() == expected.len() && found.zip(&expected).all(close)
    };

    let mut arrays = vec![];
    for (name, array) in bundle {
        match name.as_str() {
            DESC | NOTATION => {}
            COEFFICIENTS if !agree(&[1.0], floats(array)?) => return None,
            COEFFICIENTS => {}
            _ => arrays.push(floats(array)?),
        }
    }
    // A tool that saves the file again may change the order of its variables.
    arrays.sort_by_key(|values| values.len());
    let unchanged = match arrays[..] {
        [weights] => agree(&[1.0], weights),
        [shares, payoffs] => agree(shares, payoffs),
        _ => false,
    };
    unchanged.then_some(game)
}

fn floats(array: &Result<Array>) -> Option<&[f64]> {
    match &array.as_ref().ok()?.numbers {
        Numbers::Floats(values, _) if !values.is_empty() => Some(values),
        _ => None,
    }
}

/// `p` and `V` keep the distribution apart from the payoffs, which `coefficients` cannot.
fn for_qetlab(game: &Nonlocal) -> Result<Vec<Variable>> {
    let mut variables = vec![distribution("p", game), payoffs("V", game)?];
    if game.scenario.players() == 2 {
        if fits_twice(game) {
            variables.push(weights(COEFFICIENTS, game)?);
        }
        let lengths = shape(game).into_iter().map(|length| length as f64).collect();
        variables.push(Variable { name: DESC, shape: vec![1, 4], data: Data::Floats(lengths) });
    }
    Ok(variables)
}

fn fits_twice(game: &Nonlocal) -> bool {
    radix::product_within(shape(game), MAX_WRITTEN_TWICE).is_some()
}

/// All the tools put the answers first, and then the questions.
fn shape(game: &Nonlocal) -> Vec<usize> {
    [game.scenario.most_answers(), game.scenario.questions()].concat()
}

/// The probability of each input.
fn distribution(name: &'static str, game: &Nonlocal) -> Variable {
    let tickets = game.tickets();
    let total: u128 = tickets.iter().sum();
    let shares = tickets.iter().map(|&held| to_f64(&ratio(held, total))).collect();
    Variable { name, shape: game.scenario.questions(), data: Data::Floats(shares) }
}

/// What one round pays.
fn payoffs(name: &'static str, game: &Nonlocal) -> Result<Variable> {
    table(name, game, game.round_unit(), |input, weight| game.payoff(input, weight))
}

/// The payoffs times the probabilities.
fn weights(name: &'static str, game: &Nonlocal) -> Result<Variable> {
    table(name, game, game.value_of(1), |_, weight| weight)
}

/// An array whose entries are `units(input, weight)` times `unit`.
///
/// Questions with fewer answers than the most repeat their last one, which changes no value.
fn table(
    name: &'static str,
    game: &Nonlocal,
    unit: Rational,
    units: impl Fn(usize, i128) -> i128,
) -> Result<Variable> {
    let scenario = &game.scenario;
    let questions = scenario.questions();
    let shape = shape(game);
    let mut values = Vec::with_capacity(Array::size(&shape)?);
    // Exact arithmetic is slow, and most games have few distinct weights.
    let mut known = FxHashMap::default();
    radix::for_each(&shape, |digits| {
        let (answers, asked) = digits.split_at(questions.len());
        let answers: Vec<usize> = (0..asked.len())
            .map(|player| answers[player].min(scenario.answers(player)[asked[player]] - 1))
            .collect();
        let weight = game.table.weight(asked, &answers);
        let units = units(radix::number(asked, &questions), weight);
        values.push(*known.entry(units).or_insert_with(|| to_f64(&(integer(units) * &unit))));
    });
    Ok(Variable { name, shape, data: Data::Floats(values) })
}

fn terms(game: &Nonlocal, with_zeros: bool) -> Vec<(Vec<usize>, Vec<usize>, Rational)> {
    let mut terms = vec![];
    game.scenario.for_each_entry(|_, questions, answers| {
        let weight = game.table.weight(questions, answers);
        if with_zeros || weight != 0 {
            terms.push((questions.to_vec(), answers.to_vec(), game.value_of(weight)));
        }
    });
    terms
}

fn as_json(game: &Nonlocal, compact: bool) -> String {
    let answers = game.scenario.all_answers().iter().map(|own| {
        if own.iter().all(|&count| count == own[0]) { json!(own[0]) } else { json!(own) }
    });
    let lines: Vec<String> = terms(game, false)
        .into_iter()
        .map(|(questions, answers, weight)| {
            json!([answers, questions, weight.to_string()]).to_string()
        })
        .collect();
    let gap = if compact { "" } else { "\n  " };
    let ties = if game.ties_are_exact() { "" } else { "\"breaks_ties\": true, " };
    format!(
        "{{\"version\": {}, \"questions\": {}, \"answers\": {}, \"minimize\": {}, {ties}\"terms\": [{gap}{}\n]}}\n",
        document::VERSION,
        json!(game.scenario.questions()),
        json!(answers.collect::<Vec<_>>()),
        game.minimize,
        lines.join(&format!(",{gap}")),
    )
}

fn as_csv(game: &Nonlocal) -> Result<Vec<u8>> {
    let (scenario, players) = (&game.scenario, game.scenario.players());
    let even = scenario.all_answers().iter().all(|own| own.iter().all(|&count| count == own[0]));
    require!(
        even && !game.minimize,
        "CSV cannot hold a minimum, or questions with different numbers of answers; use json"
    );
    let names = |letters: &'static str| {
        (0..players).map(move |player| {
            if players <= 4 {
                letters[player..=player].to_owned()
            } else {
                format!("{}{player}", &letters[..1])
            }
        })
    };
    let header: Vec<String> =
        names("xyzw").chain(names("abcd")).chain(["weight".to_owned()]).collect();
    let rows = terms(game, true).into_iter().map(|(questions, answers, weight)| {
        questions.iter().chain(&answers).map(usize::to_string).chain([weight.to_string()]).collect()
    });
    csv_out::table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
}
