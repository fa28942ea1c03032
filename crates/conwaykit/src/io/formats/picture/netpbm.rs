//! PBM, PGM and PPM: a few numbers, and then the pixels as text or as bytes.

use super::pixels::{Pixels, WHITE, grey_of};
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// What is left of a file.
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    fn skip_space_and_comments(&mut self) {
        loop {
            self.0 = self.0.trim_ascii_start();
            if !self.0.starts_with(b"#") {
                return;
            }
            self.0 = &self.0[memchr::memchr2(b'\n', b'\r', self.0).unwrap_or(self.0.len())..];
        }
    }

    fn number(&mut self, most_digits: usize) -> Option<u64> {
        self.skip_space_and_comments();
        let length = self.0.iter().take(most_digits).take_while(|byte| byte.is_ascii_digit()).count();
        let number = str::from_utf8(&self.0[..length]).ok()?.parse().ok()?;
        self.0 = &self.0[length..];
        Some(number)
    }
}

pub(crate) struct Header {
    name: &'static str,
    /// Whether the pixels are text.
    pub(crate) is_plain: bool,
    width: usize,
    height: usize,
    /// The value of white. In a bitmap, that is 0 and black is 1.
    white: u64,
    /// Where the pixels start.
    length: usize,
}

impl Header {
    /// The header with which a file starts, if it has one. A title such as `P2` is none.
    pub(crate) fn of(content: &[u8]) -> Option<Self> {
        const MOST_DIGITS: usize = 19;
        let [b'P', kind @ b'1'..=b'6', rest @ ..] = content.trim_ascii_start() else { return None };
        if !rest.first().is_some_and(|byte| byte.is_ascii_whitespace() || *byte == b'#') {
            return None;
        }
        let name = ["PBM", "PGM", "PPM"][usize::from(kind - b'1') % 3];
        let mut rest = Rest(rest);
        let mut positive = || rest.number(MOST_DIGITS).filter(|&number| number > 0);
        let (width, height) = (positive()?.try_into().ok()?, positive()?.try_into().ok()?);
        let white = if name == "PBM" { 0 } else { positive().filter(|&white| white <= u16::MAX.into())? };
        let length = content.len() - rest.0.len() + usize::from(!rest.0.is_empty());
        Some(Self { name, is_plain: *kind <= b'3', width, height, white, length })
    }

    fn samples(&self) -> usize {
        if self.name == "PPM" { 3 } else { 1 }
    }

    fn cut_off(&self) -> Error {
        let Self { name, width, height, .. } = self;
        Error::invalid(format!("the {name} picture is cut off: it should be {width} pixels wide and {height} high"))
    }

    /// A sample from 0 to 255.
    fn level_of(&self, value: u64) -> Result<u8> {
        match (self.white, value) {
            (0, 0) => Ok(WHITE),
            (0, 1) => Ok(0),
            (white, _) if value <= white => Ok((value * 255 / white) as u8),
            (white, _) => {
                Err(Error::invalid(format!("a {} pixel is {value}, past the most of {}", self.name, white.max(1))))
            }
        }
    }
}

pub(crate) fn decode(content: &[u8], options: &Options) -> Result<Pixels> {
    let header = Header::of(content).ok_or_else(|| Error::invalid("this is not a PBM, PGM or PPM picture"))?;
    let mut pixels = Pixels::new(header.width, header.height, 0, options)?;
    let (mut rest, mut levels) = (Rest(&content[header.length..]), Vec::new());
    for _ in 0..header.height {
        options.progress().check()?;
        levels.clear();
        if header.is_plain {
            let line_at =
                |rest: &Rest<'_>| 1 + memchr::memchr_iter(b'\n', &content[..content.len() - rest.0.len()]).count();
            read_plain_row(&header, &mut rest, &mut levels).map_err(|error| error.at_line(line_at(&rest)))?;
        } else {
            read_raw_row(&header, &mut rest, &mut levels)?;
        }
        pixels.greys.extend(levels.chunks_exact(header.samples()).map(grey_of));
    }
    if header.is_plain && rest.number(1).is_some() {
        let Header { name, width, height, .. } = header;
        return Err(Error::invalid(format!("the {name} picture has more than its {width} by {height} pixels")));
    }
    Ok(pixels)
}

fn read_plain_row(header: &Header, rest: &mut Rest<'_>, levels: &mut Vec<u8>) -> Result<()> {
    // A bitmap needs no space between its digits.
    let most_digits = if header.white == 0 { 1 } else { 9 };
    for _ in 0..header.width * header.samples() {
        match (rest.number(most_digits), rest.0.first()) {
            (Some(value), _) => levels.push(header.level_of(value)?),
            (None, None) => return Err(header.cut_off()),
            (None, Some(found)) => {
                return Err(Error::invalid(format!(
                    "expected a {} pixel but found '{}'",
                    header.name,
                    found.escape_ascii()
                )));
            }
        }
    }
    Ok(())
}

fn read_raw_row(header: &Header, rest: &mut Rest<'_>, levels: &mut Vec<u8>) -> Result<()> {
    let sample_bytes = if header.white > 255 { 2 } else { 1 };
    let length =
        if header.white == 0 { header.width.div_ceil(8) } else { header.width * header.samples() * sample_bytes };
    let row = rest.0.split_off(..length).ok_or_else(|| header.cut_off())?;
    if header.white == 0 {
        levels.extend((0..header.width).map(|x| if row[x / 8] << (x % 8) >= 0x80 { 0 } else { WHITE }));
        return Ok(());
    }
    for sample in row.chunks_exact(sample_bytes) {
        levels.push(header.level_of(sample.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))?);
    }
    Ok(())
}
