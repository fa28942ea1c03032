//! Rows of ⬜ and ⬛.

use super::rows::Notation;
use super::sizes::Sizes;
use crate::io::container::fields::mostly;
use crate::runtime::{Result, expected};

fn state_of(c: char) -> Option<bool> {
    match c {
        '⬜' | '◻' | '◽' | '□' => Some(false),
        '⬛' | '◼' | '◾' | '■' => Some(true),
        _ => None,
    }
}

pub(crate) fn resembles(line: &str) -> bool {
    mostly(line, |c| state_of(c).is_some())
}

pub(crate) fn is_row(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || state_of(c).is_some())
}

pub(super) struct Squares;

impl Notation for Squares {
    fn take_heading(&mut self, line: &str, number: usize, sizes: &mut Sizes) -> Result<bool> {
        Ok(sizes.take(line, number, false))
    }

    fn could_be_row(&self, line: &str) -> bool {
        // A key, such as "⬛ is alive", has no squares side by side.
        let mut pairs = line.chars().zip(line.chars().skip(1));
        resembles(line) || pairs.any(|(left, right)| state_of(left).and(state_of(right)).is_some())
    }

    fn read_row(&mut self, line: &str) -> Result<Vec<u8>> {
        let state = |c: char| state_of(c).map(u8::from).ok_or_else(|| expected("⬜ or ⬛", &c.to_string()));
        line.chars().filter(|c| !c.is_whitespace()).map(state).collect()
    }
}
