//! Adding gates until a signal meets a goal.
//!
//! If no signal does, and no single gate on the signals that exist, the goal is made easier with
//! one of them, and the rest is built in the same way. Each part leaves more blocks in which a
//! signal may do anything, and adds more signals to choose from, so the last gates come cheaply.

use std::sync::LazyLock;

use rand_mt::Mt64;

use super::blocks::{BlockSet, Goal};
use super::network::{Gates, Id, Network};

/// What a gate and a split are taken to cost, in bits of a goal's information.
const GATE_BITS: f32 = 4.0;
const SPLIT_BITS: f32 = 6.0;
/// A goal with more blocks is split by one of the builder's splitters, if it has any.
const MOST_GUESSED_BLOCKS: u32 = 16;

pub(super) struct Builder<'a> {
    pub(super) network: &'a mut Network,
    pub(super) random: &'a mut Mt64,
    /// The signals that may not be used.
    pub(super) barred: Vec<Id>,
    /// The signals by which to split a large goal, if it is better done evenly than by guessing.
    pub(super) splitters: Vec<Id>,
    /// The building is given up when the network has so many signals.
    pub(super) limit: usize,
}

/// A way to make a goal easier with the help of a signal.
#[derive(Clone, Copy)]
enum Step {
    /// One side of the signal needs no more work, which leaves the other.
    Peel,
    /// The signal is mostly right, which leaves the blocks in which it is not.
    Flip,
    /// Each side of the signal is built apart.
    Split,
}

pub(super) fn below(random: &mut Mt64, limit: usize) -> usize {
    (((random.next_u64() >> 32) * limit as u64) >> 32) as usize
}

/// The bits of information in a goal with so many blocks on each side.
fn information(on: u32, off: u32) -> f32 {
    static LOG_FACTORIALS: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let mut logs = vec![0.0];
        for number in 1..=512u16 {
            logs.push(logs[logs.len() - 1] + f32::from(number).log2());
        }
        logs
    });
    let logs = &*LOG_FACTORIALS;
    logs[(on + off) as usize] - logs[on as usize] - logs[off as usize]
}

fn information_in(goal: Goal) -> f32 {
    information(goal.on.len(), goal.off.len())
}

