//! Rule tables: the sections of a `.rule` file, and the function that they come to.

mod compile;
pub(super) mod function;
mod listing;
mod matcher;
mod section;
mod stages;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Binary, Family, Rule, Table};
use crate::runtime::{Error, Result, expected};
use matcher::Matcher;
use section::{Line, content, lines_of, sections_of, text_of, title_of};
pub(crate) use stages::Stage;
pub(crate) use tree::{DecisionTree, Flat};

/// How the text of a rule table starts.
const TABLE_MARK: &str = "@RULE";
const LONGEST_NAME: usize = 200;

/// Two tables are equal if they have the same name and the same function, whatever their comments and colours.
#[derive(Clone, derive_more::PartialEq, derive_more::Eq)]
pub(crate) struct RuleTable {
    pub(crate) name: String,
    /// The file without its icons.
    #[eq(skip)]
    pub(crate) text: String,
    pub(crate) lookup: Lookup,
    /// The red, green and blue of each state for which the file gives them.
    #[eq(skip)]
    pub(crate) colours: Vec<Option<[u8; 3]>>,
}

/// How a block's next state is found.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    DecisionTree(DecisionTree),
    /// For a table whose tree would be too large.
    Matcher(Matcher),
}

/// What a `.rule` file has.
pub(super) enum RuleFile {
    Table(RuleTable),
    /// No table, but perhaps `@COLORS` sections for the rule of this name.
    Colours {
        name: String,
        sections: String,
    },
}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Whether a text can name a table. Such a name is safe as part of a file's name, and in a pattern's header.
pub(crate) fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.+&'’()[]{}^~!".contains(c);
    let is_first = |c: char| c.is_alphanumeric() || "_([{".contains(c);
    text.len() <= LONGEST_NAME && text.starts_with(is_first) && text.chars().all(is_allowed)
}

/// The name of the table that a line starts, if it starts one.
pub(crate) fn table_named(line: &str) -> Option<&str> {
    let (mark, rest) = line.trim_start().split_at_checked(TABLE_MARK.len())?;
    rest.split_whitespace().next().filter(|_| mark.eq_ignore_ascii_case(TABLE_MARK))
}

impl RuleFile {
    pub(super) fn parse(text: &str) -> Result<Self> {
        Self::of(&lines_of(text))
    }

    /// The text of a file that is one section, with no title.
    pub(super) fn parse_section(name: &str, title: &str, text: &str) -> Result<Self> {
        let (first, title) = (format!("{TABLE_MARK} {}", name.replace(' ', "_")), format!("@{title}"));
        Self::of(&[vec![(1, first.as_str()), (1, title.as_str())], lines_of(text)].concat())
    }

    fn of(lines: &[Line]) -> Result<Self> {
        let start = lines.iter().enumerate().find_map(|(start, line)| Some((start, table_named(line.1)?)));
        let Some((start, name)) = start else {
            return Err(Error::invalid(format!("a rule table starts with {TABLE_MARK} and its name")).at_line(1));
        };
        if !is_name(name) {
            return Err(expected("a name of letters, digits and signs such as - and _", name).at_line(lines[start].0));
        }
        let (name, mut sections) = (name.to_owned(), sections_of(&lines[start..]));
        sections.retain(|section| title_of(section) != "@ICONS");
        let Some(section) = sections.iter_mut().find(|section| ["@TABLE", "@TREE"].contains(&&*title_of(section)))
        else {
            sections.retain(|section| title_of(section) == "@COLORS");
            return Ok(Self::Colours { name, sections: text_of(&sections) });
        };
        let lookup = match title_of(section).as_str() {
            "@TABLE" => compile::compile(transitions::read(section)?)?,
            _ => Lookup::DecisionTree(listing::read(section)?),
        };
        let colours = vec![None; lookup.states() as usize];
        let mut table = RuleTable { name, text: text_of(&sections), lookup, colours };
        table.read_colours(&sections);
        Ok(Self::Table(table))
    }
}

impl Lookup {
    pub(crate) fn states(&self) -> u32 {
        match self {
            Self::DecisionTree(tree) => tree.states,
            Self::Matcher(matcher) => matcher.states,
        }
    }

    /// The places of the 3×3 block that it looks at.
    pub(crate) fn places(&self) -> &[usize] {
        match self {
            Self::DecisionTree(tree) => &tree.order,
            Self::Matcher(matcher) => &matcher.order,
        }
    }

    /// The next state of the middle cell of a block.
    pub(crate) fn next(&self, block: &[u8; 9]) -> u8 {
        match self {
            Self::DecisionTree(tree) => tree.next(block),
            Self::Matcher(matcher) => matcher.next(block),
        }
    }
}

impl RuleTable {
    /// What the `@NAMES` section calls each state. As in Golly, a line that does not start with one is a remark.
    pub(crate) fn state_names(&self) -> Vec<Option<String>> {
        let (lines, mut names) = (lines_of(&self.text), vec![None; self.colours.len()]);
        for section in sections_of(&lines).iter().filter(|section| title_of(section) == "@NAMES") {
            for (state, name) in content(section).filter_map(|(_, line)| line.split_once([' ', '\t'])) {
                if let Some(slot) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
                    *slot = Some(name.trim().to_owned());
                }
            }
        }
        names
    }

    fn read_colours(&mut self, sections: &[&[Line]]) {
        for section in sections.iter().filter(|section| title_of(section) == "@COLORS") {
            content(section).for_each(|(_, line)| read_colour(line, &mut self.colours));
        }
    }
}

impl From<RuleTable> for Rule {
    fn from(table: RuleTable) -> Self {
        Self::of(Family::Table(Arc::new(table)))
    }
}

impl Rule {
    /// The rule with some more `@COLORS` sections, if it is a table. No other rule has colours.
    pub(super) fn coloured(self, sections: &str) -> Self {
        match &self.family {
            Family::Table(table) if !sections.is_empty() => {
                let mut table = RuleTable::clone(table);
                table.text += sections;
                table.read_colours(&sections_of(&lines_of(sections)));
                table.into()
            }
            _ => self,
        }
    }

    /// The ordinary rule that does what a table of two states does.
    pub(super) fn as_two_state(&self) -> Option<Binary> {
        let Family::Table(table) = &self.family else { return None };
        let cells_of = |block: usize| std::array::from_fn(|place| (block >> (8 - place) & 1) as u8);
        (self.states() == 2)
            .then(|| Binary::from_table(Table::from_fn(|block| table.lookup.next(&cells_of(block)) == 1)))
    }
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
