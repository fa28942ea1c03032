//! The encodings in which text arrives.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::runtime::error::{Error, Result};

/// Drops a byte order mark and decodes UTF-16. Other bytes pass as they are.
pub(crate) fn to_utf8<'a>(start: &[u8], mut input: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let encoding = match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(Error::unsupported("this is UTF-32 text, which is not supported: save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        [0xef, 0xbb, 0xbf, ..] => {
            io::copy(&mut input.by_ref().take(3), &mut io::sink())?;
            return Ok(Box::new(input));
        }
        _ => return Ok(Box::new(input)),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input)))
}

/// A line as UTF-8 if it is that, and otherwise as old Windows wrote it.
pub(crate) fn decode(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::Borrowed)
}

/// Whether the character takes no room: joiners, direction marks, variation selectors and stray marks.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
}
