//! What acts on a grid's cells besides its rule.

use std::ops::Range;
use std::sync::Arc;

use super::{Grid, size_text};
use crate::model::boundary::Boundary;
use crate::runtime::{Error, Result};

/// Frozen cells and chance. In each generation a cell takes its next state with the probability `update`, and then
/// flips with the probability `noise`. A frozen cell never changes.
///
/// What happens depends on the seed, the cell and the generation alone, so a run may be cut into any calls.
///
/// ```
/// use conwaykit::{Conditions, Grid};
///
/// let soup = Grid::random(&[30, 30], 1)?.with_conditions(Conditions::new().with_noise(0.001).with_seed(7))?;
/// assert_eq!(soup.evolve(60).evolve(40), soup.evolve(100));
///
/// let dot = Grid::from_rows(&["...", ".O.", "..."])?;
/// assert_eq!(dot.clone().with_conditions(Conditions::new().with_frozen(dot))?.evolve(9).population(), 1);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Conditions {
    pub(crate) frozen: Option<Arc<Grid>>,
    noise: f64,
    update: f64,
    seed: u64,
    /// The number by which chance knows each grid of a stack. If there are none, they count from 0.
    pub(crate) numbers: Vec<u64>,
    /// Where each axis lies in a larger space. If there are none, the grid is the whole.
    spans: Vec<Span>,
}

/// A grid takes no chance that is not a number.
impl Eq for Conditions {}

/// Where an axis of a grid lies along that of a larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The coordinate of its first cell, which wraps round. On an axis that grows, the middle of the whole is at 0.
    pub start: i64,
    /// The extent of the whole, unless it grows.
    pub whole: Option<u64>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self::new()
    }
}

impl Conditions {
    /// None at all, and the seed 0.
    pub fn new() -> Self {
        Self { frozen: None, noise: 0.0, update: 1.0, seed: 0, numbers: Vec::new(), spans: Vec::new() }
    }

    /// Freezes the cells that are alive in a mask of the grid's size.
    #[must_use]
    pub fn with_frozen(self, mask: Grid) -> Self {
        Self { frozen: Some(Arc::new(mask.into_mask())), ..self }
    }

    /// The probability that a cell flips: a dead one takes state 1, and a live one state 0.
    #[must_use]
    pub fn with_noise(self, noise: f64) -> Self {
        Self { noise, ..self }
    }

    /// The probability that a cell takes its next state.
    #[must_use]
    pub fn with_update(self, update: f64) -> Self {
        Self { update, ..self }
    }

    /// The seed of both chances.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// For cells that were cut out of something larger, and should meet the chances that they would have there.
    /// `numbers` has the place of each grid in the whole stack, and `spans` that of each axis. Either may be empty.
    #[must_use]
    pub fn as_part(self, numbers: Vec<u64>, spans: Vec<Span>) -> Self {
        Self { numbers, spans, ..self }
    }

    /// A grid whose live cells are the frozen ones.
    pub fn frozen(&self) -> Option<&Grid> {
        self.frozen.as_deref()
    }

