//! Writing a game for other tools, so that it reads back the same.

use serde_json::json;

use super::array::{Array, Numbers};
use super::bundle::{Bundle, EXACT};
use super::{Hints, document, mat, npy};
use crate::base::error::{Error, Result, require};
use crate::base::exact::{Rational, integer, ratio, to_f64};
use crate::base::radix;
use crate::formats::csv_out;
use crate::nonlocal::Nonlocal;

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
    /// p and V for QETLAB's NonlocalGameValue (.mat)
    #[value(alias = "mat")]
    Qetlab,
    /// G[a, b, x, y] for Ket.jl's local_bound, to load with NPZ.jl (.npz, or .npy where that is exact)
    #[value(alias = "ket.jl")]
    Ket,
    /// The sure-win formula of a hat game, for a SAT solver (.cnf)
    #[value(alias = "cnf")]
    Dimacs,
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
    let pack: fn(&[Variable]) -> Result<Vec<u8>> = match target {
        Target::Json => return Ok(as_json(game, false).into_bytes()),
        Target::Csv => return as_csv(game),
        Target::Dimacs => {
            return Err(Error::input(
                "DIMACS is for hat games; a nonlocal game goes to json, csv, toqito, qetlab or ket",
            ));
        }
        Target::Ket if bare => |variables| npy::write_array(&variables[0]),
        Target::Toqito | Target::Ket => npy::write_archive,
        Target::Qetlab => mat::write,
    };
    let mut variables = variables(game, target)?;
    let bytes = pack(&variables)?;
    if super::read(&bytes, &Hints::default()).is_ok_and(|reading| is_same(&reading.game, game)) {
        return Ok(bytes);
    }
    require!(!bare, "one array of floats cannot hold this game exactly; write a .npz file");
    let exact = as_json(game, true).into_bytes();
    variables.push(Variable { name: EXACT, shape: vec![exact.len()], data: Data::Bytes(exact) });
    pack(&variables)
}

fn is_same(a: &Nonlocal, b: &Nonlocal) -> bool {
    (&a.scenario, a.minimize) == (&b.scenario, b.minimize)
        && a.weights.clone().reduced() == b.weights.clone().reduced()
}

/// The stored game, if the arrays beside it are still the ones that it would export.
pub(super) fn exact_game<'a>(stored: &str, bundle: &'a Bundle) -> Option<Nonlocal> {
    let game = super::read(stored.as_bytes(), &Hints::default()).ok()?.game;
    let floats = |array: &'a Result<Array>| match &array.as_ref().ok()?.numbers {
        Numbers::Floats(values, _) if !values.is_empty() => Some(&values[..]),
        _ => None,
    };
    let (shares, payoffs) = match &bundle[..] {
        [(_, weights)] => (&[1.0][..], floats(weights)?),
        [(_, shares), (_, payoffs)] => (floats(shares)?, floats(payoffs)?),
        _ => return None,
    };
    let Data::Floats(expected) = variables(&game, Target::Ket).ok()?.pop()?.data else {
        return None;
    };
    let found = payoffs.iter().zip(shares.iter().cycle()).map(|(payoff, share)| payoff * share);
    let close = |(found, expected): (f64, &f64)| (found - expected).abs() <= expected.abs() * 1e-15;
    (expected.len() == payoffs.len() && found.zip(&expected).all(close)).then_some(game)
}

/// Questions with fewer answers than the most repeat their last one, which changes no value.
fn variables(game: &Nonlocal, target: Target) -> Result<Vec<Variable>> {
    let (scenario, questions) = (&game.scenario, game.scenario.questions());
    let shape = [scenario.most_answers(), questions.clone()].concat();
    Array::size(&shape)?;
    let unit = if target == Target::Ket { game.value_of(1) } else { game.round_unit() };
    let mut known = rustc_hash::FxHashMap::default();
    let mut values = vec![];
    radix::for_each(&shape, |digits| {
        let (answers, asked) = digits.split_at(questions.len());
        let answers: Vec<usize> = (0..asked.len())
            .map(|player| answers[player].min(scenario.answers(player)[asked[player]] - 1))
            .collect();
        let weight = game.weights.numerators[scenario.index(asked, &answers)];
        let units = if target == Target::Ket {
            weight
        } else {
            game.payoff(radix::number(asked, &questions), weight)
        };
        values.push(*known.entry(units).or_insert_with(|| to_f64(&(integer(units) * &unit))));
    });
    let total: u128 = game.tickets.iter().sum();
    let shares =
        Data::Floats(game.tickets.iter().map(|&held| to_f64(&ratio(held, total))).collect());
    let names = match target {
        Target::Toqito => ["prob_mat", "pred_mat"],
        Target::Qetlab => ["p", "V"],
        _ => return Ok(vec![Variable { name: "G", shape, data: Data::Floats(values) }]),
    };
    Ok(vec![
        Variable { name: names[0], shape: questions, data: shares },
        Variable { name: names[1], shape, data: Data::Floats(values) },
    ])
}

fn terms(game: &Nonlocal, with_zeros: bool) -> Vec<(Vec<usize>, Vec<usize>, Rational)> {
    let (mut terms, mut weights) = (vec![], game.weights.numerators.iter());
    game.scenario.for_each_entry(|_, questions, answers| {
        let weight = weights.next().filter(|&&weight| with_zeros || weight != 0);
        terms.extend(
            weight.map(|&weight| (questions.to_vec(), answers.to_vec(), game.value_of(weight))),
        );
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
    format!(
        "{{\"version\": {}, \"questions\": {}, \"answers\": {}, \"minimize\": {}, \"terms\": [{gap}{}\n]}}\n",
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
