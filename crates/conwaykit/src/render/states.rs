//! The colours and names of a rule's states.

use super::colour::Colour;
use crate::model::{Family, Rule};

const DARK: Colour = Colour(24, 24, 32);
/// The grey that Golly gives state 0, against which the colours in `.rule` files were chosen.
const GOLLY_GREY: Colour = Colour(48, 48, 48);
/// A cell is born pale, and cools as it dies.
const EMBERS: [Colour; 4] = [Colour(255, 245, 200), Colour(255, 170, 40), Colour(220, 60, 50), Colour(90, 40, 120)];
/// The marks of a History rule look as they do in Golly.
const HISTORY: [Colour; 7] = [
    GOLLY_GREY,
    Colour(0, 255, 0),
    Colour(0, 0, 128),
    Colour(216, 255, 216),
    Colour(255, 0, 0),
    Colour(255, 255, 0),
    Colour(96, 96, 96),
];

const HISTORY_NAMES: [&str; 7] =
    ["dead", "alive", "was alive", "marked, alive", "marked, dead", "start, alive", "wall"];

/// The name of each state of a rule that has one, from state 0.
///
/// ```
/// let names = conwaykit::render::state_names(&"WireWorld".parse()?);
/// assert_eq!(names[3].as_deref(), Some("wire"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub fn state_names(rule: &Rule) -> Vec<Option<String>> {
    let states = 0..rule.states() as usize;
    match rule.family() {
        Family::Table(table) => table.state_names(),
        Family::History(_) => states.map(|state| HISTORY_NAMES.get(state).map(|&name| name.to_owned())).collect(),
        _ => states.map(|state| Some(["dead", "alive", "dying"][state.min(2)].to_owned())).collect(),
    }
}

/// The state to start drawing with. Under a table, that is the first in which a lone cell stays, as wire does.
pub fn drawing_state(rule: &Rule) -> u8 {
    let Family::Table(table) = rule.family() else { return 1 };
    let stays = |&state: &u8| table.lookup.next(&[0, 0, 0, 0, state, 0, 0, 0, 0]) == state;
    (1..rule.states()).map(|state| state as u8).find(stays).unwrap_or(1)
}

/// The colour of each state of a rule, from state 0. A rule that has two states and no colours of its own gives none.
///
/// ```
/// use conwaykit::render::state_colours;
///
/// assert_eq!(state_colours(&"WireWorld".parse()?).len(), 4);
/// assert!(state_colours(&"Life".parse()?).is_empty());
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub fn state_colours(rule: &Rule) -> Vec<Colour> {
    let states = 0..rule.states() as usize;
    match rule.family() {
        Family::Table(table) if states.len() > 2 || table.colours.iter().any(Option::is_some) => {
            let own = |state: usize| table.colours[state].map(|[red, green, blue]| Colour(red, green, blue));
            states.map(|state| own(state).unwrap_or_else(|| distinct(state))).collect()
        }
        _ if states.len() == 2 => Vec::new(),
        Family::History(_) => {
            states.map(|state| HISTORY.get(state).copied().unwrap_or_else(|| distinct(state))).collect()
        }
        _ => states.map(|state| ember(state, rule.states() as usize - 1)).collect(),
    }
}

fn ember(state: usize, last: usize) -> Colour {
    if state < 2 {
        return [DARK, EMBERS[0]][state];
    }
    let heat = 1.0 + 2.0 * (state - 2) as f32 / (last - 2).max(2) as f32;
    let stop = (heat as usize).min(EMBERS.len() - 2);
    EMBERS[stop].towards(EMBERS[stop + 1], heat - stop as f32)
}

/// Hues that are the golden angle apart stay easy to tell from one another, however many there are.
fn distinct(state: usize) -> Colour {
    if state == 0 {
        return GOLLY_GREY;
    }
    let [red, green, blue, _] = csscolorparser::Color::from_hsva(137.5 * (state - 1) as f32, 0.7, 1.0, 1.0).to_rgba8();
    Colour(red, green, blue)
}
