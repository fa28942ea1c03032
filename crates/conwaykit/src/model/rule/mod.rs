//! What a rule is, how rules are spelt, and where rule tables are found.

mod binary;
mod block;
mod built_in;
mod counts;
mod finding;
mod generations;
mod hensel;
mod history;
mod isotropic;
mod map;
mod names;
mod notation;
mod refusal;
mod table;
#[cfg(test)]
mod tests;
mod weighted;
mod weights;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::runtime::error::{Error, Result};
use binary::MAX_NEIGHBOURS;
pub(crate) use binary::{Binary, Neighbourhood, Table, Totalistic};
pub(crate) use block::Block;
pub(crate) use finding::{read_table, table_files};
pub(crate) use generations::Generations;
use history::Marks;
pub(crate) use history::{History, WALL};
pub use isotropic::RuleRange;
pub(crate) use isotropic::Transitions;
pub(crate) use table::{DecisionTree, Flat, Lookup, RuleTable, Stage, is_name, table_named};
pub use weighted::kernel::Kernel;
pub(crate) use weighted::{Intervals, Line, Run, Tables, Tiling, Weighted};
pub(crate) use weights::Weights;

/// A cell's state is a byte.
pub(crate) const MAX_STATES: u32 = 256;

/// How a cell's next state follows from the cells around it. It is cheap to clone.
///
/// | Notation | Examples |
/// |---|---|
/// | Birth and survival | `B3/S23`, `b3s23`, `S23/B3`, `23/3` (survival first) |
/// | Lists and ranges, for many axes | `B5/S4,5`, `B14-19/S13-26` |
/// | Von Neumann, hexagonal | `B13/S012V`, `B2/S34H` |
/// | Hensel's isotropic letters, for the square and the hexagon | `B2-a/S12`, `B2o/S2m34H` |
/// | Any table over the 3×3 block | `MAP` and 86, 22 or 6 base64 characters |
/// | Wolfram's elementary rules, and his codes for other blocks | `W30`, `W1436965290,N5`, `W679458,N3,C3` |
/// | Golly's 3-D rules | `3D5..7/6`, with `F`, `E` or `C` for faces, edges or corners |
/// | Generations | `345/2/4`, `B2/S345/C4`, `g4b2s345` |
/// | Larger than Life and HROT | `R5,C0,M1,S34..58,B34..45,NM`, `R2,C2,S6-9,B7-8,N+`, `R1,C2,S3-5,B4,NW121202121` |
/// | Any [kernel](Rule::from_kernel) | `K[1,1,0,-1,-1],C2,S0,2,B-2..-1` |
/// | MCell's Weighted Life | `NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI0,RS3,RS4,RB4` |
/// | Rule tables | a name that [`Rule::find`] finds, or the text of a `.rule` file |
/// | Names | `HighLife`, `Seeds`, `WireWorld`, `Bosco`, `LifeHistory` (read as Life) |
///
/// A rule prints in one canonical spelling, which parses back to the same rule. A table prints as its name.
/// Rules are equal if they do the same, whatever else their texts said.
///
/// ```
/// use conwaykit::Rule;
///
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, derive_more::Debug, derive_more::PartialEq, derive_more::Eq)]
#[debug("Rule({})", self)]
pub struct Rule {
    family: Family,
    /// Those of a History or Super rule that is run as its base.
    #[eq(skip)]
    hidden_marks: Option<Marks>,
    /// A count of two digits that its text may have meant, where those were read as two counts.
    #[eq(skip)]
    doubtful_count: Option<u32>,
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.family.hash(state);
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Binary(Binary),
    Generations(Generations),
    Weighted(Arc<Weighted>),
    Block(Arc<Block>),
    History(History),
    Table(Arc<RuleTable>),
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub fn life() -> Self {
        Binary::life().into()
    }

    /// The rule in which a live cell with n neighbours becomes `alive[n]`, and a dead one `dead[n]`.
    ///
    /// The tables must be equally long. A cell with more neighbours than they cover becomes dead.
    pub fn from_tables(alive: &[bool], dead: &[bool]) -> Result<Self> {
        if alive.len() != dead.len() {
            let (alive, dead) = (alive.len(), dead.len());
            return Err(Error::invalid(format!(
                "the table for live cells has {alive} entries, but the one for dead cells has {dead}"
            )));
        }
        if !(1..=MAX_NEIGHBOURS as usize + 1).contains(&alive.len()) {
            let (most, length) = (MAX_NEIGHBOURS + 1, alive.len());
            return Err(Error::invalid(format!("a rule's tables have 1 to {most} entries each, not {length}")));
        }
        let counts = |table: &[bool]| (0..).zip(table).filter(|(_, lives)| **lives).map(|(count, _)| count).collect();
        Ok(Binary::from_counts(Neighbourhood::Moore, counts(dead), counts(alive)).into())
    }

