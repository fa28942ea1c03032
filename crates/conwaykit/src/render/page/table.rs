//! A rule as a look-up table for the page, in the form of a decision tree over the 3×3 block.
//!
//! A rule table is such a tree already. For any other rule the engine is asked: every block is laid out on one grid,
//! which is advanced once. States that a rule cannot tell apart in a neighbour are of one *kind*, which keeps the
//! blocks few.

use hashbrown::HashMap;

use super::Numbers;
use crate::model::rule::{Lookup, WALL};
use crate::model::{Family, Grid, Rule, Universe};
use crate::runtime::{Options, Result};

const MOST_BLOCKS: usize = 1 << 17;
/// The places of the block in reading order, but with the middle first.
const ORDER: [u8; 9] = [4, 0, 1, 2, 3, 5, 6, 7, 8];

pub(super) struct Table {
    /// For each state, the branch that a neighbour in it takes. The middle cell takes that of its state.
    kinds: Vec<u8>,
    /// The place in the block that each level looks at, from the root down.
    order: Vec<u8>,
    /// A branch is where the next node starts, or on the last level a state.
    branches: Vec<u32>,
    root: u32,
}

/// Why a rule has no table, if it has none.
pub(super) fn obstacle(rule: &Rule) -> Option<&'static str> {
    match rule.family() {
        _ if rule.range() > 1 => Some("reaches beyond the adjacent cells"),
        Family::Table(table) if matches!(table.lookup, Lookup::DecisionTree(_)) => None,
        _ if block_count(rule, &kinds_of(rule)) > MOST_BLOCKS => Some("has too many cases for a look-up table"),
        _ => None,
    }
}

/// For each state, its kind. They are numbered as they first appear.
fn kinds_of(rule: &Rule) -> Vec<u8> {
    let weights = rule.weights().states;
    // Whether the rule may see more in a neighbour's state than its weight.
    let is_special = |state: u8| match rule.family() {
        Family::Binary(_) | Family::Generations(_) | Family::Weighted(_) => false,
        Family::History(_) => state >= WALL,
        _ => true,
    };
    let mut known = HashMap::new();
    let kind = |(state, weight): (u8, u8)| {
        let next = known.len() as u8;
        *known.entry((weight, is_special(state).then_some(state))).or_insert(next)
    };
    (0..=u8::MAX).zip(weights).map(kind).collect()
}

fn kind_count(kinds: &[u8]) -> usize {
    kinds.iter().max().map_or(0, |&last| usize::from(last) + 1)
}

fn block_count(rule: &Rule, kinds: &[u8]) -> usize {
    kind_count(kinds).saturating_pow(8).saturating_mul(rule.states() as usize)
}

/// The tables for the next generation and the one after, which then take turns. The rule must have no [`obstacle`].
pub(super) fn tables(universe: &Universe, options: &Options) -> Result<Vec<Table>> {
    let rule = universe.rule();
    if let Family::Table(table) = rule.family()
        && let Lookup::DecisionTree(tree) = &table.lookup
    {
        let (kinds, order) = (0..tree.states, tree.order.iter().map(|&place| place as u8).collect());
        let kinds = kinds.map(|state| state as u8).collect();
        return Ok(vec![Table { kinds, order, branches: tree.branches.clone(), root: tree.root }]);
    }
    let kinds = kinds_of(rule);
    let answers = ask_engine(rule, &kinds, options)?;
    let mut backgrounds = if universe.size().is_none() { rule.backgrounds() } else { [false; 2] };
    if backgrounds == [false; 2] {
        return Ok(vec![Table::of_answers(kinds, answers)]);
    }
    // The cells are those that differ from the background. With two states, the opposite block is as far from the end.
    backgrounds.rotate_left(universe.generation().bit(0).into());
    let against = |now: bool, next: bool| {
        let mut answers: Vec<u8> = answers.iter().map(|state| state ^ u8::from(next)).collect();
        if now {
            answers.reverse();
        }
        Table::of_answers(kinds.clone(), answers)
    };
    Ok(vec![against(backgrounds[0], backgrounds[1]), against(backgrounds[1], backgrounds[0])])
}

/// The next state for each block, with the first place of [`ORDER`] as the highest digit of its number.
fn ask_engine(rule: &Rule, kinds: &[u8], options: &Options) -> Result<Vec<u8>> {
    let (base, blocks) = (kind_count(kinds), block_count(rule, kinds));
    let example_of: Vec<u8> =
        (0..base).filter_map(|kind| kinds.iter().position(|&of| usize::from(of) == kind)).map(|at| at as u8).collect();
    let index = |block: usize, place: u8| usize::from(place / 3) * 3 * blocks + 3 * block + usize::from(place % 3);
    let mut states = vec![0; 9 * blocks];
    for block in 0..blocks {
        let mut rest = block;
        for &place in ORDER[1..].iter().rev() {
            states[index(block, place)] = example_of[rest % base];
            rest /= base;
        }
        states[index(block, ORDER[0])] = rest as u8;
    }
    let mut grid = Grid::from_states(&[3, 3 * blocks], &states, rule.clone())?;
    grid.advance(1u8, &Options::new().with_progress(options.progress().silent()))?;
    let states = grid.states();
    Ok((0..blocks).map(|block| states[index(block, ORDER[0])]).collect())
}

impl Table {
    /// Builds the tree from the leaves up, and keeps equal nodes once.
    fn of_answers(kinds: Vec<u8>, answers: Vec<u8>) -> Self {
        let (mut level, mut branches): (Vec<u32>, _) = (answers.into_iter().map(u32::from).collect(), Vec::new());
        for _ in 1..ORDER.len() {
            let mut known = HashMap::new();
            let mut start_of = |node| {
                *known.entry(node).or_insert_with(|| {
                    let start = branches.len() as u32;
                    branches.extend_from_slice(node);
                    start
                })
            };
            let starts = level.chunks(kind_count(&kinds)).map(&mut start_of).collect();
            drop(known);
            level = starts;
        }
        let root = branches.len() as u32;
        branches.extend(level);
        Self { kinds, order: ORDER.into(), branches, root }
    }

    pub(super) fn put(&self, numbers: &mut Numbers) {
        numbers.put_list(&self.kinds);
        numbers.put_list(&self.order);
        numbers.put_list(&self.branches);
        numbers.put(self.root.into());
    }
}
