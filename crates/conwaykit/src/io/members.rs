//! Choosing one of the several patterns that a file holds.

use crate::runtime::{Argument, Error};

/// The most members that are named in a message.
const MOST_LISTED: usize = 20;

/// Whether the user's word for a member means the one with this number, from 1, and this name.
pub(super) fn is_member(wanted: &str, number: usize, name: Option<&str>) -> bool {
    match wanted.parse::<usize>() {
        Ok(wanted) => wanted == number,
        Err(_) => name.is_some_and(|name| name.trim().eq_ignore_ascii_case(wanted.trim())),
    }
}

/// The first few names.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let short = |name: &str| name.chars().take(100).collect();
    let shown: Vec<String> = names.iter().take(MOST_LISTED).map(|name| short(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The refusal of a file with these patterns, of which the user has named none.
pub(super) fn unchosen(wanted: Option<&str>, names: &[String]) -> Error {
    let numbered: Vec<_> = (1..).zip(names).map(|(number, name)| format!("{number}. {name}")).collect();
    let lead = wanted.map(|wanted| format!("there is no member '{wanted}': ")).unwrap_or_default();
    let patterns = if names.len() == 1 { "pattern" } else { "patterns" };
    let cause = format!("{lead}the file holds {} {patterns}, so name one: {}", names.len(), listed(&numbered));
    Error::invalid(cause).settled_by(Argument::Named("member"))
}
