//! MCell's Weighted Life, such as `NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI0,RS3,RS4,RB4`.

use super::{Tables, Tiling, Weighted, shapes};
use crate::model::rule::{Binary, Generations, MAX_STATES, Rule, Table, Weights};

/// The keys of the weights, in reading order.
const PLACES: [&str; 9] = ["nw", "nn", "ne", "ww", "me", "ee", "sw", "ss", "se"];

/// Whether a text in lower case is meant to be such a rule.
pub(in crate::model::rule) fn resembles(text: &str) -> bool {
    text.contains(',') && PLACES.iter().chain(&["hi", "rs", "rb"]).any(|key| text.starts_with(key))
}

/// A text in lower case. `HI` is the number of states, and each `RB` or `RS` is a count for birth or survival.
pub(in crate::model::rule) fn parse(text: &str) -> Result<Rule, String> {
    let (mut places, mut states, mut counts) = (vec![1, 1, 1, 1, 0, 1, 1, 1, 1], 2, [Vec::new(), Vec::new()]);
    for field in text.split(',').filter(|field| !field.is_empty()) {
        let fault = || format!("expected a field such as NW1, HI0, RS3 or RB4 but found '{field}'");
        let (key, value) = field.split_at_checked(2).ok_or_else(fault)?;
        let value = i32::from(value.parse::<i16>().map_err(|_| fault())?);
        match (key, PLACES.iter().position(|place| *place == key)) {
            (_, Some(place)) => places[place] = value,
            ("hi", _) if (0..=MAX_STATES as i32).contains(&value) => states = value.max(2) as u32,
            ("rb" | "rs", _) if value >= 0 => counts[usize::from(key == "rs")].push(value),
            _ => return Err(fault()),
        }
    }
    // MCell takes a negative count for 0. HROT's notation can say neither that nor a heavy weight, but a table can.
    let takes_negatives = places.iter().any(|&weight| weight < 0) && counts.concat().contains(&0);
    if takes_negatives || places.iter().any(|weight| weight.abs() > shapes::MAX_WEIGHT) {
        let count = |block: usize| (0..9).map(|place| places[place] * (block >> (8 - place) & 1) as i32).sum::<i32>();
        let lives = |block: usize| counts[usize::from(block & Table::CENTRE != 0)].contains(&count(block).max(0));
        return Ok(Generations::rule(Binary::from_table(Table::from_fn(lives)), states));
    }
    let weights = Weights::from_fn(1, states, |x, y| places[(3 * y + x + 4) as usize]);
    let possible = weights.possible_counts();
    let tables: Tables =
        counts.map(|counts| counts.into_iter().filter(|count| possible.contains(count)).map(|n| n..=n).collect());
    Ok(Weighted::rule(weights, tables, Tiling::Squares))
}
