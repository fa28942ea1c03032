//! Giving each value of a program a register.
//!
//! The program has no branches, so every use is known ahead. When the registers run out, the value
//! whose next use is furthest away goes to memory.

use super::instruction_set::InstructionSet;
use super::program::{Binary, Operation, Place, SPARE, Value};

pub(super) type Register = u8;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Register(Register),
    Memory(Place),
}

/// What is written comes first.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Copy(Register, Operand),
    Store(Place, Register),
    Ones(Register),
    ShiftLeft(Register, Register),
    ShiftRight(Register, Register),
    Binary(Binary, Register, Register, Operand),
    /// The first register is also the first input.
    Ternary(u8, Register, Register, Operand),
}

/// The instructions of a program, unless they need more than `spare_bytes` of room.
pub(super) fn allocate(program: &[Operation], set: InstructionSet, spare_bytes: usize) -> Option<Vec<Instruction>> {
    let mut allocator = Allocator {
        set,
        values: vec![State::default(); program.len()],
        holders: vec![None; set.registers()],
        given: Vec::new(),
        spare: (0..spare_bytes).step_by(set.bytes()).rev().map(|offset| Place { pointer: SPARE, offset }).collect(),
        instructions: Vec::new(),
    };
    let mut needed = Vec::new();
    for (time, operation) in program.iter().enumerate().rev() {
        if matches!(operation, Operation::Store(..)) || !allocator.values[time].uses.is_empty() {
            operation.inputs().iter().for_each(|&input| allocator.values[input].uses.push(time));
            needed.push(time);
        }
    }
    for value in needed.into_iter().rev() {
        allocator.translate(value, program[value])?;
    }
    Some(allocator.instructions)
}

#[derive(Clone, Default)]
struct State {
    /// The operations that have yet to use the value, the soonest last.
    uses: Vec<usize>,
    register: Option<Register>,
    home: Option<Place>,
}

struct Allocator {
    set: InstructionSet,
    values: Vec<State>,
    holders: Vec<Option<Value>>,
    given: Vec<Value>,
    spare: Vec<Place>,
    instructions: Vec<Instruction>,
}

impl Allocator {
    fn translate(&mut self, value: Value, operation: Operation) -> Option<()> {
        let inputs = operation.inputs();
        let instruction = match operation {
            Operation::Given(place) => {
                self.values[value].home = Some(place);
                self.given.push(value);
                return Some(());
            }
            Operation::Ones => Instruction::Ones(self.result(value, inputs)?),
            Operation::ShiftLeft([a]) => {
                let a = self.in_register(a, inputs)?;
                Instruction::ShiftLeft(self.result(value, inputs)?, a)
            }
            Operation::ShiftRight([a]) => {
                let a = self.in_register(a, inputs)?;
                Instruction::ShiftRight(self.result(value, inputs)?, a)
            }
            Operation::Store([a], place) => {
                let a = self.in_register(a, inputs)?;
                self.vacate(place, inputs)?;
                self.release(inputs);
                Instruction::Store(place, a)
            }
            Operation::Binary(kind, [a, b]) => {
                let swaps = kind != Binary::NotAnd && self.values[a].register.is_none();
                let (a, b) = if swaps { (b, a) } else { (a, b) };
                let (a, b) = (self.in_register(a, inputs)?, self.anywhere(b, inputs)?);
                Instruction::Binary(kind, self.result(value, inputs)?, a, b)
            }
            Operation::Ternary(table, inputs) => self.ternary(value, table, inputs)?,
        };
        self.instructions.push(instruction);
        Some(())
    }

