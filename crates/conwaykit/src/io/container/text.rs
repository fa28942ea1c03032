//! Text as a stream of lines, with what forums and chat programs add to it taken off.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Read;
use std::ops::Deref;

use super::prose::{Prose, Role};
use crate::runtime::text::TextReader;
use crate::runtime::{Error, Options, Progress, Result};

/// How much of a file tells its format.
pub(crate) const HEAD: usize = 4 << 20;
/// The longest line, except in the data of an RLE file.
pub(crate) const MAX_LINE: usize = 16 << 20;
const MAX_TEXT: u64 = 1 << 36;
/// The longest stretch with no cells. Lines are slow to pass over, and a small gzip file can hold a billion.
const MAX_GAP: usize = 64 << 20;
const CHUNK: u64 = 1 << 18;
/// The marks that forums and chat programs put around code.
pub(crate) const CODE_TAGS: [&str; 9] =
    ["[code]", "[/code]", "[CODE]", "[/CODE]", "<pre>", "</pre>", "<code>", "</code>", "`"];

/// Text in which every line end has become `\n`.
pub(crate) struct Text<'a> {
    input: TextReader<Box<dyn Read + 'a>>,
    progress: &'a Progress,
    buffer: String,
    /// The first byte of the buffer that is still to be read.
    start: usize,
    /// Carriage returns that wait for the next character: before a line feed they are all one line end.
    returns: usize,
    total: u64,
    has_ended: bool,
    line_number: usize,
    /// The lines that were passed over.
    pub(crate) prose: Prose,
}

impl<'a> Text<'a> {
    pub(crate) fn new(input: impl Read + 'a, progress: &'a Progress) -> Result<Self> {
        let mut text = Self::unfetched(Box::new(input), progress);
        while text.total < HEAD as u64 && text.refill()? {}
        Ok(text)
    }

    /// Lines that have come from another text.
    pub(crate) fn of_lines(lines: &str, progress: &'a Progress) -> Self {
        Self { buffer: lines.to_owned(), has_ended: true, ..Self::unfetched(Box::new(std::io::empty()), progress) }
    }

    fn unfetched(input: Box<dyn Read + 'a>, progress: &'a Progress) -> Self {
        Self {
            input: TextReader::new(input),
            progress,
            buffer: String::new(),
            start: 0,
            returns: 0,
            total: 0,
            has_ended: false,
            line_number: 0,
            prose: Prose::default(),
        }
    }

    /// What has been fetched and not yet read.
    pub(crate) fn unread(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// As [`Text::unread`], to be looked at line by line.
    pub(crate) fn head(&self) -> Head<'_> {
        Head(self.unread())
    }

    /// All the rest of the text.
    pub(crate) fn read_rest(&mut self, options: &Options) -> Result<String> {
        while self.refill()? {
            options.check_memory(2 * self.buffer.len() as u128, "the file")?;
        }
        Ok(self.buffer.split_off(self.start))
    }

    /// The line that was read last, from 1.
    pub(crate) fn line_number(&self) -> usize {
        self.line_number.max(1)
    }

    /// The lines that have been read.
    pub(crate) fn lines_read(&self) -> usize {
        self.line_number
    }

