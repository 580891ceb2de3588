//! How many joint strategies have each value, without visiting each one.
//!
//! Once the other players are fixed, the last player's questions are independent, so the
//! histogram of that player's strategies is a product of one small polynomial per question. Many
//! fixings give the same factors; each distinct product is multiplied out once.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::game::Nonlocal;
use super::symmetry::Group;
use super::tensor::{Tensor, add_to, cheapest_first};
use crate::base::control::{Control, Part};
use crate::base::error::{Result, recheck, require};
use crate::base::exact::roughly;
use crate::base::histogram::Histogram;
use crate::base::outcome::Census;
use crate::base::radix;

/// The most strategies, of all the players but the last and up to symmetry, that are visited.
const MAX_LOG10_VISITS: f64 = 11.0;
const MAX_VALUES: f64 = 4e6;
/// Distinct products are multiplied out when this many have gathered.
const MAX_PENDING: usize = 1 << 17;
/// Polynomials up to this degree are kept as plain arrays.
const DENSE_DEGREE: u128 = 1 << 14;

pub fn census(game: &Nonlocal, symmetry: bool, control: &Control) -> Result<Census> {
    let (tensor, units) = Tensor::of(game);
    let all = game.scenario.all_answers().concat();
    let values = (tensor.ceilings().iter().sum::<u128>() as f64)
        .log10()
        .min(radix::log10_count(all.iter().copied()));
    require!(
        values <= MAX_VALUES.log10(),
        "the census could have {} distinct values; the limit is 4,000,000",
        roughly(values)
    );
    let (parts, idle) =
        if symmetry { tensor.independent_parts() } else { (vec![tensor.everything()], vec![]) };
    let mut histogram = Histogram::from_iter([(0, radix::count(&idle))]);
    for mut part in parts {
        cheapest_first(&mut part);
        histogram = histogram.times(&of_part(&tensor.select(&part), symmetry, control)?);
    }
    recheck!(histogram.total() == radix::count(&all), "the census does not count every strategy");
    Ok(Census::new(histogram.iter().map(|(score, count)| (units.value(score), count.clone()))))
}

/// Answers to the first questions of the first player, and their stabiliser.
type Root = (Vec<usize>, Vec<u32>);

fn of_part(tensor: &Tensor, symmetry: bool, control: &Control) -> Result<Histogram> {
    let last = tensor.players() - 1;
    let visits: f64 = (0..last).map(|player| tensor.scenario.log10_strategies(player)).sum();
    let answers = if last == 0 { &[] } else { tensor.scenario.answers(0) };
    let too_many = |visits: f64| {
        format!(
            "a census would visit {} strategies, past the limit of 10^11; solve --count counts the optimal ones",
            roughly(visits)
        )
    };
    require!(visits <= MAX_LOG10_VISITS + 4.0, "{}", too_many(visits));
    let singles: Vec<Vec<usize>> = (0..answers.len()).map(|question| vec![question]).collect();
    let group = if symmetry && visits > 3.0 {
        Group::find(tensor, &singles, |_, _, _| 1, 1 << 26)
    } else {
        Group::default()
    };
    let visits = visits - (group.order() as f64).log10();
    require!(visits <= MAX_LOG10_VISITS, "{}", too_many(visits));

    // The roots go deep enough to use the symmetry up, and to share the work out.
    let wanted = 10f64.powf(visits - 4.5).clamp(1.0, 1024.0) as usize;
    let mut roots: Vec<Root> = vec![(vec![], group.all())];
    for (question, &count) in answers.iter().enumerate() {
        if roots.len() >= 1 << 16
            || (roots.len() >= wanted && roots.iter().all(|root| root.1.is_empty()))
        {
            break;
        }
        let children = |(path, stabiliser): &Root| -> Vec<Root> {
            let leaders = (0..count).filter(|&answer| group.leads(stabiliser, question, answer));
            leaders
                .map(|answer| {
                    ([&path[..], &[answer]].concat(), group.fixing(stabiliser, question, answer))
                })
                .collect()
        };
        roots = roots.iter().flat_map(children).collect();
    }
    let parts = wanted.min(roots.len());
    let one = |_: &mut (), part: usize| {
        let mut products = Products::new(tensor);
        for (path, stabiliser) in roots.iter().skip(part).step_by(parts) {
            products.weight = group.orbit_size(stabiliser) as u64;
            products.enumerate(0, &tensor.scores, path, control)?;
        }
        products.multiply_out();
        Ok(Part::Done(products.histogram))
    };
    let stage = || format!("census/{}/{}/{parts}", tensor.fingerprint(), roots.len());
    control.gather(stage, parts, || (), one, Histogram::merged)?.whole()
}

struct Products<'a> {
    tensor: &'a Tensor,
    /// How many strategies the one being visited stands for.
    weight: u64,
    /// Each distinct factor, as the sorted earnings of a question's answers, and its number.
    factors: FxHashMap<Vec<u128>, u32>,
    /// Each distinct product, as its sorted factors, and how often it came up.
    pending: FxHashMap<Vec<u32>, u64>,
    scratch: (Vec<u128>, Vec<u32>),
    visited: u64,
    histogram: Histogram,
}

