//! The names by which soups open as patterns.
//!
//! A random soup's name has its [recipe](Recipe) and its text, as `soup:D8_1/k_test7` does. That of a start that the user
//! gave has its number and its cells as an apgcode would spell them, as `soup:17/153` does.

use super::formats::wechsler;
use crate::model::pattern::{Recipe, SOUP_PREFIX};
use crate::model::{Orientation, Pattern, Rule, Universe};
use crate::runtime::{Error, Options, Result};

/// The cells of a start in at most so many characters, if they fit.
pub(crate) fn spell(start: &Universe, longest: usize) -> Option<String> {
    // A character holds at most five cells.
    if start.population() > (5 * longest).into() {
        return None;
    }
    let cells = start.to_pattern().ok()?.map_cells(|place, state| (place, state)).ok()?;
    wechsler::encode_within(&wechsler::layers(cells, start.rule().states()), Orientation::default(), longest)
}

/// A start with too many cells to spell has a name that does not open.
pub(crate) fn of_given(number: u64, cells: Option<&str>) -> String {
    match cells {
        Some(cells) => format!("{SOUP_PREFIX}{number}/{cells}"),
        None => format!("start {number}"),
    }
}

/// The cells of a soup, with its top left at (0, 0). The rule only tells what states they have.
pub(crate) fn open(name: &str, rule: &Rule, options: &Options) -> Result<Pattern> {
    let name = name.strip_prefix(SOUP_PREFIX).unwrap_or(name);
    let (recipe, text) = match name.split_once('/') {
        Some((number, cells)) if number.parse::<u64>().is_ok() && !cells.is_empty() => {
            return wechsler::decode(cells, rule, options);
        }
        Some((recipe, text)) => (recipe.parse()?, text),
        None => (Recipe::default(), name),
    };
    if text.is_empty() {
        return Err(Error::invalid("a soup needs some text to be made from, as in soup:k_test0"));
    }
    let soup = recipe.soup_of(text)?;
    Ok(Pattern::from_grid(&soup)?.shift(soup.size()[1] / 2, soup.size()[0] / 2))
}
