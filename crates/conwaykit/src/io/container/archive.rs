//! Zip archives, such as Golly's and NumPy's `.npz`, and which of their members are patterns.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use zip::ZipArchive;
use zip::result::ZipError;

use super::gzip;
use super::source::read_whole;
use crate::io::members::{listed, unchosen};
use crate::model::Rule;
use crate::model::rule::{read_table, table_files};
use crate::runtime::{Argument, Error, ErrorKind, Format, Note, NoteKind, Options, Result};

/// What comes with a pattern but is none: scripts, rules and pages about it.
const OTHER_EXTENSIONS: [&str; 13] =
    ["lua", "py", "pl", "rule", "table", "tree", "colors", "icons", "htm", "html", "md", "pdf", "url"];
const OTHER_NAMES: [&str; 5] = ["readme", "license", "licence", "copying", "thumbs"];
/// The most members that are read to see if they are patterns. Any more are taken to be.
const MOST_TRIALS: usize = 20;

pub(crate) fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip archive is cut off or damaged: {error}"))
}

fn failure(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::unsupported(format!("this zip archive has a password or a rare compression ({error}): unpack it"))
        }
        error => damaged(error),
    }
}

/// A member's name without its folders.
fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The same without its extension too.
fn stem(name: &str) -> &str {
    file_name(name).rsplit_once('.').map_or(file_name(name), |(stem, _)| stem)
}

/// What a member's name says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Pattern,
    /// Only its content can tell.
    Doubtful,
    /// It is a pattern if there is no other, and else a preview.
    Picture,
    Other,
}

fn sort_of(name: &str) -> Sort {
    let (name, letters) =
        (name.to_ascii_lowercase(), stem(name).replace(['-', '_', ' ', '.'], "").to_ascii_lowercase());
    let file = file_name(&name);
    let extension = file.rsplit_once('.').unwrap_or_default().1;
    let is_clutter = file.is_empty() || file.starts_with('.') || name.starts_with("__macosx");
    if is_clutter || OTHER_NAMES.contains(&letters.as_str()) || OTHER_EXTENSIONS.contains(&extension) {
        return Sort::Other;
    }
    match Format::from_path(file) {
        Ok(format) if format.is_picture() || format == Format::Apng => Sort::Picture,
        Ok(format) if format.is_animation() => Sort::Other,
        Ok(Format::Table | Format::Json | Format::Csv | Format::Zip) | Err(_) => Sort::Doubtful,
        Ok(_) => Sort::Pattern,
    }
}

/// A member as it unpacks. It may not outgrow the size that the archive gives, which has been checked.
struct Member<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(|error| io::Error::other(damaged(error)))?;
        let too_long = || io::Error::other(damaged("a member is longer than it says"));
        self.left = self.left.checked_sub(count as u64).ok_or_else(too_long)?;
        Ok(count)
    }
}

/// The member that is to be read.
pub(crate) struct Choice<'a> {
    pub(crate) index: usize,
    /// Which of that member's own patterns is wanted.
    pub(crate) within: Option<&'a str>,
    /// On any members that were passed over.
    pub(crate) note: Option<Note>,
}

pub(crate) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// Members go by their indices, since a name that is not UTF-8 cannot be looked up.
    names: Vec<String>,
    bytes: u64,
}

impl Archive {
    pub(crate) fn open(input: impl Read, options: &Options) -> Result<Self> {
        let content = read_whole(input, "the zip archive", options)?;
        let (bytes, zip) = (content.len() as u64, ZipArchive::new(Cursor::new(content)).map_err(failure)?);
        let names: Vec<_> = zip.file_names().map(String::from).collect();
        if names.iter().any(|name| name == "[Content_Types].xml" || name == "mimetype") {
            return Err(Error::unsupported("this is a spreadsheet or another office document: save it as CSV"));
        }
        Ok(Self { zip, names, bytes })
    }

    /// Passes a member to `read`, and names it in any error.
    pub(crate) fn read<T>(&mut self, index: usize, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        self.unpack(index, read).map_err(|error| {
            let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
            let cause = format!("{}{line}: {}", listed(&self.names[index..=index]), error.reason());
            error.without_line().because(cause)
        })
    }

    fn unpack<T>(&mut self, index: usize, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let file = self.zip.by_index(index).map_err(failure)?;
        gzip::check_expansion(file.compressed_size().min(self.bytes), file.size())?;
        let mut member = Member { left: file.size(), inner: file };
        let value = read(&mut member)?;
        // The checksum is tested at the very end.
        io::copy(&mut member, &mut io::sink())?;
        Ok(value)
    }

