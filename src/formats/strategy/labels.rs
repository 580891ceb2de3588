//! Which player a label names.

use std::collections::BTreeMap;

use super::table::Table;
use crate::base::error::{Result, quoted, refuse, require};
use crate::formats::remark::abridged;

/// The names that the literature gives to the first players.
const CUSTOMARY: [&[&str]; 6] = [
    &["alice", "firstplayer"],
    &["bob", "barbara", "secondplayer"],
    &["charlie", "carol", "charles", "claire", "thirdplayer"],
    &["dave", "david", "diana", "daisy"],
    &["eve", "erin"],
    &["frank", "fred"],
];

/// The words that may stand before a player's name or number.
const ROLES: [&str; 7] = ["player", "party", "prisoner", "prover", "person", "vertex", "node"];

/// One way to name the players.
type Naming = BTreeMap<String, usize>;

pub struct Labels {
    /// What the game calls its players.
    players: Vec<String>,
    /// The first that knows all of a file's labels is used, since `1` differs from one to the next.
    namings: Vec<Naming>,
}

impl Labels {
    pub fn new(players: &[String]) -> Self {
        let count = players.len();
        let own = |spell: fn(&str) -> String| -> Naming {
            players.iter().map(|name| spell(name)).zip(0..).collect()
        };
        let counted = |first: usize| (first..).map(|n| n.to_string()).zip(0..count).collect();
        let mut namings = vec![own(str::to_owned), own(folded), counted(0), counted(1)];
        // If the game's first player is called Bob, then Alice is not the first.
        let customary = customary(count);
        let agrees = |(player, name): (usize, &String)| {
            customary.get(&folded(name)).is_none_or(|&usual| usual == player)
        };
        if players.iter().enumerate().all(agrees) {
            namings.push(customary);
        }
        Self { players: players.to_vec(), namings }
    }

    pub fn knows(&self, label: &str) -> bool {
        self.namings.iter().any(|naming| find(naming, label).is_some())
    }

    /// Whether the text is a player's name and no more. A bare number could be anything.
    pub fn is_name(&self, text: &str) -> bool {
        !is_number(text) && self.namings.iter().any(|naming| find_whole(naming, text).is_some())
    }

    /// Whether a comment on the table at `position` names another player, or several out of order.
    pub fn contradicts(&self, comment: &str, position: usize) -> bool {
        let readings = self.namings.iter().map(|naming| mentions(naming, comment));
        let readings: Vec<Vec<usize>> = readings.filter(|players| !players.is_empty()).collect();
        let most = readings.iter().map(Vec::len).max().unwrap_or(0);
        let fits = |players: &Vec<usize>| {
            players.len() == most && players.contains(&position) && players.is_sorted()
        };
        most > 0 && !readings.iter().any(fits)
    }

    /// The tables in the order of the players.
    pub fn arrange(&self, tables: Vec<Table>, notes: &mut Vec<String>) -> Result<Vec<Table>> {
        let labels: Vec<&str> = tables.iter().filter_map(|table| table.label.as_deref()).collect();
        if labels.is_empty() {
            return Ok(tables);
        }
        let known = |naming: &Naming| labels.iter().filter_map(|label| find(naming, label)).count();
        let most = self.namings.iter().map(known).max().unwrap_or(0);
        let naming = self.namings.iter().find(|naming| known(naming) == most);
        let naming = naming.expect("there are always namings");
        if most == tables.len() {
            return self.sorted(tables, naming);
        }
        self.check_in_order(&tables, naming)?;
        notes.push(format!(
            "the labels {} do not name all the players, so the tables were taken in the file's order",
            abridged(labels.iter().map(|label| quoted(label)))
        ));
        Ok(tables)
    }

    /// Sorts tables whose labels are all known.
    fn sorted(&self, tables: Vec<Table>, naming: &Naming) -> Result<Vec<Table>> {
        let mut sorted: BTreeMap<usize, Table> = BTreeMap::new();
        for table in tables {
            let label = table.label.as_deref().unwrap_or_default();
            let player = find(naming, label).expect("every label is known");
            if let Some(other) = sorted.get(&player) {
                refuse!(
                    "{}: {} already has a table, in {}",
                    table.place,
                    quoted(label),
                    other.place
                );
            }
            sorted.insert(player, table);
        }
        if let Some(missing) = (0..self.players.len()).find(|player| !sorted.contains_key(player)) {
            refuse!("there is no table for player {}", self.players[missing]);
        }
        Ok(sorted.into_values().collect())
    }

