//! What a user may name as a pattern: a file, a built-in name, a soup or an apgcode.

use std::io::{self, Read};
use std::path::Path;

use super::built_in;
use super::container::source;
use super::document::{Document, Overrides};
use super::draft::Draft;
use super::formats::apgcode;
use super::reading::{draft_of, read};
use crate::model::pattern::{Pattern, SOUP_PREFIX};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::options::Options;

/// Reads a file. If there is no such file, `path` may be a [built-in name](crate::api::patterns), an apgcode or the
/// name of a [soup](Pattern::soup).
pub fn load(path: impl AsRef<Path>, overrides: &Overrides, options: &Options) -> Result<Document> {
    let path = path.as_ref();
    load_unlabelled(path, overrides, options).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => error,
        _ => error.in_file(path),
    })
}

fn load_unlabelled(path: &Path, overrides: &Overrides, options: &Options) -> Result<Document> {
    let is_file = path.metadata().is_ok_and(|found| !found.is_dir());
    if !is_file
        && let Some(name) = path.to_str()
        && let Some(document) = by_name(name, &Overrides { format: None, ..overrides.clone() }, options)?
    {
        return Ok(document);
    }
    let mut draft = draft_of(open(path, options)?, overrides, options)?;
    draft.folder = path.parent().map(|folder| if folder == "" { Path::new(".") } else { folder }.to_owned());
    draft.finish()
}

/// The pattern that a name stands for, if it stands for one.
fn by_name(name: &str, overrides: &Overrides, options: &Options) -> Result<Option<Document>> {
    if let Some(built_in) = built_in::find(name) {
        return built_in.read(overrides, options).map(Some);
    }
    if name.starts_with(SOUP_PREFIX) {
        let mut draft = Draft::new(overrides, options);
        draft.document.universe = Pattern::soup(name)?.into();
        draft.document.name = Some(name.to_owned());
        return draft.finish().map(Some);
    }
    if apgcode::resembles(name) {
        return read(name.as_bytes(), overrides, options).map(Some).map_err(Error::without_line);
    }
    Ok(None)
}

fn open<'a>(path: &Path, options: &'a Options) -> Result<Box<dyn Read + 'a>> {
    source::open(path, options.progress()).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::from(error).because("no such file or built-in pattern"),
        _ => error.into(),
    })
}
