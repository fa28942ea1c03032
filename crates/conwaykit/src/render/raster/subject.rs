//! The part of a universe that a picture shows.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::model::grid::slice_size;
use crate::model::{Edges, Rect, Topology, Universe, View};
use crate::render::colour::Colour;
use crate::render::states::state_colours;
use crate::render::style::{Style, Window};
use crate::runtime::{Options, Result};

pub(crate) struct Subject {
    pub(crate) window: Rect,
    /// The extents of the axes before the last two.
    pub(crate) slices: Vec<usize>,
    /// The colours of its states, if it is drawn in those.
    pub(crate) colours: Vec<Colour>,
    pub(crate) is_hexagonal: bool,
}

impl Subject {
    /// On an endless topology, the window will hold `live`.
    pub(crate) fn new(universe: &Universe, live: Option<Rect>, style: &Style) -> Self {
        let (window, slices) = match universe.size() {
            Some(size) => (Rect::of_grid(slice_size(size)), size[..size.len().saturating_sub(2)].to_vec()),
            None => (window_around(live, universe.topology(), style), Vec::new()),
        };
        let is_plain = style.cubes || style.colour_by.is_some();
        let colours = if is_plain { Vec::new() } else { state_colours(universe.rule()) };
        let window = if let Window::Cells(cells) = &style.window { cells.clone() } else { window };
        Self { window, slices, colours, is_hexagonal: universe.rule().is_hexagonal() }
    }

    /// A panel whose squares are the pixels of other shapes.
    pub(crate) fn of_pixels(window: Rect) -> Self {
        Self { window, slices: Vec::new(), colours: Vec::new(), is_hexagonal: false }
    }

    /// The subject of a picture of one generation.
    pub(crate) fn still(universe: &Universe, style: &Style, options: &Options) -> Result<Self> {
        let live = match style.window {
            Window::Ash => ash_box(universe, options)?,
            _ => universe.bounding_box(),
        };
        Ok(Self::new(universe, live, style))
    }

    /// Whether the window must be found by running the cells.
    pub(crate) fn depends_on_run(universe: &Universe, style: &Style) -> bool {
        universe.size().is_none() && !matches!(style.window, Window::Cells(_))
    }

    pub(crate) fn view(&self, scale: u32) -> View {
        let squares = |cells: &BigUint| ((cells - 1u8) >> scale).to_usize().unwrap_or(usize::MAX).saturating_add(1);
        let Rect { x, y, width, height } = &self.window;
        View { x: x.clone(), y: y.clone(), scale, width: squares(width), height: squares(height) }
    }
}

/// The box round what stays, or round everything if nothing does or nothing can leave.
pub(crate) fn ash_box(universe: &Universe, options: &Options) -> Result<Option<Rect>> {
    let ash = match universe {
        Universe::Pattern(pattern) => pattern.ash_box(options)?,
        Universe::Grid(_) => None,
    };
    Ok(ash.or_else(|| universe.bounding_box()))
}

fn window_around(live: Option<Rect>, topology: Topology, style: &Style) -> Rect {
    let live = live.unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
    let longer = (&live.width).max(&live.height);
    let mut margin = longer / 32u8 + 1u8;
    // A margin is not worth the loss of single cells.
    let room = BigUint::from(style.sizing.longest_side());
    if *longer <= room {
        margin = margin.min((room - longer) / 2u8);
    }
    let widened = |start: BigInt, length: BigUint| (start - BigInt::from(margin.clone()), length + &margin * 2u8);
    let (mut along_x, mut along_y) = (widened(live.x, live.width), widened(live.y, live.height));
    if let Topology::Tube { edges, across } | Topology::Strip { edges, across } = topology {
        *(if edges == Edges::TopBottom { &mut along_y } else { &mut along_x }) =
            (-BigInt::from(across / 2), across.into());
    }
    Rect { x: along_x.0, y: along_y.0, width: along_x.1, height: along_y.1 }
}
