//! The one error type of the library.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

use super::argument::Argument;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The sort of thing that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a file makes no sense.
    Invalid,
    /// The request makes sense, but conwaykit does not do it.
    Unsupported,
    /// The work is past a documented limit or the memory budget.
    TooLarge,
    /// The time that was allowed ran out.
    TimedOut,
    /// The operating system refused to read or write.
    Io(io::ErrorKind),
    /// The work was stopped through [`Progress::cancel`](crate::Progress::cancel).
    Interrupted,
}

/// Why a call failed. It prints as one line, such as `gun.rle:4: expected b, o, $ or ! but found '?'`.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Box<str>,
    path: Option<PathBuf>,
    line: Option<usize>,
    os_code: Option<i32>,
    arguments: Vec<Argument>,
}

/// As much of a user's text as a message shows.
pub(crate) fn excerpt(text: &str) -> String {
    text.trim().chars().take(40).collect()
}

/// The error for text that is not `what` it should be.
pub(crate) fn expected(what: &str, found: &str) -> Error {
    Error::invalid(format!("expected {what} but found '{}'", excerpt(found)))
}

impl Error {
    fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, cause: cause.to_string().into(), path: None, line: None, os_code: None, arguments: Vec::new() }
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    /// For a file that would be read if one of these formats were named.
    pub(crate) fn ambiguous(cause: impl fmt::Display, formats: &[&str]) -> Self {
        let arguments = formats.iter().map(|&name| Argument::Text("format", name.to_owned())).collect();
        Self { arguments, ..Self::invalid(cause) }
    }

    pub(crate) fn unsupported(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, cause)
    }

    pub(crate) fn timed_out(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TimedOut, cause)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// Names an argument that would settle it. If several are named, any one will do.
    pub(crate) fn settled_by(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    /// The same error in other words.
    pub(crate) fn because(self, cause: impl fmt::Display) -> Self {
        Self { cause: cause.to_string().into(), ..self }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// Names the line, unless one is named already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// The sort of thing that went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What went wrong, without the file and the line.
    pub fn reason(&self) -> &str {
        &self.cause
    }

    /// The arguments of which any one would settle it, such as a `size` for cells that are to go on a torus.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// The operating system's number for the error (`errno`, or a Win32 code), if it came from there.
    pub fn raw_os_error(&self) -> Option<i32> {
        self.os_code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.path, self.line) {
            (Some(path), Some(line)) => format!("{}:{line}: ", path.display()),
            (Some(path), None) => format!("{}: ", path.display()),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        // Causes quote users' text, which must not steer a terminal.
        place
            .chars()
            .chain(self.cause.chars())
            .try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_default()) } else { f.write_char(c) })
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(own) => own,
            Err(error) => Self { os_code: error.raw_os_error(), ..Self::new(ErrorKind::Io(error.kind()), error) },
        }
    }
}
