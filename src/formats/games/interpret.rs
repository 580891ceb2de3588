//! The games that arrays stand for, under a notation and an order of axes.

use super::array::Array;
use super::{Hints, Reading, floats};
use crate::base::error::{Error, Locate, Result, quoted, refuse, require};
use crate::base::exact;
use crate::nonlocal::notation::{Notation, convert};
use crate::nonlocal::{MAX_ENTRIES, Nonlocal, Rounding, Scenario, Weights};

/// `--answers`: a number for each player, or for each question as in `3:2,2:2`.
pub fn parse_answers(text: &str, players: usize) -> Result<Vec<Vec<usize>>> {
    let count =
        |word: &str| word.trim().parse().ok().filter(|&count| (1..=MAX_ENTRIES).contains(&count));
    let given: Option<Vec<Vec<usize>>> =
        text.split(',').map(|own| own.split(':').map(count).collect()).collect();
    match given {
        Some(given) if given.len() == players => Ok(given),
        Some(given) if given.len() == 1 => Ok(vec![given[0].clone(); players]),
        _ => refuse!(
            "--answers {} must give a number for each of the {players} players, such as 3,3",
            quoted(text)
        ),
    }
}

/// Writes answers as `--answers` takes them.
pub fn write_answers(answers: &[Vec<usize>]) -> String {
    let of_player = |own: &Vec<usize>| {
        let counts: Vec<String> = own.iter().map(usize::to_string).collect();
        counts.join(":")
    };
    answers.iter().map(of_player).collect::<Vec<_>>().join(",")
}

/// Whether one player's part of `--answers` describes these answers to each question.
pub fn describes(given: &[usize], found: &[usize]) -> bool {
    match given {
        [each] => found.iter().all(|count| count == each),
        _ => given == found,
    }
}

/// Refuses an `--answers` that contradicts what the file says.
pub fn check_answers(given: Option<&str>, scenario: &Scenario) -> Result<()> {
    let Some(text) = given else { return Ok(()) };
    let given = parse_answers(text, scenario.players())?;
    require!(
        given.iter().zip(scenario.all_answers()).all(|(given, found)| describes(given, found)),
        "--answers {text} contradicts the file, whose players have up to {:?} answers",
        scenario.most_answers()
    );
    Ok(())
}

/// For each player, the axes of the question and of the answer, from letters such as `abxy`.
fn parse_axes(letters: Option<&str>, players: usize) -> Result<Vec<usize>> {
    let Some(letters) = letters else {
        return Ok((0..players).flat_map(|player| [players + player, player]).collect());
    };
    let wanted = "xaybzcwd".chars().take(2 * players);
    let order: Option<Vec<usize>> =
        wanted.clone().map(|letter| letters.to_lowercase().find(letter)).collect();
    let order = order.filter(|order| order.len() == 2 * players && letters.len() == order.len());
    order.ok_or_else(|| {
        Error::input(format!(
            "--axes {} must have each of the letters {} once",
            quoted(letters),
            String::from_iter(wanted)
        ))
    })
}

