//! A circuit unrolled down a column of words, as a list of operations with no branch in it.

use hashbrown::HashMap;

use crate::kernel::jit::synthesis::{BlockSet, CELLS, Network};

/// The result of an operation, by its place in the list.
pub(super) type Value = usize;

/// So many bytes past one of the routine's five arguments, each of which is a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) pointer: u8,
    pub(super) offset: usize,
}

/// The argument that points to room for values that do not fit the registers.
pub(super) const SPARE: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    And,
    Or,
    Xor,
    /// `!a & b`.
    NotAnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// The word that lies here on entry.
    Given(Place),
    Ones,
    ShiftLeft([Value; 1]),
    ShiftRight([Value; 1]),
    Binary(Binary, [Value; 2]),
    Ternary(u8, [Value; 3]),
    Store([Value; 1], Place),
}

impl Operation {
    pub(super) fn inputs(&self) -> &[Value] {
        match self {
            Self::Given(_) | Self::Ones => &[],
            Self::ShiftLeft(inputs) | Self::ShiftRight(inputs) | Self::Store(inputs, _) => inputs,
            Self::Binary(_, inputs) => inputs,
            Self::Ternary(_, inputs) => inputs,
        }
    }
}

/// Where the cells of a column come from. The new cells overwrite old ones behind the first pointer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// The first three pointers lead to the west, centre and east of two more rows than this. The
    /// first west is read through the fourth pointer instead, where the next call's is left.
    Column(usize),
    /// The first pointer leads to so many words of whole rows, 64 bytes apart. The second and the
    /// third lead to the rows above and below those.
    Window(usize),
}

/// The operations that step a column of words of so many bytes.
pub(super) fn unroll(network: &Network, shape: Shape, bytes: usize) -> Vec<Operation> {
    let mut program = Program { operations: Vec::new(), known: HashMap::new(), network };
    let at = |pointer, offset| Place { pointer, offset };
    let places: Vec<Place> = match shape {
        Shape::Column(height) => (1..=height).map(|row| at(0, row * bytes)).collect(),
        Shape::Window(height) => (0..height).map(|row| at(0, row * 64)).collect(),
    };
    let height = places.len();
    let mut rows: Vec<[Value; 3]> = Vec::new();
    for row in 0..height + 2 {
        let [west, cell, east] = match shape {
            Shape::Column(_) => {
                let west = if row == 0 { at(3, 0) } else { at(0, row * bytes) };
                [west, at(1, row * bytes), at(2, row * bytes)].map(|place| program.push(Operation::Given(place)))
            }
            Shape::Window(_) if row == 0 => program.whole_row(at(1, 0)),
            Shape::Window(_) if row > height => program.whole_row(at(2, 0)),
            Shape::Window(_) => program.whole_row(places[row - 1]),
        };
        rows.push([east, cell, west]);
        if row >= 2 {
            let next = program.next_state(&rows, row - 1);
            program.push(Operation::Store([next], places[row - 2]));
        }
    }
    if let Shape::Column(_) = shape {
        let [_, _, last_west] = rows[height];
        program.push(Operation::Store([last_west], at(3, 0)));
    }
    program.operations
}

/// What a value is: a bit for each row that it depends on, and its function of those. The cells of
/// row `r` stand for those of a block's row `r % 3`, which is unambiguous within three rows.
type Meaning = (u32, BlockSet);

struct Program<'a> {
    network: &'a Network,
    operations: Vec<Operation>,
    /// Lets a cell use the gates of the cells before it.
    known: HashMap<Meaning, Value>,
}

impl Program<'_> {
    fn push(&mut self, operation: Operation) -> Value {
        self.operations.push(operation);
        self.operations.len() - 1
    }

    fn whole_row(&mut self, place: Place) -> [Value; 3] {
        let cell = self.push(Operation::Given(place));
        [self.push(Operation::ShiftLeft([cell])), cell, self.push(Operation::ShiftRight([cell]))]
    }

    fn next_state(&mut self, rows: &[[Value; 3]], middle: usize) -> Value {
        let upside_down = self.network.mirrors && middle.is_multiple_of(2);
        let bottom_up = if upside_down { [middle - 1, middle, middle + 1] } else { [middle + 1, middle, middle - 1] };
        let mut meanings: Vec<Meaning> = Vec::new();
        for row in bottom_up {
            for (column, &value) in rows[row].iter().enumerate() {
                let meaning = (1 << row, BlockSet::with_cell(3 * (row % 3) + column));
                self.known.insert(meaning, value);
                meanings.push(meaning);
            }
        }
        for signal in &self.network.signals[CELLS..] {
            let [a, b, c] = signal.inputs.map(|input| meanings[input]);
            meanings.push((a.0 | b.0 | c.0, BlockSet::through_gate(signal.table, [a.1, b.1, c.1])));
        }
        let output = self.value_of(self.network.output, &meanings);
        if !self.network.inverted {
            return output;
        }
        let ones = self.push(Operation::Ones);
        self.push(Operation::Binary(Binary::Xor, [ones, output]))
    }

    /// Works depth first, which keeps few values waiting.
    fn value_of(&mut self, id: usize, meanings: &[Meaning]) -> Value {
        if let Some(&value) = self.known.get(&meanings[id]) {
            return value;
        }
        let signal = self.network.signals[id];
        let mut oldest_first = [0, 1, 2];
        oldest_first.sort_unstable_by_key(|&input| signal.inputs[input]);
        let mut inputs = [0; 3];
        for input in oldest_first {
            inputs[input] = self.value_of(signal.inputs[input], meanings);
        }
        let value = self.gate(signal.table, inputs);
        self.known.insert(meanings[id], value);
        value
    }

    /// A gate whose inputs need not differ. Its output for no live input is dead.
    fn gate(&mut self, table: u8, inputs: [Value; 3]) -> Value {
        let [a, second, third] = inputs;
        if a != second && a != third && second != third {
            return self.push(Operation::Ternary(table, inputs));
        }
        let b = if second == a { third } else { second };
        let output = |live: &[Value]| {
            let case = inputs.iter().fold(0, |case, input| 2 * case + u8::from(live.contains(input)));
            table >> case & 1 == 1
        };
        let (kind, inputs) = match (output(&[a]), output(&[b]), output(&[a, b])) {
            (true, false, true) => return a,
            (false, true, true) => return b,
            (false, false, false) => (Binary::Xor, [a, a]),
            (false, false, true) => (Binary::And, [a, b]),
            (true, true, true) => (Binary::Or, [a, b]),
            (true, true, false) => (Binary::Xor, [a, b]),
            (false, true, false) => (Binary::NotAnd, [a, b]),
            (true, false, false) => (Binary::NotAnd, [b, a]),
        };
        self.push(Operation::Binary(kind, inputs))
    }
}
