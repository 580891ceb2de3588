//! A hat game on a bipartite graph, as the matrix engine sees it.
//!
//! Each side is asked the other side's colouring, and answers with its members' joint guess.

use num_bigint::BigInt;
use serde::Serialize;

use super::game::Hats;
use crate::base::error::{Error, Result, require, unknown};
use crate::base::radix;
use crate::cover::Rule;
use crate::matrix::{COLUMNS, ROWS, Side, TwoSided};
use crate::sampling::Payoffs;

const MAX_COLORINGS: usize = 1 << 20;
const MAX_TABLE: usize = 1 << 22;

#[derive(Serialize)]
pub struct Sides {
    teams: [Team; 2],
    tickets: Vec<u128>,
    needed: i32,
}

#[derive(Serialize)]
struct Team {
    side: Side,
    members: Vec<Member>,
    /// For each colouring of the team and each joint guess, what it adds to the tally.
    tallies: Vec<i32>,
}

#[derive(Serialize)]
struct Member {
    name: String,
    answers: usize,
    /// The member's view in each question of the side.
    views: Vec<u32>,
    view_count: usize,
    /// For the affine family, the table of each choice of coefficients.
    tables: Option<Vec<u8>>,
}

impl Sides {
    /// `family` is `full`, or `affine`: a guess is a constant plus a linear form in the hats seen.
    pub fn new(game: &Hats, family: &str) -> Result<Self> {
        let affine = match family {
            "full" | "affine" => family == "affine",
            _ => return Err(unknown("family", family, ["full", "affine"])),
        };
        require!(
            !affine
                || (game.rule != Rule::Pass && game.guesses.iter().all(|&guesses| guesses == 1)),
            "the affine family has one guess each, and no passing"
        );
        let two_sides = game.graph.bipartition().filter(|sides| !sides[1].is_empty());
        let sides = two_sides.ok_or_else(|| Error::input("a matrix needs a bipartite graph with an edge; census, solve and eval take any graph"))?;
        require!(
            radix::product_within(game.colors.iter().copied(), MAX_COLORINGS).is_some(),
            "a matrix is limited to games of 2^20 colourings"
        );
        let teams =
            [Team::new(game, &sides, ROWS, affine)?, Team::new(game, &sides, COLUMNS, affine)?];
        let order = [&sides[COLUMNS][..], &sides[ROWS]].concat();
        let mut tickets = vec![];
        for_each_coloring(game, &order, |coloring| tickets.push(game.is_dealt(coloring).into()));
        Ok(Self { teams, tickets, needed: game.rule.needed() })
    }
}

/// Visits the colourings of `players`, with 0 on every other head.
fn for_each_coloring(game: &Hats, players: &[usize], mut visit: impl FnMut(&[usize])) {
    let mut coloring = vec![0; game.players()];
    radix::for_each(
        &players.iter().map(|&player| game.colors[player]).collect::<Vec<_>>(),
        |colors| {
            players.iter().zip(colors).for_each(|(&player, &color)| coloring[player] = color);
            visit(&coloring);
        },
    );
}

