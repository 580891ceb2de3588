//! A covering problem in conjunctive normal form. Literal `l` is variable `l + 1`.

use std::io::{self, Write};

use super::{Cover, Pace, Rule, Symmetry};
use crate::base::control::Control;

/// A lex-leader constraint compares at most this many variables; later ones prune little.
const LEADER_LENGTH: usize = 100;

pub struct Formula {
    pub variables: i32,
    /// Clauses as in DIMACS, each ended by 0.
    pub clauses: Vec<i32>,
    /// `too_many[k]` holds if more than `k` inputs are lost.
    pub too_many: Vec<i32>,
}

pub fn variable(literal: usize) -> i32 {
    literal as i32 + 1
}

impl Formula {
    /// Satisfiable if and only if some choice loses at most `most_lost` inputs. `None` if stopped.
    pub fn new(cover: &Cover, most_lost: usize, control: &Control) -> Option<Self> {
        Self::with_classes(cover, most_lost, |input| input, control)
    }

    /// The same, where lost inputs of one `class` count as one. Classes are numbered from 0.
    pub fn with_classes(
        cover: &Cover,
        most_lost: usize,
        class: impl Fn(usize) -> usize,
        control: &Control,
    ) -> Option<Self> {
        let mut pace = Pace::new(control);
        let mut formula =
            Self { variables: cover.literal_count() as i32, clauses: vec![], too_many: vec![] };
        let mut speaks = vec![];
        for (cell, &picks) in cover.picks.iter().enumerate() {
            let own: Vec<i32> = cover.literals_of(cell).map(variable).collect();
            pace.spend(own.len().pow(2))?;
            formula.at_most(&own, picks, None);
            let silent = (cover.rule == Rule::Pass).then(|| {
                let guesses = formula.fresh();
                own.iter().for_each(|&value| formula.add([-value, guesses]));
                speaks.push(guesses);
                -guesses
            });
            formula.at_least(&own, picks, silent);
        }
        let (owners, mut excuses) = (cover.owners(), vec![]);
        for (index, input) in cover.inputs().enumerate() {
            pace.spend(input.len())?;
            while most_lost > 0 && excuses.len() <= class(index) {
                excuses.push(formula.fresh());
            }
            let excuse = excuses.get(class(index)).copied();
            let right: Vec<i32> = input.iter().map(|&literal| variable(literal as usize)).collect();
            formula.at_least(&right, cover.rule.needed() as usize, excuse);
            for (&literal, &right) in input.iter().zip(&right).filter(|_| cover.rule == Rule::Pass)
            {
                formula.add(
                    [-speaks[owners[literal as usize] as usize], right].into_iter().chain(excuse),
                );
            }
        }
        formula.too_many = formula.count(&excuses, most_lost + 1);
        if let Some(&over) = formula.too_many.get(most_lost) {
            formula.add([-over]);
        }
        Some(formula)
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.clauses.extend(clause);
        self.clauses.push(0);
    }

    /// Adds that the first two literals are not both right unless one of the others is.
    pub fn forbid_pair(&mut self, pair: [u32; 2], unless: impl Iterator<Item = u32>) {
        let right = |literal: u32| variable(literal as usize);
        self.add(pair.map(|literal| -right(literal)).into_iter().chain(unless.map(right)));
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    fn at_least(&mut self, literals: &[i32], count: usize, unless: Option<i32>) {
        match literals.len().checked_sub(count) {
            None => self.add(unless),
            Some(_) if count == 1 => self.add(literals.iter().copied().chain(unless)),
            Some(spare) => self.at_most(
                &literals.iter().map(|literal| -literal).collect::<Vec<_>>(),
                spare,
                unless,
            ),
        }
    }

    fn at_most(&mut self, literals: &[i32], count: usize, unless: Option<i32>) {
        if count == 1 {
            for (index, first) in literals.iter().enumerate() {
                literals[..index]
                    .iter()
                    .for_each(|second| self.add([-first, -second].into_iter().chain(unless)));
            }
        } else if let Some(&over) = self.count(literals, count + 1).get(count) {
            self.add([-over].into_iter().chain(unless));
        }
    }

    /// A totalizer: output `k`, below `cap`, holds if more than `k` of the literals do.
    fn count(&mut self, literals: &[i32], cap: usize) -> Vec<i32> {
        if literals.len() <= 1 {
            return literals.to_vec();
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let (left, right) = (self.count(left, cap), self.count(right, cap));
        let sums: Vec<i32> = (0..cap.min(left.len() + right.len())).map(|_| self.fresh()).collect();
        for i in 0..=left.len() {
            for j in (0..=right.len()).filter(|j| (1..=sums.len()).contains(&(i + j))) {
                let given = i
                    .checked_sub(1)
                    .map(|i| -left[i])
                    .into_iter()
                    .chain(j.checked_sub(1).map(|j| -right[j]));
                self.add(given.chain([sums[i + j - 1]]));
            }
        }
        sums
    }

    /// Keeps only choices that are lexicographically no less than their image. The greatest of
    /// each orbit satisfies all such constraints at once, so satisfiability does not change.
    pub fn break_symmetry(&mut self, symmetry: &Symmetry) {
        let pairs = symmetry.iter().enumerate().map(|(from, &to)| (from, to as usize));
        // The second half of a swap repeats the first half's comparison.
        let telling =
            pairs.filter(|&(from, to)| to > from || (to < from && symmetry[to] as usize != from));
        let mut equal_so_far = None;
        for (from, to) in telling.take(LEADER_LENGTH) {
            let (own, image, equal) = (variable(from), variable(to), self.fresh());
            for clause in [[own, -image], [own, equal], [-image, equal]] {
                self.add(clause.into_iter().chain(equal_so_far.map(|equal: i32| -equal)));
            }
            equal_so_far = Some(equal);
        }
    }

    /// Breaks each symmetry in turn. `None` if stopped.
    pub fn break_symmetries(
        &mut self,
        symmetries: impl IntoIterator<Item = Symmetry>,
        control: &Control,
    ) -> Option<()> {
        let mut pace = Pace::new(control);
        for symmetry in symmetries {
            pace.spend(symmetry.len())?;
            self.break_symmetry(&symmetry);
        }
        Some(())
    }

    pub fn each_clause(&self) -> impl Iterator<Item = &[i32]> {
        self.clauses
            .split_inclusive(|&literal| literal == 0)
            .map(|clause| &clause[..clause.len() - 1])
    }

    pub fn write_dimacs(&self, comments: &[String], to: &mut impl Write) -> io::Result<()> {
        comments
            .iter()
            .flat_map(|comment| comment.lines())
            .try_for_each(|line| writeln!(to, "c {line}"))?;
        writeln!(to, "p cnf {} {}", self.variables, self.each_clause().count())?;
        self.clauses.iter().try_for_each(|&literal| {
            if literal == 0 { writeln!(to, "0") } else { write!(to, "{literal} ") }
        })
    }
}
