//! Golly's macrocell format: a quadtree with one distinct square on each line.

use std::io::Write;

use num_traits::Zero;

use super::document::Document;
use super::draft::{Draft, expected};
use super::prose::{Prose, mostly};
use super::suffix;
use super::text::{Text, hash_line};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::plane::{MAX_LEVEL, Pattern, Square};

/// The level of the format's 8×8 leaves. Multi-state files have smaller squares, kept as leaves too.
const LEAF_LEVEL: u32 = 3;

#[derive(Default)]
struct Nodes {
    squares: Vec<Square>,
    levels: Vec<u16>,
    /// Whether a later node has each as a child.
    used: Vec<bool>,
}

impl Nodes {
    fn add(&mut self, line: &str, draft: &Draft<'_>) -> Result<()> {
        let (square, level) =
            if line.starts_with(['.', '*', '$']) { (leaf(line)?, LEAF_LEVEL) } else { self.branch(line, draft)? };
        self.squares.push(square);
        self.levels.push(level as u16);
        self.used.push(false);
        if self.squares.len().is_multiple_of(1 << 16) {
            draft.options.check_memory(64 * self.squares.len() as u128, "the pattern")?;
        }
        Ok(())
    }

    fn branch(&mut self, line: &str, draft: &Draft<'_>) -> Result<(Square, u32)> {
        let (malformed, mut words) = (|| expected("a level and four children", line), line.split_ascii_whitespace());
        let mut numbers = [0u32; 5];
        for number in &mut numbers {
            *number = words.next().and_then(|word| word.parse().ok()).ok_or_else(malformed)?;
        }
        let [level, children @ ..] = numbers;
        if level == 0 || words.next().is_some() {
            return Err(malformed());
        }
        if level > MAX_LEVEL {
            return Err(Error::too_large(format!("a tree may have at most {MAX_LEVEL} levels, not {level}")));
        }
        let mut cells = 0;
        for (quarter, child) in (0..).zip(children).filter(|&(_, child)| child != 0) {
            let part = if level == 1 { draft.is_alive(child)?.into() } else { self.use_child(child, level)? };
            if level <= LEAF_LEVEL {
                cells |= part << ((quarter % 2 + quarter / 2 * 8) << (level - 1));
            }
        }
        Ok((if level <= LEAF_LEVEL { Square::Leaf(cells) } else { Square::Quad { level, children } }, level))
    }

    /// Checks a child, and gives its cells if it is a leaf.
    fn use_child(&mut self, child: u32, level: u32) -> Result<u64> {
        let (index, number) = (child as usize - 1, self.squares.len() + 1);
        let fault = |fault: String| Err(Error::invalid(format!("node {number} names node {child}, {fault}")));
        match self.levels.get(index) {
            None => fault("which is not defined before it".to_owned()),
            Some(&found) if u32::from(found) + 1 != level => {
                fault(format!("whose level is {found}, not {}", level - 1))
            }
            Some(_) => {
                self.used[index] = true;
                Ok(if let Square::Leaf(cells) = self.squares[index] { cells } else { 0 })
            }
        }
    }
}

fn leaf(line: &str) -> Result<Square> {
    let (mut cells, mut x, mut y) = (0u64, 0, 0);
    for byte in line.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            _ => return Err(expected("a leaf of at most 8x8 cells, written with . * and $", line)),
        }
    }
    Ok(Square::Leaf(cells))
}

pub(super) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    loop {
        let (_, line) = text.line()?.ok_or_else(|| Error::invalid("a macrocell file starts with [M2]").at_line(1))?;
        if line.trim_start().starts_with("[M2]") {
            break;
        }
    }
    let (mut nodes, mut prose) = (Nodes::default(), Prose::default());
    while let Some((number, line)) = text.line()? {
        let line = line.trim();
        match hash_line(line) {
            Some(('R', rule)) => draft.set_rule(rule, 2)?,
            Some(('G', generation)) => draft.set_generation(generation)?,
            Some(('F', _)) => {}
            Some((kind, rest)) => draft.annotate(kind, rest)?,
            None if line.is_empty() => {}
            None if mostly(line, |c| matches!(c, '0'..='9' | '.' | '*' | '$')) => {
                prose.meet_data("a node")?;
                nodes.add(line, draft)?;
            }
            None => prose.skip(line, number),
        }
    }
    if nodes.used.iter().rev().skip(1).any(|used| !used) {
        draft.warn_of_cut("some nodes are no part of the last one, which should hold the whole pattern");
    }
    // A root smaller than a leaf lies in the middle of one.
    if let (Some(Square::Leaf(cells)), Some(&level)) = (nodes.squares.last_mut(), nodes.levels.last()) {
        *cells <<= 9 * (4 - (1 << (level - 1)));
    }
    draft.document.universe = Pattern::from_squares(&nodes.squares, draft.options)?.into();
    prose.finish(draft)
}

pub(super) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let (universe, squares) = (&document.universe, document.universe.to_pattern()?.squares()?);
    writeln!(out, "[M2] (conwaykit)\n#R {}{}", universe.rule(), suffix::spell(universe))?;
    if !universe.generation().is_zero() {
        writeln!(out, "#G {}", universe.generation())?;
    }
    document.write_about(out, ["#N ", "#O ", "#C "])?;
    let mut line = String::new();
    for square in squares {
        options.progress().check()?;
        match square {
            Square::Quad { level, children: [nw, ne, sw, se] } => writeln!(out, "{level} {nw} {ne} {sw} {se}")?,
            Square::Leaf(cells) => {
                line.clear();
                for row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
                    line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' }));
                    line.push('$');
                }
                writeln!(out, "{line}")?;
            }
        }
    }
    Ok(())
}
