//! A circuit over the nine cells of a block, and what it costs to run.

use super::blocks::{BlockSet, Goal, through_gate};

/// The number of a signal. The first nine are the cells, numbered as the bits of a table's index.
pub(crate) type Id = usize;

pub(crate) const CELLS: usize = 9;

/// What the machine does in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gates {
    /// And, or, exclusive or, and `a & !b`.
    Binary,
    /// Any function of three signals.
    Ternary,
}

/// A cell, or the output of a gate.
///
/// Every signal is off in the empty block: a gate that would be on is inverted, which the gates
/// after it make up for. Of the gates with two inputs that leaves just those of [`Gates::Binary`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal {
    pub(super) blocks: BlockSet,
    /// Earlier signals. A gate with two inputs has its second twice.
    pub(crate) inputs: [Id; 3],
    /// Bit `4a + 2b + c` is the output for those inputs.
    pub(crate) table: u8,
    /// A bit for each row of the block that it depends on, with the bottom row lowest.
    rows: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(crate) signals: Vec<Signal>,
    pub(crate) output: Id,
    /// Whether the next state is the opposite of the output, as it is for birth on 0.
    pub(crate) inverted: bool,
    /// Whether the rule is the same upside down. Every second cell of a column then runs the circuit
    /// upside down, and so shares with its neighbour the gates that treat their two rows alike.
    pub(crate) mirrors: bool,
    pub(super) gates: Gates,
}

impl Network {
    /// A network with no gates yet, for the rule under which these blocks live.
    pub(super) fn new(living: BlockSet, gates: Gates) -> Self {
        let cell = |id| Signal { blocks: BlockSet::with_cell(id), inputs: [id; 3], table: 0, rows: 1 << (id / 3) };
        let upside_down = |block: usize| (block & 7) << 6 | block & 0o70 | block >> 6;
        let mirrors = (0..512).all(|block| living.has(block) == living.has(upside_down(block)));
        Self { signals: (0..CELLS).map(cell).collect(), output: 0, inverted: living.has(0), mirrors, gates }
    }

    #[inline]
    pub(super) fn blocks(&self, id: Id) -> BlockSet {
        self.signals[id].blocks
    }

    /// Adds a gate, or its opposite.
    pub(super) fn add(&mut self, table: u8, inputs: [Id; 3]) -> Id {
        let table = if table & 1 == 1 { !table } else { table };
        let blocks = BlockSet::through_gate(table, inputs.map(|input| self.blocks(input)));
        let rows = inputs.iter().fold(0, |rows, &input| rows | self.signals[input].rows);
        self.signals.push(Signal { blocks, inputs, table, rows });
        self.signals.len() - 1
    }

    /// Adds a gate that meets the goal from these inputs, if there is one.
    pub(super) fn add_for(&mut self, goal: Goal, inputs: [Id; 3]) -> Option<Id> {
        let table = goal.table_from(inputs.map(|input| self.blocks(input)))?;
        Some(self.add(table, inputs))
    }

    /// Each signal as a bit for each of these blocks.
    pub(super) fn run_on(&self, blocks: &[usize; 64]) -> Vec<u64> {
        let mut values = Vec::with_capacity(self.signals.len());
        let halves = [0, 8].map(|shift| blocks.map(|block| (block >> shift) as u8));
        values.extend((0..CELLS).map(|cell| {
            // The product gathers one bit of each of eight bytes.
            let gather = |bytes: &[u8; 8]| {
                (u64::from_le_bytes(*bytes) >> (cell % 8) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
                    >> 56
            };
            halves[cell / 8].as_chunks().0.iter().fold(0, |bits, bytes| bits << 8 | gather(bytes))
        }));
        for signal in &self.signals[CELLS..] {
            values.push(through_gate(signal.table, signal.inputs.map(|input| values[input])));
        }
        values
    }

    /// Which signals the output needs, if the gate `except` needs none.
    pub(super) fn needed(&self, except: Option<Id>) -> Vec<bool> {
        let mut needed = vec![false; self.signals.len()];
        needed[self.output] = true;
        for id in (CELLS..=self.output).rev() {
            if needed[id] && Some(id) != except {
                self.signals[id].inputs.iter().for_each(|&input| needed[input] = true);
            }
        }
        needed
    }

    /// Drops the gates that are not kept, and gives the new number of each signal that is.
    pub(super) fn retain(&mut self, is_kept: impl Fn(Id) -> bool) -> Vec<Id> {
        let mut renamed: Vec<Id> = (0..self.signals.len()).collect();
        let mut kept = CELLS;
        for id in (CELLS..self.signals.len()).filter(|&id| is_kept(id)) {
            let inputs = self.signals[id].inputs.map(|input| renamed[input]);
            self.signals[kept] = Signal { inputs, ..self.signals[id] };
            renamed[id] = kept;
            kept += 1;
        }
        self.signals.truncate(kept);
        renamed
    }

    /// Makes this the output, and drops the gates that it does not need.
    pub(super) fn finish(&mut self, output: Id) {
        self.output = output;
        let needed = self.needed(None);
        self.output = self.retain(|id| needed[id])[output];
    }

    /// The instructions for two cells of a long column, in which each row is seen by three cells.
    pub(crate) fn cost(&self) -> usize {
        let mut row_functions = [false; 256];
        let mut cost = 0;
        for signal in &self.signals[CELLS..] {
            cost += if signal.rows.is_power_of_two() {
                let shift = 3 * signal.rows.ilog2();
                let function: usize = (0..8).map(|cells| usize::from(signal.blocks.has(cells << shift)) << cells).sum();
                let is_shared = std::mem::replace(&mut row_functions[function], true);
                if is_shared { 0 } else { 2 }
            } else if self.mirrors && signal.rows == 0b011 && treats_lower_rows_alike(signal.blocks) {
                1
            } else {
                2
            };
        }
        cost
    }
}

fn treats_lower_rows_alike(blocks: BlockSet) -> bool {
    (0..8).all(|middle| (0..middle).all(|below| blocks.has(8 * middle + below) == blocks.has(8 * below + middle)))
}
