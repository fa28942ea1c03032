//! The lines of a `.rule` file, which are read as leniently as Golly reads them.

use crate::model::rule::MAX_STATES;
use crate::runtime::{Result, expected};

/// A line with its number in the file.
pub(super) type Line<'a> = (usize, &'a str);

pub(super) fn lines_of(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        // The second half of a CRLF ends no line, and nor does the end of the text after a line has ended.
        if end >= start && start < text.len() {
            lines.push((lines.len() + 1, &text[start..end]));
            start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        }
    }
    lines
}

/// Each starts with its title.
pub(super) fn sections_of<'a>(lines: &'a [Line<'a>]) -> Vec<&'a [Line<'a>]> {
    lines.chunk_by(|_, (_, next)| !next.trim_start().starts_with('@')).collect()
}

/// In capitals.
pub(super) fn title_of(section: &[Line]) -> String {
    section[0].1.split_whitespace().next().unwrap_or_default().to_ascii_uppercase()
}

pub(super) fn text_of(sections: &[&[Line]]) -> String {
    sections.concat().iter().flat_map(|(_, line)| [line.trim(), "\n"]).collect()
}

/// The lines of a section that say something, without their comments.
pub(super) fn content<'a>(section: &[Line<'a>]) -> impl Iterator<Item = Line<'a>> {
    let bare = |&(number, line): &Line<'a>| (number, line.split('#').next().unwrap_or_default().trim());
    section[1..].iter().map(bare).filter(|(_, line)| !line.is_empty())
}

/// Reads each line that says something. Prose at the end, such as the rest of a forum's post, is cut off the section.
pub(super) fn read_lines<'a>(section: &mut &[Line<'a>], mut read: impl FnMut(&'a str) -> Result<()>) -> Result<()> {
    let mut prose = None;
    for (number, line) in content(section) {
        match (read(line), prose.take()) {
            (Ok(()), None) => {}
            (Err(error), None) if is_prose(line) => prose = Some(error.at_line(number)),
            (Err(_), Some(first)) if is_prose(line) => prose = Some(first),
            (Err(error), None) => return Err(error.at_line(number)),
            (_, Some(first)) => return Err(first),
        }
    }
    if let Some(first) = prose.and_then(|error| error.line()) {
        *section = &section[..section.partition_point(|line| line.0 < first).max(1)];
    }
    Ok(())
}

/// Whether a line that cannot be read is nothing like a setting, a variable, a transition or a node, or part of one.
fn is_prose(line: &str) -> bool {
    let start = line.to_ascii_lowercase();
    let has_keyword =
        ["n_states", "neighborhood", "symmetries", "var ", "num_"].iter().any(|key| start.starts_with(key));
    let fields: Vec<&str> = line.split(',').map(str::trim).take(3).collect();
    let is_word = |field: &&str| field.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_list = fields.get(1).is_some_and(|second| !second.is_empty()) && fields.iter().all(is_word);
    let numbers = line.split([' ', '\t', ',']).filter(|word| word.parse::<u64>().is_ok()).count();
    !has_keyword && !is_list && 2 * numbers < line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).count()
}

/// The number with which a text starts. Whatever follows it is a remark.
pub(super) fn leading_number(text: &str) -> Option<u32> {
    text.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub(super) fn number_of_states(text: &str) -> Result<u32> {
    let states = leading_number(text).filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| expected("a number of states from 2 to 256", text))
}
