//! What each format has room for, and what Golly can read of it.

use num_bigint::BigUint;
use num_traits::Zero;

use super::container::text::MAX_LINE;
use super::document::Document;
use super::formats::runs::MAX_RUN;
use super::suffix;
use crate::model::grid::conditions::Conditions;
use crate::model::grid::size_text;
use crate::model::rule::Family;
use crate::model::{Rect, Rule, Topology, Universe};
use crate::render::page;
use crate::runtime::{Error, Format, Note, NoteKind, Result};

/// The most cells of a pattern that are written as runs, and as a list.
const MAX_CELLS_AS_RUNS: u64 = 1_000_000_000;
const MAX_CELLS_AS_LIST: u64 = 100_000_000;
/// The largest bounding box that is written cell by cell.
const MAX_AREA: u64 = 1 << 32;

impl Format {
    /// Refuses cells that have the wrong number of axes for this format, or too many states, or are too many for it.
    pub fn check(self, universe: &Universe) -> Result<()> {
        if self == Self::Html {
            return page::check(universe);
        }
        self.check_rule(universe.rule())?;
        self.check_axes(universe.size().map_or(2, <[usize]>::len))?;
        let population = universe.population();
        let too_large = |limit: &str| {
            let place = universe.bounding_box().map(|bounds| format!(" and is {bounds}")).unwrap_or_default();
            let instead = if universe.size().is_some() { "npy" } else { "mc" };
            Err(Error::too_large(format!(
                "the pattern has {population} cells{place}, but {self} is written only up to {limit}: use {instead}"
            )))
        };
        let frame = universe.frame();
        let exceeds = |number: &BigUint, limit: u64| *number > limit.into();
        let is_endless = universe.size().is_none();
        let is_far = || frame.start().iter().chain(&frame.end()).any(|at| at.bits() > 62);
        match self {
            Self::Rle if is_endless && exceeds(&population, MAX_CELLS_AS_RUNS) => too_large("10^9 cells"),
            Self::Rle if exceeds((&frame.width).max(&frame.height), MAX_RUN) => too_large("10^11 cells across"),
            Self::Life105 | Self::Life106 | Self::Coordinates if exceeds(&population, MAX_CELLS_AS_LIST) => {
                too_large("10^8 cells")
            }
            Self::Life105 | Self::Life106 | Self::Coordinates if is_far() => too_large("coordinates of 2^62"),
            _ if self.is_array() && is_endless && exceeds(&(&frame.width * &frame.height), MAX_AREA) => {
                too_large("an area of 2^32 cells")
            }
            Self::Cells | Self::Csv | Self::Table | Self::Emoji | Self::Json
                if exceeds(&frame.width, MAX_LINE as u64 / 4) =>
            {
                too_large("rows of 2^22 cells")
            }
            _ => Ok(()),
        }
    }

    fn check_rule(self, rule: &Rule) -> Result<()> {
        let is_held = match self {
            Self::Life105 | Self::Rle3 => rule.as_binary().is_some(),
            Self::Apgcode => return rule.base_for("an apgcode").map(|_| ()),
            Self::Cells | Self::Emoji | Self::Life106 | Self::Csv | Self::Table | Self::Json | Self::Coordinates => {
                rule.states() == 2
            }
            _ => true,
        };
        if is_held {
            return Ok(());
        }
        Err(Error::unsupported(format!("{self} is for two-state rules such as B3/S23, not {rule}: use rle, mc or npy")))
    }

    /// Refuses a number of axes that this format cannot hold.
    pub fn check_axes(self, axes: usize) -> Result<()> {
        self.check_is_written()?;
        let held = match self {
            Self::Npy | Self::Json | Self::Png | Self::Svg | Self::Gif | Self::Html => return Ok(()),
            Self::Csv | Self::Table | Self::Emoji if axes == 1 => return Ok(()),
            Self::Rle3 => 3,
            _ => 2,
        };
        if axes == held {
            return Ok(());
        }
        let instead = ["npy", "npy", "rle or npy", "rle3 or npy"].get(axes).unwrap_or(&"npy");
        Err(Error::invalid(format!("{self} holds {held} axes, not {axes}: use {instead}")))
    }

