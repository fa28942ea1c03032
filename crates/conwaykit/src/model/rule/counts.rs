//! Sets of neighbour counts, written as digits (`236`) or as lists (`4,5,13-26`).

use std::str::FromStr;

use num_traits::Bounded;

use super::MAX_NEIGHBOURS;

/// What follows a letter, if that starts with a digit.
pub(super) fn numbered(text: &str, letter: char) -> Option<&str> {
    text.strip_prefix(letter).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether the text has a comma or a range. The `-` of Hensel's `2-a` is not one.
pub(super) fn is_list(text: &str) -> bool {
    let range = |pair: &[u8]| pair[0] == b'-' && pair[1].is_ascii_digit();
    text.contains(',') || text.contains("..") || text.as_bytes().windows(2).any(range)
}

/// The counts in ascending order, if the text is all digits.
pub(super) fn parse_digits(text: &str) -> Option<Vec<u32>> {
    let has = |count: &u32| text.chars().any(|digit| digit.to_digit(10) == Some(*count));
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| (0..10).filter(has).collect())
}

/// The least number that two digits in a row make, among digits that do not ascend as single counts are written.
pub(super) fn doubtful_count(text: &str) -> Option<u32> {
    let runs = text.as_bytes().split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_sorted_by(|a, b| a < b));
    let number = |pair: &[u8]| u32::from(10 * (pair[0] - b'0') + (pair[1] - b'0'));
    runs.flat_map(|digits| digits.windows(2).map(number)).filter(|&count| count >= 10).min()
}

/// The counts of a list in ascending order.
pub(super) fn parse_list(text: &str) -> Result<Vec<u32>, String> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let items = text.strip_suffix(',').unwrap_or(text).split(',');
    let mut ranges: Vec<(u32, u32)> = items.map(parse_range).collect::<Result<_, _>>()?;
    if ranges.iter().any(|&(_, last)| last > MAX_NEIGHBOURS) {
        return Err(format!("no cell has more than {MAX_NEIGHBOURS} neighbours"));
    }
    ranges.sort_unstable();
    let mut counts = Vec::new();
    for (first, last) in ranges {
        let unlisted = counts.last().map_or(0, |count| count + 1);
        counts.extend(first.max(unlisted)..=last);
    }
    Ok(counts)
}

/// A count, or two with `-` or `..` between them. One that is too large for a number is the largest.
pub(super) fn parse_range<T: FromStr + Bounded + Ord>(item: &str) -> Result<(T, T), String> {
    let count = |text: &str| {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("expected a count or a range such as 4-7 but found '{item}'"));
        }
        Ok(text.parse().unwrap_or(T::max_value()))
    };
    let (first, last) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
    let (first, last) = (count(first)?, count(last)?);
    if first > last { Err(format!("the range {item} runs backwards")) } else { Ok((first, last)) }
}

pub(super) fn spell_digits(counts: &[u32]) -> String {
    counts.iter().map(u32::to_string).collect()
}

/// Ascending counts as a list, with `to` in each range of three or more.
pub(super) fn spell_list(counts: &[u32], to: &str) -> String {
    let item = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first}{to}{last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
    };
    counts.chunk_by(|a, b| a + 1 == *b).map(item).collect::<Vec<_>>().join(",")
}
