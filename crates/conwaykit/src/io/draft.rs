//! What a reader has gathered from a file, and how it becomes a document.

use std::fmt::Display;
use std::path::PathBuf;

use num_bigint::{BigInt, BigUint};

use super::container::fields::excerpt;
use super::document::{Document, Overrides};
use super::formats::suffix;
use super::formats::suffix::Space;
use super::rules::FileRule;
use crate::model::geometry::Rect;
use crate::model::pattern::{MAX_LEVEL, Pattern};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::argument::Argument;
use crate::runtime::error::{Error, Result};
use crate::runtime::format::Format;
use crate::runtime::note::{Note, NoteKind};
use crate::runtime::options::Options;

/// The most bytes of comments, counting 32 more for each line.
const MAX_COMMENT_BYTES: usize = 16 << 20;
/// The most digits in a generation. It allows for every count that the command line takes.
const MAX_GENERATION_DIGITS: usize = 100_000;

pub(super) struct Draft<'a> {
    pub(super) options: &'a Options,
    overrides: &'a Overrides,
    /// The cells so far, under any rule and at any generation.
    pub(super) document: Document,
    /// The rectangle that the file draws, dead margins included.
    pub(super) frame: Option<Rect>,
    pub(super) rule: FileRule<'a>,
    /// The folder of the file, if it has one.
    pub(super) folder: Option<PathBuf>,
    pub(super) space: Option<Space>,
    pub(super) generation: BigUint,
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
            folder: None,
            space: None,
            generation: BigUint::ZERO,
            comment_bytes: 0,
        }
    }

    /// Takes a rule with any grid suffix, for cells on so many axes.
    pub(super) fn set_rule(&mut self, text: &str, axes: usize) -> Result<()> {
        let (name, grid) = text.split_once(':').map_or((text, None), |(name, grid)| (name, Some(grid)));
        self.rule.set(name, axes)?;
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

    /// The cells that a file gives with their states, without any marks that are not wanted.
    pub(super) fn without_spare_marks(&self, cells: Pattern) -> Pattern {
        if self.rule.drops_marks() { cells.odd_cells() } else { cells }
    }

    /// The format that the user has named for what lies within any packing.
    pub(super) fn named_format(&self) -> Option<Format> {
        self.overrides.format.filter(|&format| format != Format::Zip)
    }

    pub(super) fn cell_size(&self) -> Option<usize> {
        self.overrides.cell_size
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

    pub(super) fn finish(self) -> Result<Document> {
        let (own_grid, overrides) = (self.own_grid(), self.overrides);
        let Self { mut document, frame, rule, folder, space, generation, options, .. } = self;
        let rule = rule.finish(folder)?;
        // Until now the cells may have had room for every state.
        if document.universe.rule().states() > rule.states() {
            document.universe.check_states_under(&rule)?;
            document.universe = document.universe.with_rule(Rule::with_room_for(rule.states()))?;
        }
        let own = space.map_or(document.universe.topology(), |space| space.topology);
        let (topology, size) = (overrides.topology_for(own), overrides.size.as_deref());
        if let Some(size) = size.filter(|_| topology.is_finite()) {
            crate::model::grid::check_size(size, options)?;
        }
        let universe = match (document.universe, own_grid) {
            (Universe::Pattern(cells), Some(size)) => cells.onto_grid(own, size, options)?.into(),
            (Universe::Pattern(cells), None) if size.is_some() => framed(cells, frame, size, options)?,
            (Universe::Pattern(cells), None) if topology == own => cells.with_topology(own)?.into(),
            (Universe::Pattern(_), None) if topology.is_finite() => {
                let error = Error::invalid(format!("the pattern has no grid, so a {topology} needs a size"));
                return Err(error.settled_by(Argument::Named("size")));
            }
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

/// The cells with their dead margins, if those fit a grid of this size, so that they are centred too.
fn framed(cells: Pattern, frame: Option<Rect>, size: Option<&[usize]>, options: &Options) -> Result<Universe> {
    let fits = |frame: &Rect| {
        let has_room =
            matches!(size, Some(&[.., rows, columns]) if frame.height <= rows.into() && frame.width <= columns.into());
        has_room && !frame.is_empty() && cells.bounding_box().is_none_or(|bounds| frame.contains(&bounds))
    };
    Ok(match frame.filter(fits) {
        Some(frame) => cells.to_grid(&frame, options)?.into(),
        None => cells.into(),
    })
}

/// The error for text that is not `what` it should be.
pub(super) fn expected(what: &str, found: &str) -> Error {
    Error::invalid(format!("expected {what} but found '{}'", excerpt(found)))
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