    /// Labels that are made up or left out leave only the file's order, which no label may contradict.
    fn check_in_order(&self, tables: &[Table], naming: &Naming) -> Result<()> {
        let mut seen = BTreeMap::new();
        for (position, Table { place, label, .. }) in tables.iter().enumerate() {
            let Some(label) = label else { continue };
            if let Some(other) = seen.insert(label, place) {
                refuse!("{place}: {} already has a table, in {other}", quoted(label));
            }
            let players = || abridged(&self.players);
            match find(naming, label) {
                Some(player) => require!(
                    player == position,
                    "{place}: {} is out of order, and not all the tables have a player's label; the players are {}",
                    quoted(label),
                    players()
                ),
                None => require!(
                    !self.knows(label) && !is_number(&bare(label)),
                    "{place}: {} does not name a player as the other labels do; the players are {}",
                    quoted(label),
                    players()
                ),
            }
        }
        Ok(())
    }
}

/// Checks the labels on the lines of one long table, such as the first board of each.
pub fn check_ascending(lines: &[Table], notes: &mut Vec<String>) -> Result<()> {
    let mut last = None;
    for Table { place, label, .. } in lines {
        let Some(number) = label.as_ref().and_then(|label| label.parse::<u64>().ok()) else {
            continue;
        };
        require!(last < Some(number), "{place}: the lines of a decoder must be in ascending order");
        last = Some(number);
    }
    if lines.len() > 1 && lines.iter().any(|line| line.label.is_some()) {
        notes.push("the labels were skipped, as a decoder is one table in the file's order".into());
    }
    Ok(())
}

fn is_number(name: &str) -> bool {
    name.parse::<u64>().is_ok()
}

/// Alice and Bob, or A and B.
fn customary(count: usize) -> Naming {
    let mut naming: Naming = ('a'..='z').map(String::from).zip(0..count).collect();
    for (player, names) in CUSTOMARY.iter().enumerate().take(count) {
        naming.extend(names.iter().map(|name| (name.to_string(), player)));
    }
    naming
}

fn find_whole(naming: &Naming, label: &str) -> Option<usize> {
    let spellings = [label.to_owned(), folded(label), bare(label)];
    spellings.iter().find_map(|spelling| naming.get(spelling)).copied()
}

fn find(naming: &Naming, label: &str) -> Option<usize> {
    if let Some(player) = find_whole(naming, label) {
        return Some(player);
    }
    // `Answers of Bob` names one player, but `question 1` and `A good strategy` name none.
    let label = label.strip_prefix("A ").unwrap_or(label);
    let words = label.split([' ', '_']).map(bare).filter(|word| !is_number(word));
    let named: Vec<usize> = words.filter_map(|word| naming.get(&word).copied()).collect();
    let [player] = named[..] else { return None };
    Some(player)
}

/// The players that a comment names, in the order in which it first does.
fn mentions(naming: &Naming, comment: &str) -> Vec<usize> {
    let words = comment.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut players = vec![];
    for (index, word) in words.iter().enumerate() {
        // In a sentence, `a` and `x` are variables, and `A` is an article.
        let is_plain = word.len() == 1 && (*word == "A" || word.starts_with(char::is_lowercase));
        let is_name = !is_number(word) && (!is_plain || words.len() == 1);
        let alone = find_whole(naming, word).filter(|_| is_name);
        // `player 1` and `second player` take two words.
        let paired = || {
            find_whole(naming, &words.get(index..index + 2)?.join(" ").to_lowercase())
                .filter(|_| !is_number(word))
        };
        if let Some(player) = alone.or_else(paired)
            && !players.contains(&player)
        {
            players.push(player);
        }
    }
    players
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

/// The name in `Player 0`, `P0`, `Bob's answers` or `Bob (columns)`.
fn bare(label: &str) -> String {
    let label = folded(label);
    let name = ROLES.iter().find_map(|word| label.strip_prefix(word));
    let number = label.strip_prefix('p').filter(|number| is_number(number));
    let name = name.or(number).unwrap_or(&label).trim_start_matches(['_', '-']);
    match name.find(['\'', '’', '(']) {
        Some(end) if end > 0 => name[..end].to_owned(),
        _ => name.to_owned(),
    }
}
