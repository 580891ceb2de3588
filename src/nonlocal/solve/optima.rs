//! Counting and listing the strategies that reach a proved optimum.

use num_bigint::BigUint;

use super::plan::{Parts, Plan};
use super::reduce::Copies;
use super::search::{Goal, Search, Settings};
use super::tree::Tree;
use super::walk::{GaveUp, Walk};
use crate::base::control::{Control, Part};
use crate::base::error::{Error, Result};
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::nonlocal::tensor::Tensor;

/// The number of joint strategies that score `optimum`, each answer counted `copies` times.
pub fn count(
    tensor: &Tensor,
    copies: &Copies,
    optimum: u128,
    settings: Settings,
) -> Result<BigUint> {
    if tensor.players() == 1 {
        let ways = |(best, copies): (Vec<usize>, &Vec<u64>)| {
            best.iter().map(|&answer| copies[answer] as usize).sum()
        };
        return Ok(radix::count(
            &best_answers(tensor).zip(&copies[0]).map(ways).collect::<Vec<_>>(),
        ));
    }
    let control = settings.control;
    let mut search = Search::new(tensor, Goal { floor: optimum, ..Goal::BEST }, settings);
    let (plan, parts) =
        cut(&mut search, &|player, question, answer| copies[player][question][answer], control)?;
    let (tree, inner) = (&search.tree, Settings { control: &control.aside(), ..settings });
    let one = |_: &mut (), part| {
        let mut total = BigUint::ZERO;
        for_each_table(tree, &plan, &parts, part, control, &mut |table, orbit| {
            let own: Vec<usize> = table
                .iter()
                .zip(&copies[0])
                .map(|(&answer, copies)| copies[answer] as usize)
                .collect();
            total += count(&tensor.after(table), &copies[1..], optimum, inner)?
                * radix::count(&own)
                * orbit;
            Ok(())
        })?;
        Ok(Part::Done(total))
    };
    control
        .gather(
            || format!("count/{}/{}", plan.fingerprint(tree), parts.count),
            parts.count,
            || (),
            one,
            |a, b| a + b,
        )?
        .whole()
}

/// Visits `fixed`, extended by each joint strategy that scores `optimum`.
pub fn for_each(
    tensor: &Tensor,
    optimum: u128,
    settings: Settings,
    fixed: &mut Strategy,
    visit: &mut dyn FnMut(&Strategy) -> Result<()>,
) -> Result<()> {
    if tensor.players() == 1 {
        let best: Vec<Vec<usize>> = best_answers(tensor).collect();
        let (ties, mut picks): (Vec<usize>, _) =
            (best.iter().map(Vec::len).collect(), vec![0; best.len()]);
        loop {
            settings.control.check()?;
            fixed.push(best.iter().zip(&picks).map(|(answers, &pick)| answers[pick]).collect());
            visit(fixed)?;
            fixed.pop();
            if radix::advance(&mut picks, &ties).is_none() {
                return Ok(());
            }
        }
    }
    let mut search = Search::new(tensor, Goal { floor: optimum, ..Goal::BEST }, settings);
    let (plan, parts) = cut(&mut search, &|_, _, _| 1, settings.control)?;
    (0..parts.count).try_for_each(|part| {
        for_each_table(&search.tree, &plan, &parts, part, settings.control, &mut |table, _| {
            fixed.push(table.to_vec());
            for_each(&tensor.after(table), optimum, settings, fixed, visit)?;
            fixed.pop();
            Ok(())
        })
    })
}

/// All the best answers to each question of a lone player.
fn best_answers(tensor: &Tensor) -> impl Iterator<Item = Vec<usize>> {
    (0..tensor.scenario.answers(0).len()).map(|question| {
        let own = &tensor.scores[tensor.scenario.slots_of(0, question)];
        let top = own.iter().max();
        (0..own.len()).filter(|&answer| Some(&own[answer]) == top).collect()
    })
}

fn cut(
    search: &mut Search,
    copies: &dyn Fn(usize, usize, usize) -> u64,
    control: &Control,
) -> Result<(Plan, Parts)> {
    let plan = search.prepare(Some(copies))?.ok_or_else(Error::stopped)?;
    let parts = Parts::new(&plan, &mut Walk::new(&search.tree, control))
        .map_err(|GaveUp| Error::stopped())?;
    Ok((plan, parts))
}

/// Visits one optimal table of the first player from each orbit in a part, with the orbit's size.
/// Several passes may meet a table; it belongs to the first.
fn for_each_table(
    tree: &Tree,
    plan: &Plan,
    parts: &Parts,
    part: usize,
    control: &Control,
    visit: &mut dyn FnMut(&[usize], usize) -> Result<()>,
) -> Result<()> {
    let (mut walk, mut checker) = (Walk::new(tree, control), Walk::new(tree, control));
    walk.target = plan.target;
    let (mut failure, mut children) = (None, vec![]);
    let mut meets = |pass: usize, answers: &[usize]| -> std::result::Result<bool, GaveUp> {
        let pass = &parts.passes[pass];
        let path: Vec<usize> = pass.blocks.iter().map(|&block| answers[block]).collect();
        let mut score = 0;
        for (depth, &block) in pass.blocks.iter().enumerate() {
            checker.go_to(&pass.blocks, &path[..depth]);
            checker.expand(depth, block, score, pass.shares[depth], &mut children)?;
            let Some(child) = children.iter().find(|child| child.answer == path[depth]) else {
                return Ok(false);
            };
            score = child.score;
        }
        Ok(true)
    };
    let searched = parts.roots(part).try_for_each(|(index, root)| {
        let pass = &parts.passes[*index];
        walk.search(pass, root, &mut |walk, _| {
            let mut answers = walk.path.clone();
            answers.rotate_right(pass.blocks[0]);
            for earlier in 0..*index {
                if meets(earlier, &answers)? {
                    return Ok(());
                }
            }
            failure = visit(&tree.table(&pass.blocks, &walk.path), walk.orbit_size()).err();
            if failure.is_some() { Err(GaveUp) } else { Ok(()) }
        })
    });
    searched.map_err(|GaveUp| failure.unwrap_or_else(Error::stopped))
}
