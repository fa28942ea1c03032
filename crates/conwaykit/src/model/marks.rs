//! Telling the live cells of a History or Super rule from its marks and its walls.

use std::borrow::Cow;
use std::sync::Arc;

use super::grid::conditions::Conditions;
use super::grid::states::is_in_plane;
use super::pattern::Pattern;
use super::rule::{Family, WALL};
use super::universe::Universe;
use crate::runtime::{Options, Result};

impl Universe {
    /// Under a History or Super rule, the live cells under its two-state rule. Any other cells stay as they are.
    pub(crate) fn without_marks(&self, options: &Options) -> Result<Cow<'_, Self>> {
        let base = match (self.rule().family(), self) {
            (Family::History(rule), _) => &rule.base,
            // A pattern would otherwise note every step and union, in case its marks were asked for.
            (Family::Binary(base), Self::Pattern(_)) if self.hides_marks() => base,
            _ => return Ok(Cow::Borrowed(self)),
        };
        let live = self.to_pattern()?.odd_cells().with_rule(base.clone().into())?;
        self.in_same_space(live, options).map(Cow::Owned)
    }

    /// The cells that are walls of a History or Super rule, on the plane under Life, if there are any.
    pub(crate) fn wall_cells(&self) -> Result<Option<Pattern>> {
        let Family::History(_) = self.rule().family() else { return Ok(None) };
        let pattern = self.to_pattern()?;
        let mut planes = pattern.planes();
        let mut walls = planes.next().unwrap_or_default();
        for (number, plane) in (1..).zip(planes) {
            walls = if is_in_plane(WALL, number) { walls.intersection(&plane) } else { walls.difference(&plane) };
        }
        Ok(Some(walls).filter(|walls| !walls.is_empty()))
    }

    /// Other cells under their own rule, which lie within this space, with its topology, size, conditions and generation.
    pub(crate) fn in_same_space(&self, cells: Pattern, options: &Options) -> Result<Self> {
        let size = self.size().map(|size| [size[0], size[1]]);
        let cells = cells.with_generation(self.generation().clone()).in_space(self.topology(), size, options)?;
        Ok(cells.under(self.conditions()))
    }

    /// The cells under conditions that are known to suit them.
    pub(super) fn under(mut self, conditions: Option<&Conditions>) -> Self {
        if let Self::Grid(grid) = &mut self {
            grid.conditions = conditions.cloned().map(Arc::new);
        }
        self
    }
}
