//! The `@TABLE` section, whose lines are expanded over their variables and symmetries.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::section::{Line, content, leading_number, number_of_states, read_lines};
use super::tree::place::{C, E, N, NE, NW, S, SE, SW, W};
use crate::runtime::{Error, Result, expected};

/// The most transitions that a table may expand to.
const MAX_TRANSITIONS: usize = 1 << 20;

/// Each neighbourhood with its places, the cell itself first and then clockwise, and its symmetries beside
/// `none` and `permute`.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[C, N, E, S, W], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[C, N, NE, E, SE, S, SW, W, NW],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[C, N, E, SE, S, W, NW], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[C, W, E], &["reflect"]),
];

/// A state for each place and the result, where each place has the number of a set of states.
pub(super) struct Transition {
    pub(super) inputs: Inputs,
    pub(super) output: u8,
}

/// Places that the neighbourhood lacks are 0.
type Inputs = [u32; 9];

/// A table with no variables and no symmetries left. The first transition that matches wins.
#[derive(Default)]
pub(super) struct Transitions {
    pub(super) states: u32,
    pub(super) order: Vec<usize>,
    /// Each is ascending. The first are the single states, in order.
    pub(super) sets: Vec<Vec<u8>>,
    pub(super) list: Vec<Transition>,
}

#[derive(Default)]
struct Reader<'a> {
    table: Transitions,
    /// In lower case.
    symmetries: String,
    symmetries_line: usize,
    /// The states of each variable in the file's order, and the number of their set.
    variables: HashMap<&'a str, (Vec<u8>, u32)>,
    set_numbers: HashMap<Vec<u8>, u32>,
    /// A later transition with the same inputs could never match.
    seen: HashSet<Inputs>,
    expanded: usize,
}

fn too_many() -> Error {
    Error::too_large(format!("the table expands to more than {MAX_TRANSITIONS} transitions"))
}

fn words_of(text: &str) -> Vec<&str> {
    text.split([' ', '\t', ',', '=', '{', '}']).filter(|word| !word.is_empty()).collect()
}