/// The game of an array of coefficients.
pub fn interpret(mut array: Array, hints: &Hints) -> Result<Reading> {
    array.check_finite()?;
    let (shape, axes) =
        (array.shape.iter().map(usize::to_string).collect::<Vec<_>>().join("×"), array.shape.len());
    let Some(notation) =
        hints.notation.or((axes >= 4 && axes.is_multiple_of(2)).then_some(Notation::Probability))
    else {
        refuse!(
            "a {shape} table could mean several things; say which with --notation correlator, correlator-marginals, collins-gisin or probability"
        );
    };
    let mut assumed = vec![];
    let (scenario, layout) = if notation == Notation::Probability && axes >= 4 {
        require!(
            axes.is_multiple_of(2),
            "probability notation has an answer axis and a question axis for each player, but the array is {shape}"
        );
        if hints.notation.is_none() && hints.axes.is_none() {
            assumed.push("the array was read as weights, with all answers before all questions; --notation and --axes say otherwise".to_owned());
        }
        array = array.transposed(&parse_axes(hints.axes, axes / 2)?);
        let players: Vec<(usize, usize)> =
            array.shape.chunks(2).map(|own| (own[0], own[1])).collect();
        let agrees = |given: Vec<Vec<usize>>| {
            given.iter().zip(&players).all(|(given, own)| given.iter().all(|&count| count == own.1))
        };
        require!(
            hints.answers.map_or(Ok(true), |text| parse_answers(text, axes / 2).map(agrees))?,
            "--answers contradicts the array, which is {shape}; see --axes"
        );
        (
            Scenario::uniform(&players)?,
            format!("axes {}", hints.axes.unwrap_or("all answers, then all questions")),
        )
    } else {
        require!(
            hints.answers.is_some() || notation != Notation::Probability,
            "a {shape} table in probability notation needs --answers, such as --answers 2,2"
        );
        if hints.answers.is_none() && notation == Notation::CollinsGisin {
            assumed.push(
                "the table was read with 2 answers to every question; --answers says otherwise"
                    .to_owned(),
            );
        }
        let scenario = scenario_of(&array.shape, notation, hints.answers.unwrap_or("2"))?;
        if let Some(letters) = hints.axes {
            require!(
                notation == Notation::Probability && !hints.answers.unwrap_or("").contains(':'),
                "--axes is for probability notation with the same answers to each question"
            );
            let order = parse_axes(Some(letters), axes)?;
            let sizes = (0..axes)
                .flat_map(|player| [scenario.answers(player).len(), scenario.answers(player)[0]]);
            let by_player = order
                .chunks(2)
                .enumerate()
                .all(|(player, own)| own[0] / 2 == player && own[1] / 2 == player);
            require!(
                by_player,
                "in a flat table each player has one side, so --axes is like xayb or axby"
            );
            array.shape = vec![0; order.len()];
            order.iter().zip(sizes).for_each(|(&axis, size)| array.shape[axis] = size);
            array = array.transposed(&order);
        }
        (scenario, "one axis for each player, the first player's rows".to_owned())
    };
    let (weights, rounding) = floats::exact(array.numbers)?;
    let game = convert(scenario, notation, weights)?;
    // A strategy meets at most one coefficient per input, or all of them in the other notations.
    let met = if notation == Notation::Probability {
        game.scenario.inputs()
    } else {
        array.shape.iter().product()
    };
    let account = format!("{shape} coefficients in {notation} notation; {layout}");
    let reading = Reading { assumed, ..Reading::new(game, account) };
    Ok(reading.rounded(rounding.map(|rounding| rounding.times(met))))
}

fn scenario_of(shape: &[usize], notation: Notation, answers: &str) -> Result<Scenario> {
    let player = |(player, (&length, given)): (usize, (&usize, Vec<usize>))| {
        let two_only = matches!(notation, Notation::Correlator | Notation::CorrelatorMarginals);
        require!(
            !two_only || given.iter().all(|&count| count == 2),
            "correlators have two answers"
        );
        let (entries, room) = (
            given.iter().map(|&count| notation.entries(count)).sum::<usize>(),
            length - usize::from(notation.has_border()),
        );
        let fits = room > 0
            && if given.len() == 1 { entries > 0 && room % entries == 0 } else { room == entries };
        require!(
            fits,
            "player {player} has {length} entries along the table, which does not fit {given:?} answers in {notation} notation"
        );
        Ok(given.repeat(room / entries))
    };
    Scenario::new(
        shape
            .iter()
            .zip(parse_answers(answers, shape.len())?)
            .enumerate()
            .map(player)
            .collect::<Result<_>>()?,
    )
}

