//! A pattern with what its file says about it, and what a user may say instead.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::overrides::Overrides;
use crate::model::{Grid, Rect, Topology, Universe};
use crate::render::Caption;
use crate::runtime::{Argument, Error, Note, Options, Result};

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
    /// The file that it came from, if that may hold other patterns too.
    pub member_of: Option<PathBuf>,
}

impl From<Universe> for Document {
    fn from(universe: Universe) -> Self {
        Self {
            universe,
            name: None,
            author: None,
            comments: Vec::new(),
            notes: Vec::new(),
            seed: None,
            member_of: None,
        }
    }
}

impl Document {
    /// Refuses to take the place of a file of which it is only one pattern.
    pub fn check_can_replace(&self, path: &Path) -> Result<()> {
        if self.member_of.is_some() && self.member_of == path.canonicalize().ok() {
            let cause = "only one of the file's patterns was read, so any others would be lost: write to another file";
            return Err(Error::invalid(cause).in_file(path));
        }
        Ok(())
    }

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

    /// The name, the author and the comments, for a page to show.
    pub fn caption(&self) -> Caption {
        Caption { name: self.name.clone(), author: self.author.clone(), comments: self.comments.clone() }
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
