//! The bytes of instructions for NEON. The arguments are in x0 to x4.

use super::program::{Binary, Place};
use super::registers::{Instruction, Operand, Register};

const LOAD: u32 = 0x3dc0_0000;
const STORE: u32 = 0x3d80_0000;
const AND: u32 = 0x4e20_1c00;
const AND_NOT: u32 = 0x4e60_1c00;
const OR: u32 = 0x4ea0_1c00;
const XOR: u32 = 0x6e20_1c00;
const ONES: u32 = 0x6f07_e7e0;
const SHIFT_LEFT_BY_ONE: u32 = 0x4f41_5400;
const SHIFT_RIGHT_BY_ONE: u32 = 0x6f7f_0400;
const RET: u32 = 0xd65f_03c0;

/// A whole routine.
pub(super) fn encode(instructions: &[Instruction]) -> Vec<u8> {
    instructions.iter().map(|&instruction| word(instruction)).chain([RET]).flat_map(u32::to_le_bytes).collect()
}

fn word(instruction: Instruction) -> u32 {
    match instruction {
        Instruction::Copy(to, Operand::Memory(from)) => LOAD | address(from) | number(to),
        Instruction::Store(to, from) => STORE | address(to) | number(from),
        Instruction::Ones(to) => ONES | number(to),
        Instruction::ShiftLeft(to, from) => SHIFT_LEFT_BY_ONE | number(from) << 5 | number(to),
        Instruction::ShiftRight(to, from) => SHIFT_RIGHT_BY_ONE | number(from) << 5 | number(to),
        Instruction::Binary(kind, to, a, Operand::Register(b)) => {
            let (opcode, a, b) = match kind {
                Binary::And => (AND, a, b),
                Binary::Or => (OR, a, b),
                Binary::Xor => (XOR, a, b),
                Binary::NotAnd => (AND_NOT, b, a),
            };
            opcode | number(b) << 16 | number(a) << 5 | number(to)
        }
        _ => unreachable!("NEON is given no gate with three inputs or with one in memory"),
    }
}

/// A routine must leave v8 to v15 as it found them, so they are passed over.
fn number(register: Register) -> u32 {
    u32::from(if register < 8 { register } else { register + 8 })
}

fn address(place: Place) -> u32 {
    (place.offset as u32 / 16) << 10 | u32::from(place.pointer) << 5
}
