//! lkbit's block matrices: bars part the second player's questions, and rules the first's.

use super::array::Collector;
use super::interpret::interpret;
use super::{Format, Hints, Reading, Source};
use crate::base::error::{Locate, Result, require};
use crate::formats::sheet::{is_rule, looks_numeric};
use crate::formats::text::uncommented;
use crate::nonlocal::notation::Notation;

pub(super) static FORMAT: Format =
    Format { name: "a block matrix, as lkbit reads it", recognises, read };

fn is_row(line: &str) -> bool {
    line.split([' ', '\t', '|']).find(|word| !word.is_empty()).is_some_and(looks_numeric)
}

fn recognises(source: &Source, hints: &Hints) -> bool {
    let mut lines = source.lines().skip_while(|line| !is_row(line));
    let parted = lines.next().is_some_and(|line| line.trim_matches('|').contains('|'))
        || lines.skip_while(|line| !is_rule(line)).any(is_row);
    let is_long = source
        .lines()
        .take(20)
        .any(|line| line.to_lowercase().contains("weight") && line.contains('|'));
    parted
        && !is_long
        && hints.answers.is_none()
        && hints.notation.is_none_or(|notation| notation == Notation::Probability)
}

fn read(source: &Source, hints: &Hints) -> Result<Reading> {
    let (mut heights, mut widths, mut numbers) = (vec![0], None, Collector::new());
    for (number, line) in uncommented(source.text()?)
        .filter(|(_, line)| !line.trim().is_empty())
        .skip_while(|(_, line)| !is_row(line))
    {
        if is_rule(line) {
            heights.push(0);
            continue;
        }
        let blocks = line.trim().trim_matches('|').split('|').map(str::split_whitespace);
        let own: Vec<usize> =
            blocks.clone().map(Iterator::count).filter(|&count| count > 0).collect();
        let expected = widths.get_or_insert_with(|| own.clone());
        require!(
            own == *expected,
            "line {number} has blocks of {own:?} numbers, but the first row has {expected:?}"
        );
        blocks.flatten().try_for_each(|cell| numbers.push(cell)).at(format!("line {number}"))?;
        *heights.last_mut().expect("there is always a block") += 1;
    }
    heights.retain(|&height| height > 0);
    let widths = widths.unwrap_or_default();
    let has_border = |sizes: &[usize]| sizes.first() == Some(&1);
    require!(
        hints.notation.is_some() || !(has_border(&heights) || has_border(&widths)),
        "the bars could part blocks of answers, or set off a border of marginals; say which with --notation probability, collins-gisin or correlator-marginals"
    );
    let array = numbers.into_array(vec![heights.iter().sum(), widths.iter().sum()])?;
    let answers = [heights, widths]
        .map(|sizes| sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(":"))
        .join(",");
    interpret(
        array,
        &Hints { notation: Some(Notation::Probability), answers: Some(&answers), ..*hints },
    )
}