    /// The number of states, from 2 to 256. State 0 is dead, and any other counts as alive in a population.
    pub fn states(&self) -> u32 {
        match &self.family {
            Family::Binary(_) => 2,
            Family::Generations(rule) => rule.states,
            Family::Weighted(rule) => rule.weights.states.len() as u32,
            Family::Block(rule) => rule.states,
            Family::History(rule) => rule.marks.states,
            Family::Table(rule) => rule.lookup.states(),
        }
    }

    /// How many cells away a cell's farthest neighbour is. That is 1, except under a kernel or a wider block.
    pub fn range(&self) -> usize {
        match &self.family {
            Family::Weighted(rule) => rule.weights.range,
            Family::Block(rule) => rule.shape.iter().fold(1, |range, extent| range.max(extent / 2)),
            _ => 1,
        }
    }

    /// How far it reaches along each axis of a grid that it suits.
    pub(crate) fn reach(&self, axes: usize) -> Vec<usize> {
        match self.shape() {
            Some(shape) if axes != 2 => shape.iter().map(|extent| extent / 2).collect(),
            _ => vec![self.range(); axes],
        }
    }

    /// That of its kernel or its block.
    pub(crate) fn shape(&self) -> Option<&[usize]> {
        match &self.family {
            Family::Weighted(rule) => Some(&rule.weights.shape),
            Family::Block(rule) => Some(&rule.shape),
            _ => None,
        }
    }

    /// Whether its cells are hexagons, which lack the neighbours to the north-east and the south-west.
    pub fn is_hexagonal(&self) -> bool {
        match &self.family {
            Family::Binary(base)
            | Family::Generations(Generations { base, .. })
            | Family::History(History { base, .. }) => base.heeds_just(Table::HEXAGON),
            Family::Weighted(rule) => rule.tiling == Tiling::Hexagons,
            Family::Block(_) => false,
            Family::Table(_) => self.weights().places == [1, 1, 0, 1, 0, 1, 0, 1, 1],
        }
    }

    /// Whether its cells are triangles, so that it matters whether a cell's x + y is odd or even.
    pub fn is_triangular(&self) -> bool {
        matches!(&self.family, Family::Weighted(rule) if rule.tiling == Tiling::Triangles)
    }

    /// A text from which [`Rule::find`], with all states, makes this rule again on any machine. For a table
    /// it is a `.rule` file, and for any other rule it is the spelling.
    pub fn definition(&self) -> String {
        match &self.family {
            Family::Table(rule) => rule.text.clone(),
            _ => self.to_string(),
        }
    }

    /// What the rule counts: on two axes, unless it has a [shape](Rule::shape).
    /// A rule that heeds more than a count gives each of its neighbours the weight 1.
    pub(crate) fn weights(&self) -> Weights {
        let (neighbours, is_counted): (usize, fn(u32) -> bool) = match &self.family {
            Family::Weighted(rule) => return rule.weights.clone(),
            Family::Block(rule) => return rule.weights(),
            Family::Binary(base) | Family::Generations(Generations { base, .. }) => {
                (base.neighbours(), |state| state == 1)
            }
            Family::History(rule) => (rule.marks.neighbours, |state| state % 2 == 1),
            Family::Table(rule) => (rule.lookup.places().iter().map(|place| 256 >> place).sum(), |state| state != 0),
        };
        Weights {
            range: 1,
            shape: vec![3, 3],
            places: (0..9).rev().map(|bit| ((neighbours & !Table::CENTRE) >> bit & 1) as i32).collect(),
            states: (0..self.states()).map(|state| is_counted(state).into()).collect(),
        }
    }

    pub(crate) fn of(family: Family) -> Self {
        Self { family, hidden_marks: None, doubtful_count: None }
    }

    /// The History or Super rule that was read as this two-state one. Any other rule stays as it is.
    ///
    /// ```
    /// let rule: conwaykit::Rule = "LifeHistory".parse()?;
    /// assert_eq!((rule.states(), rule.with_marks().states()), (2, 7));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    #[must_use]
    pub fn with_marks(&self) -> Self {
        match (&self.family, self.hidden_marks) {
            (Family::Binary(base), Some(marks)) => Self::of(Family::History(History { base: base.clone(), marks })),
            _ => self.clone(),
        }
    }

