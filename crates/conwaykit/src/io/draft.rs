//! What a reader has gathered from a file, and how it becomes a document.

use std::fmt::Display;

use num_bigint::{BigInt, BigUint};

use super::document::Document;
use super::members::is_member;
use super::overrides::Overrides;
use super::rules::FileRule;
use super::suffix::{self, Space};
use crate::model::pattern::MAX_LEVEL;
use crate::model::{Boundary, Pattern, Rect, Topology, Universe};
use crate::runtime::{Argument, Error, Format, Note, NoteKind, Options, Result, expected};

/// The most bytes of comments, counting 32 more for each line.
const MAX_COMMENT_BYTES: usize = 16 << 20;
/// The most digits in a generation. It allows for every count that the command line takes.
const MAX_GENERATION_DIGITS: usize = 100_000;

/// What a `#T` line says in a file of ours that would be cut off without its rule table.
pub(super) const TABLE_FOLLOWS: &str = "A rule table follows the cells.";

pub(super) struct Draft<'a> {
    pub(super) options: &'a Options,
    pub(super) overrides: &'a Overrides,
    /// The cells so far, under any rule and at any generation.
    pub(super) document: Document,
    /// The rectangle that the file draws, dead margins included.
    pub(super) frame: Option<Rect>,
    pub(super) rule: FileRule<'a>,
    /// The pattern that the user wants of several, until a reader has found it.
    pub(super) member: Option<&'a str>,
    /// Whether the file has said that a rule table follows its cells.
    pub(super) promises_table: bool,
    pub(super) space: Option<Space>,
    pub(super) generation: BigUint,
    pub(super) names_rule: bool,
    has_rule_in_comment: bool,
    comment_bytes: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(overrides: &'a Overrides, options: &'a Options) -> Self {
        Self {
            options,
            overrides,
            document: Universe::from(Pattern::new()).into(),
            frame: None,
            rule: FileRule::new(overrides),
            member: overrides.member.as_deref(),
            promises_table: false,
            space: None,
            generation: BigUint::ZERO,
            names_rule: false,
            has_rule_in_comment: false,
            comment_bytes: 0,
        }
    }

    /// Takes a rule with any grid suffix, for cells on so many axes.
    pub(super) fn set_rule(&mut self, text: &str, axes: usize) -> Result<()> {
        let (name, grid) = text.split_once(':').map_or((text, None), |(name, grid)| (name, Some(grid)));
        self.rule.set(name, axes)?;
        self.names_rule = true;
        self.space = grid.filter(|grid| !grid.trim().is_empty()).map(suffix::parse).transpose()?;
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str) -> Result<()> {
        let digits = text.trim().replace(',', "");
        if digits.len() > MAX_GENERATION_DIGITS {
            return Err(Error::too_large(format!("a generation has at most {MAX_GENERATION_DIGITS} digits")));
        }
        self.generation = digits.parse().map_err(|_| expected("a generation", text))?;
        Ok(())
    }

    /// The format that the user has named for what lies within any packing.
    pub(super) fn named_format(&self) -> Option<Format> {
        self.overrides.format.filter(|&format| format != Format::Zip)
    }

    pub(super) fn note(&mut self, kind: NoteKind, message: impl Display) {
        let note = Note::new(kind, message);
        if !self.document.notes.contains(&note) {
            self.document.notes.push(note);
        }
    }

    /// Refuses a file that shows this sign of being cut off, unless the user wants what there is of it.
    pub(super) fn cut_off(&mut self, sign: impl Display) -> Result<()> {
        self.incomplete(format_args!("the file is cut off: {sign}"))
    }

    /// The same for a file of which part is missing for another cause.
    pub(super) fn incomplete(&mut self, cause: impl Display) -> Result<()> {
        if !self.overrides.salvage {
            return Err(Error::invalid(cause).settled_by(Argument::Switch("salvage")));
        }
        self.note(NoteKind::CutOff, format_args!("part of the pattern is missing, as {cause}"));
        Ok(())
    }

    /// As [`Draft::describe`], for a format in which only a comment can give the rule. The first to do so counts.
    pub(super) fn describe_or_set_rule(&mut self, text: &str) -> Result<()> {
        let Some(value) = rule_in_comment(text).filter(|_| !self.has_rule_in_comment) else {
            return self.describe(text);
        };
        let is_rule = |text: &&str| self.rule.find(text.split(':').next().unwrap_or_default()).is_ok();
        let first_word = value.split_whitespace().next().unwrap_or_default();
        // One word is meant as a rule, so its fault is reported. Several may be prose.
        let rule = [value, first_word].into_iter().find(is_rule).or((first_word == value).then_some(value));
        let Some(rule) = rule else { return self.describe(text) };
        self.has_rule_in_comment = true;
        self.set_rule(rule, 2)
    }

    /// Takes a line that may start with `Name:` or `Author:`.
    pub(super) fn describe(&mut self, text: &str) -> Result<()> {
        match text.split_once(':').map(|(key, rest)| (key.trim().to_ascii_lowercase(), rest)) {
            Some((key, name)) if key == "name" => self.annotate('N', name),
            Some((key, author)) if key == "author" => self.annotate('O', author),
            _ => self.annotate('C', text),
        }
    }

    /// Takes the name (`N`), the author (`O`) or a comment. A second name or author is a comment.
    pub(super) fn annotate(&mut self, kind: char, text: &str) -> Result<()> {
        self.comment_bytes += text.len() + 32;
        if self.comment_bytes > MAX_COMMENT_BYTES {
            return Err(Error::too_large("a file may have at most 16 MiB of comments"));
        }
        let Document { name, author, comments, .. } = &mut self.document;
        match kind {
            'N' | 'O' if text.trim().is_empty() => {}
            'T' if text.trim() == TABLE_FOLLOWS => (self.promises_table, self.rule.may_have_table) = (true, true),
            'N' if name.is_none() => *name = Some(text.trim().to_owned()),
            'O' if author.is_none() => *author = Some(text.trim().to_owned()),
            _ => comments.push(text.strip_prefix(' ').unwrap_or(text).to_owned()),
        }
        Ok(())
    }

    /// The size of the file's own grid, if its cells are to lie on that.
    pub(super) fn own_grid(&self) -> Option<[usize; 2]> {
        self.space?.size.filter(|_| self.overrides.topology.is_none_or(Topology::is_finite))
    }

    /// A drawing has no position, so it lies in the middle of any grid that its rule names.
    fn centre_drawing(&mut self) -> Result<()> {
        if let (Some(frame), Some(_), true) = (&mut self.frame, self.space, self.has_rule_in_comment) {
            let [x, y] = frame.middle();
            self.document.universe = self.document.universe.to_pattern()?.shift(-&x, -&y).into();
            (frame.x, frame.y) = (&frame.x - x, &frame.y - y);
        }
        Ok(())
    }

    fn check_member(&self) -> Result<()> {
        match self.member {
            Some(member) if !is_member(member, 1, self.document.name.as_deref()) => {
                Err(Error::invalid(format!("the file holds one pattern, and no member '{member}'")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<Document> {
        self.check_member()?;
        self.centre_drawing()?;
        let (own_grid, overrides) = (self.own_grid(), self.overrides);
        let Self { mut document, frame, rule, space, generation, options, .. } = self;
        let (rule, cells) = rule.finish(document.universe, options)?;
        let own = space.map_or(cells.topology(), |space| space.topology);
        let (topology, size) = (overrides.topology_for(own), overrides.size.as_deref());
        if let Some(size) = size.filter(|_| topology.is_finite()) {
            crate::model::grid::check_size(size, options)?;
        }
        let universe = match (cells, own_grid) {
            (Universe::Pattern(cells), Some(size)) => cells.in_space(own, Some(size), options)?,
            (Universe::Pattern(cells), None) if size.is_some() || topology.is_finite() => {
                match frame.filter(|frame| is_usable(frame, &cells, size)) {
                    Some(frame) => cells.to_grid(&frame, options)?.into(),
                    None if size.is_some() => cells.into(),
                    None if [0, 1].map(|axis| topology.boundary(axis)) == [Some(Boundary::Grow); 2] => cells
                        .to_grid(&cells.bounding_box().unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8)), options)?
                        .into(),
                    None => {
                        let error = Error::invalid(format!(
                            "the pattern has no grid, so the topology '{topology}' needs a size"
                        ));
                        return Err(error.settled_by(Argument::Named("size")));
                    }
                }
            }
            (Universe::Pattern(cells), None) if topology == own => cells.with_topology(own)?.into(),
            (universe, _) => universe,
        };
        document.universe = universe.placed(topology, size)?.with_rule(rule)?.with_generation(generation);
        if space.is_some() {
            document.notes.extend(suffix::b0_note(document.universe.rule(), topology));
        }
        Ok(document)
    }
}

impl Document {
    /// No live cells, on the grid and under the rule in `overrides`.
    pub fn empty(overrides: &Overrides, options: &Options) -> Result<Self> {
        Draft::new(overrides, options).finish()
    }
}

/// Whether the cells can keep their dead margins: the frame holds them, and fits any size that the grid is to have.
fn is_usable(frame: &Rect, cells: &Pattern, size: Option<&[usize]>) -> bool {
    let has_room = match size {
        Some(&[.., rows, columns]) => frame.height <= rows.into() && frame.width <= columns.into(),
        _ => size.is_none(),
    };
    has_room && !frame.is_empty() && cells.bounding_box().is_none_or(|bounds| frame.contains(&bounds))
}

/// What follows `Rule:` in a comment that starts so.
pub(super) fn rule_in_comment(text: &str) -> Option<&str> {
    let (key, value) = text.split_once([':', '='])?;
    key.trim().eq_ignore_ascii_case("rule").then(|| value.trim())
}

/// Whole numbers with commas or spaces between them.
pub(super) fn coordinates<const COUNT: usize>(text: &str) -> Result<[BigInt; COUNT]> {
    let malformed = || expected(&format!("{COUNT} whole numbers"), text);
    let words = text.split([',', ';', ' ', '\t']).filter(|word| !word.is_empty()).take(COUNT + 1);
    let numbers = words.map(|word| {
        let too_far = || Error::too_large(format!("a coordinate may be at most 2^{MAX_LEVEL}"));
        let word = Some(word).filter(|word| word.len() <= MAX_LEVEL as usize).ok_or_else(too_far)?;
        let number: BigInt = word.replace('−', "-").parse().map_err(|_| malformed())?;
        Some(number).filter(|number| number.bits() <= MAX_LEVEL.into()).ok_or_else(too_far)
    });
    numbers.collect::<Result<Vec<_>>>()?.try_into().map_err(|_| malformed())
}

pub(super) fn near_coordinates(text: &str) -> Result<[i64; 2]> {
    check_is_near(coordinates(text)?.map(|at| i64::try_from(at).unwrap_or(i64::MAX)))
}

/// Refuses an x and a y that leave no room for a row or column of any length within 64 bits.
pub(super) fn check_is_near(pair: [i64; 2]) -> Result<[i64; 2]> {
    if pair.iter().any(|at| at.unsigned_abs() > (1 << 62) + 64) {
        return Err(Error::too_large("a coordinate in this format may be at most 2^62"));
    }
    Ok(pair)
}
