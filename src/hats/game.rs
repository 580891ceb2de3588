//! The model: a graph, colours, guesses, a rule and a deal.

use serde::{Deserialize, Serialize};

use super::graph::Graph;
use crate::base::error::{Locate, Result, require};
use crate::base::exact::roughly;
use crate::base::params::{Entry, Params, parameter};
use crate::base::radix;
use crate::cover::Rule;

pub const MAX_COLORS: usize = 64;
/// The most entries that all the players' tables may have together.
pub const MAX_VIEWS: usize = 1 << 24;
const MAX_ANSWERS: usize = 1 << 16;

pub static ENTRY: Entry = Entry {
    name: "hats",
    about: "Each player sees the neighbours' hats and guesses their own; by default A and B face X, Y and Z",
    source: "the two rows: Alex van den Brandhof, FiveThirtyEight's Riddler, 11 December 2020; on graphs: Butler, Hajiaghayi, Kleinberg, Leighton, Hat guessing games, SIAM J. Discrete Math. (2008), doi:10.1137/060652774",
    parameters: &[
        parameter(
            "graph",
            "K2x3",
            "Kn, Kn-e, Kaxb, Cn, Pn, Wn, Sn, Bn, Fn, Qn, Gaxb, En, Dn or petersen",
        ),
        parameter("g6", "", "the graph in graph6 or digraph6"),
        parameter("file", "", "the graph as a file: an edge list, graph6 or digraph6"),
        parameter("colors", "3", "colours: one number, or one per player"),
        parameter("guesses", "1", "colours that a player names: one number, or one per player"),
        parameter(
            "rule",
            "any",
            "any: one right guess wins; at-least: k do; pass: somebody must guess, and nobody wrongly",
        ),
        parameter("k", "1", "the right guesses needed"),
        parameter("deal", "all", "all: every colouring; proper: neighbours never alike"),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Deal {
    All,
    Proper,
}

/// A player's questions are the colourings of the players seen. An answer is the index of a set
/// of guessed colours in lexicographic order, so with one guess it is the colour; passing is last.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hats {
    pub graph: Graph,
    pub colors: Vec<usize>,
    pub guesses: Vec<usize>,
    pub rule: Rule,
    pub deal: Deal,
}

impl Hats {
    /// One guess each, and one right guess wins.
    pub fn classic(graph: Graph, colors: usize) -> Self {
        let players = graph.order();
        Self {
            graph,
            colors: vec![colors; players],
            guesses: vec![1; players],
            rule: Rule::AtLeast(1),
            deal: Deal::All,
        }
    }

    pub fn from_params(graph: Graph, params: &Params) -> Result<Self> {
        let players = graph.order();
        let passing =
            params.choice("rule", &[("any", false), ("at-least", false), ("pass", true)])?;
        let needed = params.number("k", 1..=players)?;
        require!(!passing || needed == 1, "k does not go with rule=pass");
        let game = Self {
            graph,
            colors: params.each("colors", players, 1..=MAX_COLORS)?,
            guesses: params.each("guesses", players, 1..=MAX_COLORS)?,
            rule: if passing { Rule::Pass } else { Rule::AtLeast(needed) },
            deal: params.choice("deal", &[("all", Deal::All), ("proper", Deal::Proper)])?,
        };
        game.validate()?;
        Ok(game)
    }

    pub fn validate(&self) -> Result<()> {
        let players = self.players();
        let sound = Graph::from_arcs(players, self.graph.arcs())? == self.graph
            && self.colors.len() == players
            && self.guesses.len() == players;
        require!(
            sound && (1..=players as i32).contains(&self.rule.needed()),
            "the stored game does not fit its graph"
        );
        for (player, (&colors, &guesses)) in self.colors.iter().zip(&self.guesses).enumerate() {
            require!(
                (1..=colors).contains(&guesses) && colors <= MAX_COLORS,
                "player {player} cannot make {guesses} guesses among {colors} colours"
            );
            require!(
                binomial(colors, guesses) <= MAX_ANSWERS as u128,
                "player {player} would have over 65,536 sets of guesses"
            );
        }
        let largest = (0..players)
            .map(|player| radix::log10_count(self.seen_colors(player)))
            .fold(0.0, f64::max);
        require!(
            self.has_tables(),
            "the players' tables would have about {} entries each; the limit is 16,777,216 in all",
            roughly(largest)
        );
        if self.deal == Deal::Proper {
            self.check_colorable().at("deal=proper")?;
        }
        Ok(())
    }

    /// Whether a strategy is small enough to write down.
    pub fn has_tables(&self) -> bool {
        let views = |player| radix::product_within(self.seen_colors(player), MAX_VIEWS);
        (0..self.players())
            .map(views)
            .sum::<Option<usize>>()
            .is_some_and(|total| total <= MAX_VIEWS)
    }

    fn check_colorable(&self) -> Result<()> {
        let (neighbours, mut coloring) = (self.graph.undirected().sees, vec![0]);
        for _ in 0..1 << 22 {
            let player = coloring.len() - 1;
            if coloring[player] == self.colors[player] {
                coloring.pop();
                require!(player > 0, "the graph has no proper colouring with so few colours");
                coloring[player - 1] += 1;
            } else if neighbours[player]
                .iter()
                .any(|&other| other < player && coloring[other] == coloring[player])
            {
                coloring[player] += 1;
            } else if coloring.len() == self.players() {
                return Ok(());
            } else {
                coloring.push(0);
            }
        }
        crate::base::error::refuse!(
            "no proper colouring of the graph was found in four million steps"
        )
    }

    pub fn players(&self) -> usize {
        self.graph.order()
    }

    pub fn player_name(&self, player: usize) -> String {
        let two_rows =
            self.players() == 5 && Graph::named("K2x3").is_ok_and(|rows| rows == self.graph);
        if two_rows { ["A", "B", "X", "Y", "Z"][player].to_owned() } else { player.to_string() }
    }

    pub fn seen_colors(&self, player: usize) -> impl Iterator<Item = usize> {
        self.graph.sees[player].iter().map(|&seen| self.colors[seen])
    }

    /// The number of questions of each player.
    pub fn views(&self) -> Vec<usize> {
        (0..self.players()).map(|player| self.seen_colors(player).product()).collect()
    }

    #[inline]
    pub fn view(&self, player: usize, coloring: &[usize]) -> usize {
        self.graph.sees[player]
            .iter()
            .fold(0, |view, &seen| view * self.colors[seen] + coloring[seen])
    }

    /// For each answer of `player`, a bit for each colour that it names.
    pub fn answers(&self, player: usize) -> Vec<u64> {
        fn sets(first: usize, colors: usize, size: usize) -> Vec<u64> {
            if size == 0 {
                return vec![0];
            }
            (first..=colors - size)
                .flat_map(|least| {
                    sets(least + 1, colors, size - 1).into_iter().map(move |rest| rest | 1 << least)
                })
                .collect()
        }
        let mut answers = sets(0, self.colors[player], self.guesses[player]);
        answers.extend((self.rule == Rule::Pass).then_some(0));
        answers
    }

    pub fn all_answers(&self) -> Vec<Vec<u64>> {
        (0..self.players()).map(|player| self.answers(player)).collect()
    }

    pub fn is_dealt(&self, coloring: &[usize]) -> bool {
        self.deal == Deal::All || self.graph.arcs().all(|(a, b)| coloring[a] != coloring[b])
    }

    /// Every colouring is dealt, and one right guess wins: the rules that most theory is for.
    pub fn is_plain(&self) -> bool {
        self.rule == Rule::AtLeast(1) && self.deal == Deal::All
    }

    /// The game among `players` alone, who are ascending.
    pub fn induced(&self, players: &[usize]) -> Self {
        let of = |values: &[usize]| players.iter().map(|&player| values[player]).collect();
        Self {
            graph: self.graph.induced(players),
            colors: of(&self.colors),
            guesses: of(&self.guesses),
            ..*self
        }
    }
}

pub fn binomial(n: usize, k: usize) -> u128 {
    (0..k as u128).fold(1, |product, i| product * (n as u128 - i) / (i + 1))
}
