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

/// The table for the characters after `MAP`.
pub(super) fn parse(text: &str) -> Result<Table, String> {
    let text = text.strip_suffix("==").unwrap_or(text);
    // The bits of a table's index that make up the map's index, the highest first.
    let cells: &[usize] = match text.len() {
        86 => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        22 => &[1, 0, 5, 4, 3, 8, 7], // S SE W C E NW N: Golly mirrors the hexagon.
        6 => &[7, 5, 4, 3, 1],
        length => return Err(format!("MAP takes 86, 22 or 6 base64 characters, not {length}")),
    };
    let not_base64 = "MAP takes only the base64 characters A-Z, a-z, 0-9, + and /";
    let bytes = BASE64.decode(text).ok().filter(|bytes| 8 * bytes.len() == 1 << cells.len()).ok_or(not_base64)?;
    Ok(Table::from_fn(|block| {
        let index = cells.iter().fold(0, |index, cell| 2 * index + (block >> cell & 1));
        bytes[index / 8] << (index % 8) & 0x80 != 0
    }))
}

pub(super) fn spell(table: &Table) -> String {
    let byte = |first: usize| (first..first + 8).fold(0, |byte, block| 2 * byte + u8::from(table.get(block)));
    format!("MAP{}", BASE64.encode((0..512).step_by(8).map(byte).collect::<Vec<_>>()))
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
