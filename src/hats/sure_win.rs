//! Whether some strategy wins every colouring: reductions, then a portfolio of searches.

use std::collections::BTreeSet;

use num_traits::{One, Zero};

use super::bounds::{shearer, upper_bound, without_leaves};
use super::game::{Deal, Hats};
use super::refute::{Attempt, Refuter};
use crate::base::control::Control;
use crate::base::error::{Result, recheck};
use crate::base::exact::{Rational, integer, ratio};
use crate::base::outcome::Strategy;
use crate::cover::{Answer, Cover, Formula, Pace, Prover, Rule, STEPS_PER_CONFLICT, Seeker};

/// The most sets of each size that are looked through for a winning subgraph, and the most kept.
const MAX_SETS: usize = 2000;
const MAX_SUBGAMES: usize = 24;
/// The SAT solver takes on games with at most this many literals in their clauses.
const MAX_FORMULA: usize = 1 << 22;
/// What adding two fractions costs, in the steps of a [`Pace`].
const FRACTION_COST: usize = 16;

const OUT_OF_TIME: Finding = Finding::Unknown("not settled in the time given");

pub enum Finding {
    /// These players win by themselves with this strategy, which has been checked.
    Win {
        players: Vec<usize>,
        strategy: Strategy,
        reason: String,
    },
    Loss(String),
    Unknown(&'static str),
}

pub fn sure_win(game: &Hats, control: &Control) -> Result<Finding> {
    let finding = settle(game, control);
    if let Finding::Win { players, strategy, .. } = &finding {
        recheck!(
            game.induced(players).score_plainly(strategy).lost == 0,
            "a winning table loses a colouring"
        );
    }
    Ok(finding)
}

fn settle(game: &Hats, control: &Control) -> Finding {
    if let Some(reason) = bounded(game, None, control) {
        return Finding::Loss(reason);
    }
    let mut pace = Pace::new(control);
    if pace.spend(game.graph.sees.iter().map(Vec::len).sum()).is_none() {
        return OUT_OF_TIME;
    }
    let (cores, reduction) = cores(game);
    let (mut reasons, mut open) = (BTreeSet::new(), vec![]);
    for players in cores {
        if pace.spend(players.len().pow(2)).is_none() {
            return OUT_OF_TIME;
        }
        if let Some(win) = clique(game, &players, &mut pace) {
            return win;
        }
        let mut core = Target::new(game, players);
        if game.deal == Deal::Proper {
            core.prepare(control);
        }
        match bounded(&core.game, core.searches.as_ref().map(|searches| &searches.0), control) {
            Some(reason) => _ = reasons.insert(reason),
            None => open.push(core),
        }
    }
    let mut subgames = None;
    for round in 12..48 {
        let steps = 1u64 << round;
        for mut core in std::mem::take(&mut open) {
            if control.stopped() {
                return OUT_OF_TIME;
            }
            match core.seek(steps, control).or_else(|| core.prove(steps, control)) {
                Some(Finding::Loss(reason)) => _ = reasons.insert(reason),
                Some(win) => return win,
                None => open.push(core),
            }
        }
        if open.is_empty() {
            return Finding::Loss(format!("{reduction}{}", Vec::from_iter(reasons).join("; ")));
        }
        if control.stopped() {
            break;
        }
        let searchable = open.iter().any(|core| core.game.is_searchable());
        if round >= 14 || !searchable {
            let subgames: &mut Vec<Target> = subgames.get_or_insert_with(|| {
                open.iter().flat_map(|core| promising_subgames(game, core, control)).collect()
            });
            let share = steps / subgames.len().max(2) as u64;
            if let Some(win) = subgames.iter_mut().find_map(|subgame| subgame.seek(share, control))
            {
                return win;
            }
            let is_exhausted = subgames.is_empty() && open.iter().all(|core| core.hopeless);
            if !searchable && is_exhausted && !control.stopped() {
                return Finding::Unknown(
                    "there are too many colourings to search, and no bound applies",
                );
            }
        }
    }
    OUT_OF_TIME
}

fn bounded(game: &Hats, cover: Option<&Cover>, control: &Control) -> Option<String> {
    let (bound, argument) = upper_bound(game, cover, control);
    (!bound.is_one()).then(|| format!("{argument}: no strategy wins more than {bound}"))
}

/// Sets of players such that the game is won if and only if one of them wins by itself.
///
/// With one right guess needed, an adversary beats each component on its own. If every colouring
/// is dealt, it can take the strong components in turn, starting from those that see no other.
fn cores(game: &Hats) -> (Vec<Vec<usize>>, &'static str) {
    if game.rule != Rule::AtLeast(1) {
        return (vec![(0..game.players()).collect()], "");
    }
    let mut cores = if game.deal == Deal::All {
        game.graph.strong_components()
    } else {
        game.graph.components()
    };
    for core in cores.iter_mut().filter(|_| game.deal == Deal::All) {
        *core = without_leaves(&game.induced(core)).into_iter().map(|index| core[index]).collect();
    }
    let pruned = cores.iter().map(Vec::len).sum::<usize>() < game.players();
    let reduction = match (cores.len() > 1, pruned) {
        (true, true) => "in each component, without its leaves, ",
        (true, false) => "in each component, ",
        (false, true) => "without the leaves, ",
        (false, false) => "",
    };
    (cores, reduction)
}

/// A clique among `players` whose chances of being right add up to enough for the sum strategy.
fn clique(game: &Hats, players: &[usize], pace: &mut Pace) -> Option<Finding> {
    fn grow(
        game: &Hats,
        clique: &mut Vec<usize>,
        missing: &Rational,
        candidates: &[usize],
        steps: &mut usize,
        pace: &mut Pace,
    ) -> bool {
        let chance = |&player: &usize| ratio(game.guesses[player], game.colors[player]);
        if *missing <= Rational::zero() {
            return game.induced(clique).is_searchable();
        }
        if pace.spend(FRACTION_COST * candidates.len()).is_none() {
            return false;
        }
        let mut within_reach: Rational = candidates.iter().map(chance).sum();
        for (index, &next) in candidates.iter().enumerate() {
            *steps += candidates.len();
            if within_reach < *missing || *steps > 1 << 18 {
                break;
            }
            within_reach -= chance(&next);
            let mutual =
                |&other: &usize| game.graph.has_arc(next, other) && game.graph.has_arc(other, next);
            clique.push(next);
            if grow(
                game,
                clique,
                &(missing - chance(&next)),
                &candidates[index + 1..].iter().copied().filter(mutual).collect::<Vec<_>>(),
                steps,
                pace,
            ) {
                return true;
            }
            clique.pop();
        }
        false
    }
    let mut clique = vec![];
    (game.rule != Rule::Pass
        && grow(game, &mut clique, &integer(game.rule.needed()), players, &mut 0, pace))
    .then_some(())?;
    let reason = format!("the sum strategy on the clique {clique:?}");
    Some(Finding::Win { strategy: game.induced(&clique).sum_strategy()?, players: clique, reason })
}

/// Small connected subgames that no bound rules out. If one of them wins, the game does.
fn promising_subgames(game: &Hats, core: &Target, control: &Control) -> Vec<Target> {
    if control.stopped() {
        return vec![];
    }
    let graph = &core.game.graph;
    let neighbours = graph.undirected().sees;
    let (mut found, mut tried): (Vec<Target>, Vec<Hats>) = (vec![], vec![]);
    let mut sets: Vec<Vec<usize>> = (0..neighbours.len()).map(|player| vec![player]).collect();
    for _ in (2..neighbours.len().min(13)).take_while(|_| game.rule != Rule::Pass) {
        let grown = sets.iter().flat_map(|set| {
            let outside = set
                .iter()
                .flat_map(|&player| &neighbours[player])
                .filter(|next| !set.contains(next));
            outside.map(|&next| {
                BTreeSet::from_iter(set.iter().copied().chain([next]))
                    .into_iter()
                    .collect::<Vec<_>>()
            })
        });
        sets = grown
            .take(64 * MAX_SETS)
            .take_while(|_| !control.stopped())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        // Dense sets are the likeliest to win.
        sets.sort_by_cached_key(|set| {
            let seen = |&from: &usize| set.iter().filter(|&&to| graph.has_arc(from, to)).count();
            std::cmp::Reverse(if control.stopped() { 0 } else { set.iter().map(seen).sum() })
        });
        sets.truncate(MAX_SETS);
        for set in &sets {
            let subgame = core.game.induced(set);
            if found.len() == MAX_SUBGAMES || control.stopped() {
                return found;
            }
            if subgame.is_searchable() && cores(&subgame).1.is_empty() && !tried.contains(&subgame)
            {
                found.extend(bounded(&subgame, None, control).is_none().then(|| {
                    Target::new(game, set.iter().map(|&index| core.players[index]).collect())
                }));
                tried.push(subgame);
            }
        }
    }
    found
}

/// The searches on the game among some of the players.
struct Target {
    players: Vec<usize>,
    is_whole: bool,
    game: Hats,
    searches: Option<(Cover, Seeker, Vec<Vec<usize>>)>,
    prover: Option<Prover>,
    refuter: Refuter,
    /// Whether the exhaustive proofs have nothing more to offer.
    hopeless: bool,
}

impl Target {
    fn new(whole: &Hats, players: Vec<usize>) -> Self {
        let (game, is_whole) = (whole.induced(&players), players.len() == whole.players());
        Self {
            players,
            is_whole,
            game,
            searches: None,
            prover: None,
            refuter: Refuter::default(),
            hopeless: false,
        }
    }

