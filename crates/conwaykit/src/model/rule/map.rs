//! The notations that list a table bit by bit: `MAP` and Wolfram's `W`.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::Table;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The neighbours of each kind of map, its number of characters, and the bits of a table's index that make up its own,
/// the highest first.
const KINDS: [(usize, usize, &[usize]); 3] = [
    (Table::SQUARE, 86, &[8, 7, 6, 5, 4, 3, 2, 1, 0]),
    (Table::HEXAGON, 22, &[8, 7, 5, 4, 3, 1, 0]),
    (Table::CROSS, 6, &[7, 5, 4, 3, 1]),
];

/// What follows `MAP`, if the text starts so.
pub(super) fn strip_prefix(text: &str) -> Option<&str> {
    text.split_at_checked(3).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("MAP")).map(|(_, rest)| rest)
}

/// The table for the characters after `MAP`, and the neighbours that they cover.
pub(super) fn parse(text: &str) -> Result<(Table, usize), String> {
    let text = text.strip_suffix("==").unwrap_or(text);
    let kind = KINDS.into_iter().find(|kind| kind.1 == text.len());
    let (neighbours, _, cells) =
        kind.ok_or_else(|| format!("MAP takes 86, 22 or 6 base64 characters, not {}", text.len()))?;
    let not_base64 = "MAP takes only the base64 characters A-Z, a-z, 0-9, + and /";
    let bytes = BASE64.decode(text).ok().filter(|bytes| 8 * bytes.len() == 1 << cells.len()).ok_or(not_base64)?;
    let table = Table::from_fn(|block| {
        let index = index_of(block, cells);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok((table, neighbours))
}

/// As [`parse`], for a rule with no suffix. There Golly takes the hexagon's cells as S SE W C E NW N, while under
/// Generations, History and Super it takes them in reading order.
pub(super) fn parse_alone(text: &str) -> Result<Table, String> {
    let (table, neighbours) = parse(text)?;
    let swapped = |block: usize| (block & 0b11) << 7 | block & 0b000_111_000 | block >> 7;
    Ok(if neighbours == Table::HEXAGON { Table::from_fn(|block| table.get(swapped(block))) } else { table })
}

/// The table must heed no other cells than these neighbours.
pub(super) fn spell(table: &Table, neighbours: usize) -> String {
    let (.., cells) = KINDS.into_iter().find(|kind| kind.0 == neighbours).unwrap_or(KINDS[0]);
    let mut bytes = vec![0; 1 << (cells.len() - 3)];
    for index in (0..512).filter(|&block| table.get(block)).map(|block| index_of(block, cells)) {
        bytes[index / 8] |= 0x80 >> (index % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}

fn index_of(block: usize, cells: &[usize]) -> usize {
    cells.iter().fold(0, |index, cell| 2 * index + (block >> cell & 1))
}

/// Live cells stay, and the three cells above a dead one decide it, so each step draws a new row.
pub(super) fn wolfram(number: u8) -> Table {
    Table::from_fn(|block| block & Table::CENTRE != 0 || number >> (block >> 6) & 1 == 1)
}

/// The number of a table that is one of Wolfram's even rules.
pub(super) fn wolfram_number(table: &Table) -> Option<u8> {
    let number = (1..8).map(|above| u8::from(table.get(above << 6)) << above).sum();
    (wolfram(number) == *table).then_some(number)
}
