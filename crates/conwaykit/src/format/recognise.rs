//! Telling a text format by its content.
//!
//! A header decides, wherever it stands, since a title above it could look like anything. With no
//! header, the format is the one that accounts for the most text.

use super::kinds::Format;
use super::text::{HEAD, tidied};
use super::{apgcode, plaintext, rle, rle3, table};
use crate::base::error::{Error, Result};

/// Refuses files of kinds that are known by their first bytes.
pub(super) fn check_is_text(start: &[u8]) -> Result<()> {
    let kind = match start {
        [b'P', b'K', 3, 4, ..] => "a zip archive or a spreadsheet: unpack it, or save it as CSV",
        [0x1f, 0x8b, ..] => "gzip within gzip: unpack it once",
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, 0xff, ..] => "a picture",
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("this is not a pattern file but {kind}")))
}

fn header_of(line: &str) -> Option<Format> {
    let squeezed = || line.chars().take(16).filter(|c| !c.is_whitespace()).collect::<String>().to_ascii_lowercase();
    match line.bytes().next()? {
        b'[' if line.starts_with("[M2]") => Some(Format::Macrocell),
        b'#' if squeezed().starts_with("#life1.06") => Some(Format::Life106),
        b'#' if squeezed().starts_with("#life1.05") => Some(Format::Life105),
        b'#' | b'!' => None,
        _ if rle3::is_header(line) => Some(Format::Rle3),
        _ => rle::header_in(line).map(|_| Format::Rle),
    }
}

pub(super) fn format_of(head: &[u8]) -> Result<Format> {
    if head.contains(&0) {
        return Err(Error::invalid("this is binary data, not a pattern file"));
    }
    let lines = || head.split(|&byte| byte == b'\n').map(tidied);
    let mut scores =
        [Format::Rle, Format::Cells, Format::Emoji, Format::Table, Format::Apgcode].map(|format| (format, 0));
    let (mut has_blocks, mut has_comments) = (false, false);
    for (index, line) in lines().enumerate() {
        let line = line.trim();
        if let Some(format) = header_of(line) {
            return Ok(format);
        }
        if line.starts_with("#MCell") {
            let game = lines().find_map(|line| Some(line.strip_prefix("#GAME")?.trim().to_owned()));
            let game: String = game.unwrap_or_default().chars().take(40).collect();
            return Err(Error::unsupported(format!("this is an MCell file ({game}), which is not supported")));
        }
        if let Some(name) = line.strip_prefix("@RULE") {
            let name: String = name.trim().chars().take(40).collect();
            return Err(
                Error::unsupported(format!("'{name}' is a rule table, which is not supported")).at_line(index + 1)
            );
        }
        has_blocks |= line == "#P" || line.starts_with("#P ");
        has_comments |= line.starts_with('!');
        if line.starts_with(['#', '!']) || line.is_empty() {
            continue;
        }
        let format = match line {
            _ if apgcode::resembles(line) => Format::Apgcode,
            _ if plaintext::is_picture(line) => Format::Cells,
            _ if plaintext::resembles_emoji(line) => Format::Emoji,
            _ if table::is_row(line) => Format::Table,
            // Whatever follows a finished pattern is ignored, another header too.
            _ if rle::is_finished_data(line) => return Ok(Format::Rle),
            _ if rle::is_data(line) => Format::Rle,
            _ => continue,
        };
        scores.iter_mut().filter(|score| score.0 == format).for_each(|score| score.1 += line.len());
    }
    match scores.into_iter().max_by_key(|score| score.1) {
        Some((Format::Cells, 1..)) if has_blocks => Ok(Format::Life105),
        Some((format, 1..)) => Ok(format),
        _ if head.len() >= HEAD / 2 => Err(Error::invalid("there is no pattern in the first 4 MiB")),
        _ if head.trim_ascii().is_empty() => Err(Error::invalid("the file is empty")),
        // These readers can say what is wrong with a line.
        _ if has_comments || lines().any(|line| plaintext::resembles_cells(&line)) => Ok(Format::Cells),
        _ if lines().any(|line| table::resembles(&line)) => Ok(Format::Table),
        _ => Err(Error::invalid("there is no pattern here in any format that conwaykit knows").at_line(1)),
    }
}