impl<'a> Products<'a> {
    fn new(tensor: &'a Tensor) -> Self {
        let (factors, pending, scratch, histogram) = Default::default();
        Self { tensor, weight: 1, factors, pending, scratch, visited: 0, histogram }
    }

    /// Visits the strategies of `player` that begin with `fixed`; `table` is the game from that player on.
    fn enumerate(
        &mut self,
        player: usize,
        table: &[u128],
        fixed: &[usize],
        control: &Control,
    ) -> Result<()> {
        let scenario = &self.tensor.scenario;
        if player + 1 == scenario.players() {
            self.record(table);
            self.visited += 1;
            return if self.visited.is_multiple_of(1 << 12) { control.check() } else { Ok(()) };
        }
        let (radices, width) = (scenario.answers(player), scenario.stride(player));
        let line = |question: usize, answer: usize| {
            &table[(scenario.slots_of(player, question).start + answer) * width..][..width]
        };
        let mut answers = fixed.to_vec();
        answers.resize(radices.len(), 0);
        let mut rest = vec![0; width];
        answers
            .iter()
            .enumerate()
            .for_each(|(question, &answer)| add_to(&mut rest, line(question, answer)));
        loop {
            self.enumerate(player + 1, &rest, &[], control)?;
            let Some(place) = radix::advance(&mut answers[fixed.len()..], &radices[fixed.len()..])
            else {
                return Ok(());
            };
            for question in fixed.len() + place..radices.len() {
                let before = answers[question].checked_sub(1).unwrap_or(radices[question] - 1);
                let lines = line(question, before).iter().zip(line(question, answers[question]));
                rest.iter_mut().zip(lines).for_each(|(sum, (old, new))| *sum = *sum - old + new);
            }
        }
    }

    fn record(&mut self, earned: &[u128]) {
        let (scenario, (factor, product)) = (&self.tensor.scenario, &mut self.scratch);
        let last = scenario.players() - 1;
        product.clear();
        for question in 0..scenario.answers(last).len() {
            factor.clear();
            factor.extend(&earned[scenario.slots_of(last, question)]);
            factor.sort_unstable();
            let next = self.factors.len() as u32;
            let known = self.factors.get(factor).copied();
            product
                .push(known.unwrap_or_else(|| *self.factors.entry(factor.clone()).or_insert(next)));
        }
        product.sort_unstable();
        match self.pending.get_mut(product) {
            Some(count) => *count += self.weight,
            None => _ = self.pending.insert(product.clone(), self.weight),
        }
        if self.pending.len() >= MAX_PENDING {
            self.multiply_out();
        }
    }

    fn multiply_out(&mut self) {
        let mut factors = vec![vec![]; self.factors.len()];
        self.factors.drain().for_each(|(factor, number)| factors[number as usize] = factor);
        let degree: u128 = self.tensor.ceilings().iter().sum();
        let digits: f64 = (0..self.tensor.players())
            .map(|player| self.tensor.scenario.log10_strategies(player))
            .sum();
        let products = self.pending.drain().map(|(product, count)| {
            (product.into_iter().map(|number| &factors[number as usize][..]), count)
        });
        let sum = if degree <= DENSE_DEGREE && digits < 38.0 {
            dense_sum(products, degree as usize)
        } else {
            sparse_sum(products)
        };
        self.histogram = std::mem::take(&mut self.histogram).merged(sum);
    }
}

/// For games whose strategies number less than 2^128, so that no count overflows.
fn dense_sum<'a>(
    products: impl Iterator<Item = (impl Iterator<Item = &'a [u128]>, u64)>,
    degree: usize,
) -> Histogram {
    let (mut total, mut product, mut next) = (vec![0; degree + 1], vec![], vec![]);
    for (factors, count) in products {
        product.clear();
        product.push(u128::from(count));
        let mut lowest = 0;
        for factor in factors {
            next.clear();
            next.resize(product.len() + (factor[factor.len() - 1] - factor[0]) as usize, 0);
            factor
                .iter()
                .for_each(|score| add_to(&mut next[(score - factor[0]) as usize..], &product));
            lowest += factor[0] as usize;
            std::mem::swap(&mut product, &mut next);
        }
        add_to(&mut total[lowest..], &product);
    }
    (0..).zip(total).collect()
}

fn sparse_sum<'a>(
    products: impl Iterator<Item = (impl Iterator<Item = &'a [u128]>, u64)>,
) -> Histogram {
    products.fold(Histogram::default(), |total, (factors, count)| {
        let times = |product: Histogram, factor: &[u128]| {
            product.times(&factor.iter().map(|&score| (score, 1u8)).collect())
        };
        total.merged(factors.fold(Histogram::from_iter([(0, BigUint::from(count))]), times))
    })
}
