//! Reading the run-length data that RLE and RLE3 share.

use std::hint::select_unpredictable;

use crate::io::container::text::{CODE_TAGS, is_invisible};
use crate::io::{Draft, Text};
use crate::runtime::{Error, Result};

/// The longest run, and the farthest that runs may reach along an axis.
pub(crate) const MAX_RUN: u64 = 100_000_000_000;
/// The bytes of the longest code tag.
const LOOKAHEAD: usize = 7;

/// Where live cells go. A place is an x, y and z from the corner of the data.
pub(crate) trait Sink {
    const HAS_LAYERS: bool = false;

    /// Brings to life the cells whose bits are set, the lowest being at `place`.
    fn add_bits(&mut self, place: [u64; 3], bits: u64) -> Result<()>;

    fn add_run(&mut self, place: [u64; 3], length: u64) -> Result<()>;

    /// The same for cells in a state past 1.
    fn add_states(&mut self, _place: [u64; 3], _length: u64, state: u8) -> Result<()> {
        Err(Error::unsupported(format!("a cell has state {state}, but this format holds only two")))
    }
}

pub(crate) fn too_far() -> Error {
    Error::too_large("a run, a width or a height in RLE may be at most 10^11")
}

struct Reader<'a, S> {
    sink: &'a mut S,
    draft: &'a Draft<'a>,
    place: [u64; 3],
    /// Live cells of this row that the sink has not been given yet, and the x of the lowest bit.
    bits: u64,
    bits_x: u64,
    count: Option<u64>,
    /// A letter from `p` to `y`, which is a live cell unless a capital follows.
    prefix: Option<u8>,
    /// The latest lower-case letter that RLE does not define, and its line.
    odd_letter: Option<(u8, usize)>,
    line: usize,
    is_line_empty: bool,
    in_comment: bool,
    /// Whether B and O stand for b and o, and not for states.
    in_capitals: bool,
    /// How much of the last chunk there was up to the `!` and with it.
    through_mark: Option<usize>,
}

/// How the data ended.
pub(crate) struct End {
    /// Whether that was at a `!`, after which the text then stands.
    pub(crate) is_marked: bool,
    /// The x, y and z that it had reached.
    pub(crate) place: [u64; 3],
    /// Whether a count was left over.
    pub(crate) has_stray_count: bool,
}

impl End {
    pub(crate) fn check_last_run(&self, draft: &mut Draft<'_>) -> Result<()> {
        if self.has_stray_count && !self.is_marked { draft.cut_off("it ends in the middle of a run") } else { Ok(()) }
    }
}

/// Reads up to the `!`, or to the end of the text.
pub(crate) fn read<S: Sink>(text: &mut Text<'_>, draft: &Draft<'_>, sink: &mut S) -> Result<End> {
    let mut reader = Reader {
        sink,
        draft,
        place: [0; 3],
        bits: 0,
        bits_x: 0,
        count: None,
        prefix: None,
        odd_letter: None,
        line: text.lines_read() + 1,
        is_line_empty: true,
        in_comment: false,
        in_capitals: draft.rule.states() == 2 && is_in_capitals(text.unread().as_bytes()),
        through_mark: None,
    };
    loop {
        // Until the last chunk, a code tag is read only if all of it is surely there.
        let is_last = text.unread().len() <= 2 * LOOKAHEAD && !text.refill()?;
        let end =
            text.unread().floor_char_boundary(text.unread().len().saturating_sub(if is_last { 0 } else { LOOKAHEAD }));
        match reader.read_chunk(text.unread(), end).map_err(|error| error.at_line(reader.line))? {
            Some(used) if !is_last => text.consume(used, reader.line),
            _ => break,
        }
    }
    reader.end_prefix().and_then(|()| reader.flush()).map_err(|error| error.at_line(reader.line))?;
    match (reader.through_mark, reader.odd_letter) {
        (Some(used), _) => text.consume(used, reader.line - 1),
        // With no `!`, the letter may belong to a word after the data.
        (None, Some((letter, line))) => return Err(unexpected(letter.into()).at_line(line)),
        (None, None) => text.consume(0, reader.line),
    }
    Ok(End { is_marked: reader.through_mark.is_some(), place: reader.place, has_stray_count: reader.count.is_some() })
}

fn is_in_capitals(head: &[u8]) -> bool {
    let letters = || head.iter().take_while(|&&byte| byte != b'!').filter(|byte| byte.is_ascii_alphabetic());
    letters().all(|letter| b"BO".contains(letter)) && letters().any(|&letter| letter == b'O')
}