    /// The base of a History or Super rule, from which [`Rule::with_marks`] gives it back.
    pub(crate) fn hiding_marks(&self) -> Self {
        match &self.family {
            Family::History(rule) => Self { hidden_marks: Some(rule.marks), ..rule.base.clone().into() },
            _ => self.clone(),
        }
    }

    /// Whether it is a History or Super rule that is being run with two states.
    pub fn hides_marks(&self) -> bool {
        self.hidden_marks.is_some()
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// A rule that can hold cells of so many states on any number of axes, until their own is known.
    pub(crate) fn with_room_for(states: u32) -> Self {
        Generations::rule(Binary::life(), states)
    }

    pub(crate) fn as_binary(&self) -> Option<&Binary> {
        match &self.family {
            Family::Binary(rule) => Some(rule),
            _ => None,
        }
    }

    /// The kernel and the tables that it is, or that do the same.
    pub(crate) fn as_weighted(&self) -> Option<&Arc<Weighted>> {
        match &self.family {
            Family::Weighted(rule) => Some(rule),
            Family::Block(rule) => rule.weighted.as_ref(),
            _ => None,
        }
    }

    /// The rule for work that takes only two states and adjacent cells. `work` reads as "a census".
    pub(crate) fn binary(&self, work: &str) -> Result<&Binary> {
        self.as_binary().ok_or_else(|| self.unsuited(work, "a two-state rule such as B3/S23"))
    }

    /// As [`Rule::binary`], for work that also takes a Generations rule.
    pub(crate) fn base_for(&self, work: &str) -> Result<&Binary> {
        self.base().ok_or_else(|| self.unsuited(work, "a two-state rule such as B3/S23, or a Generations rule"))
    }

    fn unsuited(&self, work: &str, needed: &str) -> Error {
        let family = match &self.family {
            Family::Binary(_) => "a two-state rule",
            Family::Generations(_) => "a Generations rule",
            Family::Weighted(_) => "a kernel of weights, as in Larger than Life",
            Family::Block(_) => "a table over a block of its own",
            Family::History(_) => "being run with all its states",
            Family::Table(_) => "a rule table",
        };
        Error::unsupported(format!("{work} needs {needed}, but {self} is {family}"))
    }

    /// Whether cells are born in empty space.
    pub(crate) fn has_b0(&self) -> bool {
        match &self.family {
            Family::Binary(base)
            | Family::Generations(Generations { base, .. })
            | Family::History(History { base, .. }) => base.table().get(0),
            Family::Weighted(rule) => rule.fills_space(false),
            Family::Block(rule) => rule.next[0] != 0,
            Family::Table(rule) => rule.lookup.next(&[0; 9]) != 0,
        }
    }

    /// Refuses a rule that has no meaning on a grid with this many axes.
    pub fn check_axes(&self, axes: usize) -> Result<()> {
        if let Some(count) = self.doubtful_count.filter(|&count| count <= Neighbourhood::Moore.size(axes)) {
            let (tens, ones) = (count / 10, count % 10);
            return Err(Error::invalid(format!(
                "on {axes} axes the digits {count} in a rule may be one count or two: write its counts as lists, \
                 as in B{count},/S{count} or B{tens},{ones}/S{tens},{ones}"
            )));
        }
        let needed = self.shape().map_or(2, <[usize]>::len);
        match &self.family {
            Family::Binary(base) if axes == 1 && base.totalistic().is_none() && self.elementary().is_some() => Ok(()),
            Family::Binary(base) | Family::Generations(Generations { base, .. }) => base.check_axes(axes),
            _ if axes != needed => {
                let needed = if needed == 1 { "1 axis".to_owned() } else { format!("{needed} axes") };
                Err(Error::invalid(format!("rule {self:.100} is for grids with {needed}, not {axes}")))
            }
            Family::History(rule) => rule.base.check_axes(axes),
            _ => Ok(()),
        }
    }

    /// Refuses a state that the rule does not have.
    pub(crate) fn check_state(&self, state: u32) -> Result<()> {
        if state < self.states() {
            return Ok(());
        }
        Err(Error::invalid(format!("a cell has state {state}, which the rule {self} lacks")))
    }
}

impl From<Binary> for Rule {
    fn from(rule: Binary) -> Self {
        Self::of(Family::Binary(rule))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match &self.family {
            Family::Binary(rule) => rule.to_string(),
            Family::Generations(rule) => rule.notation(),
            Family::Weighted(rule) => rule.to_string(),
            Family::Block(rule) => rule.to_string(),
            Family::History(rule) => rule.to_string(),
            Family::Table(rule) => rule.name.clone(),
        })
    }
}
