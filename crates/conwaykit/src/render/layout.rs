//! What each universe shows, and where that goes in the picture.
//!
//! A picture is a table of panels, one for each universe or each 2-D slice of one. All share one
//! scale: a square of the canvas stands for a block of 2^scale cells a side.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::ImageFormat;
use super::canvas::Canvas;
use super::colour::{self, Palette};
use super::style::{Sizing, Style};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::grid::{Grid, bits};
use crate::plane::{Rect, View};
use crate::topology::{Edges, Topology};
use crate::universe::{Simulation, Universe};

/// Left to itself, a picture enlarges its cells until it is this long or they are this large…
const COMFORTABLE_SIDE: usize = 500;
const LARGEST_AUTOMATIC_CELL: usize = 20;
/// …and shades them rather than grow longer than this.
const LONGEST_AUTOMATIC_SIDE: usize = 1024;
const SMALLEST_LINED_CELL: usize = 6;

const MAX_SIDE: usize = 1 << 24;
const MAX_GIF_SIDE: usize = u16::MAX as usize;
const MAX_PIXELS: u128 = 1 << 30;
/// An SVG lists its squares as text, and viewers give up long before this many.
const MAX_SVG_SQUARES: u128 = 1 << 24;

/// The part of one universe that a picture shows.
pub(super) struct Subject {
    window: Rect,
    /// The extents of the axes before the last two.
    slices: Vec<usize>,
}

impl Subject {
    /// On an endless topology, the window will hold `live`.
    pub(super) fn new(universe: &Universe, live: Option<Rect>, style: &Style) -> Self {
        let (window, slices) = match universe.size() {
            Some(size) => (Rect::of_grid(slice_size(size)), size[..size.len().saturating_sub(2)].to_vec()),
            None => (window_around(live, universe.topology(), style), Vec::new()),
        };
        Self { window: style.window.clone().unwrap_or(window), slices }
    }

    fn view(&self, scale: u32) -> View {
        let squares = |cells: &BigUint| ((cells - 1u8) >> scale).to_usize().unwrap_or(usize::MAX).saturating_add(1);
        let Rect { x, y, width, height } = &self.window;
        View { x: x.clone(), y: y.clone(), scale, width: squares(width), height: squares(height) }
    }
}

fn slice_size(size: &[usize]) -> [usize; 2] {
    let extent = |from_last: usize| size.iter().rev().nth(from_last).copied().unwrap_or(1);
    [extent(1), extent(0)]
}

