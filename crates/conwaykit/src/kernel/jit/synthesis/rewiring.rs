//! Making a circuit smaller by building one gate of it again.
//!
//! A gate matters only in the blocks where inverting it would change the output. Any signal that
//! agrees with it there can take its place, and whatever served only the old gate is then dropped.

use rand_mt::Mt64;

use super::blocks::{BlockSet, Goal};
use super::building::{Builder, below};
use super::network::{CELLS, Id, Network};

/// Another circuit for the same rule, if a random gate can be replaced by a few others.
pub(super) fn rewired(old: &Network, random: &mut Mt64) -> Option<Network> {
    if old.signals.len() == CELLS {
        return None;
    }
    let gate = CELLS + below(random, old.signals.len() - CELLS);
    let (is_affected, matters) = influence(old, gate);
    let goal = Goal::exactly(old.blocks(gate)).within(matters);

    let mut new = old.clone();
    let mut renamed = new.retain(|id| !is_affected[id]);

    // The other gates that would go if this one did.
    let needed = old.needed(Some(gate));
    let own: Vec<Id> = (CELLS..gate).filter(|&id| !needed[id]).collect();
    // With all of its inputs at hand, the same gate would most often be found again.
    let mut barred = Vec::new();
    if below(random, 10) < 7 {
        barred.push(renamed[old.signals[gate].inputs[below(random, 3)]]);
    }
    if below(random, 10) < 3 {
        barred.extend(own.iter().map(|&id| renamed[id]));
    }
    let limit = new.signals.len() + 1 + own.len().min(3);
    let replacement = Builder { network: &mut new, random, barred, splitters: Vec::new(), limit }.build(goal)?;

    renamed[gate] = replacement;
    let mut is_inverted = vec![false; old.signals.len()];
    is_inverted[gate] = !((new.blocks(replacement) ^ old.blocks(gate)) & matters).is_empty();
    for id in (gate + 1..old.signals.len()).filter(|&id| is_affected[id]) {
        let signal = &old.signals[id];
        let table = with_inputs_inverted(signal.table, signal.inputs.map(|input| is_inverted[input]));
        is_inverted[id] = table & 1 == 1;
        renamed[id] = new.add(table, signal.inputs.map(|input| renamed[input]));
    }
    new.finish(renamed[old.output]);
    Some(new)
}

/// Which signals depend on a gate, itself included, and the blocks in which the output does.
fn influence(network: &Network, gate: Id) -> (Vec<bool>, BlockSet) {
    let mut is_affected = vec![false; network.signals.len()];
    let mut changed: Vec<BlockSet> = network.signals.iter().map(|signal| signal.blocks).collect();
    is_affected[gate] = true;
    changed[gate] = !changed[gate];
    for (id, signal) in network.signals.iter().enumerate().skip(gate + 1) {
        if signal.inputs.iter().any(|&input| is_affected[input]) {
            is_affected[id] = true;
            changed[id] = BlockSet::through_gate(signal.table, signal.inputs.map(|input| changed[input]));
        }
    }
    (is_affected, changed[network.output] ^ network.blocks(network.output))
}

fn with_inputs_inverted(table: u8, [a, b, c]: [bool; 3]) -> u8 {
    let inverted = 4 * u8::from(a) + 2 * u8::from(b) + u8::from(c);
    (0..8).map(|case| (table >> (case ^ inverted) & 1) << case).sum()
}
