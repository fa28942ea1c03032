//! Golly's macrocell format: a quadtree with one distinct square on each line.

mod states;

use std::io::Write;

use hashbrown::HashMap;
use num_traits::Zero;

use super::attached;
use crate::io::container::fields::mostly;
use crate::io::{Document, Draft, Text, hash_line, suffix};
use crate::model::Pattern;
use crate::model::grid::states::{MAX_PLANES, is_in_plane};
use crate::model::pattern::{MAX_LEVEL, Square};
use crate::runtime::{Error, Options, Result, expected};

/// The level of the format's 8×8 leaves. Multi-state files have smaller squares, kept as leaves too.
const LEAF_LEVEL: u32 = 3;

/// The cells of a leaf in each [plane](crate::model::grid::states).
type Planes = [u64; MAX_PLANES];

#[derive(Default)]
struct Nodes {
    /// The first plane.
    squares: Vec<Square>,
    /// Every plane of those leaves that have a state past 1, by their indices.
    marked: HashMap<usize, Planes>,
    levels: Vec<u16>,
    /// Whether a later node has each as a child.
    used: Vec<bool>,
}

impl Nodes {
    fn add(&mut self, line: &str, number: usize, draft: &Draft<'_>) -> Result<()> {
        let (square, level) = if line.starts_with(['.', '*', '$']) {
            (leaf(line)?, LEAF_LEVEL)
        } else {
            self.branch(line, number, draft)?
        };
        self.squares.push(square);
        self.levels.push(level as u16);
        self.used.push(false);
        if self.squares.len().is_multiple_of(1 << 16) {
            draft.options.check_memory(64 * (self.squares.len() + 3 * self.marked.len()) as u128, "the pattern")?;
        }
        Ok(())
    }

    fn branch(&mut self, line: &str, line_number: usize, draft: &Draft<'_>) -> Result<(Square, u32)> {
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
        if level > LEAF_LEVEL {
            children.into_iter().filter(|&child| child != 0).try_for_each(|child| self.use_child(child, level))?;
            return Ok((Square::Quad { level, children }, level));
        }
        let mut cells = Planes::default();
        for (quarter, child) in (0..).zip(children).filter(|&(_, child)| child != 0) {
            let part: Planes = if level == 1 {
                let state = draft.rule.admit(child, line_number)?;
                std::array::from_fn(|plane| is_in_plane(state, plane).into())
            } else {
                self.use_child(child, level)?;
                self.planes_of(child as usize - 1)
            };
            let shift = (quarter % 2 + quarter / 2 * 8) << (level - 1);
            cells.iter_mut().zip(part).for_each(|(cells, part)| *cells |= part << shift);
        }
        if cells[1..].iter().any(|&marks| marks != 0) {
            self.marked.insert(self.squares.len(), cells);
        }
        Ok((Square::Leaf(cells[0]), level))
    }

    fn planes_of(&self, index: usize) -> Planes {
        let cells = if let Square::Leaf(cells) = self.squares[index] { cells } else { 0 };
        self.marked.get(&index).copied().unwrap_or(std::array::from_fn(|plane| if plane == 0 { cells } else { 0 }))
    }

    /// The cells of one plane, which `choose` makes from all the planes of each leaf.
    fn pattern(&self, choose: impl Fn(Planes) -> u64, options: &Options) -> Result<Pattern> {
        let square = |(index, &square): (usize, &Square)| match square {
            Square::Leaf(_) => Square::Leaf(choose(self.planes_of(index))),
            quad => quad,
        };
        pattern_of(self.squares.iter().enumerate().map(square).collect(), &self.levels, options)
    }

    fn finish(self, draft: &Draft<'_>) -> Result<Pattern> {
        if self.marked.is_empty() {
            return pattern_of(self.squares, &self.levels, draft.options);
        }
        let is_used = |plane: &usize| self.marked.values().any(|cells| cells[*plane] != 0);
        let planes = (0..=(0..MAX_PLANES).rfind(is_used).unwrap_or(0))
            .map(|plane| self.pattern(|cells| cells[plane], draft.options));
        Ok(Pattern::of_planes(planes.collect::<Result<Vec<_>>>()?))
    }

    fn use_child(&mut self, child: u32, level: u32) -> Result<()> {
        let (index, number) = (child as usize - 1, self.squares.len() + 1);
        let fault = |fault: String| Err(Error::invalid(format!("node {number} names node {child}, {fault}")));
        match self.levels.get(index) {
            None => fault("which is not defined before it".to_owned()),
            Some(&found) if u32::from(found) + 1 != level => {
                fault(format!("whose level is {found}, not {}", level - 1))
            }
            Some(_) => {
                self.used[index] = true;
                Ok(())
            }
        }
    }
}

fn pattern_of(mut squares: Vec<Square>, levels: &[u16], options: &Options) -> Result<Pattern> {
    // A root smaller than a leaf lies in the middle of one.
    if let (Some(Square::Leaf(cells)), Some(&level)) = (squares.last_mut(), levels.last()) {
        *cells <<= 9 * (4 - (1 << (level - 1)));
    }
    Pattern::from_squares(&squares, options)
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

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    loop {
        let line = text.line()?.ok_or_else(|| Error::invalid("a macrocell file starts with [M2]").at_line(1))?;
        if line.trim_start().starts_with("[M2]") {
            line.take_header();
            break;
        }
    }
    draft.rule.may_have_table = true;
    let mut nodes = Nodes::default();
    while let Some(line) = text.line()? {
        if let Some((kind, rest)) = hash_line(&line) {
            line.take();
            match kind {
                'R' => {
                    draft.set_rule(rest, 2)?;
                    draft.rule.is_at(line.number);
                }
                'G' => draft.set_generation(rest)?,
                _ if &*line == attached::QUOTE => break,
                'F' => {}
                _ => draft.annotate(kind, rest)?,
            }
        } else if mostly(&line, |c| matches!(c, '0'..='9' | '.' | '*' | '$')) {
            nodes.add(line.take_cells().trim_start(), line.number, draft)?;
        }
    }
    if nodes.used.iter().rev().skip(1).any(|used| !used) {
        draft.cut_off("some nodes are no part of the last one, which should hold the whole pattern")?;
    }
    attached::read(text, draft)?;
    draft.document.universe = nodes.finish(draft)?.into();
    Ok(())
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let (universe, planes) = (&document.universe, document.universe.to_pattern()?.squares()?);
    writeln!(out, "[M2] (conwaykit)\n#R {}{}", universe.rule(), suffix::spell(universe))?;
    if !universe.generation().is_zero() {
        writeln!(out, "#G {}", universe.generation())?;
    }
    document.write_about(out, ["#N ", "#O ", "#C "])?;
    attached::announce(universe.rule(), out)?;
    match universe.rule().as_binary() {
        Some(_) => write_squares(&planes[0], out, options)?,
        None => states::write(&planes, out, options)?,
    }
    attached::write(universe.rule(), attached::QUOTE, out)
}

fn write_squares(squares: &[Square], out: &mut dyn Write, options: &Options) -> Result<()> {
    let mut line = String::new();
    for &square in squares {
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
