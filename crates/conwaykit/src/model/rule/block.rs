//! Rules that list the next state for every setting of a block of any shape, and Wolfram's codes for them.
//!
//! A setting is a number, whose digits are the block's states in reading order. The code is a number too, whose digit in
//! the place of each setting is the next state. So in `W30` the settings 1 to 4 of three cells give state 1.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::weighted::kernel::places_in;
use super::weighted::{Tiling, Weighted};
use super::{Binary, Family, MAX_STATES, Rule, Table, Weights, map};
use crate::model::geometry::size_text;
use crate::runtime::{Error, Result, expected};

pub(super) const MAX_NEIGHBOURHOODS: u64 = 1 << 21;
/// How often a function is asked again, to see that it has one answer for each block.
pub(super) const CHECKS: usize = 1 << 13;
/// A prime, so that steps of so many blocks reach them all.
pub(super) const CHECK_STEP: usize = 7919;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub(crate) shape: Vec<usize>,
    pub(crate) states: u32,
    /// The next state for each setting.
    pub(crate) next: Vec<u8>,
    /// With two states, the same rule as a kernel of powers of two.
    pub(super) weighted: Option<Arc<Weighted>>,
}

fn count_settings(shape: &[usize], states: u32) -> Result<usize> {
    if !(2..=MAX_STATES).contains(&states) {
        return Err(Error::invalid(format!("a rule has 2 to {MAX_STATES} states, not {states}")));
    }
    let places = places_in(shape, "a block")?.min(64);
    match u64::from(states).saturating_pow(places as u32) {
        settings @ ..=MAX_NEIGHBOURHOODS => Ok(settings as usize),
        _ => Err(Error::too_large(format!(
            "with {states} states a {} block has more than {MAX_NEIGHBOURHOODS} settings: a rule that only adds up its \
             cells can be made from a kernel",
            size_text(shape)
        ))),
    }
}

/// A table of two states, as a kernel of powers of two.
fn as_kernel(shape: &[usize], next: &[u8]) -> Arc<Weighted> {
    let weights = Weights::new(shape, (0..next.len().ilog2()).rev().map(|place| 1 << place).collect(), 2);
    let living = (0..).zip(next).filter(|(_, state)| **state == 1).map(|(setting, _)| setting..=setting);
    let (birth, survival) = living.partition(|setting| setting.start() & weights.middle() == 0);
    Weighted::new(weights, [birth, survival], Tiling::Squares)
}

impl Block {
    fn rule(shape: &[usize], states: u32, next: Vec<u8>) -> Rule {
        // On two axes an even one of the 256 draws its own history.
        if shape == [3] && states == 2 && next[0] == 0 {
            return Binary::wolfram(next.iter().rfold(0, |number, state| 2 * number + state)).into();
        }
        let weighted = (states == 2).then(|| as_kernel(shape, &next));
        Rule::of(Family::Block(Arc::new(Self { shape: shape.to_vec(), states, next, weighted })))
    }

    /// Every place but the middle counts, in any state but 0.
    pub(super) fn weights(&self) -> Weights {
        let mut weights = Weights::new(&self.shape, vec![1; self.shape.iter().product()], self.states);
        *weights.middle_mut() = 0;
        weights.states[1..].fill(1);
        weights
    }
}

impl Rule {
    /// The rule in which the middle cell of each block of this shape, given in row-major order, becomes `next(block)`.
    ///
    /// It is for grids with as many axes as the shape has, and each extent must be odd. The block may have up to 2^21
    /// settings, which allows 21 cells of two states. A function that is seen to give two answers for one is refused.
    ///
    /// ```
    /// use conwaykit::Rule;
    ///
    /// assert_eq!(Rule::from_blocks(&[3], 2, |row| row[0] ^ (row[1] | row[2]))?, "W30".parse()?);
    /// let majority = Rule::from_blocks(&[5], 2, |row| u8::from(row.iter().sum::<u8>() > 2))?;
    /// assert_eq!(majority.to_string(), "W4276676736,N5");
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_blocks(shape: &[usize], states: u32, mut next: impl FnMut(&[u8]) -> u8) -> Result<Self> {
        let settings = count_settings(shape, states)?;
        let mut block = vec![0; shape.iter().product()];
        let mut ask = |mut setting: usize, known: Option<u8>| {
            for cell in block.iter_mut().rev() {
                (*cell, setting) = ((setting % states as usize) as u8, setting / states as usize);
            }
            match (next(&block), known) {
                (state, Some(first)) if state != first => Err(Error::invalid(format!(
                    "the function gives both {first} and {state} for {block:?}, but a rule must depend on the block alone"
                ))),
                (state, _) if u32::from(state) < states => Ok(state),
                (state, _) => Err(Error::invalid(format!(
                    "the function gives {state} for {block:?}, but there are only {states} states"
                ))),
            }
        };
        let table: Vec<u8> = (0..settings).map(|setting| ask(setting, None)).collect::<Result<_>>()?;
        for setting in (0..CHECKS).map(|check| check / 2 * CHECK_STEP % settings) {
            ask(setting, Some(table[setting]))?;
        }
        Ok(Block::rule(shape, states, table))
    }

