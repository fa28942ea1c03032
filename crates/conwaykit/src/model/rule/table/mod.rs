//! Rule tables: the sections of a `.rule` file, and the tree that they come to.

mod compile;
mod function;
mod listing;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

use std::hash::{Hash, Hasher};

use super::MAX_STATES;
use crate::runtime::error::{Error, Result};
pub(crate) use tree::{Flat, Tree};

/// How the text of a rule table starts.
pub(crate) const TABLE_MARK: &str = "@RULE";
const LONGEST_NAME: usize = 200;

/// A line with its number in the file.
type Line<'a> = (usize, &'a str);

/// Two tables are equal if they have the same name and the same tree, whatever their comments and colours.
pub(crate) struct RuleTable {
    pub(crate) name: String,
    /// The file without its icons.
    pub(crate) text: String,
    pub(crate) tree: Tree,
    /// The red, green and blue of each state for which the file gives them.
    pub(crate) colours: Vec<Option<[u8; 3]>>,
}

impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.tree == other.tree
    }
}

impl Eq for RuleTable {}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Whether a text can name a table. Such a name is safe as part of a file's name, and in a pattern's header.
pub(crate) fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.+".contains(c);
    text.len() <= LONGEST_NAME && text.starts_with(char::is_alphanumeric) && text.chars().all(is_allowed)
}

/// The name of the table that a line starts, if it starts one.
pub(crate) fn table_named(line: &str) -> Option<&str> {
    line.trim().strip_prefix(TABLE_MARK)?.split_whitespace().next()
}

fn expected(what: &str, found: &str) -> Error {
    let shown: String = found.trim().chars().take(40).collect();
    Error::invalid(format!("expected {what} but found '{shown}'"))
}

fn number_of_states(text: &str) -> Result<u32> {
    let states = text.trim().parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| expected("a number of states from 2 to 256", text))
}

/// The lines of a section that say something, without their comments.
fn content<'a>(section: &[Line<'a>]) -> impl Iterator<Item = Line<'a>> {
    let bare = |&(number, line): &Line<'a>| (number, line.split('#').next().unwrap_or_default().trim());
    section[1..].iter().map(bare).filter(|(_, line)| !line.is_empty())
}

impl RuleTable {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<Line> = (1..).zip(text.lines()).skip_while(|(_, line)| table_named(line).is_none()).collect();
        let Some((number, name)) = lines.first().and_then(|&(number, line)| Some((number, table_named(line)?))) else {
            return Err(Error::invalid(format!("a rule table starts with {TABLE_MARK} and its name")).at_line(1));
        };
        if !is_name(name) {
            return Err(expected("a name of letters, digits, - and _", name).at_line(number));
        }
        let mut sections: Vec<&[Line]> = lines.chunk_by(|_, (_, next)| !next.trim_start().starts_with('@')).collect();
        sections.retain(|section| title_of(section) != "@ICONS");
        let tree = sections.iter().find_map(|section| match title_of(section) {
            "@TABLE" => Some(transitions::read(section).and_then(compile::compile)),
            "@TREE" => Some(listing::read(section)),
            _ => None,
        });
        let tree = tree.ok_or_else(|| Error::invalid(format!("{name} has no @TABLE or @TREE")).at_line(number))??;
        let mut colours = vec![None; tree.states as usize];
        for section in sections.iter().filter(|section| title_of(section) == "@COLORS") {
            content(section).for_each(|(_, line)| read_colour(line, &mut colours));
        }
        let text = sections.concat().iter().flat_map(|(_, line)| [line.trim(), "\n"]).collect();
        Ok(Self { name: name.to_owned(), text, tree, colours })
    }
}

fn title_of<'a>(section: &[Line<'a>]) -> &'a str {
    section[0].1.split_whitespace().next().unwrap_or_default()
}

/// Takes a state with its colour, or the two ends of a gradient over the live states. As in Golly, any other
/// line is a remark.
fn read_colour(line: &str, colours: &mut [Option<[u8; 3]>]) {
    let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
    match numbers[..] {
        [_, _, _, _, _, _, ..] => {
            let steps = (colours.len() - 2).max(1);
            for (step, colour) in colours[1..].iter_mut().enumerate() {
                let mixed = |from: u8, to: u8| (usize::from(from) * (steps - step) + usize::from(to) * step) / steps;
                *colour = Some([0, 1, 2].map(|channel| mixed(numbers[channel], numbers[channel + 3]) as u8));
            }
        }
        [state, red, green, blue, ..] if usize::from(state) < colours.len() => {
            colours[usize::from(state)] = Some([red, green, blue]);
        }
        _ => {}
    }
}
