//! What a user may name as a pattern: a file, a built-in name, a soup or an apgcode.

use std::io;
use std::path::{Path, PathBuf};

use super::container::archive::{Archive, is_zip};
use super::container::gzip;
use super::container::source::{self, peek};
use super::document::Document;
use super::draft::Draft;
use super::formats::apgcode;
use super::overrides::Overrides;
use super::reading::{for_each_line, read};
use super::{built_in, soup_name};
use crate::model::pattern::SOUP_PREFIX;
use crate::runtime::{Error, ErrorKind, NoteKind, Options, Result};

/// Reads a file. If there is no such file, `path` may be a [built-in name](crate::api::patterns), an apgcode or the
/// name of a [soup](crate::Pattern::soup). `FILE#MEMBER` stands for a file and its [member](Overrides::member).
pub fn load(path: impl AsRef<Path>, overrides: &Overrides, options: &Options) -> Result<Document> {
    let path = path.as_ref();
    load_unlabelled(path, overrides, options).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => error,
        _ => error.in_file(path),
    })
}

fn load_unlabelled(path: &Path, overrides: &Overrides, options: &Options) -> Result<Document> {
    let mut overrides = overrides.clone();
    let (path, member) = split_off_member(path);
    if !is_file(path)
        && let Some(name) = path.to_str()
        && let Some(document) = by_name(name, &Overrides { format: None, symbols: None, ..overrides.clone() }, options)?
    {
        if overrides.symbols.is_some() {
            return Err(Error::invalid("symbols are for reading a file, and this is the name of a pattern"));
        }
        return Ok(document);
    }
    if let Some(member) = member {
        if overrides.member.is_some() {
            return Err(Error::invalid("a member is named twice"));
        }
        overrides.member = Some(member.to_owned());
    }
    overrides.rule_folders.extend(folder_of(path));
    let mut document = match source::open(path, options.progress()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(Error::from(error).because("no such file or built-in pattern"));
        }
        input => read(input?, &overrides, options)?,
    };
    if overrides.member.is_some() || document.notes.iter().any(|note| note.kind == NoteKind::Members) {
        document.member_of = path.canonicalize().ok();
    }
    Ok(document)
}

/// Calls `visit` with each line of a text file, or of `FILE#MEMBER` in a zip archive.
pub(crate) fn for_each_line_of(path: &Path, visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let ((path, member), options) = (split_off_member(path), Options::new());
    let (start, input) = peek(source::open(path, options.progress())?, 4)?;
    if member.is_none() && start.starts_with(gzip::MAGIC) {
        let mut unpacked = gzip::Unpacker::new(input)?;
        for_each_line(&mut unpacked, options.progress(), visit)?;
        return if unpacked.is_cut_off {
            Err(Error::invalid("the file is cut off: its gzip data stops short"))
        } else {
            Ok(())
        };
    }
    if member.is_none() && !is_zip(&start) {
        return for_each_line(input, options.progress(), visit);
    }
    let mut archive = Archive::open(input, &options)?;
    let index = archive.choose(member, |_| Ok(Vec::new()))?.index;
    archive.read(index, |input| for_each_line(input, options.progress(), visit))
}

pub(super) fn folder_of(path: &Path) -> Option<PathBuf> {
    path.parent().map(|folder| if folder == "" { Path::new(".") } else { folder }.to_owned())
}

pub(super) fn is_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_dir())
}

/// The file and the member of `FILE#MEMBER`, unless a file has that whole name.
fn split_off_member(path: &Path) -> (&Path, Option<&str>) {
    let text = path.to_str().filter(|_| !is_file(path)).unwrap_or_default();
    let mut splits = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    splits.find(|(file, _)| is_file(file)).unwrap_or((path, None))
}

/// The pattern that a name stands for, if it stands for one.
pub(super) fn by_name(name: &str, overrides: &Overrides, options: &Options) -> Result<Option<Document>> {
    if let Some(built_in) = built_in::find(name) {
        return built_in.read(overrides, options).map(Some);
    }
    if name.starts_with(SOUP_PREFIX) {
        let mut draft = Draft::new(overrides, options);
        draft.document.universe = soup_name::open(name, draft.rule.of_cells(), options)?.into();
        draft.document.name = Some(name.to_owned());
        return draft.finish().map(Some);
    }
    if apgcode::resembles(name) {
        return read(name.as_bytes(), overrides, options).map(Some).map_err(Error::without_line);
    }
    Ok(None)
}
