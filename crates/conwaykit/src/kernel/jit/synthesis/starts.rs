//! First circuits for a rule, each from gates that suit a family of rules. Unused gates are dropped.

use rand_mt::Mt64;

use super::blocks::{BlockSet, Goal};
use super::building::Builder;
use super::network::{CELLS, Gates, Id, Network};

const SE: Id = 0;
const S: Id = 1;
const SW: Id = 2;
const E: Id = 3;
const CENTRE: Id = 4;
const W: Id = 5;
const NE: Id = 6;
const N: Id = 7;
const NW: Id = 8;

/// No first circuit comes near so many signals unless it has gone astray.
const MOST_SIGNALS: usize = 400;
/// A rule that differs in more blocks from any that counts gains nothing from the total.
const MOST_CORRECTED_BLOCKS: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) enum Start {
    /// The nine cells alone, for a rule with no order in it.
    Cells,
    /// The cells that a rule sees, if those are not all.
    Few,
    /// The total, and then corrections, for a rule that mostly counts.
    Total,
    /// The block reflected to a standard position, for an isotropic rule.
    Oriented,
    /// The total of the hexagon, and then corrections.
    Hexagon,
}

impl Start {
    pub(super) const ALL: [Self; 5] = [Self::Total, Self::Few, Self::Hexagon, Self::Oriented, Self::Cells];

    /// A start is not tried once another has given a circuit that costs no more than this.
    pub(super) fn least_cost(self, gates: Gates) -> usize {
        let cost = match self {
            Self::Total => 0,
            Self::Hexagon | Self::Few => 10,
            Self::Oriented => 40,
            Self::Cells => 100,
        };
        if gates == Gates::Binary { 2 * cost } else { cost + cost / 4 }
    }

    /// A circuit under which these blocks live, unless this start does not suit them.
    pub(super) fn network(self, living: BlockSet, gates: Gates, random: &mut Mt64) -> Option<Network> {
        let mut network = Network::new(living, gates);
        let mut builder =
            Builder { network: &mut network, random, barred: Vec::new(), splitters: Vec::new(), limit: MOST_SIGNALS };
        let output = match self {
            Self::Cells => {
                builder.splitters = vec![N, NW, NE, S, SW, SE];
                builder.build(Goal::exactly(living))?
            }
            Self::Few => {
                let is_relevant = |cell: &Id| (0..512).any(|block| living.has(block) != living.has(block ^ 1 << cell));
                let relevant: Vec<Id> = (0..CELLS).filter(is_relevant).collect();
                if relevant.len() == CELLS {
                    return None;
                }
                let samples = Classes::new(builder.network, &relevant, living).samples;
                builder.splitters.clone_from(&relevant);
                builder.only_from(&relevant, Goal::exactly(living).within(samples))?
            }
            Self::Total => {
                let total = builder.network.total();
                builder.mostly_from(&total, living)?
            }
            Self::Hexagon => {
                if (0..512).any(|block| living.has(block) != living.has(block & !(1 << NE | 1 << SW))) {
                    return None;
                }
                let total = builder.network.hexagon_total();
                builder.mostly_from(&total, living)?
            }
            Self::Oriented => {
                let oriented = builder.network.oriented();
                let classes = Classes::new(builder.network, &oriented, living);
                if classes.majority != living {
                    return None;
                }
                builder.splitters = [8, 7, 6, 5, 0, 1].map(|index| oriented[index]).to_vec();
                builder.only_from(&oriented, Goal::exactly(living).within(classes.samples))?
            }
        };
        network.finish(output);
        Some(network)
    }
}

/// The blocks, in classes that some signals cannot tell apart.
struct Classes {
    /// One block of each class.
    samples: BlockSet,
    /// The classes in which most blocks live.
    majority: BlockSet,
}

impl Classes {
    fn new(network: &Network, signals: &[Id], living: BlockSet) -> Self {
        let class_of =
            |block| signals.iter().fold(0, |class, &id| 2 * class + usize::from(network.signals[id].blocks.has(block)));
        let classes: Vec<usize> = (0..512).map(class_of).collect();
        let (mut votes, mut samples) = ([0; 512], [0; 512]);
        for (block, &class) in classes.iter().enumerate() {
            votes[class] += if living.has(block) { 1 } else { -1 };
            samples[class] = block;
        }
        Self {
            samples: BlockSet::from_fn(|block| samples[classes[block]] == block),
            majority: BlockSet::from_fn(|block| votes[classes[block]] > 0),
        }
    }
}

impl Builder<'_> {
    /// Builds on these signals alone, so that what holds for one block of a class holds for all.
    fn only_from(&mut self, signals: &[Id], goal: Goal) -> Option<Id> {
        if goal.is_trivial() {
            return self.network.add_for(goal, [CENTRE; 3]);
        }
        self.barred = (0..self.network.signals.len()).filter(|id| !signals.contains(id)).collect();
        let built = self.build(goal);
        self.barred.clear();
        built
    }

    /// Builds the nearest rule that these signals decide, and then mends it.
    fn mostly_from(&mut self, signals: &[Id], living: BlockSet) -> Option<Id> {
        let Classes { samples, majority } = Classes::new(self.network, signals, living);
        if (majority ^ living).len() > MOST_CORRECTED_BLOCKS {
            return None;
        }
        self.only_from(signals, Goal::exactly(majority).within(samples))?;
        self.build(Goal::exactly(living))
    }
}