impl Builder<'_> {
    /// A signal that meets the goal, unless that would pass the limit.
    pub(super) fn build(&mut self, goal: Goal) -> Option<Id> {
        if goal.is_trivial() {
            return self.network.add_for(goal, [0; 3]);
        }
        let usable = self.usable(goal);
        if let Some(&id) = usable.iter().find(|&&id| goal.flipped_in(self.network.blocks(id)).is_trivial()) {
            return Some(id);
        }
        let room = self.limit.saturating_sub(self.network.signals.len());
        if room >= 1
            && let Some(id) = self.one_gate(goal, &usable)
        {
            return Some(id);
        }
        if room < 2 {
            return None;
        }
        let is_small = (goal.on | goal.off).len() <= MOST_GUESSED_BLOCKS;
        let splitter = self.splitters.iter().find(|id| usable.contains(id)).filter(|_| !is_small);
        let (step, helper) = if let Some(&splitter) = splitter {
            let is_half_done = |wanted| goal.within(self.network.blocks(splitter).side(wanted)).is_trivial();
            (if is_half_done(true) || is_half_done(false) { Step::Peel } else { Step::Split }, splitter)
        } else if let Some(helper) = self.flip_that_leaves_one_gate(goal, &usable) {
            (Step::Flip, helper)
        } else {
            self.best_step(goal, &usable)?
        };
        self.limit -= 1;
        let inputs = self.take(step, helper, goal);
        self.limit += 1;
        self.network.add_for(goal, inputs?)
    }

    /// The signals that vary within the goal's blocks, in a random order.
    fn usable(&mut self, goal: Goal) -> Vec<Id> {
        let mut usable = Vec::with_capacity(self.network.signals.len());
        for (id, signal) in self.network.signals.iter().enumerate() {
            if !self.barred.contains(&id) && !Goal::exactly(signal.blocks).within(goal.on | goal.off).is_trivial() {
                usable.push(id);
                let last = usable.len() - 1;
                usable.swap(below(self.random, last + 1), last);
            }
        }
        usable
    }

    /// A gate can meet a goal only if, for each pair of blocks from its two sides, some input tells
    /// them apart. A word of 64 such pairs for each signal rules out nearly all choices at once.
    fn one_gate(&mut self, goal: Goal, usable: &[Id]) -> Option<Id> {
        let missed = self.pairs_missed(goal, usable);
        for a in 0..usable.len() {
            for b in 0..a {
                if missed[a] & missed[b] == 0
                    && let Some(id) = self.network.add_for(goal, [usable[a], usable[b], usable[b]])
                {
                    return Some(id);
                }
            }
        }
        if self.network.gates == Gates::Binary {
            return None;
        }
        for a in 0..usable.len() {
            for b in 0..a {
                let by_both = missed[a] & missed[b];
                for c in (0..b).filter(|&c| by_both & missed[c] == 0) {
                    if let Some(id) = self.network.add_for(goal, [usable[a], usable[b], usable[c]]) {
                        return Some(id);
                    }
                }
            }
        }
        None
    }

    /// For each signal, a bit for each of 64 random pairs that it fails to tell apart.
    fn pairs_missed(&mut self, goal: Goal, usable: &[Id]) -> Vec<u64> {
        let (on, off) = (goal.on.members(), goal.off.members());
        let pairs = [(); 64].map(|()| (on[below(self.random, on.len())], off[below(self.random, off.len())]));
        // Running the circuit on 64 blocks at once is quicker than looking each up in each signal.
        let [on, off] = [pairs.map(|pair| pair.0), pairs.map(|pair| pair.1)].map(|blocks| self.network.run_on(&blocks));
        usable.iter().map(|&id| !(on[id] ^ off[id])).collect()
    }

    /// A signal whose exclusive or with a gate of two inputs meets a goal of few blocks.
    fn flip_that_leaves_one_gate(&self, goal: Goal, usable: &[Id]) -> Option<Id> {
        let members = (goal.on | goal.off).members();
        if members.len() > 32 {
            return None;
        }
        // A signal and its opposite are alike, so each is packed with its first bit clear.
        let packed = |blocks: &BlockSet| {
            let first = blocks.has(members[0]);
            members.iter().fold(0, |bits, &block| 2 * bits + u32::from(blocks.has(block) != first))
        };
        let signals: Vec<u32> = usable.iter().map(|&id| packed(&self.network.signals[id].blocks)).collect();
        let wanted = packed(&goal.on);
        let slot = |bits: u32| (bits.wrapping_mul(0x9e37_79b9) >> 20) as usize;
        let mut helpers = [0u16; 1 << 12];
        for (index, &signal) in (0..).zip(&signals) {
            helpers[slot(signal ^ wanted)] = index;
        }
        for (index, &a) in signals.iter().enumerate() {
            for &b in &signals[..index] {
                for gate in [a & b, a | b, a ^ b, a & !b, !a & b] {
                    let helper = usize::from(helpers[slot(gate)]);
                    if signals[helper] ^ wanted == gate {
                        return Some(usable[helper]);
                    }
                }
            }
        }
        None
    }

    /// The step that leaves the least to do, by a guess with some chance in it.
    fn best_step(&mut self, goal: Goal, usable: &[Id]) -> Option<(Step, Id)> {
        let (on, off) = (goal.on.len(), goal.off.len());
        let mut best = None;
        let mut least = f32::INFINITY;
        for &id in usable {
            let inside = goal.within(self.network.blocks(id));
            let (on_inside, off_inside) = (inside.on.len(), inside.off.len());
            let (on_outside, off_outside) = (on - on_inside, off - off_inside);
            let sides = [information(on_inside, off_inside), information(on_outside, off_outside)];
            let flipped = information(on_outside + off_inside, off_outside + on_inside);
            let (smaller, size) = ((on_inside + off_inside).min(on_outside + off_outside), on + off);
            let lopsided = 1.0 - 2.0 * smaller as f32 / size as f32;

            let mut choice = (sides[0] + sides[1] + SPLIT_BITS * (1.0 + lopsided), Step::Split);
            if inside.is_trivial() || on_outside == 0 || off_outside == 0 {
                choice = (sides[0] + sides[1] + GATE_BITS, Step::Peel);
            }
            if flipped + GATE_BITS < choice.0 && flipped + SPLIT_BITS < information(on, off) {
                choice = (flipped + GATE_BITS, Step::Flip);
            }
            let guess = choice.0 + below(self.random, 256) as f32 / 256.0;
            if guess < least {
                (least, best) = (guess, Some((choice.1, id)));
            }
        }
        best
    }

    /// Builds what a step leaves to do, and gives the inputs of the last gate.
    fn take(&mut self, step: Step, helper: Id, goal: Goal) -> Option<[Id; 3]> {
        let blocks = self.network.blocks(helper);
        let mut sides = [blocks, !blocks];
        if information_in(goal.within(sides[0])) < information_in(goal.within(sides[1])) {
            sides.swap(0, 1);
        }
        match step {
            Step::Peel => self.build(goal.within(sides[0])).map(|rest| [helper, rest, rest]),
            Step::Flip => self.build(goal.flipped_in(blocks)).map(|rest| [helper, rest, rest]),
            Step::Split => self.split(goal, helper, sides),
        }
    }

    /// Builds one side, and then what mends the result on the other.
    fn split(&mut self, goal: Goal, helper: Id, [first_side, second_side]: [BlockSet; 2]) -> Option<[Id; 3]> {
        let first = self.build(goal.within(first_side))?;
        let errors = goal.flipped_in(self.network.blocks(first));
        let (afresh, corrections) = (goal.within(second_side), errors.within(second_side));
        if corrections.is_trivial() {
            return Some([helper, first, first]);
        }
        if self.network.gates == Gates::Ternary {
            let rest = if information_in(corrections) < information_in(afresh) { corrections } else { afresh };
            return Some([helper, first, self.build(rest)?]);
        }
        let rest = self.build(corrections)?;
        let mending = self.network.add_for(errors, [helper, rest, rest])?;
        Some([first, mending, mending])
    }
}
