//! Every logic, and the machine code at each stage, against the rule's own table.

use super::window::{self, Lines};
use super::{Circuit, Logic, Row, with_logic};
use crate::model::Rule;
use crate::model::rule::Table;
use crate::runtime::simd::{Cpu, Level, Word, dispatch};
use crate::testing::Dice;

/// Rules of every kind: with and without symmetry, counting, heeding few cells, and trivial.
fn tables(dice: &mut Dice, rounds: usize) -> Vec<Table> {
    let named = ["Life", "B3/S2-i34q", "B2-a/S12", "B/S", "B012345678/S012345678", "B/S012345678", "W30", "B0/S"];
    let mut tables: Vec<Table> = named.iter().map(|name| *name.parse::<Rule>().unwrap().table()).collect();
    tables.extend((0..9).map(|cell| Table::from_fn(|block| block >> cell & 1 == 1)));
    for _ in 0..rounds {
        let (any, counting) = (*dice.any_rule().table(), *dice.totalistic_rule(8).table());
        let (heeded, odd_one) = (dice.below(512), dice.below(512));
        tables.extend([any, counting, *dice.isotropic_rule().table()]);
        tables.push(Table::from_fn(|block| any.get(block & heeded)));
        tables.push(Table::from_fn(|block| counting.get(block) != (block == odd_one)));
        let mut counts =
            |most: u8| (b'0'..=b'0' + most).filter(|_| dice.below(2) == 1).map(char::from).collect::<String>();
        for (most, suffix) in [(4, 'V'), (6, 'H')] {
            tables.push(*format!("B{}/S{}{suffix}", counts(most), counts(most)).parse::<Rule>().unwrap().table());
        }
    }
    tables
}

/// Feeds all 512 blocks to a logic, 64 at a time, alone and as the upper and the lower of two cells.
#[inline(always)]
fn tables_of<C: Cpu>(cpu: C, logic: impl Logic) -> [Table; 3] {
    let mut lanes = [[[0; 8]; 3]; 8];
    for (word, [alone, upper, lower]) in lanes.iter_mut().enumerate() {
        let cell = |place: usize| cpu.splat((0..64).map(|bit| ((word * 64 + bit) as u64 >> place & 1) << bit).sum());
        let [a, b, c] = [6, 3, 0].map(|east| Row::new(cell(east + 2), cell(east + 1), cell(east)));
        logic.next(a, b, c).store(alone);
        logic.next_two([a, b, c, a])[0].store(upper);
        logic.next_two([c, a, b, c])[1].store(lower);
    }
    [0, 1, 2].map(|way| Table::from_fn(|block| lanes[block / 64][way][C::LANES - 1] >> (block % 64) & 1 == 1))
}

fn check_logic(table: &Table, circuit: &Circuit, level: Level) {
    let found = with_logic!(circuit, logic => dispatch!(level, cpu => tables_of(cpu, logic)));
    assert_eq!(found, [*table; 3], "{level:?}");
}

/// The next states of 64 cells, one at a time, from their nine words in reading order.
fn plainly(table: &Table, block: [u64; 9]) -> u64 {
    let index = |bit: usize| block.iter().fold(0, |index, word| 2 * index + (word >> bit & 1) as usize);
    (0..64).map(|bit| u64::from(table.get(index(bit))) << bit).sum()
}

fn check_window(table: &Table, circuit: &Circuit, level: Level, dice: &mut Dice) {
    let before: Lines = [(); 8].map(|()| [(); 8].map(|()| dice.word()));
    for lanes in [8, 4] {
        let mut after = before;
        window::advance(level, &[circuit.clone(), circuit.clone()], 0..1, &mut after, lanes);
        let (rows, height) = (8 * lanes, if level.lanes() > lanes { 4 } else { 8 });
        for row in 0..rows {
            let [a, b, c] =
                [rows - 1, 0, 1].map(|step| (row + step) % rows).map(|row| before[row % height][row / height]);
            let expected = plainly(table, [a << 1, a, a >> 1, b << 1, b, b >> 1, c << 1, c, c >> 1]);
            // Nothing is promised of the first column and the last.
            let wrong = (after[row % height][row / height] ^ expected) << 1 >> 2;
            assert_eq!(wrong, 0, "{table:?}, {level:?}, row {row} of {rows}");
        }
    }
}

