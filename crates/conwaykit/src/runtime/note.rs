//! Remarks for the user on work that succeeded.

use std::fmt;

use serde::Serialize;

use super::argument::Argument;

/// What a note is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteKind {
    /// The file was cut off, and what there is of it was salvaged.
    CutOff,
    /// Part of a file is no part of the pattern, and was passed over.
    Skipped,
    /// A file left something open, and the likeliest reading was taken.
    Guessed,
    /// The file holds further patterns.
    Members,
    /// The format that was written has no room for something.
    Dropped,
    /// Golly would take the file to mean something else.
    Golly,
    /// Anything else that is worth knowing.
    Advice,
}

/// A remark for the user. It prints as its message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, derive_more::Display)]
#[display("{message}")]
#[non_exhaustive]
pub struct Note {
    /// What it is about.
    pub kind: NoteKind,
    /// One line of plain text.
    pub message: String,
    /// The arguments that bear on it.
    #[serde(skip)]
    pub arguments: Vec<Argument>,
}

impl Note {
    /// A note that names no argument.
    pub fn new(kind: NoteKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), arguments: Vec::new() }
    }

    /// Names an argument that bears on it.
    #[must_use]
    pub fn settled_by(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    /// The note with its arguments in its message, as a front end spells them.
    #[must_use]
    pub fn spelt(&self, spell: impl Fn(&Argument) -> String) -> Self {
        Self::new(self.kind, Argument::advise(&self.message, &self.arguments, spell))
    }
}
