//! The extended Wechsler form, in which an apgcode gives its cells.
//!
//! The bounding box is cut into strips five rows high, joined by `z`. Each column of a strip is one
//! digit in base 32, and `w`, `x` and `y` stand for runs of empty columns.

use crate::model::pattern::Canvas;
use crate::model::{Orientation, Pattern};
use crate::runtime::{Error, Options, Result};

const STRIP: i64 = 5;
/// The shortest and the longest run that `y` and one more digit stand for.
const SHORTEST_RUN: i64 = 4;
const LONGEST_RUN: i64 = SHORTEST_RUN + 35;

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).unwrap_or('0')
}

/// Whether every character is one that the form uses.
pub(crate) fn is_text(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
}

/// The form of some cells after they are turned or mirrored, unless it has more than `longest`
/// characters. Gaps are spelt out, so a few scattered cells can have a vast one.
pub(crate) fn encode_within(cells: &[(i64, i64)], symmetry: Orientation, longest: usize) -> Option<String> {
    let image = || cells.iter().map(|&cell| symmetry.apply(cell));
    let (left, top) = image().fold((i64::MAX, i64::MAX), |(left, top), (x, y)| (left.min(x), top.min(y)));
    let mut placed: Vec<_> = image().map(|(x, y)| ((y - top) / STRIP, x - left, (y - top) % STRIP)).collect();
    placed.sort_unstable();
    let (mut text, mut strip, mut x) = (String::new(), 0, 0);
    for column in placed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            text.push('z');
            (strip, x) = (strip + 1, 0);
        }
        while x < column[0].1 {
            let run = (column[0].1 - x).min(LONGEST_RUN);
            match run {
                ..SHORTEST_RUN => text.push(['0', 'w', 'x'][run as usize - 1]),
                _ => text.extend(['y', digit(run - SHORTEST_RUN)]),
            }
            x += run;
        }
        text.push(digit(column.iter().map(|cell| 1 << cell.2).sum()));
        x += 1;
        if text.len() > longest {
            return None;
        }
    }
    Some(text)
}

/// The cells, with the corner of their first strip at (0, 0).
pub(crate) fn decode(text: &str, options: &Options) -> Result<Pattern> {
    if text.is_empty() {
        return Err(Error::invalid("the apgcode has no cells after its underscore"));
    }
    let (mut canvas, mut chars, mut x, mut y) = (Canvas::new(options), text.chars(), 0, 0);
    let value = |c: char| {
        let value = c.to_digit(36).filter(|_| !c.is_ascii_uppercase());
        value.map(i64::from).ok_or_else(|| Error::invalid(format!("an apgcode's cells are 0-9 and a-z, not '{c}'")))
    };
    while let Some(c) = chars.next() {
        match c {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += SHORTEST_RUN + value(chars.next().ok_or_else(|| Error::invalid("the apgcode is cut off"))?)?,
            'z' => (x, y) = (0, y + STRIP),
            _ => {
                let column = value(c)?;
                (0..STRIP).try_for_each(|row| canvas.add_bits(x, y + row, (column >> row & 1) as u64))?;
                x += 1;
            }
        }
    }
    canvas.finish()
}
