//! What a user may say in place of what a file says.

use std::path::PathBuf;

use super::suffix;
use crate::model::rule::table_named;
use crate::model::{Rule, Topology};
use crate::runtime::{Error, Format, Result};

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
    /// The rule of a file that names none, in place of Life.
    pub default_rule: Option<Rule>,
    /// The format, for a file that has [two readings](Error::arguments). Any other is recognised by its content.
    pub format: Option<Format>,
    /// The side of a cell in a picture, in pixels. By default it is 1, unless the picture shows what it is.
    pub cell_size: Option<usize>,
    /// The folders in which a rule table is sought first; see [`Rule::find`].
    pub rule_folders: Vec<PathBuf>,
    /// Whether a History or Super rule is run and counted with all its states, as it is anyway if a cell has state 6.
    /// Its marks are written to files either way.
    pub all_states: bool,
    /// Which of a file's several patterns to read: its name, or its number from 1.
    pub member: Option<String>,
    /// Whether to read what there is of a file that is cut off, which is otherwise refused.
    pub salvage: bool,
    /// The symbol of each state, if the file is only rows of these; see [`Grid::from_symbols`](crate::Grid::from_symbols).
    pub symbols: Option<String>,
}

impl Overrides {
    /// Sets the rule from its text or the path of its table. The folders and the states bear on it, so set them first.
    /// A grid suffix in Golly's notation, as in `B3/S23:T30+5,20`, gives the size and the topology, which must be unset.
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
        if space.is_some() && (self.size.is_some() || self.topology.is_some()) {
            return Err(Error::invalid("a rule with a grid suffix takes no size or topology beside it"));
        }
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
    pub(super) fn grid_size(&self) -> Option<&[usize]> {
        self.size.as_deref().filter(|_| self.topology.is_none_or(Topology::is_finite))
    }
}