    pub(crate) fn has_tables(&self) -> bool {
        self.names.iter().any(|name| Rule::is_path(name))
    }

    /// The rule table of this name, if the archive has it.
    pub(crate) fn read_table(&mut self, name: &str, folders: &[PathBuf]) -> Result<Option<Rule>> {
        for file in table_files(name) {
            if let Some(index) = self.names.iter().position(|member| file_name(member) == file) {
                return self.read(index, |input| read_table(input, &file, folders)).map(Some);
            }
        }
        Ok(None)
    }

    fn names_of(&self, indices: &[usize]) -> Vec<String> {
        indices.iter().map(|&index| self.names[index].clone()).collect()
    }

    fn all_of(&self, sort: Sort) -> Vec<usize> {
        (0..self.names.len()).filter(|&index| sort_of(&self.names[index]) == sort).collect()
    }

    /// The members that are patterns, and those that might have been. `try_out` reads one, and gives its notes.
    pub(crate) fn patterns(&mut self, try_out: impl Fn(&mut dyn Read) -> Result<Vec<Note>>) -> Result<[Vec<usize>; 2]> {
        let (mut patterns, mut pictures) = (self.all_of(Sort::Pattern), self.all_of(Sort::Picture));
        let (mut articles, mut unreadable) = (Vec::new(), Vec::new());
        let doubtful = self.all_of(Sort::Doubtful);
        let is_tried = doubtful.len() <= MOST_TRIALS && patterns.len() + pictures.len() + doubtful.len() > 1;
        for index in doubtful {
            match if is_tried { self.unpack(index, &try_out) } else { Ok(Vec::new()) } {
                Ok(notes) if notes.iter().any(|note| note.kind == NoteKind::Skipped) => articles.push(index),
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(error) if error.kind() != ErrorKind::TooLarge && error.arguments().is_empty() => {
                    unreadable.push(index);
                }
                _ => patterns.push(index),
            }
        }
        // Prose with some cells in it is a read-me if there is a pattern beside it.
        for next_best in [&mut articles, &mut pictures] {
            if patterns.is_empty() {
                patterns.append(next_best);
            }
        }
        patterns.sort_unstable();
        Ok([patterns, [articles, pictures, unreadable].concat()])
    }

    /// The one member that has this name, with or else without its folders and its extension.
    fn named(&self, wanted: &str) -> Option<usize> {
        let forms: [fn(&str) -> &str; 3] = [|name| name, file_name, stem];
        forms.into_iter().enumerate().find_map(|(looseness, form)| {
            let is_named = |index: &usize| {
                let name = &self.names[*index];
                form(name) == wanted && (looseness < 2 || matches!(sort_of(name), Sort::Pattern | Sort::Doubtful))
            };
            let found: Vec<_> = (0..self.names.len()).filter(is_named).collect();
            (found.len() == 1).then(|| found[0])
        })
    }

    /// The member that is wanted, or else the only pattern. After a `#`, one of a member's own patterns may be named.
    pub(crate) fn choose<'a>(
        &mut self,
        wanted: Option<&'a str>,
        try_out: impl Fn(&mut dyn Read) -> Result<Vec<Note>>,
    ) -> Result<Choice<'a>> {
        let (name, within) =
            match wanted.and_then(|wanted| wanted.rsplit_once('#').filter(|_| self.named(wanted).is_none())) {
                Some((name, within)) => (Some(name), Some(within)),
                None => (wanted, None),
            };
        let number = name.and_then(|name| name.parse::<usize>().ok());
        if let Some(index) = name.filter(|_| number.is_none()).and_then(|name| self.named(name)) {
            return Ok(Choice { index, within, note: None });
        }
        let [patterns, others] = self.patterns(try_out)?;
        if let Some(&index) = number.and_then(|number| patterns.get(number.checked_sub(1)?)) {
            return Ok(Choice { index, within, note: None });
        }
        match patterns[..] {
            [index] => {
                let message = format!(
                    "read {} from the zip archive, and not {}",
                    self.names[index],
                    listed(&self.names_of(&others))
                );
                let note = Note::new(NoteKind::Skipped, message).settled_by(Argument::Named("member"));
                Ok(Choice { index, within: wanted, note: (!others.is_empty()).then_some(note) })
            }
            [] if self.names.is_empty() => Err(Error::invalid("the zip archive is empty")),
            [] => Err(Error::invalid(format!("the zip archive holds no pattern, only {}", listed(&self.names)))),
            _ => Err(unchosen(wanted, &self.names_of(&patterns))),
        }
    }
}