    /// Whether it holds any rule with all its states, and all else that is known of a pattern.
    pub fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Npy)
    }

    /// Whether every cell of a rectangle is written, dead or alive.
    fn is_array(self) -> bool {
        matches!(self, Self::Cells | Self::Csv | Self::Table | Self::Emoji | Self::Npy | Self::Json)
    }

    /// Notes on what would not come back from a pattern file in this format. A picture promises only the cells.
    pub fn losses(self, document: &Document) -> Vec<Note> {
        if self.is_picture() || self.is_animation() {
            return Vec::new();
        }
        let universe = &document.universe;
        let (rule, topology, size) = (universe.rule(), universe.topology(), universe.size());
        let has_suffix = matches!(self, Self::Rle | Self::Macrocell | Self::Life105);
        let keeps_rule = match self {
            Self::Life105 | Self::Rle3 => true,
            Self::Cells => rule.is_known_anywhere(),
            _ => self.holds_states() || *rule == Rule::life(),
        };
        let keeps_space = match (self, size) {
            _ if has_suffix || self == Self::Npy => true,
            (Self::Rle3, Some(size)) => topology == Topology::Torus && size.iter().all(|&side| side == size[0]),
            (_, Some([_])) => false,
            _ => topology == if self.is_array() && self != Self::Cells { Topology::Torus } else { Topology::Plane },
        };
        let keeps_generation = self.holds_states() || self == Self::Rle3 || universe.generation().is_zero();
        let keeps_position = match self {
            Self::Apgcode => false,
            _ if self.is_array() && self != Self::Npy => {
                size.is_some() || universe.frame().start() == Rect::default().start()
            }
            _ => true,
        };
        let has_text = document.name.is_some() || document.author.is_some() || !document.comments.is_empty();
        let keeps_text = !has_text || has_suffix || matches!(self, Self::Npy | Self::Rle3 | Self::Cells);
        let sized = || size.map(|size| format!("{} ", size_text(size))).unwrap_or_default();
        let conditions = universe.conditions().map(Conditions::names).unwrap_or_default();
        let position = if self == Self::Apgcode { "the position, orientation and phase" } else { "the position" };
        let kept: [(bool, &dyn Fn() -> String); _] = [
            (keeps_rule, &|| format!("the rule ({rule})")),
            (self.holds_states() || !universe.hides_marks(), &|| format!("the marks of {}", rule.with_marks())),
            (keeps_space, &|| format!("the topology ({}{topology})", sized())),
            (keeps_position, &|| position.to_owned()),
            (conditions.is_empty(), &|| format!("the {conditions}")),
            (keeps_generation, &|| "the generation".to_owned()),
            (keeps_text, &|| "the name and comments".to_owned()),
        ];
        let lost: Vec<_> = kept.into_iter().filter(|(is_kept, _)| !is_kept).map(|(_, what)| what()).collect();
        let dropped = (!lost.is_empty()).then(|| format!("dropped what {self} cannot hold: {}", lost.join(", ")));
        let b0_note = suffix::b0_note(rule, topology).filter(|_| has_suffix);
        let dropped = dropped.map(|message| Note::new(NoteKind::Dropped, message));
        let golly_note = self.golly_note(universe).map(|message| Note::new(NoteKind::Golly, message));
        [dropped, b0_note, golly_note].into_iter().flatten().collect()
    }

    /// A warning if Golly would not read the same cells from a file in this format.
    fn golly_note(self, universe: &Universe) -> Option<String> {
        /// Golly's lines hold some 12,000 characters, and a digit is over three bits.
        const GENERATION_BITS: u64 = 36_000;
        const LONGEST_LINE: usize = 9000;
        let frame = universe.frame();
        let mut corners = frame.start().into_iter().chain(frame.end().map(|end| end - 1));
        let is_far = corners.any(|at| i32::try_from(at).is_err()) || (&frame.width).max(&frame.height).bits() > 31;
        let is_own_notation = universe.rule().shape().is_some() && !universe.rule().to_string().starts_with('R');
        let side = universe.size().and_then(|size| size.iter().max());
        match self {
            Self::Rle | Self::Macrocell | Self::Life105 if matches!(universe.topology(), Topology::PerAxis(_)) => {
                Some(format!("Golly has no edges such as '{}', so it cannot open the file", universe.topology()))
            }
            Self::Rle | Self::Life105 if is_far => Some(format!(
                "Golly misreads {self} with cells past 2^31 from the origin or from each other: it can read mc"
            )),
            Self::Rle | Self::Macrocell if universe.generation().bits() > GENERATION_BITS => {
                Some("Golly misreads a generation of so many digits".to_owned())
            }
            Self::Rle | Self::Macrocell if is_own_notation => Some("Golly has no notation for this rule".to_owned()),
            Self::Macrocell if matches!(universe.rule().family(), Family::Weighted(_)) => {
                Some("Golly reads Larger than Life only as rle".to_owned())
            }
            Self::Macrocell if universe.rule().definition().lines().any(|line| line.len() > LONGEST_LINE) => {
                Some("Golly misreads mc with so long a line in its rule table: it can read rle".to_owned())
            }
            Self::Rle3 if side.is_some_and(|side| !(3..=100).contains(side)) => {
                Some("Golly's 3-D script reads only grids with a side of 3 to 100".to_owned())
            }
            _ => None,
        }
    }
}
