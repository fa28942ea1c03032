//! Hensel's notation, in which a letter after a count names one arrangement of that many
//! neighbours, together with its rotations and mirror images. The hexagon has letters of its own.

use std::sync::LazyLock;

use super::Table;
use crate::model::geometry::Orientation;

/// A count, a letter and one such arrangement, as the top, middle and bottom rows.
type Arrangement = (u32, char, usize);

#[rustfmt::skip]
const SQUARE_ARRANGEMENTS: [Arrangement; 31] = [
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

/// The letters are ortho, meta and para, as for the places on a ring of benzene.
#[rustfmt::skip]
const HEXAGON_ARRANGEMENTS: [Arrangement; 6] = [
    (2, 'o', 0b110_000_000), (2, 'm', 0b100_001_000), (2, 'p', 0b100_000_001),
    (3, 'o', 0b110_001_000), (3, 'm', 0b110_000_001), (3, 'p', 0b100_001_010),
];

/// The bits of the hexagonal neighbours, clockwise from the north-west.
const RING: [usize; 6] = [8, 7, 3, 0, 1, 5];

pub(super) static SQUARE: LazyLock<Alphabet> = LazyLock::new(|| {
    let images = |block| Orientation::all().map(|symmetry| symmetry.apply_to_block(block)).to_vec();
    Alphabet::new(511 & !Table::CENTRE, &SQUARE_ARRANGEMENTS, images)
});

pub(super) static HEXAGON: LazyLock<Alphabet> =
    LazyLock::new(|| Alphabet::new(Table::HEXAGON, &HEXAGON_ARRANGEMENTS, images_on_hexagon));

/// The six turns of a block's hexagon, and their mirror images.
fn images_on_hexagon(block: usize) -> Vec<usize> {
    let mut images = Vec::new();
    for turn in 0..6 {
        for step in [1, 5] {
            images.push((0..6).map(|place| (block >> RING[place] & 1) << RING[(turn + step * place) % 6]).sum());
        }
    }
    images
}

/// The letters of one neighbourhood.
pub(super) struct Alphabet {
    /// The bits of a block that are neighbours.
    neighbours: usize,
    /// In the order in which they are written.
    arrangements: Vec<Arrangement>,
    /// The letter of each setting of the neighbours, unless its count has just one arrangement.
    pub(super) letters: [Option<char>; 512],
}

impl Alphabet {
    /// For counts above half, a letter stands for the complement of the same letter at the opposite count.
    fn new(neighbours: usize, listed: &[Arrangement], images: impl Fn(usize) -> Vec<usize>) -> Self {
        let most = neighbours.count_ones();
        let mut arrangements = listed.to_vec();
        for &(count, letter, block) in listed {
            if 2 * count < most {
                arrangements.push((most - count, letter, block ^ neighbours));
            }
        }
        let mut letters = [None; 512];
        for &(_, letter, block) in &arrangements {
            for image in images(block) {
                letters[image] = Some(letter);
            }
        }
        Self { neighbours, arrangements, letters }
    }

    /// The letters of a count, each with one of its arrangements.
    fn letters_of(&self, count: u32) -> impl Iterator<Item = (char, usize)> {
        self.arrangements.iter().filter(move |entry| entry.0 == count).map(|&(_, letter, block)| (letter, block))
    }

    /// The table for two halves in lower case, such as `2-a` and `12`.
    pub(super) fn parse(&self, birth: &str, survival: &str) -> Result<Table, String> {
        let halves = [self.parse_half(birth)?, self.parse_half(survival)?];
        Ok(Table::from_fn(|block| halves[usize::from(block & Table::CENTRE != 0)][block & self.neighbours]))
    }

    fn parse_half(&self, mut text: &str) -> Result<[bool; 512], String> {
        let mut chosen = [false; 512];
        let most = self.neighbours.count_ones();
        while let Some(first) = text.chars().next() {
            let count = first.to_digit(10).ok_or_else(|| format!("expected a count but found '{first}'"))?;
            if count > most {
                return Err(format!("letters describe {most} neighbours, so there is no count {count}"));
            }
            let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |length| length + 1);
            let (named, excluded) = match &text[1..end] {
                "" => ("", true),
                "-" => return Err(format!("expected letters after {count}-")),
                named => named.strip_prefix('-').map_or((named, false), |named| (named, true)),
            };
            let known: String = self.letters_of(count).map(|(letter, _)| letter).collect();
            if let Some(stray) = named.chars().find(|&named| !known.contains(named)) {
                let known = if known.is_empty() { "no letters".into() } else { format!("the letters {known}") };
                return Err(format!("there is no neighbourhood {count}{stray}: {count} takes {known}"));
            }
            for block in (0..512usize).filter(|block| block.count_ones() == count) {
                chosen[block] |= self.letters[block].is_some_and(|letter| named.contains(letter)) != excluded;
            }
            text = &text[end..];
        }
        Ok(chosen)
    }

    /// A table as `B2-a/S12`, if these letters can describe it.
    pub(super) fn spell(&self, table: &Table) -> Option<String> {
        let counts = 0..=self.neighbours.count_ones();
        let [birth, survival] = [0, Table::CENTRE]
            .map(|centre| counts.clone().map(|count| self.spell_count(table, centre, count)).collect::<String>());
        (self.parse(&birth, &survival).ok()? == *table).then(|| format!("B{birth}/S{survival}"))
    }

    fn spell_count(&self, table: &Table, centre: usize, count: u32) -> String {
        let (mut kept, mut dropped) = (String::new(), String::new());
        for (letter, block) in self.letters_of(count) {
            (if table.get(block | centre) { &mut kept } else { &mut dropped }).push(letter);
        }
        if kept.is_empty() && dropped.is_empty() {
            let only = (0..512usize).find(|block| block & !self.neighbours == 0 && block.count_ones() == count);
            return if only.is_some_and(|block| table.get(block | centre)) { count.to_string() } else { String::new() };
        }
        self.abbreviate(count, &kept, &dropped)
    }

    /// A count with the letters that a rule keeps, or with those that it drops if that is shorter.
    pub(super) fn abbreviate(&self, count: u32, kept: &str, dropped: &str) -> String {
        // Where both ways are as long, the square is written without the minus, and the hexagon with it.
        let minus = usize::from(self.neighbours != Table::HEXAGON);
        if kept.is_empty() {
            String::new()
        } else if dropped.is_empty() {
            count.to_string()
        } else if dropped.len() + minus < kept.len() {
            format!("{count}-{dropped}")
        } else {
            format!("{count}{kept}")
        }
    }
}
