//! Finding a small circuit for any 2-D rule.
//!
//! A block has only 512 settings, so every signal is held as the set of blocks in which it is on,
//! and any question about it is answered exactly by a few words of arithmetic. Several first
//! circuits are built, and the best is then rewired a gate at a time, for as long as is wanted.
//! Chance guides the search, from a fixed seed, and affects only the size of the result.

mod blocks;
mod building;
mod network;
mod rewiring;
mod starts;

use rand_mt::Mt64;

use crate::model::rule::Table;
pub(super) use blocks::BlockSet;
pub(super) use network::{CELLS, Gates, Network};
use starts::Start;

/// A circuit that is worse than the last is taken once in so many times, to get out of dead ends,
const SETBACK_ODDS: usize = 50;
/// as long as it costs at most this much more than the best.
const MOST_SETBACK: usize = 4;

#[derive(Debug)]
pub(crate) struct Search {
    /// The blocks whose centre is alive a generation later.
    living: BlockSet,
    gates: Gates,
    random: Box<Mt64>,
    best: Option<Network>,
}

impl Search {
    pub(crate) fn new(table: &Table, gates: Gates) -> Self {
        Self { living: BlockSet(table.words()), gates, random: Box::new(Mt64::new(1)), best: None }
    }

    /// The smallest circuit found, after about so many more attempts at rewiring.
    pub(crate) fn improve(&mut self, attempts: usize) -> Option<&Network> {
        let mut rivals: Vec<Network> = self.first_circuits(1 + attempts / 150);
        rivals.extend(self.best.take());
        // A first circuit is a poor guide to what will become of it, so the close ones get a trial.
        let least = rivals.iter().map(Network::cost).min()?;
        rivals.retain(|rival| 4 * rival.cost() <= 5 * least);
        let trial = attempts / 2 / rivals.len();
        let winner = rivals.into_iter().map(|rival| self.rewire(rival, trial)).min_by_key(Network::cost)?;
        let best = self.rewire(winner, attempts / 2);
        assert!(best.blocks(best.output).side(!best.inverted) == self.living, "a circuit must compute its rule");
        Some(self.best.insert(best))
    }

    /// For each start that suits the rule, the best of so many tries.
    fn first_circuits(&mut self, tries: usize) -> Vec<Network> {
        let mut circuits: Vec<Network> = Vec::new();
        for start in Start::ALL {
            let least = circuits.iter().map(Network::cost).min().unwrap_or(usize::MAX);
            if least > start.least_cost(self.gates) {
                let tried = (0..tries).map_while(|_| start.network(self.living, self.gates, &mut self.random));
                circuits.extend(tried.min_by_key(Network::cost));
            }
        }
        circuits
    }

    fn rewire(&mut self, mut current: Network, attempts: usize) -> Network {
        let mut best = current.clone();
        let (mut cost, mut least) = (current.cost(), current.cost());
        for _ in 0..attempts {
            let Some(rewired) = rewiring::rewired(&current, &mut self.random) else { continue };
            let new_cost = rewired.cost();
            let is_forgiven = new_cost <= least + MOST_SETBACK && building::below(&mut self.random, SETBACK_ODDS) == 0;
            if new_cost <= cost || is_forgiven {
                (current, cost) = (rewired, new_cost);
            }
            if cost < least {
                (best, least) = (current.clone(), cost);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rule::Rule;
    use crate::testing::Dice;

    #[test]
    fn order_in_a_rule_saves_gates() {
        let mut dice = Dice::new(1);
        let named = |name: &str| name.parse::<Rule>().unwrap();
        for (rule, binary, ternary) in [
            (named("HighLife"), 26, 13),
            (named("B3/S2-i34q"), 42, 24),
            (named("B2/S34H"), 24, 13),
            (dice.isotropic_rule(), 85, 52),
            (dice.any_rule(), 145, 85),
        ] {
            for (gates, most) in [(Gates::Binary, binary), (Gates::Ternary, ternary)] {
                let cost = Search::new(rule.table(), gates).improve(200).unwrap().cost();
                assert!(cost <= 2 * most, "{rule}, {gates:?}: {cost}");
            }
        }
    }
}