/// A column of 19 words takes a routine of each height, and the tallest twice.
fn check_column<C: Cpu>(cpu: C, table: &Table, circuit: &Circuit, dice: &mut Dice) {
    let Some(code) = circuit.code::<C::Word>(0) else { return };
    let lanes = C::LANES;
    let [west, centre, east] = [(); 3].map(|()| (0..21 * lanes).map(|_| dice.word()).collect::<Vec<_>>());
    let (mut found, mut expected) = (west.clone(), west.clone());
    code.step_column(cpu.splat(0), &mut found, &centre, &east);
    for (index, word) in expected.iter_mut().enumerate().skip(lanes).take(19 * lanes) {
        let block = std::array::from_fn(|cell| [&west, &centre, &east][cell % 3][index - lanes + cell / 3 * lanes]);
        *word = plainly(table, block);
    }
    assert!(found == expected, "{table:?}");
}

#[test]
fn every_circuit_computes_its_table_at_every_level() {
    let mut dice = Dice::new(1);
    for table in tables(&mut dice, 30) {
        let circuit = Circuit::unshared(&table);
        for level in Level::supported() {
            check_logic(&table, &circuit, level);
            check_window(&table, &circuit, level, &mut dice);
        }
    }
}

#[test]
fn machine_code_computes_its_table_at_every_level() {
    let mut dice = Dice::new(2);
    for table in tables(&mut dice, 6) {
        let circuit = Circuit::unshared(&table);
        for _stage in 0..2 {
            circuit.hurry();
            for level in Level::supported() {
                check_logic(&table, &circuit, level);
                check_window(&table, &circuit, level, &mut dice);
                dispatch!(level, cpu => check_column(cpu, &table, &circuit, &mut dice));
            }
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_rule_earns_machine_code_by_working() {
    fn has_code<C: Cpu>(_: C, circuit: &Circuit, words: usize) -> bool {
        circuit.code::<C::Word>(words).is_some()
    }
    let mut dice = Dice::new(3);
    for level in Level::supported() {
        let circuit = Circuit::unshared(dice.any_rule().table());
        let can_have = !matches!(level.name(), "portable" | "sse2");
        assert!(!dispatch!(level, cpu => has_code(cpu, &circuit, 1000)));
        assert_eq!(dispatch!(level, cpu => has_code(cpu, &circuit, 100_000)), can_have, "{level:?}");
    }
}

#[test]
fn a_word_knows_which_of_its_lanes_are_live() {
    fn check<C: Cpu>(cpu: C) {
        for live in 0..1u32 << C::LANES {
            let lanes: [u64; 8] = std::array::from_fn(|lane| u64::from(live >> lane & 1) << (9 * lane));
            assert_eq!(u32::from(cpu.load(&lanes).live_lanes()), live);
        }
    }
    for level in Level::supported() {
        dispatch!(level, cpu => check(cpu));
    }
}

#[test]
fn a_word_knows_which_of_its_bytes_are_live() {
    fn check<C: Cpu>(cpu: C) {
        let mut dice = Dice::new(7);
        for _ in 0..200 {
            let live = dice.word() >> (64 - 8 * C::LANES);
            let bytes: [u8; 64] =
                std::array::from_fn(|byte| (live >> byte & 1) as u8 * dice.pick(&[1, 16, 127, 128, 255]));
            let word = cpu.load(&std::array::from_fn::<_, 8, _>(|lane| u64::from_le_bytes(bytes.as_chunks().0[lane])));
            let mut lanes = [0; 8];
            word.live_bytes_in_lanes().store(&mut lanes);
            assert_eq!((word.live_bytes(), lanes), (live, live.to_le_bytes().map(u64::from)));
        }
    }
    for level in Level::supported() {
        dispatch!(level, cpu => check(cpu));
    }
}
