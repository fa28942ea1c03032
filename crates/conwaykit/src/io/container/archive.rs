//! Zip archives that hold one pattern, such as Golly's and NumPy's `.npz`.

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::gzip;
use super::source::read_whole;
use crate::model::rule::{Rule, read_table, table_files};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::format::Format;
use crate::runtime::options::Options;

/// What comes with a pattern but is none: scripts, rules and pages about it.
const OTHER_EXTENSIONS: [&str; 13] =
    ["lua", "py", "pl", "rule", "table", "tree", "colors", "icons", "htm", "html", "md", "pdf", "url"];
const OTHER_NAMES: [&str; 5] = ["readme", "license", "licence", "copying", "thumbs"];
/// The most members that are named in a message, or tried to see if they are patterns.
const FEW_MEMBERS: usize = 20;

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

fn could_be_pattern(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('\\', "/");
    let file = name.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_clutter = file.is_empty() || file.starts_with('.') || name.starts_with("__macosx/");
    !is_clutter && !OTHER_NAMES.contains(&stem) && !OTHER_EXTENSIONS.contains(&extension)
}

/// Whether the extension is one that only patterns have.
fn is_surely_pattern(name: &str) -> bool {
    Format::from_path(Path::new(name)).is_ok_and(|format| {
        !format.is_picture()
            && !matches!(format, Format::Table | Format::Json | Format::Csv | Format::Netpbm | Format::Zip)
    })
}

fn listed(names: &[String]) -> String {
    let shown: Vec<String> = names.iter().take(FEW_MEMBERS).map(|name| name.chars().take(100).collect()).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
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

pub(crate) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    bytes: u64,
}

impl Archive {
    fn read_member<T>(&mut self, name: &str, read: &impl Fn(&mut dyn Read) -> Result<T>) -> Result<T> {
        let file = self.zip.by_name(name).map_err(failure)?;
        gzip::check_expansion(file.compressed_size().min(self.bytes), file.size())?;
        let mut member = Member { left: file.size(), inner: file };
        let value = read(&mut member)?;
        // The checksum is tested at the very end.
        io::copy(&mut member, &mut io::sink())?;
        Ok(value)
    }

    pub(crate) fn open(input: impl Read, options: &Options) -> Result<Self> {
        let content = read_whole(input, "the zip archive", options)?;
        Ok(Self { bytes: content.len() as u64, zip: ZipArchive::new(Cursor::new(content)).map_err(failure)? })
    }

    /// The rule table of this name, if the archive has it.
    pub(crate) fn read_table(&mut self, name: &str) -> Option<Result<Rule>> {
        let has_name = |member: &str, file: &str| member.rsplit(['/', '\\']).next() == Some(file);
        let found = |file: String| self.zip.file_names().find(|member| has_name(member, &file)).map(String::from);
        let member = table_files(name).into_iter().find_map(found)?;
        let table = self.read_member(&member, &|input| read_table(input, &member.replace('\\', "/"), &[]));
        Some(table.map_err(|error| in_member(error, &member)))
    }

    /// Passes the one pattern to `read`. Beside what that gives, it returns a note on any members that were no patterns.
    pub(crate) fn read_pattern<T>(&mut self, read: impl Fn(&mut dyn Read) -> Result<T>) -> Result<(T, Option<String>)> {
        let all: Vec<String> = self.zip.file_names().map(String::from).collect();
        if all.iter().any(|name| name == "[Content_Types].xml" || name == "mimetype") {
            return Err(Error::unsupported("this is a spreadsheet or another office document: save it as CSV"));
        }
        let mut patterns: Vec<_> = all.iter().filter(|name| could_be_pattern(name)).cloned().collect();
        let mut others = Vec::new();
        if (2..=FEW_MEMBERS).contains(&patterns.len()) {
            for name in std::mem::take(&mut patterns) {
                let trial = if is_surely_pattern(&name) { Ok(()) } else { self.read_member(&name, &read).map(drop) };
                match trial {
                    Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                    Err(error) if error.kind() != ErrorKind::TooLarge && error.arguments().is_empty() => {
                        others.push(name)
                    }
                    _ => patterns.push(name),
                }
            }
        }
        let name = match &patterns[..] {
            [name] => name,
            [] if all.is_empty() => return Err(Error::invalid("the zip archive is empty")),
            [] => return Err(Error::invalid(format!("the zip archive holds no pattern, only {}", listed(&all)))),
            _ => {
                let (count, names) = (patterns.len(), listed(&patterns));
                return Err(Error::invalid(format!("the zip archive holds {count} patterns, so unpack one: {names}")));
            }
        };
        let value = self.read_member(name, &read).map_err(|error| in_member(error, name))?;
        let note =
            format!("read {} from the zip archive, and found no pattern in {}", listed(&patterns), listed(&others));
        Ok((value, (!others.is_empty()).then_some(note)))
    }
}

fn in_member(error: Error, name: &str) -> Error {
    let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
    let cause = format!("{}{line}: {}", listed(&[name.to_owned()]), error.reason());
    error.without_line().because(cause)
}
