//! Text as a stream of lines, with what forums and chat programs add to it taken off.

use std::borrow::Cow;
use std::io::Read;

use super::unicode::{decode, is_invisible};
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;
use crate::runtime::progress::Progress;

/// How much of a file tells its format.
pub(crate) const HEAD: usize = 4 << 20;
/// The longest line, except in the data of an RLE file.
pub(crate) const MAX_LINE: usize = 16 << 20;
const MAX_TEXT: u64 = 1 << 36;
const CHUNK: u64 = 1 << 18;
/// The marks that forums and chat programs put around code.
pub(crate) const CODE_TAGS: [&str; 9] =
    ["[code]", "[/code]", "[CODE]", "[/CODE]", "<pre>", "</pre>", "<code>", "</code>", "`"];

/// Text in which every line end has become `\n`.
pub(crate) struct Text<'a> {
    input: Box<dyn Read + 'a>,
    progress: &'a Progress,
    buffer: Vec<u8>,
    /// The first byte of the buffer that is still to be read.
    start: usize,
    /// Carriage returns that wait for the next byte: before a line feed they are all one line end.
    returns: usize,
    total: u64,
    has_ended: bool,
    line_number: usize,
}

impl<'a> Text<'a> {
    pub(crate) fn new(input: Box<dyn Read + 'a>, progress: &'a Progress) -> Result<Self> {
        let buffer = Vec::new();
        let mut text =
            Self { input, progress, buffer, start: 0, returns: 0, total: 0, has_ended: false, line_number: 0 };
        while text.total < HEAD as u64 && text.refill()? {}
        Ok(text)
    }

    /// What has been fetched and not yet read.
    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// As [`Text::unread`], less any character that has been fetched only in part.
    pub(crate) fn head(&self) -> Head<'_> {
        let bytes = self.unread();
        let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
        let last_character = 1 + bytes.iter().rev().take(3).take_while(is_continuation).count();
        Head { bytes: if self.has_ended { bytes } else { &bytes[..bytes.len().saturating_sub(last_character)] } }
    }

    /// All the rest of the text.
    pub(crate) fn into_bytes(mut self, options: &Options) -> Result<Vec<u8>> {
        while self.refill()? {
            options.check_memory(2 * self.buffer.len() as u128, "the file")?;
        }
        Ok(self.buffer.split_off(self.start))
    }

    /// The line that was read last, from 1.
    pub(crate) fn line_number(&self) -> usize {
        self.line_number.max(1)
    }

    /// Fetches more, unless the text has ended.
    pub(crate) fn refill(&mut self) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        self.progress.check()?;
        self.buffer.drain(..self.start);
        self.start = 0;
        let old = self.buffer.len();
        let count = self.input.by_ref().take(CHUNK).read_to_end(&mut self.buffer)? as u64;
        (self.total, self.has_ended) = (self.total + count, count < CHUNK);
        if self.total > MAX_TEXT || self.returns > MAX_LINE {
            return Err(Error::too_large("a text file may have at most 64 GiB, and 2^24 carriage returns in a row"));
        }
        if self.returns > 0 || memchr::memchr(b'\r', &self.buffer[old..]).is_some() {
            for byte in self.buffer.split_off(old) {
                match byte {
                    b'\r' => self.returns += 1,
                    b'\n' => self.push(0, byte),
                    _ => self.push(self.returns, byte),
                }
            }
        }
        Ok(true)
    }

    fn push(&mut self, line_ends: usize, byte: u8) {
        self.buffer.extend(std::iter::repeat_n(b'\n', line_ends).chain([byte]));
        self.returns = 0;
    }

    /// The length of the next line, or of its first `most` bytes, or nothing at the end.
    fn next_length(&mut self, most: usize) -> Result<Option<usize>> {
        let mut searched = 0;
        loop {
            if let Some(length) = memchr::memchr(b'\n', &self.unread()[searched..]) {
                return Ok(Some((searched + length).min(most)));
            }
            searched = self.unread().len();
            if searched >= most || !self.refill()? {
                return Ok((searched > 0).then_some(searched.min(most)));
            }
        }
    }

    /// The number of the next line, and its text, [`tidied`] but with its indentation.
    pub(crate) fn line(&mut self) -> Result<Option<(usize, Cow<'_, str>)>> {
        Ok(self.whole_line()?.map(|(number, line)| (number, trimmed(line))))
    }

    /// As [`Text::line`], with any space at the end of the line, which may be empty fields.
    pub(crate) fn whole_line(&mut self) -> Result<Option<(usize, Cow<'_, str>)>> {
        let Some(length) = self.next_length(MAX_LINE + 1)? else { return Ok(None) };
        self.line_number += 1;
        if length > MAX_LINE {
            return Err(Error::too_large("a line may have at most 16 MiB"));
        }
        let line = self.start..self.start + length;
        self.start = (line.end + 1).min(self.buffer.len());
        Ok(Some((self.line_number, untagged(&self.buffer[line]))))
    }

    /// The start of the next line, which stays to be read.
    pub(crate) fn peek_line(&mut self) -> Result<Option<String>> {
        Ok(self.next_length(HEAD)?.map(|length| tidied(&self.unread()[..length]).into_owned()))
    }

    /// Passes over the first bytes of [`Text::unread`], and notes the line that they end in.
    pub(crate) fn consume(&mut self, bytes: usize, line_number: usize) {
        (self.start, self.line_number) = (self.start + bytes, line_number);
    }

    /// Makes the end of the last line the next thing to be read.
    pub(crate) fn put_back(&mut self, rest: &str) {
        if !rest.is_empty() {
            self.buffer.splice(..self.start, rest.bytes().chain([b'\n']));
            (self.start, self.line_number) = (0, self.line_number - 1);
        }
    }

    /// The lines that have been read.
    pub(crate) fn lines_read(&self) -> usize {
        self.line_number
    }
}

