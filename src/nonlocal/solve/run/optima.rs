//! Counting and listing the first player's tables that reach a plan's target, a proved optimum.

use num_bigint::BigUint;
use serde::Serialize;

use super::parts::Parts;
use super::walk::{GaveUp, Walk};
use crate::base::control::{Control, Pace};
use crate::base::error::{Error, Result};
use crate::base::job::{Job, Part};
use crate::base::radix;
use crate::nonlocal::presolve::Copies;
use crate::nonlocal::solve::plan::Pass;

/// The number of optimal joint strategies, each answer counted `copies` times.
pub fn count(parts: &Parts, copies: &[Copies], control: &Control) -> Result<BigUint> {
    control.gather(&CountJob { parts, copies })?.whole()
}

#[derive(Serialize)]
struct CountJob<'a> {
    parts: &'a Parts<'a>,
    copies: &'a [Copies],
}

// The first release's records of counts are never used: some are wrong.
impl Job for CountJob<'_> {
    const METHOD: (&'static str, u32) = ("nonlocal count", 2);
    type Output = BigUint;

    fn parts(&self) -> usize {
        self.parts.count
    }

    fn compute(&self, part: usize, _: &Control) -> Result<Part<BigUint>> {
        let Parts { tree, plan, .. } = self.parts;
        let (own_copies, other_copies) = self.copies.split_first().expect("a game has a player");
        let copies_of = |(question, answer): (usize, &usize)| {
            own_copies.of(tree.tensor.scenario.slots_of(0, question).start + answer) as usize
        };
        let mut total = BigUint::ZERO;
        for_each_optimal_table(self.parts, part, &mut |table, orbit| {
            let rest = tree.tensor.after(table);
            let responses = tree.context.others.count_rest(&rest, other_copies, plan.target)?;
            let copies: Vec<usize> = table.iter().enumerate().map(copies_of).collect();
            total += responses * radix::count(&copies) * orbit;
            Ok(())
        })?;
        Ok(Part::Done(total))
    }

    fn merge(earlier: BigUint, later: BigUint) -> BigUint {
        earlier + later
    }
}

/// Visits one optimal table of the first player from each orbit in a part, with the orbit's size.
///
/// Several passes may meet a table, and it belongs to the first of them. Automorphisms keep every
/// block in place, so the tables of one orbit all belong to the same pass.
pub fn for_each_optimal_table(
    parts: &Parts,
    part: usize,
    visit: &mut dyn FnMut(&[usize], usize) -> Result<()>,
) -> Result<()> {
    let Parts { tree, plan, passes, .. } = parts;
    let mut walk = Walk::new(tree, plan.target, u64::MAX);
    // A second walk tries the earlier passes, as the first must stay where it is.
    let mut checker = Walk::new(tree, plan.target, u64::MAX);
    // A walk that ends early says only that it gave up, so a visitor's error is kept here.
    let mut failure = None;
    let mut pace = Pace::new(tree.context.control, tree.context.tuning.check_every);
    let searched = parts.roots(part).try_for_each(|root| {
        let pass = &passes[root.pass];
        walk.search(pass, &root.node, &mut |walk, _| {
            // A visit adds up a line of the tensor for each question, which the walk does not see.
            if pace.must_stop(tree.tensor.scores.len() as u64) {
                return Err(GaveUp);
            }
            let mut by_block = walk.path().to_vec();
            by_block.rotate_right(pass.blocks[0]);
            for earlier in &passes[..root.pass] {
                if meets(earlier, &by_block, &mut checker)? {
                    return Ok(());
                }
            }
            let table = tree.table(&pass.blocks, walk.path());
            visit(&table, walk.orbit_size()).map_err(|error| {
                failure = Some(error);
                GaveUp
            })
        })
    });
    searched.map_err(|GaveUp| failure.unwrap_or_else(Error::stopped))
}

/// Whether `pass` meets the optimal table with these joint answers `by_block`. No sound bound on
/// the rest cuts an optimal table off, so only the shares decide.
fn meets(pass: &Pass, by_block: &[usize], walk: &mut Walk) -> std::result::Result<bool, GaveUp> {
    let path: Vec<usize> = pass.blocks.iter().map(|&block| by_block[block]).collect();
    let mut children = vec![];
    let mut score = 0;
    for (depth, &block) in pass.blocks.iter().enumerate() {
        walk.go_to(&pass.blocks, &path[..depth]);
        walk.expand(block, score, pass.shares[depth], &mut children)?;
        let Some(child) = children.iter().find(|child| child.answer == path[depth]) else {
            return Ok(false);
        };
        score = child.score;
    }
    Ok(true)
}
