//! From a document to bytes, or to a file.

use std::io::Write;
use std::path::Path;
use std::slice;

use super::container::gzip;
use super::document::Document;
use super::formats::{apgcode, life, macrocell, npy, plaintext, rle, rle3, rows};
use crate::render::{self, Style};
use crate::runtime::file::{is_gzip, write_whole};
use crate::runtime::{Format, Note, Options, Result};

/// Writes a pattern file, a picture or a page, and returns notes on whatever the format has no room for.
pub fn write(document: &Document, format: Format, out: &mut dyn Write, options: &Options) -> Result<Vec<Note>> {
    write_with_style(document, format, &Style::new(), out, options)
}

/// As [`write()`], with the style that it is to have if it is a picture.
pub fn write_with_style(
    document: &Document,
    format: Format,
    style: &Style,
    out: &mut dyn Write,
    options: &Options,
) -> Result<Vec<Note>> {
    format.check(&document.universe)?;
    let marked;
    let document = if format.holds_states() && document.universe.hides_marks() {
        marked = Document { universe: document.universe.with_marks(options)?, ..document.clone() };
        format.check(&marked.universe)?;
        &marked
    } else {
        document
    };
    options.progress().begin("writing");
    match format {
        Format::Rle => rle::write(document, out, options),
        Format::Cells => plaintext::write(document, out, options),
        Format::Life105 => life::write_105(document, out, options),
        Format::Life106 => life::write_pairs("#Life 1.06", document, out, options),
        // The heading is a comment, which NumPy and gnuplot pass over.
        Format::Coordinates => life::write_pairs("# x y", document, out, options),
        Format::Macrocell => macrocell::write(document, out, options),
        Format::Rle3 => rle3::write(document, out, options),
        Format::Apgcode => apgcode::write(document, out, options),
        Format::Csv => rows::write(document, ["0", "1"], ",", out, options),
        Format::Table => rows::write(document, ["0", "1"], " ", out, options),
        Format::Emoji => rows::write(document, ["⬜", "⬛"], "", out, options),
        Format::Json => rows::write_json(document, out, options),
        Format::Npy => npy::write(document, out, options),
        picture => {
            let style = Style { caption: document.caption(), ..style.clone() };
            render::picture(slice::from_ref(&document.universe), picture, &style, out, options)
        }
    }?;
    Ok(format.losses(document))
}

/// Writes a file whole or not at all, in `format` or else the one that its extension names, and with
/// gzip around it if it ends in `.gz`. It returns the notes of [`write()`].
pub fn save(
    document: &Document,
    path: impl AsRef<Path>,
    format: Option<Format>,
    options: &Options,
) -> Result<Vec<Note>> {
    let path = path.as_ref();
    let format = format.map_or_else(|| Format::from_path(path), Ok)?;
    document.check_can_replace(path)?;
    save_with(path, |out| write(document, format, out, options))
}

/// As [`write_whole`], with gzip around the bytes if the name ends in `.gz`.
pub fn save_with<T>(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let path = path.as_ref();
    write_whole(path, |out| if is_gzip(path) { gzip::pack(out, write) } else { write(out) })
}
