//! A board of coins, as a grid of H and T.

use super::text;
use crate::base::error::{Result, refuse, require};

/// The number of squares, and those that show heads.
pub fn read(bytes: &[u8]) -> Result<(usize, Vec<usize>)> {
    let text = text::decode(bytes)?;
    let (mut coins, mut width) = (vec![], None);
    for (number, line) in text::uncommented(&text).filter(|(_, line)| !super::sheet::is_rule(line))
    {
        let marks: Vec<char> = line.chars().filter(|mark| !" \t,;|\"'[]".contains(*mark)).collect();
        let strange = || marks.iter().enumerate().filter(|(_, mark)| !"HTht01".contains(**mark));
        // A title comes first and is mostly other letters; a row with a slip in it is not.
        if marks.is_empty() || (coins.is_empty() && 2 * strange().count() > marks.len()) {
            continue;
        }
        if let Some((place, mark)) = strange().next() {
            refuse!("line {number}, coin {}: {mark:?} is neither H nor T", place + 1);
        }
        let expected = *width.get_or_insert(marks.len());
        require!(
            marks.len() == expected,
            "line {number} has {} coins, but the rows above have {expected}",
            marks.len()
        );
        coins.extend(marks.iter().map(|mark| "Hh1".contains(*mark)));
    }
    require!(!coins.is_empty(), "there is no grid of H and T");
    Ok((coins.len(), (0..coins.len()).filter(|&square| coins[square]).collect()))
}