/// The key of a line that is a setting, and the first word of its value.
fn setting_in(line: &str) -> Option<(&'static str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key =
        ["n_states", "neighborhood", "symmetries"].into_iter().find(|own| own.eq_ignore_ascii_case(key.trim()))?;
    Some((key, value.split_whitespace().next().unwrap_or_default()))
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<()> {
        if let Some((key, value)) = setting_in(line) {
            return self.read_setting(key, value);
        }
        if self.table.states == 0 || self.table.order.is_empty() || self.symmetries.is_empty() {
            return Err(Error::invalid("n_states, neighborhood and symmetries must come first"));
        }
        let length = self.table.order.len() + 1;
        let digits = line.get(..length).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        match (&words_of(line)[..], digits) {
            ([keyword, name, members @ ..], _) if keyword.eq_ignore_ascii_case("var") && !members.is_empty() => {
                self.read_variable(name, members)
            }
            // With few states the commas may be left out.
            (_, Some(digits)) if self.table.states <= 10 => {
                self.read_transition(&digits.split_inclusive(|_| true).collect::<Vec<_>>())
            }
            // Any words after the result are a remark.
            (words, _) if words.len() >= length => self.read_transition(&words[..length]),
            _ => Err(expected(&format!("{length} states or variables"), line)),
        }
    }

    fn read_setting(&mut self, key: &str, value: &str) -> Result<()> {
        let is_started = !self.table.list.is_empty() || !self.variables.is_empty();
        let too_late = || Error::invalid(format!("{key} must come before the variables and the transitions"));
        if key == "n_states" && number_of_states(value)? != self.table.states {
            if is_started {
                return Err(too_late());
            }
            self.table.states = number_of_states(value)?;
            self.table.sets = (0..self.table.states).map(|state| vec![state as u8]).collect();
            self.set_numbers = self.table.sets.iter().cloned().zip(0..).collect();
        }
        if key == "neighborhood" {
            let found = NEIGHBOURHOODS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(value));
            let (_, order, own) =
                found.ok_or_else(|| expected("vonNeumann, Moore, hexagonal or oneDimensional", value))?;
            if is_started && self.table.order != *order {
                return Err(too_late());
            }
            self.table.order = order.to_vec();
            if !own.iter().chain(&["", "none", "permute"]).any(|own| *own == self.symmetries) {
                let cause = expected(&format!("the symmetries none, permute, {}", own.join(", ")), &self.symmetries);
                return Err(cause.at_line(self.symmetries_line));
            }
        }
        Ok(())
    }

    /// The states that a word stands for, and the number of their set.
    fn meaning(&self, word: &str) -> Result<(&[u8], u32)> {
        match (self.variables.get(word), leading_number(word)) {
            (Some((states, set)), _) => Ok((states, *set)),
            (None, Some(state)) if state < self.table.states => Ok((&self.table.sets[state as usize], state)),
            _ => Err(expected(&format!("a variable or a state below {}", self.table.states), word)),
        }
    }

    fn read_variable(&mut self, name: &'a str, members: &[&str]) -> Result<()> {
        let (mut states, mut is_listed) = (Vec::new(), vec![false; self.table.states as usize]);
        for member in members {
            for &state in self.meaning(member)?.0 {
                if !std::mem::replace(&mut is_listed[usize::from(state)], true) {
                    states.push(state);
                }
            }
        }
        let mut set = states.clone();
        set.sort_unstable();
        let number = *self.set_numbers.entry(set).or_insert_with_key(|set| {
            self.table.sets.push(set.clone());
            self.table.sets.len() as u32 - 1
        });
        self.variables.insert(name, (states, number));
        Ok(())
    }

    fn read_transition(&mut self, words: &[&str]) -> Result<()> {
        let inputs = self.table.order.len();
        // A variable that is used twice has one value. As in Golly, the first in the alphabet changes fastest.
        let (mut bound, mut sets) = (BTreeMap::new(), Vec::new());
        for (index, word) in words.iter().enumerate() {
            let (states, set) = self.meaning(word)?;
            if states.len() > 1 && words[..index].contains(word) {
                bound.insert(*word, states.to_vec());
            } else if states.len() > 1 && index == inputs {
                return Err(Error::invalid(format!("the result is the variable {word}, which is no input")));
            }
            sets.push(set);
        }
        let choices = bound.values().fold(1usize, |choices, states| choices.saturating_mul(states.len()));
        if choices > MAX_TRANSITIONS {
            return Err(too_many());
        }
        for mut choice in 0..choices {
            for (name, states) in &bound {
                let uses = sets.iter_mut().zip(words).filter(|(_, word)| *word == name);
                uses.for_each(|(set, _)| *set = states[choice % states.len()].into());
                choice /= states.len();
            }
            self.add_images(&sets[..inputs], sets[inputs] as u8)?;
        }
        Ok(())
    }

    /// Adds a transition in every arrangement that the symmetries make of it.
    fn add_images(&mut self, sets: &[u32], output: u8) -> Result<()> {
        let (cell, mut ring) = (sets[0], sets[1..].to_vec());
        if self.symmetries == "permute" {
            ring.sort_unstable();
            self.add(cell, &ring, output)?;
            while next_permutation(&mut ring) {
                self.add(cell, &ring, output)?;
            }
            return Ok(());
        }
        let (turns, mirrors) = match self.symmetries.strip_prefix("rotate") {
            Some(rest) => (usize::from(rest.as_bytes()[0] - b'0'), rest.ends_with("reflect")),
            // With two neighbours, a reflection is half a turn.
            None if self.symmetries == "reflect" => (2, false),
            None => (1, self.symmetries == "reflect_horizontal"),
        };
        let step = ring.len() / turns;
        for _ in 0..=usize::from(mirrors) {
            for _ in 0..turns {
                self.add(cell, &ring, output)?;
                ring.rotate_left(step);
            }
            ring[1..].reverse();
        }
        Ok(())
    }

    fn add(&mut self, cell: u32, ring: &[u32], output: u8) -> Result<()> {
        self.expanded += 1;
        if self.expanded > MAX_TRANSITIONS {
            return Err(too_many());
        }
        let mut inputs = Inputs::default();
        inputs[0] = cell;
        inputs[1..=ring.len()].copy_from_slice(ring);
        if self.seen.insert(inputs) {
            self.table.list.push(Transition { inputs, output });
        }
        Ok(())
    }
}

/// Puts the items in the next order of a dictionary, unless they are in the last.
fn next_permutation(items: &mut [u32]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&item| item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}

pub(super) fn read(section: &mut &[Line]) -> Result<Transitions> {
    let mut reader = Reader::default();
    // As in Golly, the last symmetries hold for the whole table.
    for (number, line) in content(section) {
        if let Some(("symmetries", value)) = setting_in(line) {
            (reader.symmetries, reader.symmetries_line) = (value.to_ascii_lowercase(), number);
        }
    }
    read_lines(section, |line| reader.read_line(line))?;
    if reader.table.states == 0 || reader.table.order.is_empty() {
        return Err(Error::invalid("the table needs n_states, neighborhood and symmetries").at_line(section[0].0));
    }
    Ok(reader.table)
}
