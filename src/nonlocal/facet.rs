//! Whether an inequality is a facet of the local polytope, by the exact rank of its optima.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use serde::Serialize;

use super::game::Nonlocal;
use super::solve::for_each_optimum;
use super::tensor::Tensor;
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result, require};
use crate::base::exact::grouped;
use crate::base::outcome::Strategy;

const MAX_DIMENSION: usize = 2000;

/// The face of the local polytope on which an inequality is tight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Facet {
    /// Whether the face has one dimension less than the polytope.
    pub facet: bool,
    /// The dimension of the affine hull of the optimal strategies.
    pub face_dimension: usize,
    /// The dimension of the local polytope.
    pub polytope_dimension: usize,
}

pub fn facet(game: &Nonlocal, control: &Control) -> Result<Facet> {
    let axes = game
        .scenario
        .all_answers()
        .iter()
        .map(|own| 1 + own.iter().map(|answers| answers - 1).sum::<usize>());
    let length: usize = axes.product();
    require!(
        length <= MAX_DIMENSION + 1,
        "the local polytope has dimension {}; the limit is 2,000",
        grouped(length - 1)
    );
    let face = |rank: usize| Facet {
        facet: rank + 1 == length,
        face_dimension: rank - 1,
        polytope_dimension: length - 1,
    };
    // Unless every strategy is optimal, the optima lie in a hyperplane and the rank can stop there.
    let mut opposite = game.clone();
    opposite.minimize ^= true;
    let value = |game: &Nonlocal| {
        super::solve::solve(game, Default::default(), &control.aside())
            .map(|solution| solution.value)
    };
    if Tensor::of(game).0.scores.iter().all(|&score| score == 0)
        || value(game)? == value(&opposite)?
    {
        control.check()?;
        return Ok(face(length));
    }
    let mut complement = Complement::new(length);
    let listed = for_each_optimum(game, control, |strategy| {
        complement.add(&vertex(game, strategy));
        if complement.normals.len() == 1 { Err(Error::stopped()) } else { Ok(()) }
    });
    match listed {
        Err(error) if error.kind() != ErrorKind::Stopped || complement.normals.len() > 1 => {
            Err(error)
        }
        _ => Ok(face(length - complement.normals.len())),
    }
}

/// The Collins-Gisin coordinates, with the leading 1, in which a strategy's vertex has a 1.
fn vertex(game: &Nonlocal, strategy: &Strategy) -> Vec<usize> {
    let mut ones = vec![0];
    for (table, answers) in strategy.iter().zip(game.scenario.all_answers()) {
        let (mut own, mut length) = (vec![0], 1);
        for (&answer, &count) in table.iter().zip(answers) {
            own.extend((answer + 1 < count).then_some(length + answer));
            length += count - 1;
        }
        ones =
            ones.iter().flat_map(|place| own.iter().map(move |one| place * length + one)).collect();
    }
    ones
}

/// An integer basis of the vectors that are orthogonal to every vertex so far.
struct Complement {
    normals: Vec<Vec<BigInt>>,
}

impl Complement {
    fn new(length: usize) -> Self {
        Self {
            normals: (0..length)
                .map(|axis| (0..length).map(|place| u8::from(place == axis).into()).collect())
                .collect(),
        }
    }

    fn add(&mut self, ones: &[usize]) {
        let mut products: Vec<BigInt> =
            self.normals.iter().map(|normal| ones.iter().map(|&one| &normal[one]).sum()).collect();
        let moved = (0..products.len()).filter(|&index| !products[index].is_zero());
        let Some(pivot) = moved.min_by_key(|&index| products[index].magnitude()) else { return };
        let (pivot, scale) = (self.normals.swap_remove(pivot), products.swap_remove(pivot));
        for (normal, product) in
            self.normals.iter_mut().zip(products).filter(|(_, product)| !product.is_zero())
        {
            let mut common = BigInt::zero();
            for (entry, step) in normal.iter_mut().zip(&pivot) {
                *entry = &*entry * &scale - step * &product;
                if !common.is_one() {
                    common = common.gcd(entry);
                }
            }
            if !common.is_one() {
                normal.iter_mut().for_each(|entry| *entry /= &common);
            }
        }
    }
}