impl Team {
    fn new(game: &Hats, sides: &[Vec<usize>; 2], index: usize, affine: bool) -> Result<Self> {
        let too_large = || Error::input("one side has too many joint guesses for a matrix");
        let (own, all_views) = (&sides[index], game.views());
        let (mut members, mut radices, mut lengths) = (vec![], vec![], vec![]);
        for &player in own {
            let (colors, answers, view_count) =
                (game.colors[player], game.answers(player).len(), all_views[player]);
            let length = if affine { game.graph.sees[player].len() + 1 } else { view_count };
            let mut views = vec![];
            for_each_coloring(game, &sides[1 - index], |coloring| {
                views.push(game.view(player, coloring) as u32)
            });
            let mut tables = affine.then(Vec::new);
            if let Some(tables) = &mut tables {
                radix::product_within(
                    std::iter::repeat_n(colors, length),
                    4 * MAX_TABLE / view_count,
                )
                .ok_or_else(too_large)?;
                let seen: Vec<usize> = game.seen_colors(player).collect();
                radix::for_each(&vec![colors; length], |form| {
                    radix::for_each(&seen, |view| {
                        tables.push(
                            (view
                                .iter()
                                .zip(&form[1..])
                                .fold(form[0], |sum, (hat, times)| sum + hat * times)
                                % colors) as u8,
                        )
                    });
                });
            }
            members.push(Member {
                name: game.player_name(player),
                answers,
                views,
                view_count,
                tables,
            });
            radices.extend(std::iter::repeat_n(answers, length));
            lengths.push(length);
        }
        let colorings: usize = own.iter().map(|&player| game.colors[player]).product();
        let questions = members[0].views.len();
        let counts: Vec<usize> = members.iter().map(|member| member.answers).collect();
        let joint =
            radix::product_within(counts.iter().copied(), MAX_TABLE / colorings.max(questions))
                .ok_or_else(too_large)?;
        let (answers, mut tallies) = (game.all_answers(), vec![]);
        for_each_coloring(game, own, |coloring| {
            let tally = |(&player, &answer): (&usize, &usize)| {
                game.rule.tally(answers[player][answer], coloring[player])
            };
            radix::for_each(&counts, |guess| tallies.push(own.iter().zip(guess).map(tally).sum()));
        });
        Ok(Self {
            side: Side {
                index,
                answers: vec![joint; questions],
                radices,
                breaks: radix::offsets(&lengths),
            },
            members,
            tallies,
        })
    }

    fn split<'a>(&'a self, digits: &'a [usize]) -> impl Iterator<Item = (&'a Member, &'a [usize])> {
        self.members.iter().zip(self.side.breaks.windows(2).map(|ends| &digits[ends[0]..ends[1]]))
    }

    fn tally(&self, coloring: usize, guess: usize) -> i32 {
        self.tallies[coloring * self.side.answers[0] + guess]
    }
}

impl TwoSided for Sides {
    fn side(&self, side: usize) -> &Side {
        &self.teams[side].side
    }

    fn axis(&self, side: usize) -> String {
        let names: Vec<&str> =
            self.teams[side].members.iter().map(|member| member.name.as_str()).collect();
        format!("strategy of player{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "))
    }

    fn answers(&self, side: usize, digits: &[usize], answers: &mut [usize]) {
        answers.fill(0);
        for (member, digits) in self.teams[side].split(digits) {
            let joined = answers.iter_mut().zip(&member.views);
            if let Some(tables) = &member.tables {
                let table =
                    &tables[digits.iter().fold(0, |form, digit| form * member.answers + digit)
                        * member.view_count..];
                joined.for_each(|(joint, &view)| {
                    *joint = *joint * member.answers + usize::from(table[view as usize])
                });
            } else {
                joined.for_each(|(joint, &view)| {
                    *joint = *joint * member.answers + digits[view as usize]
                });
            }
        }
    }

    fn describe(&self, side: usize, digits: &[usize]) -> String {
        let one = |(member, digits): (&Member, &[usize])| {
            let term = |(place, digit): (usize, &usize)| {
                if member.tables.is_some() && place > 0 {
                    format!("+ {digit}h{place}")
                } else {
                    digit.to_string()
                }
            };
            format!(
                "{}: {}",
                member.name,
                digits.iter().enumerate().map(term).collect::<Vec<_>>().join(" ")
            )
        };
        self.teams[side].split(digits).map(one).collect::<Vec<_>>().join(" | ")
    }

    fn tickets(&self) -> &[u128] {
        &self.tickets
    }

    fn payoff(&self, x: usize, a: usize, y: usize, b: usize) -> i128 {
        (self.teams[ROWS].tally(y, a) + self.teams[COLUMNS].tally(x, b) >= self.needed).into()
    }

    fn payoff_range(&self, _: usize, _: usize) -> (i128, i128) {
        (0, 1)
    }

    fn denominator(&self) -> BigInt {
        self.tickets.iter().sum::<u128>().into()
    }

    fn payoffs(&self) -> Payoffs {
        Payoffs::WIN_OR_LOSE
    }
}