    /// The kernel and the tables that do what it does on so many axes, where bytes are stepped by those.
    pub(crate) fn weighted_on(&self, axes: usize) -> Option<Arc<Weighted>> {
        match self.as_weighted() {
            None if axes == 1 => {
                self.elementary().map(|code| as_kernel(&[3], &[0, 1, 2, 3, 4, 5, 6, 7].map(|bit| code >> bit & 1)))
            }
            weighted => weighted.cloned(),
        }
    }

    /// The rule of two states that does what a 3×3 kernel does, before any cells fade.
    pub(crate) fn kernel_as_table(&self) -> Option<Binary> {
        let rule =
            self.as_weighted().filter(|rule| rule.weights.shape == [3, 3] && rule.weights.counts_only_state_one())?;
        let count =
            |block: usize| (0..9).map(|place| rule.weights.places[place] * (block >> (8 - place) & 1) as i32).sum();
        Some(Binary::from_table(Table::from_fn(|block| rule.lives(block & Table::CENTRE != 0, count(block)))))
    }

    /// Its number among Wolfram's 256, if that is what it comes to on one axis.
    pub(crate) fn elementary(&self) -> Option<u8> {
        let number = |lives: &dyn Fn([bool; 3]) -> bool| {
            (0..8).map(|setting| u8::from(lives([4, 2, 1].map(|cell| setting & cell != 0))) << setting).sum()
        };
        if let Some(rule) = self.as_binary() {
            let Some(counts) = rule.totalistic() else { return map::wolfram_number(rule.table()) };
            let living = |is_alive: bool| if is_alive { &counts.survival } else { &counts.birth };
            return Some(number(&|[left, cell, right]| living(cell).contains(&(u32::from(left) + u32::from(right)))));
        }
        let rule = self.as_weighted().filter(|rule| rule.weights.shape == [3] && self.states() == 2)?;
        let count = |row: [bool; 3]| (0..3).filter(|&place| row[place]).map(|place| rule.weights.places[place]).sum();
        Some(number(&|row| rule.lives(row[1], count(row))))
    }
}

/// Whether a text in lower case is meant to be such a rule.
pub(super) fn resembles(text: &str) -> bool {
    super::counts::numbered(text, 'w').is_some() || (text.starts_with("wx") && text.contains(','))
}

/// A text in lower case.
pub(super) fn parse(text: &str) -> Result<Rule> {
    let mut fields = text[1..].split(',');
    let (code, mut shape, mut states) = (fields.next().unwrap_or_default(), vec![3], 2);
    for field in fields {
        let fault = |_| expected("a shape such as N5 or N3x5, or a number of states such as C3", field);
        match field.strip_prefix('n') {
            Some(extents) => shape = extents.split('x').map(str::parse).collect::<Result<_, _>>().map_err(fault)?,
            None => states = field.strip_prefix('c').unwrap_or_default().parse().map_err(fault)?,
        }
    }
    let settings = count_settings(&shape, states)?;
    let (code, base) = match code.strip_prefix('x') {
        Some(digits) => (BigUint::parse_bytes(digits.as_bytes(), 16), states.next_power_of_two()),
        None => (BigUint::parse_bytes(code.as_bytes(), 10).filter(|code| code.bits() <= MOST_DECIMAL_BITS), states),
    };
    let next = code.map(|code| code.to_radix_le(base));
    let Some(mut next) = next.filter(|next| next.len() <= settings && next.iter().all(|&state| states > state.into()))
    else {
        let last = u128::from(states).checked_pow(settings as u32).map(|codes| (codes - 1).to_string());
        let last = last.unwrap_or_else(|| format!("{states}^{settings} - 1"));
        return Err(Error::invalid(format!("Wolfram's code for such a block is a number from 0 to {last}")));
    };
    next.resize(settings, 0);
    Ok(Block::rule(&shape, states, next))
}

/// Longer codes take too long to convert.
const MOST_DECIMAL_BITS: u64 = 1 << 16;

/// A short code is in decimal. A long one is in hexadecimal, with as many bits for each entry as a state needs.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = |base: u32| BigUint::from_radix_le(&self.next, base).expect("each entry is a state");
        match (self.next.len() <= 128).then(|| code(self.states).to_u128()).flatten() {
            Some(code) => write!(f, "W{code}")?,
            None => write!(f, "Wx{:x}", code(self.states.next_power_of_two()))?,
        }
        if self.shape != [3] || self.states > 2 {
            write!(f, ",N{}", size_text(&self.shape))?;
        }
        if self.states > 2 { write!(f, ",C{}", self.states) } else { Ok(()) }
    }
}