    /// The instruction overwrites its first input, and only its last may be in memory.
    fn ternary(&mut self, value: Value, table: u8, inputs: [Value; 3]) -> Option<Instruction> {
        let is_expendable = |state: &State| state.uses.len() == 1 && state.register.is_some();
        let mut order = inputs;
        order.sort_by_key(|&input| (!is_expendable(&self.values[input]), self.values[input].register.is_some()));
        if self.values[order[1]].register.is_none() {
            order.swap(1, 2);
        }
        let (b, c) = (self.in_register(order[1], &inputs)?, self.anywhere(order[2], &inputs)?);
        let target = if is_expendable(&self.values[order[0]]) {
            self.values[order[0]].register?
        } else {
            let target = self.vacant_register(&inputs)?;
            self.instructions.push(Instruction::Copy(target, self.location(order[0])));
            target
        };
        self.release(&inputs);
        self.assign(value, target);

        let mut reordered = 0;
        for case in 0..8 {
            let is_live = |input: &Value| (0..3).any(|place| order[place] == *input && case & 4 >> place != 0);
            let old_case = inputs.iter().fold(0, |old_case, input| 2 * old_case + u8::from(is_live(input)));
            reordered |= (table >> old_case & 1) << case;
        }
        Some(Instruction::Ternary(reordered, target, b, c))
    }

    /// Rescues a value that is still needed from a place that is about to be overwritten.
    fn vacate(&mut self, place: Place, kept: &[Value]) -> Option<()> {
        if let Some(&value) = self.given.iter().find(|&&value| self.values[value].home == Some(place)) {
            self.in_register(value, kept)?;
            self.values[value].home = None;
        }
        Some(())
    }

    fn location(&self, value: Value) -> Operand {
        match self.values[value] {
            State { register: Some(register), .. } => Operand::Register(register),
            State { home, .. } => Operand::Memory(home.expect("a value that is still needed is kept somewhere")),
        }
    }

    fn in_register(&mut self, value: Value, kept: &[Value]) -> Option<Register> {
        if let Some(register) = self.values[value].register {
            return Some(register);
        }
        let register = self.vacant_register(kept)?;
        self.instructions.push(Instruction::Copy(register, self.location(value)));
        self.assign(value, register);
        Some(register)
    }

    /// A value in memory is loaded only if it has several uses to come and registers are to spare.
    fn anywhere(&mut self, value: Value, kept: &[Value]) -> Option<Operand> {
        let vacant = self.holders.iter().filter(|holder| holder.is_none()).count();
        if !self.set.computes_from_memory() || (self.values[value].uses.len() > 2 && vacant > 2) {
            self.in_register(value, kept)?;
        }
        Some(self.location(value))
    }

    /// The register for a result. It may be that of an input, which is read before it is written.
    fn result(&mut self, value: Value, inputs: &[Value]) -> Option<Register> {
        // Room that is freed here still holds an input, so it must not take a value that is moved out.
        let freed_from = self.spare.len();
        self.release(inputs);
        let freed = self.spare.split_off(freed_from);
        let register = self.vacant_register(&[])?;
        self.spare.extend(freed);
        self.assign(value, register);
        Some(register)
    }

    fn assign(&mut self, value: Value, register: Register) {
        self.values[value].register = Some(register);
        self.holders[usize::from(register)] = Some(value);
    }

    /// Counts a use of each input, and frees what holds those that are finished with.
    fn release(&mut self, inputs: &[Value]) {
        for &input in inputs {
            let state = &mut self.values[input];
            state.uses.pop();
            if state.uses.is_empty() {
                if let Some(register) = state.register.take() {
                    self.holders[usize::from(register)] = None;
                }
                self.spare.extend(state.home.take().filter(|home| home.pointer == SPARE));
            }
        }
    }

    fn vacant_register(&mut self, kept: &[Value]) -> Option<Register> {
        if let Some(vacant) = self.holders.iter().position(Option::is_none) {
            return Some(vacant as Register);
        }
        let candidates = self.holders.iter().flatten().filter(|value| !kept.contains(value));
        let furthest = *candidates.max_by_key(|&&value| self.values[value].uses.last())?;
        let state = &mut self.values[furthest];
        let register = state.register.take()?;
        self.holders[usize::from(register)] = None;
        if state.home.is_none() {
            let home = self.spare.pop()?;
            state.home = Some(home);
            self.instructions.push(Instruction::Store(home, register));
        }
        Some(register)
    }
}
