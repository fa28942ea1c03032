//! The lines of RLE: telling a header and data from other text, and the fields of a header.

use super::runs::{self, MAX_RUN};
use crate::io::container::fields::mostly;
use crate::runtime::{Result, expected};

/// The header, from its `x` on, if the line has one. A few words that end in a colon may stand before it.
pub(crate) fn header_in(line: &str) -> Option<&str> {
    let (before, size) = line.split_once('=')?;
    let words = before.trim_end().strip_suffix(['x', 'X'])?;
    let is_introduced = words.trim().is_empty() || words.trim_end().ends_with([':', '"']);
    let has_size = size.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-');
    (is_introduced && has_size).then(|| &line[words.len()..])
}

fn before_end(line: &str) -> &str {
    line.split('!').next().unwrap_or(line)
}

/// Whether the line can be nothing but data.
fn is_data(line: &str) -> bool {
    let is_item = |c: char| matches!(c, '0'..='9' | 'b' | 'o' | 'x'..='z' | 'A' | '.' | '$' | ' ');
    let data = before_end(line);
    let is_more_than_a_word = data.contains(|c: char| c.is_ascii_digit() || c == '$') || data.len() < line.len();
    (data.chars().all(is_item) && data.contains(['o', 'A', '$']) && is_more_than_a_word) || is_data_with_states(line)
}

/// Whether the line is data with the letters of states, and neither a name such as `44P5H2V0` nor a drawing.
fn is_data_with_states(line: &str) -> bool {
    let data = before_end(line).trim();
    let is_item = |c: char| matches!(c, '0'..='9' | 'A'..='X' | 'p'..='y' | 'b' | 'o' | '.' | '$');
    let has_count = data.contains(|c| matches!(c, '2'..='9')) && !data.ends_with(|c: char| c.is_ascii_digit());
    let has_state = data.contains(|c| matches!(c, 'A'..='N' | 'P'..='W'));
    let has_mark = data.contains('$') || line.contains('!');
    let is_telling = (has_count && has_mark) || (has_state && data.contains('.') && (has_count || has_mark));
    is_telling && data.chars().all(is_item) && data.contains(|c: char| c.is_ascii_uppercase())
}

/// Whether the line is data, and not digits or dots that only have a `$` after each row.
pub(crate) fn is_data_with_cells(line: &str) -> bool {
    is_data(line) && before_end(line).contains(|c: char| c.is_ascii_alphabetic())
}

pub(crate) fn is_finished_data(line: &str) -> bool {
    line.contains('!') && is_data_with_cells(line) && before_end(line).contains('$')
}

/// Whether the line is data, perhaps with a fault that should be reported.
pub(crate) fn resembles_data(line: &str) -> bool {
    let (data, is_common) = (before_end(line).trim(), |c| matches!(c, '0'..='9' | 'b' | 'o' | '$'));
    let is_word = !data.contains(' ');
    is_data(line)
        || (data.contains('$') && (is_word || mostly(data, is_common)))
        || (is_word && data.chars().all(is_common) && data.contains(['b', 'o']))
        || (is_word && data.len() > 20 && mostly(data, |c| is_common(c) || matches!(c, '.' | 'A'..='X')))
        || (is_word && line.trim_end().ends_with('!') && data.chars().all(|c| matches!(c, '.' | 'A'..='X')))
}

/// What follows `rule =`.
pub(crate) fn rule_in(text: &str) -> Option<&str> {
    let (key, rest) = text.split_at_checked("rule".len())?;
    let rule = rest.trim_start().trim_start_matches(['=', ':']).trim().trim_end_matches([',', ';']);
    key.eq_ignore_ascii_case("rule").then_some(rule)
}

/// The header, and any data that a chat program has joined to it.
pub(super) fn split_off_data(line: &str) -> (&str, &str) {
    let last_value = line.len() - line.rsplit('=').next().unwrap_or_default().trim_start().len();
    let mut starts = line[last_value..].match_indices(' ').map(|(at, _)| last_value + at).take(8);
    line.split_at(starts.find(|&at| is_data(&line[at..])).unwrap_or(line.len()))
}

/// The keys, in lower case, and the values of text such as `x = 3, y = 4`.
pub(crate) fn assignments(text: &str) -> impl Iterator<Item = (String, &str)> {
    fn split_key(text: &str) -> (&str, &str) {
        let text = text.trim_end();
        text.split_at(text.trim_end_matches(char::is_alphabetic).len())
    }
    let mut pieces = text.split('=').peekable();
    let mut key = pieces.next().map_or("", |first| split_key(first).1);
    std::iter::from_fn(move || {
        let piece = pieces.next()?;
        let (value, next_key) = if pieces.peek().is_some() { split_key(piece) } else { (piece, "") };
        let value = value.trim().trim_end_matches([',', ';', ' ', '\t']);
        Some((std::mem::replace(&mut key, next_key).to_ascii_lowercase(), value))
    })
}

/// A width, a height or a depth.
pub(crate) fn length(text: &str) -> Result<u64> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(expected("a size", text));
    }
    text.parse().ok().filter(|&length| length <= MAX_RUN).ok_or_else(runs::too_far)
}
