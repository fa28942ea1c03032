//! Hensel's notation, in which a letter after a count names one arrangement of that many
//! neighbours, together with its rotations and mirror images.

use std::sync::LazyLock;

use super::{Symmetry, Table};

/// A count, a letter and one such arrangement, as the top, middle and bottom rows. For counts
/// above four, a letter stands for the complement of the same letter at eight minus the count.
#[rustfmt::skip]
const ARRANGEMENTS: [(u32, char, usize); 31] = [
    (1, 'c', 0b100_000_000), (1, 'e', 0b010_000_000),
    (2, 'a', 0b110_000_000), (2, 'c', 0b101_000_000), (2, 'e', 0b010_100_000), (2, 'i', 0b010_000_010),
    (2, 'k', 0b100_001_000), (2, 'n', 0b100_000_001),
    (3, 'a', 0b110_100_000), (3, 'c', 0b101_000_100), (3, 'e', 0b010_101_000), (3, 'i', 0b111_000_000),
    (3, 'j', 0b110_001_000), (3, 'k', 0b100_001_010), (3, 'n', 0b110_000_100), (3, 'q', 0b110_000_001),
    (3, 'r', 0b110_000_010), (3, 'y', 0b101_000_010),
    (4, 'a', 0b111_100_000), (4, 'c', 0b101_000_101), (4, 'e', 0b010_101_010), (4, 'i', 0b110_000_110),
    (4, 'j', 0b110_001_010), (4, 'k', 0b110_001_100), (4, 'n', 0b111_000_100), (4, 'q', 0b110_100_001),
    (4, 'r', 0b110_101_000), (4, 't', 0b111_000_010), (4, 'w', 0b110_001_001), (4, 'y', 0b110_000_101),
    (4, 'z', 0b110_000_011),
];

const NEIGHBOURS: usize = 511 & !Table::CENTRE;

/// The letters of a count in alphabetical order, each with one of its arrangements.
fn letters(count: u32) -> impl Iterator<Item = (char, usize)> + Clone {
    let (listed, flip) = if count > 4 { (8 - count, NEIGHBOURS) } else { (count, 0) };
    ARRANGEMENTS
        .into_iter()
        .filter(move |entry| entry.0 == listed)
        .map(move |(_, letter, block)| (letter, block ^ flip))
}

/// The letter of a block, unless it has no neighbours or all eight.
fn letter_of(block: usize) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut found = [None; 512];
        for (letter, block) in (1..8).flat_map(letters) {
            for symmetry in Symmetry::all() {
                found[symmetry.apply_to_block(block)] = Some(letter);
            }
        }
        found
    });
    LETTERS[block & NEIGHBOURS]
}

/// The table for two halves in lower case, such as `2-a` and `12`.
pub(super) fn parse(birth: &str, survival: &str) -> Result<Table, String> {
    let halves = [parse_half(birth)?, parse_half(survival)?];
    Ok(Table::from_fn(|block| halves[usize::from(block & Table::CENTRE != 0)][block]))
}

fn parse_half(mut text: &str) -> Result<[bool; 512], String> {
    let mut chosen = [false; 512];
    while let Some(first) = text.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("expected a count but found '{first}'"))?;
        if count > 8 {
            return Err("letters describe 8 neighbours, so there is no count 9".into());
        }
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |length| length + 1);
        let (named, excluded) = match &text[1..end] {
            "" => ("", true),
            "-" => return Err(format!("expected letters after {count}-")),
            named => named.strip_prefix('-').map_or((named, false), |named| (named, true)),
        };
        if let Some(stray) = named.chars().find(|&named| letters(count).all(|(letter, _)| letter != named)) {
            let known: String = letters(count).map(|(letter, _)| letter).collect();
            let known = if known.is_empty() { "no letters".into() } else { format!("the letters {known}") };
            return Err(format!("there is no neighbourhood {count}{stray}: {count} takes {known}"));
        }
        for block in (0..512).filter(|block| (block & NEIGHBOURS).count_ones() == count) {
            chosen[block] |= letter_of(block).is_some_and(|letter| named.contains(letter)) != excluded;
        }
        text = &text[end..];
    }
    Ok(chosen)
}

/// An isotropic table as `B2-a/S12`.
pub(super) fn spell(table: &Table) -> String {
    let half = |centre: usize| (0..=8).map(|count| spell_count(table, centre, count)).collect::<String>();
    format!("B{}/S{}", half(0), half(Table::CENTRE))
}

fn spell_count(table: &Table, centre: usize, count: u32) -> String {
    let with = |next| letters(count).filter(move |(_, block)| table.get(block | centre) == next).map(|entry| entry.0);
    let (kept, dropped): (String, String) = (with(true).collect(), with(false).collect());
    match count {
        0 if table.get(centre) => "0".into(),
        8 if table.get(centre | NEIGHBOURS) => "8".into(),
        _ if kept.is_empty() => String::new(),
        _ if dropped.is_empty() => count.to_string(),
        _ if dropped.len() + 1 < kept.len() => format!("{count}-{dropped}"),
        _ => format!("{count}{kept}"),
    }
}
