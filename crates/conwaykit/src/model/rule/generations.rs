//! Generations: a two-state rule in which a cell that does not survive takes some generations to die.
//!
//! Only state 1 counts as a neighbour. A dying cell goes through 2, 3, … to 0, and cannot be born meanwhile.

use super::counts::numbered;
use super::{Binary, Family, MAX_STATES, Rule, Table, counts, map};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Generations {
    pub(crate) base: Binary,
    /// At least 3.
    pub(crate) states: u32,
}

impl Generations {
    /// The rule with so many states, which is the base itself if there are two.
    pub(super) fn rule(base: Binary, states: u32) -> Rule {
        if states <= 2 { base.into() } else { Rule::of(Family::Generations(Self { base, states })) }
    }

    /// Golly's spelling, survival first, wherever Golly has one.
    pub(super) fn notation(&self) -> String {
        let (base, states) = (self.base.to_string(), self.states);
        if base.starts_with(['M', 'W']) {
            return format!("{}/{states}", map::spell(self.base.table(), Table::SQUARE));
        }
        let body = base.trim_end_matches(['V', 'H']);
        match body.strip_prefix('B').and_then(|halves| halves.split_once("/S")) {
            Some((birth, survival)) if !counts::is_list(body) => {
                format!("{survival}/{birth}/{states}{}", &base[body.len()..])
            }
            _ => format!("{base}/C{states}"),
        }
    }
}

pub(super) fn parse_states(text: &str) -> Result<u32, String> {
    let digits = text.strip_prefix(['c', 'g', 'C', 'G']).unwrap_or(text);
    let states = digits.parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| format!("a Generations rule has 2 to {MAX_STATES} states, not '{digits}'"))
}

/// A rule in lower case without its number of states, and that number, which is 2 if it gives none.
pub(super) fn split_off_states(text: &str) -> Result<(String, u32), String> {
    if let Some(rest) = numbered(text, 'g').or(numbered(text, 'c')) {
        let base = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let states = parse_states(&rest[..rest.len() - base.len()])?;
        return Ok((base.strip_prefix(['/', '_']).unwrap_or(base).to_owned(), states));
    }
    let third = text.splitn(3, ['/', '_']).nth(2).unwrap_or_default();
    if !third.trim_start_matches(['c', 'g']).starts_with(|c: char| c.is_ascii_digit()) {
        return Ok((text.to_owned(), 2));
    }
    let states = third.trim_end_matches(['v', 'h']);
    let (halves, suffix) = (&text[..text.len() - third.len() - 1], &third[states.len()..]);
    Ok((format!("{halves}{suffix}"), parse_states(states)?))
}
