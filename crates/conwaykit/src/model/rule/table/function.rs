//! A rule from a function of the neighbourhood, which is asked about every one.

use super::tree::{DecisionTree, TreeBuilder};
use super::{TABLE_MARK, is_name, listing};
use crate::model::rule::block::{CHECK_STEP, CHECKS, MAX_NEIGHBOURHOODS};
use crate::model::rule::{History, MAX_STATES, Rule, notation};
use crate::runtime::{Error, Result};

struct Tabulator<'a> {
    next: &'a mut dyn FnMut(&[[u8; 3]; 3]) -> u8,
    states: u32,
    order: &'a [usize],
    block: [[u8; 3]; 3],
    builder: TreeBuilder,
}

impl Tabulator<'_> {
    fn branch(&mut self, level: usize) -> Result<u32> {
        let Some(&place) = self.order.get(level) else {
            let (state, block, states) = (u32::from((self.next)(&self.block)), self.block, self.states);
            let unknown = || format!("the function gives {state} for {block:?}, but there are only {states} states");
            return if state < states { Ok(state) } else { Err(Error::invalid(unknown())) };
        };
        let mut branches = Vec::with_capacity(self.states as usize);
        for state in 0..self.states {
            self.block[place / 3][place % 3] = state as u8;
            branches.push(self.branch(level + 1)?);
        }
        self.builder.node(level, branches)
    }
}

impl Rule {
    /// The rule of 2 axes in which the middle cell of each 3×3 block, given as rows, becomes `next(block)`.
    ///
    /// A cell has 4 or 8 `neighbours`, and with 4 the corners of the block are 0. There may be up to 2^21 blocks,
    /// which allows 18 states with 4 neighbours and 5 with 8. With two states the result is an ordinary rule.
    /// With more it is a table, which files call by `name`. A function that is seen to give two answers for one block
    /// is refused.
    ///
    /// ```
    /// use conwaykit::Rule;
    ///
    /// let parity = Rule::from_function("Parity", 2, 4, |[above, row, below]| above[1] ^ row[0] ^ row[2] ^ below[1])?;
    /// assert_eq!(parity, "B13/S13V".parse()?);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_function(
        name: &str,
        states: u32,
        neighbours: u32,
        mut next: impl FnMut(&[[u8; 3]; 3]) -> u8,
    ) -> Result<Self> {
        let order = listing::order_for(neighbours)
            .ok_or_else(|| Error::invalid(format!("a cell has 4 or 8 neighbours, not {neighbours}")))?;
        if !(2..=MAX_STATES).contains(&states) {
            return Err(Error::invalid(format!("a rule has 2 to {MAX_STATES} states, not {states}")));
        }
        if u64::from(states).saturating_pow(neighbours + 1) > MAX_NEIGHBOURHOODS {
            return Err(Error::too_large(format!(
                "{states} states and {neighbours} neighbours make more than {MAX_NEIGHBOURHOODS} blocks to ask about: \
             write a rule table"
            )));
        }
        // A file with the spelling of another rule would be read as that rule.
        let is_taken = notation::parse(name).is_ok() || History::parse(name).is_some();
        if states > 2 && (!is_name(name) || is_taken) {
            return Err(Error::invalid(format!(
                "'{name}' cannot name a table: use a new word of letters, digits, - and _"
            )));
        }
        let mut tabulator =
            Tabulator { next: &mut next, states, order: &order, block: [[0; 3]; 3], builder: TreeBuilder::default() };
        let root = tabulator.branch(0)?;
        let levels = std::mem::take(&mut tabulator.builder.levels);
        let tree = tabulator.builder.finish(states, order.clone(), root);
        check_answers(&tree, &mut next)?;
        let name = if states == 2 { "Binary" } else { name };
        let rule: Rule = format!("{TABLE_MARK} {name}\n{}", listing::write(&tree, &levels)).parse()?;
        Ok(rule.as_two_state().map_or(rule, Rule::from))
    }
}

/// Asks about blocks again, each twice and in another order, which shows up chance and memory.
fn check_answers(tree: &DecisionTree, next: &mut dyn FnMut(&[[u8; 3]; 3]) -> u8) -> Result<()> {
    for check in 0..CHECKS {
        let (mut block, mut number) = ([0; 9], check / 2 * CHECK_STEP);
        for &place in &tree.order {
            block[place] = (number % tree.states as usize) as u8;
            number /= tree.states as usize;
        }
        let rows: [[u8; 3]; 3] = bytemuck::cast(block);
        let (first, later) = (tree.next(&block), next(&rows));
        if first != later {
            return Err(Error::invalid(format!(
                "the function gives both {first} and {later} for {rows:?}, but a rule must depend on the block alone"
            )));
        }
    }
    Ok(())
}
