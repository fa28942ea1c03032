//! The fields of a line, as spreadsheets and programs write them.

/// What may stand between fields. The first that a line has is the one that counts, since with a
/// semicolon or a tab, a comma is a decimal point.
pub(crate) const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// Tabs that only indent a row do not separate its cells.
pub(crate) fn delimiter_in(line: &str) -> Option<char> {
    let line = line.trim();
    DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))
}

pub(crate) fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

/// The fields of a row, less the empty ones at its end.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_end_matches(|c: char| DELIMITERS.contains(&c) || c.is_whitespace());
    let delimiter = delimiter_in(line).or_else(|| line.trim_start().chars().next().filter(|c| DELIMITERS.contains(c)));
    let separates = move |c: char| delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter);
    line.split(separates).filter(move |field| delimiter.is_some() || !field.is_empty()).map(unquoted)
}

pub(crate) fn number_in(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ => field.replace(',', ".").parse().ok(),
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