impl Network {
    fn xor(&mut self, a: Id, b: Id) -> Id {
        self.add(0x3c, [a, b, b])
    }

    fn and(&mut self, a: Id, b: Id) -> Id {
        self.add(0xc0, [a, b, b])
    }

    fn and_not(&mut self, a: Id, b: Id) -> Id {
        self.add(0x30, [a, b, b])
    }

    fn or(&mut self, a: Id, b: Id) -> Id {
        self.add(0xfc, [a, b, b])
    }

    /// `a ^ (b & c)`.
    fn add_product(&mut self, a: Id, b: Id, c: Id) -> Id {
        if self.gates == Gates::Ternary {
            return self.add(0x78, [a, b, c]);
        }
        let product = self.and(b, c);
        self.xor(a, product)
    }

    /// The sum and the carry. The gates that take `a` and `b` alone are the same in either order.
    fn add3(&mut self, a: Id, b: Id, c: Id) -> [Id; 2] {
        if self.gates == Gates::Ternary {
            return [self.add(0x96, [a, b, c]), self.add(0xe8, [a, b, c])];
        }
        let (half, both) = (self.xor(a, b), self.and(a, b));
        [self.xor(half, c), self.add_product(both, half, c)]
    }

    /// The sum and the carry of a row. Whether its cells differ often serves in place of the carry.
    fn add_row(&mut self, west: Id) -> [Id; 2] {
        let (cell, east) = (west - 1, west - 2);
        if self.gates == Gates::Ternary {
            return self.add3(west, east, cell);
        }
        let (west_differs, east_differs) = (self.xor(west, cell), self.xor(cell, east));
        let (ones, differ) = (self.xor(west_differs, east), self.or(west_differs, east_differs));
        [ones, self.xor(ones, differ)]
    }

    /// The centre, and the bits of the total of all nine cells.
    fn total(&mut self) -> [Id; 5] {
        let [above, middle, below] = [self.add_row(NW), self.add_row(W), self.add_row(SW)];
        if self.gates == Gates::Ternary {
            let [ones, carry] = self.add3(middle[0], below[0], above[0]);
            let [half, high] = self.add3(middle[1], below[1], above[1]);
            let eights = self.add(0x80, [high, half, carry]);
            return [CENTRE, ones, self.xor(half, carry), self.add_product(high, half, carry), eights];
        }
        let (lower_ones, lower_carry) = (self.xor(middle[0], below[0]), self.and(middle[0], below[0]));
        let [lower_twos, lower_fours] = self.add3(middle[1], below[1], lower_carry);
        let (ones, carry) = (self.xor(lower_ones, above[0]), self.and(lower_ones, above[0]));
        let [twos, carry] = self.add3(lower_twos, above[1], carry);
        [CENTRE, ones, twos, self.xor(lower_fours, carry), self.and(lower_fours, carry)]
    }

    /// The centre, and the bits of the total of the six cells round it.
    fn hexagon_total(&mut self) -> [Id; 4] {
        let [upper, lower] = [self.add3(NW, N, W), self.add3(SE, S, E)];
        let (ones, carry) = (self.xor(upper[0], lower[0]), self.and(upper[0], lower[0]));
        let [twos, fours] = self.add3(upper[1], lower[1], carry);
        [CENTRE, ones, twos, fours]
    }

    /// The block after it is reflected so that W ≥ E, N ≥ S and N + S ≥ W + E. Its corners are given
    /// as differences, in which a reflection takes fewer gates, and its sides as counts.
    fn oriented(&mut self) -> [Id; CELLS] {
        let (along_top, along_bottom) = (self.xor(NW, NE), self.xor(SW, SE));
        let left_right = self.and_not(E, W);
        let top_left = self.add_product(NW, along_top, left_right);
        let bottom_left = self.add_product(SW, along_bottom, left_right);

        let (along_left, parity) = (self.xor(top_left, bottom_left), self.xor(along_top, along_bottom));
        let top_bottom = self.and_not(S, N);
        let top_left = self.add_product(top_left, along_left, top_bottom);
        let along_top = self.add_product(along_top, parity, top_bottom);

        let (across, down) = ([self.or(W, E), self.and(W, E)], [self.or(N, S), self.and(N, S)]);
        let excess = [self.and_not(across[0], down[0]), self.and_not(across[1], down[1])];
        let (diagonal, other_corners) = (self.or(excess[0], excess[1]), self.xor(along_top, along_left));
        let along_top = self.add_product(along_top, other_corners, diagonal);

        let more = [self.or(across[0], down[0]), self.or(across[1], down[1])];
        let fewer = [self.and(across[0], down[0]), self.and(across[1], down[1])];
        [CENTRE, parity, top_left, along_top, other_corners, more[0], more[1], fewer[0], fewer[1]]
    }
}