/// The start of a text, from which its format and its layout are told.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub(crate) bytes: &'a [u8],
}

impl<'a> Head<'a> {
    /// The lines as [`Text::line`] will give them.
    pub(crate) fn lines(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.whole_lines().map(trimmed)
    }

    /// The lines as [`Text::whole_line`] will give them.
    pub(crate) fn whole_lines(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.bytes.split(|&byte| byte == b'\n').map(untagged)
    }
}

/// A line without invisible characters, quotation marks at its start, code tags or space at its end.
fn tidied(line: &[u8]) -> Cow<'_, str> {
    trimmed(untagged(line))
}

fn trimmed(line: Cow<'_, str>) -> Cow<'_, str> {
    match line {
        Cow::Borrowed(line) => line.trim_end().into(),
        Cow::Owned(mut line) => {
            line.truncate(line.trim_end().len());
            line.into()
        }
    }
}

fn untagged(line: &[u8]) -> Cow<'_, str> {
    let line = decode(line);
    let is_tidy = |line: &str| line.is_ascii() && memchr::memchr3(b'[', b'`', b'>', line.as_bytes()).is_none();
    if let Cow::Borrowed(line) = line
        && is_tidy(line)
        && !line.contains('\u{1a}')
    {
        return line.into();
    }
    let mut line: String =
        line.chars().filter(|&c| !is_invisible(c)).map(|c| if c == '\u{a0}' { ' ' } else { c }).collect();
    let mut bare = line.clone();
    for tag in CODE_TAGS {
        if bare.contains(tag) {
            bare = bare.replace(tag, "");
        }
    }
    // A comment keeps its marks, but a row of `#` is no comment.
    if !line.starts_with(['#', '!']) || !bare.contains(char::is_alphanumeric) {
        line = bare;
    }
    line.trim_start_matches('>').to_owned().into()
}

/// The letter and the rest of a line such as `#N Glider`. Without a letter it is a comment, `C`.
pub(crate) fn hash_line(line: &str) -> Option<(char, &str)> {
    let rest = line.trim_start().strip_prefix('#')?;
    let mut chars = rest.chars();
    Some(match chars.next() {
        Some(letter) if letter.is_ascii_alphabetic() && !chars.as_str().starts_with(char::is_lowercase) => {
            (letter, chars.as_str())
        }
        _ => ('C', rest),
    })
}
