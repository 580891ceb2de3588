//! The searches on the game among some of the players, which keep their state between rounds.

use num_traits::Zero;

use super::Finding;
use crate::base::control::Control;
use crate::cover::{Answer, Cover, Formula, HAS_PROVER, Prover, STEPS_PER_CONFLICT, Seeker};
use crate::hats::bounds::shearer;
use crate::hats::game::Hats;
use crate::hats::refute::{Attempt, Refuter};

/// The SAT solver takes on games with at most this many literals in their clauses.
const MAX_FORMULA: usize = 1 << 22;
/// What loading one of those literals costs, in steps of local search.
const STEPS_PER_LITERAL: usize = 4;

/// A core or a subgame, and the work on it so far.
pub struct Target {
    /// The players, by their numbers in the whole game.
    pub players: Vec<usize>,
    /// The game among them.
    pub game: Hats,
    /// Whether the [`Refuter`] has nothing more to offer.
    pub is_beyond_refuter: bool,
    is_whole_game: bool,
    prepared: Option<Prepared>,
    prover: Option<Prover>,
    refuter: Refuter,
}

/// What the local search needs.
struct Prepared {
    cover: Cover,
    seeker: Seeker,
    automorphisms: Vec<Vec<usize>>,
}

impl Target {
    /// The game among `players`, who are ascending. Nothing costly is done yet.
    pub fn new(whole: &Hats, players: Vec<usize>) -> Self {
        Self {
            game: whole.induced(&players),
            is_whole_game: players.len() == whole.players(),
            players,
            is_beyond_refuter: false,
            prepared: None,
            prover: None,
            refuter: Refuter::default(),
        }
    }

    /// Sets up the searches, unless the game is too large or the work is stopped.
    pub fn prepare(&mut self, control: &Control) {
        if self.prepared.is_none()
            && let Some(cover) = self.game.cover(control)
        {
            let seeker = Seeker::new(&cover);
            let automorphisms = self.game.automorphisms();
            self.prepared = Some(Prepared { cover, seeker, automorphisms });
        }
    }

    /// The game as a covering problem, once it has been prepared.
    pub fn cover(&self) -> Option<&Cover> {
        self.prepared.as_ref().map(|prepared| &prepared.cover)
    }

    /// Looks for a win with about `steps` steps of local search.
    pub fn seek(&mut self, steps: u64, control: &Control) -> Option<Finding> {
        self.prepare(control);
        let Prepared { cover, seeker, automorphisms } = self.prepared.as_mut()?;
        let imposed = |attempt| self.game.imposed(automorphisms, attempt);
        seeker.seek(cover, imposed, steps, 0, control);
        self.win()
    }

    /// Gives the refuter, and then the SAT solver, about as long as `steps` steps of local search.
    pub fn prove(&mut self, steps: u64, control: &Control) -> Option<Finding> {
        control.check().ok()?;
        match self.refuter.refute(&self.game, steps, control) {
            Attempt::Lost(reason) => return Some(Finding::Loss(reason)),
            Attempt::OutOfBudget => self.is_beyond_refuter = false,
            Attempt::Hopeless => self.is_beyond_refuter = true,
        }
        if HAS_PROVER { self.ask_prover(steps, control) } else { None }
    }

    fn ask_prover(&mut self, steps: u64, control: &Control) -> Option<Finding> {
        let Prepared { cover, seeker, .. } = self.prepared.as_mut()?;
        // Loading the formula should not cost more than the round's local search did.
        if cover.literals.len() > MAX_FORMULA.min(steps as usize / STEPS_PER_LITERAL) {
            return None;
        }
        if self.prover.is_none() {
            let formula = strengthened_formula(&self.game, cover, control)?;
            self.prover = Some(Prover::new(formula, control));
        }
        match self.prover.as_mut()?.ask(cover, 0, steps / STEPS_PER_CONFLICT) {
            Answer::Impossible => {
                return Some(Finding::Loss("the SAT solver, with symmetry breaking".to_owned()));
            }
            Answer::Found(choice) => seeker.offer(cover, choice, || "the SAT solver".to_owned()),
            Answer::Unknown => {}
        }
        self.win()
    }

    /// The best table so far, if it loses nothing.
    fn win(&self) -> Option<Finding> {
        let seeker = &self.prepared.as_ref()?.seeker;
        if seeker.lost > 0 {
            return None;
        }
        let reason = if self.is_whole_game {
            seeker.found_by.clone()
        } else {
            format!("{}, on the subgraph {:?}", seeker.found_by, self.players)
        };
        let strategy = self.game.strategy_of(&seeker.best);
        Some(Finding::Win { players: self.players.clone(), strategy, reason })
    }
}

/// The formula for a sure win, with its symmetries broken, or `None` if stopped.
fn strengthened_formula(game: &Hats, cover: &Cover, control: &Control) -> Option<Formula> {
    let mut formula = Formula::new(cover, 0, control)?;
    if game.is_plain() {
        add_tightness(&mut formula, game, cover, control)?;
    }
    formula.break_symmetries(game.symmetries(), control)?;
    Some(formula)
}

/// Adds clauses that every sure win satisfies. For plain rules; `None` if stopped.
///
/// Where Shearer's bound is exactly 0, every step of it must be tight: on a colouring where the
/// last player and a neighbour are both right, so is somebody who is not a neighbour. Any player
/// can be put last, which gives the solver many short clauses.
fn add_tightness(
    formula: &mut Formula,
    game: &Hats,
    cover: &Cover,
    control: &Control,
) -> Option<()> {
    for (last, neighbours) in game.graph.undirected().sees.iter().enumerate() {
        control.check().ok()?;
        let is_tight = shearer(game, Some(last), control).is_some_and(|lost| lost.is_zero());
        if !is_tight {
            continue;
        }
        let is_apart = |other: &usize| *other != last && !neighbours.contains(other);
        let apart: Vec<usize> = (0..game.players()).filter(is_apart).collect();
        // An input has a literal for each player, which says that the player is right.
        for input in cover.inputs() {
            for &neighbour in neighbours {
                let others = apart.iter().map(|&other| input[other]);
                formula.forbid_pair([input[last], input[neighbour]], others);
            }
        }
    }
    Some(())
}
