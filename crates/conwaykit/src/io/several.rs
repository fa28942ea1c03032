//! All the patterns of a file at once: the members of an archive, a stack of grids, or RLEs, apgcodes or the names of soups
//! one after another. Those are read as they come, so there may be any number.

use std::io::{Read, Write};
use std::path::Path;

use super::container::archive::{self, Archive};
use super::container::source::{self, peek, read_whole};
use super::formats::{apgcode, attached};
use super::loading::{by_name, folder_of, is_file};
use super::reading::{read_packed, read_packed_with};
use super::{Document, Draft, Overrides, Text, guess, load, read};
use crate::model::grid::{cell_count, place_of};
use crate::model::pattern::SOUP_PREFIX;
use crate::model::{Grid, Universe};
use crate::render::encode::npy::{write_header, write_states};
use crate::runtime::{Error, ErrorKind, Format, Options, Result};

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
    let (start, input) = peek(input, 4)?;
    if !archive::is_zip(&start) {
        return each_in(input, overrides, options, visit);
    }
    let bytes = read_whole(input, "the file", options)?;
    let mut archive = Archive::open(&bytes[..], options)?;
    let try_out =
        |input: &mut dyn Read| Ok(read_packed(Box::new(input), Draft::new(overrides, options))?.document.notes);
    let [patterns, others] = archive.patterns(try_out)?;
    // The reader of one pattern says what it passes over, and finds a rule table.
    if patterns.is_empty() || (patterns.len() == 1 && (archive.has_tables() || !others.is_empty())) {
        return visit(read(&bytes[..], overrides, options)?);
    }
    for index in patterns {
        archive.read(index, |input| each_in(Box::new(input), overrides, options, visit))?;
    }
    Ok(())
}

fn each_in(input: Box<dyn Read + '_>, overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    let mut is_list = false;
    let draft = read_packed_with(input, Draft::new(overrides, options), &mut |text, draft| {
        let has_soups = text.head().lines().any(|line| line.trim_start().starts_with(SOUP_PREFIX));
        let read_list = match if has_soups { Some(Format::Apgcode) } else { guess::format_of(&text, draft)? } {
            Some(Format::Rle) => each_rle,
            Some(Format::Apgcode) => each_name,
            _ => return guess::read_text(text, draft),
        };
        is_list = true;
        read_list(text, overrides, options, visit)
    })?;
    if is_list { Ok(()) } else { unstack(draft, visit) }
}

fn each_rle(text: Text<'_>, overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    let mut number = 0;
    attached::split(text, |lines| {
        number += 1;
        let mut draft = Draft::new(overrides, options);
        let outcome = guess::read_in(Format::Rle, Text::of_lines(lines, options.progress()), &mut draft);
        visit(outcome.and_then(|()| draft.finish()).map_err(|error| {
            let cause = format!("in pattern {number}: {}", error.reason());
            error.without_line().because(cause)
        })?)
    })
}

fn each_name(mut text: Text<'_>, overrides: &Overrides, options: &Options, visit: Visit<'_>) -> Result<()> {
    let silent = options.silent();
    while let Some(line) = text.line()? {
        let name = line.trim();
        if name.starts_with(SOUP_PREFIX) || apgcode::resembles(name) {
            line.take_data();
            let document = by_name(name, overrides, &silent).map_err(|error| error.at_line(line.number))?;
            document.map_or(Ok(()), &mut *visit)?;
        }
    }
    Ok(())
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
