//! The bytes of instructions for AVX2 and AVX-512, in the System V calling convention.

use super::program::{Binary, Place};
use super::registers::{Instruction, Operand, Register};

/// The numbers of rdi, rsi, rdx, rcx and r8, which hold the arguments.
const POINTERS: [u8; 5] = [7, 6, 2, 1, 8];

const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
const VZEROUPPER: [u8; 3] = [0xc5, 0xf8, 0x77];
const RET: u8 = 0xc3;

#[derive(Clone, Copy)]
struct Opcode {
    /// 1 stands for the prefix 66, and 2 for F3.
    prefix: u8,
    /// 1 stands for the escape 0F, and 3 for 0F 3A.
    map: u8,
    byte: u8,
}

const fn integer(byte: u8) -> Opcode {
    Opcode { prefix: 1, map: 1, byte }
}

const LOAD: Opcode = Opcode { prefix: 2, map: 1, byte: 0x6f };
const STORE: Opcode = Opcode { prefix: 2, map: 1, byte: 0x7f };
const TERNARY: Opcode = Opcode { prefix: 1, map: 3, byte: 0x25 };
const EQUAL: Opcode = integer(0x76);
/// In place of a register, a shift has 6 for the left and 2 for the right.
const SHIFT: Opcode = integer(0x73);

/// A whole routine, on vectors of 512 bits if `wide` and otherwise of 256.
pub(super) fn encode(instructions: &[Instruction], wide: bool) -> Vec<u8> {
    let mut code = Encoder { bytes: ENDBR64.to_vec(), wide };
    for &instruction in instructions {
        match instruction {
            Instruction::Copy(to, from) => code.put(LOAD, to, 0, from, &[]),
            Instruction::Store(to, from) => code.put(STORE, from, 0, Operand::Memory(to), &[]),
            Instruction::Ones(to) if wide => code.put(TERNARY, to, to, Operand::Register(to), &[0xff]),
            Instruction::Ones(to) => code.put(EQUAL, to, to, Operand::Register(to), &[]),
            Instruction::ShiftLeft(to, from) => code.put(SHIFT, 6, to, Operand::Register(from), &[1]),
            Instruction::ShiftRight(to, from) => code.put(SHIFT, 2, to, Operand::Register(from), &[1]),
            Instruction::Binary(Binary::And, to, a, b) => code.put(integer(0xdb), to, a, b, &[]),
            Instruction::Binary(Binary::NotAnd, to, a, b) => code.put(integer(0xdf), to, a, b, &[]),
            Instruction::Binary(Binary::Or, to, a, b) => code.put(integer(0xeb), to, a, b, &[]),
            Instruction::Binary(Binary::Xor, to, a, b) => code.put(integer(0xef), to, a, b, &[]),
            Instruction::Ternary(table, a, b, c) => code.put(TERNARY, a, b, c, &[table]),
        }
    }
    code.bytes.extend(VZEROUPPER);
    code.bytes.push(RET);
    code.bytes
}

struct Encoder {
    bytes: Vec<u8>,
    wide: bool,
}

impl Encoder {
    /// One instruction, with the operands that the manuals call reg, vvvv and r/m.
    fn put(&mut self, opcode: Opcode, first: Register, second: Register, third: Operand, immediate: &[u8]) {
        let base = match third {
            Operand::Register(register) => register,
            Operand::Memory(place) => POINTERS[usize::from(place.pointer)],
        };
        // The prefixes hold the high bits of the registers' numbers, inverted.
        let inverted = |register: Register, bit: u8| !register >> bit & 1;
        let high_bits = inverted(first, 3) << 7 | inverted(base, 4) << 6 | inverted(base, 3) << 5;
        let middle = (!second & 15) << 3 | 4 | opcode.prefix;
        if self.wide {
            let last = 0x40 | inverted(second, 4) << 3;
            self.bytes.extend([0x62, high_bits | inverted(first, 4) << 4 | opcode.map, 0x80 | middle, last]);
        } else if base < 8 {
            self.bytes.extend([0xc5, inverted(first, 3) << 7 | middle]);
        } else {
            self.bytes.extend([0xc4, high_bits | opcode.map, middle]);
        }
        self.bytes.push(opcode.byte);
        let registers = (first & 7) << 3 | base & 7;
        match third {
            Operand::Register(_) => self.bytes.push(0xc0 | registers),
            Operand::Memory(place) => self.put_address(registers, place),
        }
        self.bytes.extend(immediate);
    }

    fn put_address(&mut self, registers: u8, Place { offset, .. }: Place) {
        // AVX-512 counts a short offset in whole vectors.
        let unit = if self.wide { 64 } else { 1 };
        if offset.is_multiple_of(unit) && offset / unit < 128 {
            self.bytes.extend([0x40 | registers, (offset / unit) as u8]);
        } else {
            self.bytes.push(0x80 | registers);
            self.bytes.extend((offset as u32).to_le_bytes());
        }
    }
}