impl<S: Sink> Reader<'_, S> {
    /// Reads the characters that start before `end`. It gives the bytes used, or nothing if the data has ended.
    fn read_chunk(&mut self, text: &str, end: usize) -> Result<Option<usize>> {
        let (chunk, mut at) = (text.as_bytes(), 0);
        while at < end {
            if self.in_comment {
                at = memchr::memchr(b'\n', &chunk[at..end]).map_or(end, |length| at + length);
                self.in_comment = at == end;
                continue;
            }
            at += self.read_short_runs(&chunk[at..end - 1]);
            let byte = chunk[at];
            at += 1;
            match byte {
                b'b' | b'o' if self.prefix.is_none() => self.cells(byte == b'o')?,
                b'0'..=b'9' if self.prefix.is_none() => self.digit(byte)?,
                b'\n' => {
                    self.flush()?;
                    (self.line, self.is_line_empty) = (self.line + 1, true);
                    continue;
                }
                b' ' | b'\t' | 0x0b | 0x0c | 0x1a => continue,
                b'>' if self.is_line_empty => continue,
                b'#' if self.is_line_empty => self.in_comment = true,
                b'!' => {
                    self.through_mark = Some(at);
                    return Ok(None);
                }
                b'[' | b'`' | b'<' => {
                    let tag = code_tag(&chunk[at - 1..]).ok_or_else(|| unexpected(byte.into()))?;
                    if self.place != [0; 3] {
                        return Ok(None);
                    }
                    at += tag.len() - 1;
                }
                0x80.. => {
                    let c = text[at - 1..].chars().next().unwrap_or_default();
                    if !c.is_whitespace() && !is_invisible(c) {
                        return Err(unexpected(c));
                    }
                    at += c.len_utf8() - 1;
                    continue;
                }
                _ => self.rare(byte)?,
            }
            self.is_line_empty = false;
        }
        Ok(Some(at))
    }

    /// Reads digits, `b` and `o` for as long as their cells fit [`Reader::bits`], and says how many bytes
    /// that was. In a soup they come in no order that could be predicted, so none takes a branch of its own.
    #[inline(always)]
    fn read_short_runs(&mut self, bytes: &[u8]) -> usize {
        if self.prefix.is_some() || self.count == Some(0) || self.place[0] > MAX_RUN - 64 {
            return 0;
        }
        let (mut count, mut x, mut bits, mut used) =
            (self.count.unwrap_or(0), self.place[0] - self.bits_x, self.bits, 0);
        for &byte in bytes {
            let digit = u64::from(byte.wrapping_sub(b'0'));
            let (is_digit, is_alive) = (digit < 10, byte == b'o');
            let (next_count, length) = select_unpredictable(is_digit, (10 * count + digit, 0), (0, count.max(1)));
            let is_known = select_unpredictable(is_digit, next_count != 0, is_alive | (byte == b'b'));
            if (u64::from(!is_known) << 6 | next_count | (x + length)) >= 64 {
                break;
            }
            bits |= ((u64::from(is_alive) << length) - u64::from(is_alive)) << x;
            (count, x, used) = (next_count, x + length, used + 1);
        }
        (self.count, self.place[0], self.bits) = ((count > 0).then_some(count), self.bits_x + x, bits);
        self.is_line_empty &= used == 0;
        used
    }

    fn rare(&mut self, byte: u8) -> Result<()> {
        if let b'A'..=b'X' = byte {
            let high = self.prefix.take().map_or(0, |prefix| u32::from(prefix - b'o'));
            let state = 24 * high + u32::from(byte - b'A') + 1;
            return match state {
                2 | 15 if self.in_capitals => self.cells(state == 15),
                1 => self.cells(true),
                _ => self.cells_in(self.draft.rule.admit(state, self.line)?),
            };
        }
        self.end_prefix()?;
        match byte {
            b'0'..=b'9' => self.digit(byte),
            b'b' | b'.' => self.cells(false),
            b'o' | b'z' => self.cells(true),
            b'a'..=b'n' if self.draft.rule.states() == 2 => self.odd_cells(byte),
            b'p'..=b'y' => {
                self.prefix = Some(byte);
                Ok(())
            }
            b'$' => self.skip(1),
            b'/' if S::HAS_LAYERS => self.skip(2),
            _ => Err(unexpected(byte.into())),
        }
    }

    /// With two states, every letter but `b` is live. But a line with several kinds of odd letter is words.
    fn odd_cells(&mut self, letter: u8) -> Result<()> {
        match self.odd_letter.replace((letter, self.line)) {
            Some((other, line)) if other != letter && line == self.line => Err(unexpected(other.into())),
            _ => self.cells(true),
        }
    }

    #[inline(always)]
    fn digit(&mut self, digit: u8) -> Result<()> {
        let count = 10 * self.count.unwrap_or(0) + u64::from(digit - b'0');
        self.count = Some(count);
        if count > MAX_RUN { Err(too_far()) } else { Ok(()) }
    }

    fn end_prefix(&mut self) -> Result<()> {
        self.prefix.take().map_or(Ok(()), |_| self.cells(true))
    }

    /// Moves along an axis by the count, and says how far that was.
    #[inline(always)]
    fn advance(&mut self, axis: usize) -> Result<u64> {
        let count = self.count.take().unwrap_or(1);
        self.place[axis] += count;
        match count {
            0 => Err(Error::invalid("a run has a length of 0")),
            _ if self.place[axis] > MAX_RUN => Err(too_far()),
            _ => Ok(count),
        }
    }

    #[inline(always)]
    fn cells(&mut self, alive: bool) -> Result<()> {
        let start = self.place;
        let length = self.advance(0)?;
        if self.place[0] - self.bits_x >= 64 {
            self.flush()?;
            self.bits_x = start[0];
            if length > 64 {
                return if alive { self.sink.add_run(start, length) } else { Ok(()) };
            }
        }
        self.bits |= (0u64.wrapping_sub(alive.into()) >> (64 - length)) << (start[0] - self.bits_x);
        Ok(())
    }

    fn cells_in(&mut self, state: u8) -> Result<()> {
        let start = self.place;
        self.cells(false)?;
        self.sink.add_states(start, self.place[0] - start[0], state)
    }

    fn skip(&mut self, axis: usize) -> Result<()> {
        self.flush()?;
        self.advance(axis)?;
        self.place[..axis].fill(0);
        self.bits_x = 0;
        Ok(())
    }

    #[inline(always)]
    fn flush(&mut self) -> Result<()> {
        match std::mem::take(&mut self.bits) {
            0 => Ok(()),
            bits => self.sink.add_bits([self.bits_x, self.place[1], self.place[2]], bits),
        }
    }
}

fn code_tag(text: &[u8]) -> Option<&'static str> {
    CODE_TAGS.into_iter().find(|tag| text.starts_with(tag.as_bytes()))
}

fn unexpected(found: char) -> Error {
    Error::invalid(format!("expected b, o, $ or ! but found '{found}'"))
}