fn window_around(live: Option<Rect>, topology: Topology, style: &Style) -> Rect {
    let live = live.unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
    let longer = (&live.width).max(&live.height);
    let mut margin = longer / 32u8 + 1u8;
    // A margin is not worth the loss of single cells.
    let room = BigUint::from(longest_side(style));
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

fn longest_side(style: &Style) -> usize {
    match style.sizing {
        Sizing::Automatic => LONGEST_AUTOMATIC_SIDE,
        Sizing::LongerSide(pixels) => pixels,
        Sizing::CellSize(_) => usize::MAX,
    }
}

/// The panels at one scale, in slots of one size with gaps round them. Lengths are in squares.
struct Table {
    /// For each subject, its view and the slot of its first panel.
    views: Vec<(View, usize)>,
    slot_width: usize,
    slot_height: usize,
    gap: usize,
    slots_across: usize,
    columns: usize,
    rows: usize,
}

impl Table {
    fn new(subjects: &[Subject], scale: u32) -> Self {
        let mut slots = 0;
        let place = |subject: &Subject| {
            let first = slots;
            slots += subject.slices.iter().product::<usize>();
            (subject.view(scale), first)
        };
        let views: Vec<_> = subjects.iter().map(place).collect();
        let slot_width = views.iter().map(|(view, _)| view.width).max().unwrap_or(1);
        let slot_height = views.iter().map(|(view, _)| view.height).max().unwrap_or(1);
        let gap = if slots == 1 { 0 } else { (slot_width.min(slot_height) / 16).max(1) };
        let slots_across = match subjects {
            // With four or more axes, a slice's place on the sheet tells its index.
            [Subject { slices, .. }] if slices.len() > 1 => slices[slices.len() / 2..].iter().product(),
            _ => {
                let shape = (slot_height as f64 + gap as f64) / (slot_width as f64 + gap as f64);
                let across = ((slots as f64 * shape).sqrt().ceil() as usize).clamp(1, slots);
                slots.div_ceil(slots.div_ceil(across))
            }
        };
        let length = |count: usize, slot: usize| slot.saturating_add(gap).saturating_mul(count).saturating_add(gap);
        let (columns, rows) = (length(slots_across, slot_width), length(slots.div_ceil(slots_across), slot_height));
        Self { views, slot_width, slot_height, gap, slots_across, columns, rows }
    }

    /// The table at the least scale that fits in `side` squares, or that leaves no more to shrink.
    fn fitting(subjects: &[Subject], side: usize) -> Self {
        let bits = |Subject { window, .. }: &Subject| window.width.bits().max(window.height.bits());
        let mut scale = subjects.iter().map(bits).max().unwrap_or(0).saturating_sub(side.ilog2() as u64 + 2) as u32;
        loop {
            let table = Self::new(subjects, scale);
            if table.columns.max(table.rows) <= side || table.slot_width.max(table.slot_height) == 1 {
                return table;
            }
            scale += 1;
        }
    }
}

pub(super) struct Layout {
    table: Table,
    /// The side of a square in pixels.
    side: usize,
    lined: bool,
    /// For each subject, whether it has more than two axes.
    sliced: Vec<bool>,
}

impl Layout {
    pub(super) fn new(subjects: &[Subject], style: &Style, format: ImageFormat, options: &Options) -> Result<Self> {
        if subjects.is_empty() {
            return Err(Error::invalid("there is nothing to draw"));
        }
        if subjects.iter().any(|Subject { window, .. }| window.is_empty()) {
            return Err(Error::invalid("the window must be at least 1 cell wide and high"));
        }
        let table = match style.sizing {
            Sizing::CellSize(0) => return Err(Error::invalid("the cell size must be at least 1 pixel")),
            Sizing::LongerSide(0) => return Err(Error::invalid("a picture must be at least 1 pixel wide")),
            Sizing::CellSize(_) => Table::new(subjects, 0),
            _ => Table::fitting(subjects, longest_side(style)),
        };
        let (squares, shaded) = (table.columns.max(table.rows), table.views[0].0.scale > 0);
        let side = match style.sizing {
            Sizing::CellSize(pixels) => pixels,
            Sizing::LongerSide(pixels) => (pixels / squares).max(1),
            Sizing::Automatic => (COMFORTABLE_SIDE / squares).clamp(1, LARGEST_AUTOMATIC_CELL),
        };
        let sliced = subjects.iter().map(|subject| !subject.slices.is_empty()).collect();
        let layout = Self { table, side, sliced, lined: style.lines && !shaded && side >= SMALLEST_LINED_CELL };
        layout.check_size(format, options)?;
        Ok(layout)
    }

    fn check_size(&self, format: ImageFormat, options: &Options) -> Result<()> {
        let Table { columns, rows, .. } = self.table;
        let (width, height) = (columns.saturating_mul(self.side), rows.saturating_mul(self.side));
        let (squares, pixels) = (columns as u128 * rows as u128, width as u128 * height as u128);
        let picture = match width.max(height) {
            usize::MAX => "the picture".to_owned(),
            _ => format!("a picture {width} pixels wide and {height} high"),
        };
        let limit = match format {
            ImageFormat::Gif if width.max(height) > MAX_GIF_SIDE => format!("{MAX_GIF_SIDE} pixels a side"),
            _ if width.max(height) > MAX_SIDE => format!("{MAX_SIDE} pixels a side"),
            ImageFormat::Svg if squares > MAX_SVG_SQUARES => format!("{MAX_SVG_SQUARES} cells"),
            ImageFormat::Png | ImageFormat::Gif if pixels > MAX_PIXELS => format!("{MAX_PIXELS} pixels"),
            // Beside the canvas and a panel's shades, a GIF keeps the last canvas and a frame's pixels.
            ImageFormat::Gif => return options.check_memory(4 * squares + pixels, picture),
            _ => return options.check_memory(2 * squares, picture),
        };
        let format = format.to_string().to_uppercase();
        let advice = "use smaller cells or a smaller window";
        Err(Error::too_large(format!("{picture} is too large for {format}, whose limit is {limit}: {advice}")))
    }

    pub(super) fn palette(&self, style: &Style) -> Palette {
        Palette::new(style.dead, style.live, self.table.views[0].0.scale)
    }

    /// A canvas that is all gap until the subjects are drawn on it.
    pub(super) fn blank_canvas(&self) -> Canvas {
        let Table { columns, rows, .. } = self.table;
        Canvas { columns, rows, inks: vec![colour::LINE; columns * rows], side: self.side, lined: self.lined }
    }

    /// Draws the panels of the subject with this index.
    pub(super) fn draw(&self, canvas: &mut Canvas, subject: usize, universe: &Universe) {
        let (view, first_slot) = &self.table.views[subject];
        match universe {
            Universe::Grid(grid) if grid.size().len() > 2 => {
                let blank = Grid::new(&slice_size(grid.size())).expect("a slice is no larger than its grid");
                let cells = blank.bits().len();
                for index in 0..grid.bits().len() / cells {
                    let mut slice = blank.clone();
                    bits::copy(grid.bits().words(), index * cells, slice.bits_mut().words_mut(), 0, cells);
                    self.paint(canvas, first_slot + index, view, &Universe::Grid(slice).shades(view));
                }
            }
            _ => self.paint(canvas, *first_slot, view, &universe.shades(view)),
        }
    }

    /// As [`Layout::draw`], but without a snapshot of the cells where the engine can shade them itself.
    pub(super) fn draw_running(&self, canvas: &mut Canvas, subject: usize, simulation: &Simulation) -> Result<()> {
        let (view, slot) = &self.table.views[subject];
        if self.sliced[subject] {
            self.draw(canvas, subject, &simulation.universe()?);
        } else {
            self.paint(canvas, *slot, view, &simulation.shades(view)?);
        }
        Ok(())
    }

    fn paint(&self, canvas: &mut Canvas, slot: usize, view: &View, shades: &[u8]) {
        let Table { slot_width, slot_height, gap, slots_across, columns, .. } = self.table;
        let left = gap + slot % slots_across * (slot_width + gap) + (slot_width - view.width) / 2;
        let top = gap + slot / slots_across * (slot_height + gap) + (slot_height - view.height) / 2;
        for (row, shades) in canvas.inks.chunks_exact_mut(columns).skip(top).zip(shades.chunks_exact(view.width)) {
            row[left..].iter_mut().zip(shades).for_each(|(ink, &shade)| *ink = colour::ink(shade));
        }
    }
}