/// The game of toqito's `prob_mat` and `pred_mat`, or QETLAB's `p` and `V`.
pub fn interpret_pair(distribution: Array, mut payoffs: Array, hints: &Hints) -> Result<Reading> {
    distribution.check_finite().at("the distribution")?;
    payoffs.check_finite().at("the payoffs")?;
    require!(
        hints.notation.is_none_or(|notation| notation == Notation::Probability),
        "a distribution with payoffs is in probability notation"
    );
    let players = distribution.shape.len();
    // MATLAB drops trailing axes of length 1.
    payoffs.shape.resize(payoffs.shape.len().max(2 * players), 1);
    require!(
        payoffs.shape.len() == 2 * players,
        "the distribution has {players} axes, so the payoffs need {}, not {}",
        2 * players,
        payoffs.shape.len()
    );
    let payoffs = payoffs.transposed(&parse_axes(hints.axes, players)?);
    let scenario = Scenario::uniform(
        &payoffs.shape.chunks(2).map(|own| (own[0], own[1])).collect::<Vec<_>>(),
    )?;
    let (asked, given) = (scenario.questions(), &distribution.shape);
    require!(
        asked == *given,
        "the payoffs are for {asked:?} questions, but the distribution is for {given:?}; the axes are all answers, then all questions, unless --axes says otherwise"
    );
    check_answers(hints.answers, &scenario)?;
    let (shares, of_shares) = floats::distribution(distribution.numbers)?;
    let (payoffs, of_payoffs) = floats::exact(payoffs.numbers)?;
    let rounding = joint_rounding(of_shares, of_payoffs, &payoffs, scenario.inputs());
    let game = Nonlocal::from_payoffs(scenario, payoffs, Some(shares))?;
    let axes = hints.axes.unwrap_or("all answers, then all questions");
    let account = format!("a distribution of questions, and payoffs with axes {axes}");
    Ok(Reading::new(game, account).rounded(rounding))
}

/// The rounding of a sum, over `inputs` inputs, of a share times a payoff.
fn joint_rounding(
    of_shares: Option<Rounding>,
    of_payoffs: Option<Rounding>,
    payoffs: &Weights,
    inputs: usize,
) -> Option<Rounding> {
    let largest = payoffs.numerators.iter().map(|payoff| payoff.unsigned_abs()).max().unwrap_or(0);
    let largest = exact::to_f64(&exact::ratio(largest, payoffs.denominator.clone()));
    let share = of_shares.as_ref().map_or(0.0, |rounding| rounding.effect);
    let payoff = of_payoffs.as_ref().map_or(0.0, |rounding| rounding.effect);
    let effect = share * inputs as f64 * (largest + payoff) + payoff;
    let both = || of_shares.iter().chain(&of_payoffs);
    // Name a rule that moved something; the longer one says more.
    let named = both().max_by_key(|rounding| (rounding.effect > 0.0, rounding.rule.len()))?;
    let breaks_ties = both().any(|rounding| rounding.breaks_ties);
    let zeroed = both().map(|rounding| rounding.zeroed).sum();
    Some(Rounding { rule: named.rule.clone(), effect, breaks_ties, zeroed })
}

/// The game that is won when `wins(questions, answers)`.
pub fn interpret_rule(
    scenario: Scenario,
    distribution: Option<Array>,
    wins: impl FnMut(&[usize], &[usize]) -> bool,
) -> Result<Reading> {
    let Some(distribution) = distribution else {
        return Ok(Reading::new(
            Nonlocal::from_rule(scenario, None, wins)?,
            "a predicate, with uniform questions",
        ));
    };
    distribution.check_finite().at("the distribution")?;
    let (asked, shape, inputs) = (scenario.questions(), &distribution.shape, scenario.inputs());
    require!(
        *shape == asked || *shape == [inputs],
        "the distribution has the shape {shape:?}, but there are {asked:?} questions"
    );
    let (shares, rounding) = floats::distribution(distribution.numbers)?;
    let game = Nonlocal::from_rule(scenario, Some(shares), wins)?;
    let reading = Reading::new(game, "a predicate, with the given distribution of questions");
    Ok(reading.rounded(rounding.map(|rounding| rounding.times(inputs))))
}