    /// Sets up the searches, unless the game is too large or the work is stopped.
    fn prepare(&mut self, control: &Control) {
        if self.searches.is_none()
            && let Some(cover) = self.game.cover(control)
        {
            let seeker = Seeker::new(&cover);
            self.searches = Some((cover, seeker, self.game.automorphisms()));
        }
    }

    fn win(&self) -> Option<Finding> {
        let (_, seeker, _) = self.searches.as_ref().filter(|searches| searches.1.lost == 0)?;
        let place = if self.is_whole {
            String::new()
        } else {
            format!(", on the subgraph {:?}", self.players)
        };
        Some(Finding::Win {
            players: self.players.clone(),
            strategy: self.game.strategy_of(&seeker.best),
            reason: format!("{}{place}", seeker.found_by),
        })
    }

    fn seek(&mut self, steps: u64, control: &Control) -> Option<Finding> {
        self.prepare(control);
        let (cover, seeker, automorphisms) = self.searches.as_mut()?;
        seeker.seek(cover, |attempt| self.game.imposed(automorphisms, attempt), steps, 0, control);
        self.win()
    }

    fn prove(&mut self, steps: u64, control: &Control) -> Option<Finding> {
        control.check().ok()?;
        match self.refuter.refute(&self.game, steps, control) {
            Attempt::Lost(reason) => return Some(Finding::Loss(reason)),
            attempt => self.hopeless = attempt == Attempt::Hopeless,
        }
        // Loading the formula should not cost more than the round's local search did.
        let (cover, seeker, _) = self
            .searches
            .as_mut()
            .filter(|searches| searches.0.literals.len() <= MAX_FORMULA.min(steps as usize / 4))?;
        if self.prover.is_none() {
            self.prover = Some(Prover::new(strengthened(&self.game, cover, control)?, control));
        }
        let prover = self.prover.as_mut()?;
        match prover.ask(cover, 0, steps / STEPS_PER_CONFLICT) {
            Answer::Impossible => {
                return Some(Finding::Loss("the SAT solver, with symmetry breaking".to_owned()));
            }
            Answer::Found(choice) => seeker.offer(cover, choice, || "the SAT solver".to_owned()),
            Answer::Unknown => {}
        }
        self.win()
    }
}

/// The formula for a sure win, with its symmetries broken, or `None` if stopped.
///
/// Where Shearer's bound is exactly 0, every step of it must be tight: on a colouring where the
/// last player and a neighbour are both right, so is somebody who is not a neighbour. Any player
/// can be put last, which gives the solver many short clauses.
fn strengthened(game: &Hats, cover: &Cover, control: &Control) -> Option<Formula> {
    let mut formula = Formula::new(cover, 0, control)?;
    let neighbours = game.graph.undirected().sees;
    for last in (0..game.players()).filter(|_| game.is_plain()) {
        control.check().ok()?;
        if shearer(game, Some(last), control).is_some_and(|lost| lost.is_zero()) {
            let apart: Vec<usize> = (0..game.players())
                .filter(|other| *other != last && !neighbours[last].contains(other))
                .collect();
            for (input, &neighbour) in cover
                .inputs()
                .flat_map(|input| neighbours[last].iter().map(move |neighbour| (input, neighbour)))
            {
                formula.forbid_pair(
                    [input[last], input[neighbour]],
                    apart.iter().map(|&other| input[other]),
                );
            }
        }
    }
    formula.break_symmetries(game.symmetries(), control)?;
    Some(formula)
}
