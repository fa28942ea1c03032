//! All the patterns of a file at once: the members of an archive, RLEs or apgcodes one after another, or a stack of grids.

use std::io::{Read, Write};
use std::path::Path;

use super::container::archive::{self, Archive};
use super::container::gzip;
use super::container::source::{self, read_whole};
use super::formats::{apgcode, attached};
use super::loading::{folder_of, is_file};
use super::reading::read_packed;
use super::{Document, Draft, Overrides, Text, for_each_line, load, read};
use crate::model::grid::{cell_count, place_of};
use crate::model::{Grid, Universe};
use crate::render::encode::npy::{write_header, write_states};
use crate::runtime::{Argument, Error, ErrorKind, NoteKind, Options, Result};

/// What is done with each pattern of a file.
pub type Visit<'a> = &'a mut dyn FnMut(Document) -> Result<()>;

/// As [`load`], for every pattern that a file holds; see [`read_each`].
pub fn load_each(path: impl AsRef<Path>, overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    let path = path.as_ref();
    if !is_file(path) || overrides.member.is_some() {
        return visit(load(path, overrides, options)?);
    }
    let mut overrides = overrides.clone();
    overrides.rule_folders.extend(folder_of(path));
    let input = source::open(path, options.progress()).map_err(Error::from);
    input.and_then(|input| read_each(input, &overrides, options, visit)).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => error,
        _ => error.in_file(path),
    })
}

/// As [`read`], for all the patterns of a file, unless a member is named. An array of over two axes that names no rule
/// is a stack of boards on its last two.
pub fn read_each(input: impl Read, overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    if overrides.member.is_some() {
        return visit(read(input, overrides, options)?);
    }
    options.progress().begin("reading");
    let bytes = read_whole(input, "the file", options)?;
    if !archive::is_zip(&bytes) {
        return each_in(&bytes, overrides, options, visit);
    }
    let mut archive = Archive::open(&bytes[..], options)?;
    let try_out =
        |input: &mut dyn Read| Ok(read_packed(Box::new(input), Draft::new(overrides, options))?.document.notes);
    let [patterns, others] = archive.patterns(try_out)?;
    // The reader of one pattern says what it passes over, and finds a rule table.
    if patterns.is_empty() || (patterns.len() == 1 && (archive.has_tables() || !others.is_empty())) {
        return visit(read(&bytes[..], overrides, options)?);
    }
    for index in patterns {
        archive.read(index, |input| each_in(&read_whole(input, "the member", options)?, overrides, options, visit))?;
    }
    Ok(())
}

fn each_in(bytes: &[u8], overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    let unpacked = || -> Result<Box<dyn Read>> {
        Ok(if bytes.starts_with(gzip::MAGIC) { Box::new(gzip::Unpacker::new(bytes)?) } else { Box::new(bytes) })
    };
    let mut number = 0;
    let mut take = |text: &str| {
        number += 1;
        visit(read(text.as_bytes(), overrides, options).map_err(|error| {
            let cause = format!("in pattern {number}: {}", error.reason());
            error.without_line().because(cause)
        })?)
    };
    match read_packed(Box::new(bytes), Draft::new(overrides, options)) {
        Ok(draft) if draft.document.notes.iter().any(|note| note.kind == NoteKind::Members) => {
            attached::split(Text::new(unpacked()?, options.progress())?, take)
        }
        Ok(draft) => unstack(draft, visit),
        // Only a list of apgcodes is refused for having several.
        Err(error) if error.arguments() == [Argument::Named("member")] => {
            let take_code = |line: &str| if apgcode::resembles(line) { take(line) } else { Ok(()) };
            for_each_line(unpacked()?, options.progress(), take_code)
        }
        Err(error) => Err(error),
    }
}

/// Visits the slices of a stack, or else the one pattern.
fn unstack(draft: Draft<'_>, visit: Visit<'_>) -> Result<()> {
    let stack = match &draft.document.universe {
        Universe::Grid(grid) if grid.size().len() > 2 && !draft.names_rule => grid,
        _ => return visit(draft.finish()?),
    };
    let listing = &stack.size()[..stack.size().len() - 2];
    for index in 0..cell_count(listing)? {
        draft.options.progress().check()?;
        let mut board = Draft::new(draft.overrides, draft.options);
        board.document.universe = stack.slice(&place_of(listing, index))?.into();
        board.document.notes.clone_from(&draft.document.notes);
        visit(board.finish()?)?;
    }
    Ok(())
}

/// Writes grids of one size as a `.npy` array with one more axis. It holds only their cells.
pub fn write_stack(boards: &[Grid], out: &mut dyn Write, options: &Options) -> Result<()> {
    let Some(first) = boards.first().filter(|first| boards.iter().all(|board| board.size() == first.size())) else {
        return Err(Error::invalid("a stack is one or more grids of the same size"));
    };
    let shape: Vec<_> = [boards.len()].iter().chain(first.size()).map(|&extent| extent as u64).collect();
    write_header(&shape, out)?;
    boards.iter().try_for_each(|board| write_states(board, out, options))
}