    /// Fetches more, unless the text has ended.
    pub(crate) fn refill(&mut self) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        self.progress.check()?;
        if self.total > MAX_TEXT || self.returns > MAX_LINE {
            return Err(Error::too_large("a text file may have at most 64 GiB, and 2^24 carriage returns in a row"));
        }
        self.buffer.drain(..self.start);
        self.start = 0;
        let old = self.buffer.len();
        self.has_ended = self.input.read(CHUNK, &mut self.buffer)?;
        self.total += CHUNK;
        if self.returns > 0 || memchr::memchr(b'\r', &self.buffer.as_bytes()[old..]).is_some() {
            let fetched = self.buffer.split_off(old);
            self.push_without_returns(&fetched);
        }
        Ok(true)
    }

    fn push_without_returns(&mut self, fetched: &str) {
        for (index, piece) in fetched.split('\r').enumerate() {
            self.returns += usize::from(index > 0);
            if piece.is_empty() {
                continue;
            }
            let line_ends = if piece.starts_with('\n') { 0 } else { self.returns };
            self.buffer.extend(std::iter::repeat_n('\n', line_ends));
            self.buffer.push_str(piece);
            self.returns = 0;
        }
    }

    /// The length of the next line, or of its first `most` bytes, or nothing at the end.
    fn next_length(&mut self, most: usize) -> Result<Option<usize>> {
        let mut searched = 0;
        loop {
            if let Some(length) = memchr::memchr(b'\n', &self.unread().as_bytes()[searched..]) {
                return Ok(Some((searched + length).min(most)));
            }
            searched = self.unread().len();
            if searched >= most || !self.refill()? {
                return Ok((searched > 0).then_some(searched.min(most)));
            }
        }
    }

    pub(crate) fn line(&mut self) -> Result<Option<Line<'_>>> {
        let Some(length) = self.next_length(MAX_LINE + 1)? else { return Ok(None) };
        self.line_number += 1;
        if length > MAX_LINE {
            return Err(Error::too_large("a line may have at most 16 MiB"));
        }
        if self.prose.gap > MAX_GAP {
            return Err(Error::too_large("a file may have at most 64 MiB, or 2^22 lines, in a row with no cells"));
        }
        let whole = untagged(&self.buffer[self.start..][..length]);
        self.start = (self.start + length + 1).min(self.buffer.len());
        Ok(Some(Line { number: self.line_number, whole, role: Role::Prose.into(), prose: &mut self.prose }))
    }

    /// The start of the next line, which stays to be read.
    pub(crate) fn peek_line(&mut self) -> Result<Option<String>> {
        let Some(length) = self.next_length(HEAD)? else { return Ok(None) };
        let unread = self.unread();
        Ok(Some(untagged(&unread[..unread.floor_char_boundary(length)]).trim_end().to_owned()))
    }

    /// Goes past the first bytes of [`Text::unread`], and notes the line that they end in.
    pub(crate) fn consume(&mut self, bytes: usize, line_number: usize) {
        (self.start, self.line_number) = (self.start + bytes, line_number);
    }

    /// Makes the end of the last line the next thing to be read.
    pub(crate) fn put_back(&mut self, rest: &str) {
        if !rest.is_empty() {
            self.buffer.replace_range(..self.start, &format!("{rest}\n"));
            (self.start, self.line_number) = (0, self.line_number - 1);
        }
    }
}

/// A line, without the space at its end. A reader *takes* the lines that it understands. Any other line goes to
/// [`Prose`] as it is dropped, so there is no way to pass over one unchecked.
pub(crate) struct Line<'t> {
    /// From 1.
    pub(crate) number: usize,
    /// With the space at its end, which may be empty fields.
    pub(crate) whole: Cow<'t, str>,
    role: Cell<Role>,
    prose: &'t mut Prose,
}

impl Line<'_> {
    /// Takes a comment, a setting or the like.
    pub(crate) fn take(&self) -> &str {
        self.role.set(Role::Setting);
        self
    }

    /// Takes the line that declares the format. What stands above it is no part of the pattern, whatever it looks like.
    pub(crate) fn take_header(&self) -> &str {
        self.role.set(Role::Header);
        self
    }

    /// Takes a line of cells. No prose may stand between two of these.
    pub(crate) fn take_cells(&self) -> &str {
        self.role.set(Role::Cells);
        self
    }

    /// Takes a line of a list or of another pattern, of which there may be any number, with any text between them.
    pub(crate) fn take_data(&self) -> &str {
        self.role.set(Role::Data);
        self
    }

    /// Whether an earlier line had cells.
    pub(crate) fn follows_cells(&self) -> bool {
        self.prose.cell_lines > 0
    }

    /// Whether it is only a number and a full stop, where a sentence may have been broken before its last word.
    pub(crate) fn ends_sentence(&self) -> bool {
        let is_number = self.trim().strip_suffix('.').is_some_and(|word| word.parse::<u64>().is_ok());
        is_number && (!self.follows_cells() || self.prose.has_line(self.number - 1))
    }
}

impl Deref for Line<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.whole.trim_end()
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        self.prose.meet(self.role.get(), &self.whole, self.number);
    }
}

/// The start of a text, from which its format and its layout are told.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a>(pub(crate) &'a str);

impl<'a> Head<'a> {
    /// The lines as [`Text::line`] will give them.
    pub(crate) fn lines(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.whole_lines().map(|line| match line {
            Cow::Borrowed(line) => line.trim_end().into(),
            Cow::Owned(line) => line.trim_end().to_owned().into(),
        })
    }

    /// The lines as [`Line::whole`] will give them.
    pub(crate) fn whole_lines(self) -> impl Iterator<Item = Cow<'a, str>> {
        let (text, mut start) = (self.0, 0);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        ends.map(move |end| untagged(&text[std::mem::replace(&mut start, end + 1)..end]))
    }
}

/// Whether the character takes no room: joiners, direction marks, variation selectors and stray marks.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
}

/// A line without invisible characters, quotation marks at its start or code tags.
fn untagged(line: &str) -> Cow<'_, str> {
    let is_tag = |at: usize| CODE_TAGS.iter().any(|tag| line[at..].starts_with(tag));
    let has_marks = || memchr::memchr3(b'`', b'>', 0x1a, line.as_bytes()).is_some();
    if line.is_ascii() && !has_marks() && !memchr::memchr_iter(b'[', line.as_bytes()).any(is_tag) {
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

pub(crate) fn indentation_of(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}