    /// The probability that a cell flips.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// The probability that a cell takes its next state.
    pub fn update(&self) -> f64 {
        self.update
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether anything is left to chance.
    pub fn is_random(&self) -> bool {
        self.noise != 0.0 || self.update != 1.0
    }

    /// Those that are in force, as in `frozen cells and noise`.
    pub(crate) fn names(&self) -> String {
        let all =
            [(self.frozen.is_some(), "frozen cells"), (self.noise != 0.0, "noise"), (self.update != 1.0, "update")];
        all.iter().filter_map(|&(is_set, name)| is_set.then_some(name)).collect::<Vec<_>>().join(" and ")
    }

    /// Checks them for `count` grids like this one, and gives nothing if they change nothing. The mask is left to the caller.
    pub(crate) fn fitted_to(mut self, like: &Grid, count: usize) -> Result<Option<Arc<Self>>> {
        for (name, chance) in [("noise", self.noise), ("update", self.update)] {
            if !(0.0..=1.0).contains(&chance) {
                return Err(Error::invalid(format!("{name} is a probability from 0 to 1, not {chance}")));
            }
        }
        let fits = |given: usize, wanted: usize| given == 0 || given == wanted;
        if !fits(self.numbers.len(), count)
            || !fits(self.spans.len(), like.size.len())
            || self.spans.iter().any(|span| span.whole == Some(0))
        {
            return Err(Error::invalid("a part needs a number for each grid, and a span of some cells for each axis"));
        }
        like.check_growth(Some(&self))?;
        self.frozen.take_if(|mask| mask.population() == 0);
        if !self.is_random() {
            self.seed = 0;
        }
        if self.numbers == [0] || !self.is_random() {
            self.numbers.clear();
        }
        Ok((self.is_random() || self.frozen.is_some()).then(|| Arc::new(self)))
    }

    /// Where each axis of a grid under these conditions lies.
    pub(crate) fn spans(&self, like: &Grid) -> Vec<Span> {
        let whole = |(axis, &extent): (usize, &usize)| match like.topology.boundary(axis) {
            Some(Boundary::Grow) => Span { start: -((extent / 2) as i64), whole: None },
            _ => Span { start: 0, whole: Some(extent as u64) },
        };
        if self.spans.is_empty() { like.size.iter().enumerate().map(whole).collect() } else { self.spans.clone() }
    }

    /// Those of the cells within a frame round grids like `like`, given their mask.
    pub(super) fn within(&self, like: &Grid, frame: &[Range<isize>], frozen: Option<Grid>) -> Self {
        let mut spans = self.spans(like);
        spans.iter_mut().zip(frame).for_each(|(span, range)| span.start += range.start as i64);
        Self { frozen: frozen.map(Arc::new), spans, numbers: self.numbers.clone(), ..*self }
    }

    /// Forgets the spans, if they say no more than `like` does.
    pub(super) fn tidy(&mut self, like: &Grid) {
        if self.spans == Self::new().spans(like) {
            self.spans.clear();
        }
    }

    /// Those of some grids of a stack, whose cells lie end to end in a grid of this `size`.
    pub(crate) fn of_grids(&self, parts: &[Range<usize>], each: usize, size: &[usize]) -> Result<Arc<Self>> {
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(index as u64);
        let numbers = parts.iter().cloned().flatten().map(number).filter(|_| self.is_random()).collect();
        let mut frozen = None;
        if let Some(all) = &self.frozen {
            let (mut mask, mut at) = (Grid::new(size)?, 0);
            for grids in parts {
                mask.copy_from(at, all, grids.start * each, grids.len() * each);
                at += grids.len() * each;
            }
            frozen = Some(Arc::new(mask));
        }
        Ok(Arc::new(Self { frozen, numbers, spans: self.spans.clone(), ..*self }))
    }

    /// Refuses work that takes none of them. `work` reads as "a search".
    pub(crate) fn refusal(&self, work: &str) -> Error {
        Error::unsupported(format!("{work} cannot take {}: use a copy of the grid that has none", self.names()))
    }
}

impl Grid {
    /// The same cells under these conditions, in place of any that they had.
    pub fn with_conditions(self, conditions: Conditions) -> Result<Self> {
        if let Some(mask) = conditions.frozen().filter(|mask| mask.size != self.size) {
            let (mask, grid) = (size_text(&mask.size), size_text(&self.size));
            return Err(Error::invalid(format!("the mask of frozen cells is {mask}, but the grid is {grid}")));
        }
        Ok(Self { conditions: conditions.fitted_to(&self, 1)?, ..self })
    }

    /// Leaves the cells to their rule alone.
    pub fn clear_conditions(&mut self) {
        self.conditions = None;
    }

    /// Its frozen cells and chances, if it has any.
    pub fn conditions(&self) -> Option<&Conditions> {
        self.conditions.as_deref()
    }

    /// Refuses what would fill the endless space along an axis that grows, or depends on where a cell lies.
    pub(crate) fn check_growth(&self, conditions: Option<&Conditions>) -> Result<()> {
        let cause = match conditions {
            _ if !self.topology.grows() => return Ok(()),
            Some(conditions) if conditions.noise > 0.0 => "noise would flip cells".to_owned(),
            _ if self.rule.has_b0() => format!("under {} cells would be born", self.rule),
            _ => return Ok(()),
        };
        Err(Error::unsupported(format!("{cause} all along an axis that grows, which is endless: use another edge")))
    }

    /// Refuses a grid that has no cycle to find.
    pub(crate) fn check_repeats(&self, conditions: Option<&Conditions>) -> Result<()> {
        if let Some(conditions) = conditions.filter(|conditions| conditions.is_random()) {
            let chance = if conditions.noise > 0.0 { "noise" } else { "update" };
            return Err(Error::unsupported(format!("there is no cycle under {chance}, since chance does not repeat")));
        }
        if self.topology.grows() {
            return Err(Error::unsupported("a grid whose edges grow has no cycle: use the plane, or another edge"));
        }
        Ok(())
    }
}
