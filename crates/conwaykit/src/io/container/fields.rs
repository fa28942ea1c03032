//! The fields of a line, as spreadsheets and programs write them.

use std::iter::zip;

/// What may stand between fields. The first that a line has is the one that counts, since with a
/// semicolon or a tab, a comma is a decimal point.
pub(crate) const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// Tabs that only indent a row do not separate its cells.
pub(crate) fn delimiter_in(line: &str) -> Option<char> {
    let line = line.trim();
    DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))
}

#[inline]
pub(crate) fn unquoted(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'')
}

/// The fields of a row, less the empty ones at its end.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_end_matches(|c: char| DELIMITERS.contains(&c) || c.is_whitespace());
    let delimiter = delimiter_in(line).or_else(|| line.trim_start().chars().next().filter(|c| DELIMITERS.contains(c)));
    let separates = move |c: char| delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter);
    line.split(separates).filter(move |field| delimiter.is_some() || !field.is_empty()).map(unquoted)
}

/// The numbers of a row in which each is one digit, and all are written and parted alike, as in `0,1,0` or `1.0 0.0`.
///
/// Programs write nearly every table so. Shifted by one field, such a row differs from itself only in its digits, which
/// can be checked many bytes at a time.
pub(crate) fn even_digits(row: &str, delimiters: &[char]) -> Option<Vec<u8>> {
    let row = row.trim_matches(' ');
    let mut rest = row.strip_prefix(|c: char| c.is_ascii_digit())?;
    for mark in [".", "e+0"] {
        rest = rest.strip_prefix(mark).map_or(rest, |zeros| zeros.trim_start_matches('0'));
    }
    let (length, gap) = (row.len() - rest.len(), rest.trim_start_matches(' '));
    let stride = row.len() - gap.strip_prefix(delimiters).unwrap_or(gap).trim_start_matches(' ').len();
    if stride == length || row.len() % stride != length {
        return None;
    }
    let (row, count) = (row.as_bytes(), row.len() / stride + 1);
    let digits: Vec<u8> = (0..count).map(|field| row[field * stride].wrapping_sub(b'0')).collect();
    let is_even = differences(row, &row[stride..]) == differences(&digits, &digits[1..]);
    (is_even && highest(&digits) < 10).then_some(digits)
}

/// In how many places two strings of bytes differ.
fn differences(first: &[u8], second: &[u8]) -> usize {
    // A count that fits a byte is kept in the bytes of a vector.
    let count = |(first, second): (&[u8], &[u8])| {
        zip(first, second).fold(0u8, |count, (a, b)| count.wrapping_add((a != b).into()))
    };
    zip(first.chunks(192), second.chunks(192)).map(count).map(usize::from).sum()
}

pub(crate) fn highest(states: &[u8]) -> u8 {
    states.iter().copied().fold(0, u8::max)
}

#[inline]
pub(crate) fn number_in(field: &str) -> Option<f64> {
    match field.parse::<u32>() {
        Ok(whole) => Some(whole.into()),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ => field.parse().or_else(|_| field.replace(',', ".").parse()).ok(),
    }
}

/// A whole number, which may be written as `3.0` or `3e+00`.
pub(crate) fn integer_in(field: &str) -> Option<i64> {
    const EXACT: f64 = (1u64 << 53) as f64;
    if let Ok(integer) = field.parse() {
        return Some(integer);
    }
    let number = number_in(&field.replace('−', "-"))?;
    (number.fract() == 0.0 && number.abs() < EXACT).then_some(number as i64)
}

/// The fields of a line in a list of coordinates, less any comment after them. Empty ones count, since pandas leaves one in its heading.
pub(crate) fn list_fields(line: &str) -> Vec<&str> {
    const MOST_FIELDS: usize = 64;
    let line = line.split(['#', '!']).next().and_then(|line| line.split("//").next()).unwrap_or_default();
    let line = line.trim().trim_end_matches(DELIMITERS).trim_start_matches('|');
    match DELIMITERS.into_iter().chain([':']).find(|&delimiter| delimiter != '\t' && line.contains(delimiter)) {
        Some(delimiter) => line.split(delimiter).take(MOST_FIELDS).map(unquoted).collect(),
        None => line.split_whitespace().take(MOST_FIELDS).map(unquoted).collect(),
    }
}

/// The two whole numbers that are all that a line has.
pub(crate) fn pair_in(line: &str) -> Option<[i64; 2]> {
    if let Some((x, y)) = line.split_once([' ', ','])
        && let (Ok(x), Ok(y)) = (x.parse(), y.parse())
    {
        return Some([x, y]);
    }
    let fields = list_fields(line);
    let [x, y] = fields[fields.iter().take_while(|field| field.is_empty()).count()..] else { return None };
    Some([integer_in(x)?, integer_in(y)?])
}

/// Whether the line is a cell's x and y, perhaps with a fault that should be reported.
pub(crate) fn could_be_pair(line: &str) -> bool {
    const SIZE_WORDS: [&str; 6] = ["size", "grid", "board", "dim", "width", "rows"];
    if pair_in(line).is_some() {
        return true;
    }
    if mostly(line, |c| c.is_ascii_digit() || c == '-') && line.contains(|c: char| c.is_ascii_digit()) {
        return true;
    }
    let words = || line.split([' ', '\t', ',', ';', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let is_pair = |words: &mut dyn Iterator<Item = &str>| words.take(2).filter_map(integer_in).count() == 2;
    let names_size = SIZE_WORDS.iter().any(|word| line.to_ascii_lowercase().starts_with(word));
    !names_size && (is_pair(&mut words()) || is_pair(&mut words().rev()))
}

/// Whether a line that starts with `#` starts with a failed formula, such as `#DIV/0!`, and is no comment.
pub(crate) fn is_spreadsheet_error(line: &str) -> bool {
    fields(line).next().is_some_and(|word| {
        let is_shouted = !word.contains(char::is_lowercase) && !word.contains(' ');
        is_shouted && (word == "#N/A" || (word.len() > 2 && word.ends_with(['!', '?'])))
    })
}

/// Whether at least half of the characters of a line, spaces aside, pass a test.
pub(crate) fn mostly(line: &str, test: impl Fn(char) -> bool) -> bool {
    let (mut passed, mut all) = (0, 0);
    for c in line.chars().filter(|c| !c.is_whitespace()).take(1000) {
        passed += usize::from(test(c));
        all += 1;
    }
    all > 0 && 2 * passed >= all
}
