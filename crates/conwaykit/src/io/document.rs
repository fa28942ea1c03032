//! A pattern with what its file says about it, and what a user may say instead.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use super::formats::suffix;
use crate::model::geometry::Rect;
use crate::model::grid::Grid;
use crate::model::rule::{Rule, table_named};
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::argument::Argument;
use crate::runtime::error::{Error, Result};
use crate::runtime::format::Format;
use crate::runtime::note::Note;
use crate::runtime::options::Options;

/// Cells with their name, author and comments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The cells, rule, topology and generation.
    pub universe: Universe,
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Lines of comment.
    pub comments: Vec<String>,
    /// Remarks for the user on how the file was read. They are not written.
    pub notes: Vec<Note>,
    /// The seed, if the cells come from [`Document::random`].
    pub seed: Option<u32>,
}

impl From<Universe> for Document {
    fn from(universe: Universe) -> Self {
        Self { universe, name: None, author: None, comments: Vec::new(), notes: Vec::new(), seed: None }
    }
}

/// What to use in place of what a file says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// The size of a grid in which to centre the cells. It is a torus unless another topology is named.
    pub size: Option<Vec<usize>>,
    /// The topology.
    pub topology: Option<Topology>,
    /// The rule.
    pub rule: Option<Rule>,
    /// The format, for a file that has [two readings](Error::arguments). Any other is recognised by its content.
    pub format: Option<Format>,
    /// The side of a cell in a picture, in pixels. By default it is 1, unless the picture shows what it is.
    pub cell_size: Option<usize>,
    /// The folders in which a rule table is sought first; see [`Rule::find`].
    pub rule_folders: Vec<PathBuf>,
    /// Whether a History or Super rule keeps all its states. It does anyway if a cell has state 6.
    pub all_states: bool,
    /// Which of a file's several patterns to read: its name, or its number from 1.
    pub member: Option<String>,
    /// Whether to read what there is of a file that is cut off, which is otherwise refused.
    pub salvage: bool,
}

impl Overrides {
    /// A rule, and the size and topology of any grid suffix in Golly's notation, as in `B3/S23:T30+5,20`.
    pub fn from_rule(text: &str) -> Result<Self> {
        Self::default().with_rule_text(text)
    }

    /// As [`Overrides::from_rule`], keeping the other overrides, of which the folders and the states bear on the rule.
    /// The rule may also be the path of a `.rule` file.
    pub fn with_rule_text(self, text: &str) -> Result<Self> {
        let (rule, space) = match text.rsplit_once(':') {
            Some((rule, grid)) if !Rule::is_path(text) && table_named(text).is_none() => {
                (rule, Some(suffix::parse(grid)?))
            }
            _ => (text, None),
        };
        let rule =
            if Rule::is_path(rule) { Rule::load(rule) } else { Rule::find(rule, &self.rule_folders, self.all_states) };
        let rule = Some(rule?);
        Ok(match space {
            Some(space) => Self { size: space.size.map(Vec::from), topology: Some(space.topology), rule, ..self },
            None => Self { rule, ..self },
        })
    }

    /// The topology for cells that would otherwise have `own`.
    pub(super) fn topology_for(&self, own: Topology) -> Topology {
        self.topology.unwrap_or(if self.size.is_some() && !own.is_finite() { Topology::Torus } else { own })
    }

    /// The size of the grid. On the plane a size is that of a soup.
    fn grid_size(&self) -> Option<&[usize]> {
        self.size.as_deref().filter(|_| self.topology.is_none_or(Topology::is_finite))
    }
}

impl Document {
    /// A random soup of the size in `overrides`; on the plane, that is the size of its patch. With no
    /// seed one is chosen. See [`Grid::random_with`].
    pub fn random(overrides: &Overrides, seed: Option<u32>, density: f64, options: &Options) -> Result<Self> {
        let Some(size) = &overrides.size else {
            return Err(Error::invalid("a random pattern needs a size").settled_by(Argument::Named("size")));
        };
        let (rule, topology) = (overrides.rule.clone().unwrap_or_default(), overrides.topology_for(Topology::Torus));
        crate::model::grid::cell_count(size)?;
        rule.check_axes(size.len())?;
        let seed = seed.map_or_else(getrandom::u32, Ok).map_err(|error| io::Error::other(error.to_string()))?;
        let soup = Universe::from(Grid::random_with(size, seed, density, options)?.with_rule(rule)?);
        Ok(Self { seed: Some(seed), ..soup.placed(topology, overrides.grid_size())?.into() })
    }

    /// Writes the name, the author and the comments, each line after its prefix.
    pub(super) fn write_about(&self, out: &mut dyn Write, [name, author, comment]: [&str; 3]) -> Result<()> {
        let about = [(name, self.name.as_deref()), (author, self.author.as_deref())];
        let about = about.into_iter().filter_map(|(prefix, text)| Some((prefix, text?)));
        let comments = self.comments.iter().flat_map(|text| text.split('\n')).map(|line| (comment, line));
        for (mut prefix, text) in about.chain(comments) {
            let text = text.replace(|c: char| c.is_control() && c != '\t', " ");
            for line in wrapped(&text) {
                writeln!(out, "{}", format!("{prefix}{line}").trim_end())?;
                prefix = comment;
            }
        }
        Ok(())
    }

    /// A grid as it is, or a pattern's bounding box.
    pub(super) fn as_grid(&self, options: &Options) -> Result<Cow<'_, Grid>> {
        match &self.universe {
            Universe::Grid(grid) => Ok(Cow::Borrowed(grid)),
            Universe::Pattern(pattern) => {
                let area = pattern.bounding_box().unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
                pattern.to_grid(&area, options).map(Cow::Owned)
            }
        }
    }
}

/// The text in lines that Golly can take, broken at spaces where it has them.
fn wrapped(mut text: &str) -> Vec<&str> {
    const LONGEST_LINE: usize = 4000;
    let mut lines = Vec::new();
    while text.len() > LONGEST_LINE {
        let room = &text[..text.floor_char_boundary(LONGEST_LINE)];
        let line = room.rsplit_once(' ').map_or(room, |(line, _)| line);
        lines.push(line);
        text = text[line.len()..].strip_prefix(' ').unwrap_or(&text[line.len()..]);
    }
    lines.push(text);
    lines
}
