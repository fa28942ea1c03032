//! The size of a picture, and what goes where in it.
//!
//! A picture is a sheet of panels, one for each universe or each 2-D slice of one. All share one
//! scale: a square of the canvas stands for a block of 2^scale cells a side.

use super::canvas::Canvas;
use super::cubes::{self, Projection};
use super::face::Point;
use super::hexagons::{self, Honeycomb};
use super::palette::{self, Palette};
use super::sheet::{Room, Sheet};
use super::subject::Subject;
use super::text::{Font, Text};
use crate::engine::simulation::Simulation;
use crate::model::grid::slice_size;
use crate::model::{Area, Grid, Rule, Topology, Universe};
use crate::render::Colour;
use crate::render::style::{Sizing, Style};
use crate::runtime::legend::Legend;
use crate::runtime::{Engine, Error, Format, Options, Result};

/// Left to itself, a picture enlarges its cells until it is this long or they are this large.
const COMFORTABLE_SIDE: usize = 500;
const LARGEST_AUTOMATIC_CELL: usize = 20;
const SMALLEST_LINED_CELL: usize = 6;

const MAX_SIDE: usize = 1 << 24;
const MAX_GIF_SIDE: usize = u16::MAX as usize;
const MAX_WEBP_SIDE: usize = (1 << 14) - 1;
/// No level of H.264 or VP9 that players have goes beyond this.
const MAX_VIDEO_SIDE: usize = 1 << 13;
const MAX_PIXELS: u128 = 1 << 30;
/// An SVG lists its squares as text, a page draws them in a script, and viewers give up long before this many.
const MAX_SVG_SQUARES: u128 = 1 << 24;

/// The pixels that are kept clear round a label.
const TEXT_MARGIN: usize = 3;

pub(crate) struct Layout {
    sheet: Sheet,
    /// The side of a square in pixels.
    side: usize,
    lined: bool,
    /// For each subject, whether it has more than two axes.
    sliced: Vec<bool>,
    font: Font,
    labels: Vec<String>,
    /// The longest text that the counter will have, or none.
    counter: String,
    /// For each subject, how its cubes fall, if it is drawn so.
    cubes: Vec<Projection>,
    /// The same for hexagons.
    hexagons: Vec<Honeycomb>,
    /// Whether those are kept as shapes, which tints cannot colour.
    has_polygons: bool,
    format: Format,
    pub(crate) palette: Palette,
    /// For each subject, the index of each state, or none if its cells are only alive or dead.
    state_indices: Vec<Vec<u8>>,
}

pub(crate) fn check_settings(subjects: &[Subject], style: &Style) -> Result<()> {
    if subjects.is_empty() {
        return Err(Error::invalid("there is nothing to draw"));
    }
    if subjects.iter().any(|Subject { window, .. }| window.is_empty()) {
        return Err(Error::invalid("the window must be at least 1 cell wide and high"));
    }
    let (labels, panels) = (style.labels.len(), subjects.len());
    if labels > 0 && labels != panels {
        return Err(Error::invalid(format!("there must be a label for each of the {panels} drawn, not {labels}")));
    }
    if style.columns == Some(0) {
        return Err(Error::invalid("a sheet must have at least 1 column"));
    }
    match style.sizing {
        Sizing::CellSize(0) => Err(Error::invalid("the cell size must be at least 1 pixel")),
        Sizing::LongerSide(0) => Err(Error::invalid("a picture must be at least 1 pixel wide")),
        _ => Ok(()),
    }
}

impl Layout {
    /// `counter` is the longest text that the counter will have, which is empty if there is none.
    pub(crate) fn new(
        subjects: &[Subject],
        style: &Style,
        counter: &str,
        format: Format,
        options: &Options,
    ) -> Result<Self> {
        check_settings(subjects, style)?;
        let mut layout = if style.cubes {
            let (cubes, panels) = cubes::project(subjects, style)?;
            Self { cubes, ..Self::of_squares(&panels, &style.clone().with_cell_size(1), counter, format) }
        } else if let Some((hexagons, panels)) = hexagons::project(subjects, style) {
            Self { hexagons, ..Self::of_squares(&panels, &style.clone().with_cell_size(1), counter, format) }
        } else {
            Self::of_squares(subjects, style, counter, format)
        };
        layout.check_size(options)?;
        layout.choose_colours(subjects, style);
        Ok(layout)
    }

    fn of_squares(subjects: &[Subject], style: &Style, counter: &str, format: Format) -> Self {
        let sheet = match style.sizing {
            Sizing::CellSize(_) => Sheet::new(subjects, 0, style.columns, Room::default()),
            sizing => Sheet::fitting(subjects, style.columns, sizing.longest_side()),
        };
        let side = match style.sizing {
            Sizing::CellSize(pixels) => pixels,
            Sizing::LongerSide(pixels) => (pixels / sheet.longer_side()).max(1),
            Sizing::Automatic => (COMFORTABLE_SIDE / sheet.longer_side()).clamp(1, LARGEST_AUTOMATIC_CELL),
        };
        let sliced = subjects.iter().map(|subject| !subject.slices.is_empty()).collect();
        let font = Font::for_panels(sheet.panel_width.saturating_mul(side));
        let (labels, counter) = (style.labels.clone(), counter.to_owned());
        let mut layout = Self {
            sheet,
            side,
            lined: false,
            sliced,
            font,
            labels,
            counter,
            cubes: Vec::new(),
            hexagons: Vec::new(),
            has_polygons: format == Format::Svg && style.colour_by.is_none(),
            format,
            palette: Palette::default(),
            state_indices: Vec::new(),
        };
        if layout.has_text() {
            layout.make_room_for_text(subjects, style);
        }
        layout.lined = style.lines && layout.sheet.scale() == 0 && layout.side >= SMALLEST_LINED_CELL;
        layout
    }

    fn has_text(&self) -> bool {
        !self.counter.is_empty() || self.labels.iter().any(|label| !label.is_empty())
    }

    /// The squares that the text takes, if they have this side.
    fn room(&self, side: usize) -> Room {
        let width = self.labels.iter().map(|label| self.font.width_of(label)).max().unwrap_or(0);
        let lines = self.labels.iter().map(|label| label.lines().count()).max().unwrap_or(0);
        let squares = |pixels: usize| if pixels == 0 { 0 } else { (pixels + 2 * TEXT_MARGIN).div_ceil(side) };
        Room {
            label_width: squares(width),
            label_height: squares(lines * self.font.height()),
            counter_width: squares(self.font.width_of(&self.counter)),
            counter_height: squares(self.counter.lines().count() * self.font.height()),
        }
    }

    /// Lays the sheet out again, and changes the side of a square if the style leaves that open.
    fn make_room_for_text(&mut self, subjects: &[Subject], style: &Style) {
        let scale = self.sheet.scale();
        let sheet_at = |side| Sheet::new(subjects, scale, style.columns, self.room(side));
        let mut side = self.side;
        match style.sizing {
            // The cells may as well use the width that their labels take.
            Sizing::Automatic if scale == 0 => {
                let filling = self.room(1).label_width / self.sheet.panel_width;
                side = side.max(filling.min(LARGEST_AUTOMATIC_CELL));
            }
            // The cells give way to the text, unless they would lose more than half their size.
            Sizing::LongerSide(pixels) => {
                while side > 0 && pixels / sheet_at(side).longer_side() < side {
                    side = pixels / sheet_at(side).longer_side();
                }
                if 2 * side < self.side {
                    side = self.side;
                }
            }
            _ => {}
        }
        self.sheet = sheet_at(side);
        self.side = side;
    }

    fn check_size(&self, options: &Options) -> Result<()> {
        let (columns, rows, format) = (self.sheet.columns, self.sheet.rows, self.format);
        let (width, height) = (columns.saturating_mul(self.side), rows.saturating_mul(self.side));
        let (squares, pixels) = (columns as u128 * rows as u128, width as u128 * height as u128);
        let picture = match width.max(height) {
            usize::MAX => "the picture".to_owned(),
            _ => format!("a picture {width} pixels wide and {height} high"),
        };
        let longest = match format {
            Format::Gif => MAX_GIF_SIDE,
            Format::Webp => MAX_WEBP_SIDE,
            Format::Mp4 | Format::Webm => MAX_VIDEO_SIDE,
            _ => MAX_SIDE,
        };
        let limit = match format {
            _ if width.max(height) > longest => format!("{longest} pixels a side"),
            Format::Svg | Format::Html if squares > MAX_SVG_SQUARES => format!("{MAX_SVG_SQUARES} cells"),
            Format::Png | Format::Gif | Format::Apng if pixels > MAX_PIXELS => format!("{MAX_PIXELS} pixels"),
            // Beside the canvas and a panel's shades, these keep the last canvas, and a frame's pixels twice over.
            Format::Gif | Format::Apng => return options.check_memory(4 * squares + 2 * pixels, picture),
            _ => return options.check_memory(2 * squares, picture),
        };
        let format = format.to_string().to_uppercase();
        let advice = "use smaller cells or a smaller window";
        Err(Error::too_large(format!("{picture} is too large for {format}, whose limit is {limit}: {advice}")))
    }

    /// Whether each square of the canvas is one cell.
    pub(crate) fn has_square_cells(&self) -> bool {
        self.sheet.scale() == 0 && self.cubes.is_empty() && self.hexagons.is_empty()
    }

    /// What a picture of these universes says of itself.
    pub(crate) fn legend(&self, universes: &[Universe], style: &Style) -> Legend {
        let indices = match &self.state_indices[0][..] {
            [] => &[palette::DEAD, palette::LIVE],
            indices => indices,
        };
        let colours = indices.iter().map(|&index| self.palette.0[usize::from(index)]);
        let colours: Vec<_> = colours.map(|Colour(red, green, blue)| [red, green, blue]).collect();
        let are_distinct = (1..colours.len()).all(|state| !colours[..state].contains(&colours[state]));
        let is_one_panel = universes.len() == 1 && !self.sliced[0] && !self.has_text();
        let legend = Legend { cell_size: Some(self.side), ..Legend::default() };
        let shows_each_cell = self.has_square_cells() || !self.hexagons.is_empty();
        if !is_one_panel || !are_distinct || !shows_each_cell || style.colour_by.is_some() {
            return legend;
        }
        // A picture opens with two axes, on which the rule of a single row would mean something else.
        let rule = Some(universes[0].rule()).filter(|_| universes[0].size().is_none_or(|size| size.len() == 2));
        let table = rule.filter(|rule| !rule.is_known_anywhere()).map(Rule::definition).unwrap_or_default();
        let edges = rule.map(|_| universes[0].topology()).filter(|topology| matches!(topology, Topology::PerAxis(_)));
        Legend {
            colours,
            rule: rule.map(Rule::to_string),
            edges: edges.map(|edges| edges.to_string()),
            hexagons: self.hexagons.first().map(Honeycomb::measures),
            table,
            ..legend
        }
    }

    fn choose_colours(&mut self, subjects: &[Subject], style: &Style) {
        let is_default = style.has_default_colours();
        let (dead, live) = match subjects.iter().find_map(|subject| subject.colours.first()) {
            Some(&dead) if is_default => (dead, dead.opposite()),
            _ => (style.dead, style.live),
        };
        let mut palette = Palette::new(dead, live, self.sheet.scale());
        if self.has_text() {
            palette.add_text();
        }
        if let Some(by) = style.colour_by {
            palette.add_tints(by);
        }
        if style.cubes {
            palette.add_cubes();
        }
        for subject in subjects {
            let index = |(state, &colour)| match state {
                0 => palette::DEAD,
                1 if !is_default => palette::LIVE,
                _ => palette.add_state(colour),
            };
            self.state_indices.push(subject.colours.iter().enumerate().map(index).collect());
        }
        self.palette = palette;
    }

    /// A canvas that is all gap and labels until the subjects are drawn on it.
    pub(crate) fn blank_canvas(&self) -> Canvas {
        let Self { sheet: Sheet { columns, rows, .. }, side, lined, .. } = *self;
        let indices = vec![palette::LINE; columns * rows];
        Canvas { columns, rows, indices, side, lined, texts: self.placed_labels(), ..Canvas::default() }
    }

    /// A text at the foot of the picture, which is no longer than the layout was told.
    pub(crate) fn placed_counter(&self, line: String) -> Text {
        Text { left: TEXT_MARGIN, top: self.sheet.foot() * self.side + TEXT_MARGIN, font: self.font, line }
    }

    /// Each line of each label, centred under the first panel of its subject.
    fn placed_labels(&self) -> Vec<Text> {
        let mut texts = Vec::new();
        for (label, (_, slot)) in self.labels.iter().zip(&self.sheet.views) {
            let (column, row) = self.sheet.label_corner(*slot);
            for (index, line) in label.lines().enumerate() {
                let spare = self.sheet.slot_width() * self.side - self.font.width_of(line);
                let left = column * self.side + spare / 2;
                let top = row * self.side + TEXT_MARGIN + index * self.font.height();
                texts.push(Text { left, top, font: self.font, line: line.to_owned() });
            }
        }
        texts.sort_by_key(|text| text.top);
        texts
    }

    /// Draws the panels of the subject with this index.
    pub(crate) fn draw(&self, canvas: &mut Canvas, subject: usize, universe: &Universe) {
        match universe {
            Universe::Grid(grid) if !self.cubes.is_empty() => self.draw_cubes(canvas, subject, grid),
            Universe::Grid(grid) if grid.size().len() > 2 => {
                let blank = Grid::new(&slice_size(grid.size()))
                    .and_then(|slice| slice.with_rule(Rule::with_room_for(grid.rule().states())))
                    .expect("a slice is no larger than its grid");
                let cells = blank.bits().len();
                for index in 0..grid.bits().len() / cells {
                    let mut slice = blank.clone();
                    slice.copy_from(0, grid, index * cells, cells);
                    self.draw_panel(canvas, subject, index, &slice.into());
                }
            }
            _ if !self.hexagons.is_empty() => self.draw_hexagons(canvas, subject, universe),
            _ => self.draw_panel(canvas, subject, 0, universe),
        }
    }

    /// Paints a subject's only panel in the colour of dead cells, and says where it is.
    fn clear_panel(&self, canvas: &mut Canvas, subject: usize) -> Area {
        let (_, area) = self.sheet.panel(subject, 0);
        for span in canvas.area().rows_of(area) {
            canvas.indices[span].fill(palette::DEAD);
        }
        area
    }

    fn draw_cubes(&self, canvas: &mut Canvas, subject: usize, grid: &Grid) {
        let area = self.clear_panel(canvas, subject);
        self.cubes[subject].each_face(grid, Point(area.left, area.top), |face| {
            if self.has_polygons {
                canvas.polygons.push(face.into())
            } else {
                face.fill(&mut canvas.indices, canvas.columns)
            }
        });
    }

    fn draw_hexagons(&self, canvas: &mut Canvas, subject: usize, cells: &Universe) {
        let comb = &self.hexagons[subject];
        let indices: Vec<u8> = match &self.state_indices[subject][..] {
            [] => cells.shades(&comb.view).into_iter().map(palette::index).collect(),
            indices => cells.states_in(&comb.view).into_iter().map(|state| indices[usize::from(state)]).collect(),
        };
        if self.has_polygons {
            let area = self.clear_panel(canvas, subject);
            comb.add_polygons(canvas, area, &indices);
        } else {
            comb.paint(canvas, self.sheet.panel(subject, 0).1, &indices);
        }
    }

    /// As [`Layout::draw`], but without a snapshot of the cells where the engine can shade them itself.
    /// It draws only where there are live cells or were last time, which `lit` remembers, and says
    /// where on the canvas that is.
    pub(crate) fn draw_running(
        &self,
        canvas: &mut Canvas,
        subject: usize,
        simulation: &Simulation,
        lit: &mut Option<Area>,
    ) -> Result<Area> {
        if self.sliced[subject] || !self.cubes.is_empty() || !self.hexagons.is_empty() {
            self.draw(canvas, subject, &simulation.universe()?);
            return Ok(canvas.area());
        }
        let (view, panel) = self.sheet.panel(subject, 0);
        let live = match simulation.engine() {
            // A grid's picture does not grow with the run, and finding its live cells costs as much as drawing.
            Engine::Dense => view.area(),
            _ => simulation.bounding_box()?.map(|cells| view.showing(&cells)).unwrap_or_default(),
        };
        let part = live.union(lit.take().unwrap_or_else(|| view.area()));
        *lit = Some(live);
        if part.is_empty() {
            return Ok(part);
        }
        let (view, placed) = (view.part(part), part.moved((panel.left, panel.top)));
        match &self.state_indices[subject][..] {
            [] => paint(canvas, placed, &simulation.shades(&view)?, palette::index),
            indices => paint(canvas, placed, &simulation.states_in(&view)?, |state| indices[usize::from(state)]),
        }
        Ok(placed)
    }

    /// Draws one of a subject's panels, which shows these cells.
    fn draw_panel(&self, canvas: &mut Canvas, subject: usize, panel: usize, cells: &Universe) {
        let (view, area) = self.sheet.panel(subject, panel);
        match &self.state_indices[subject][..] {
            [] => paint(canvas, area, &cells.shades(view), palette::index),
            indices => paint(canvas, area, &cells.states_in(view), |state| indices[usize::from(state)]),
        }
    }
}

fn paint(canvas: &mut Canvas, area: Area, pixels: &[u8], index_of: impl Fn(u8) -> u8) {
    for (row, pixels) in canvas.area().rows_of(area).zip(pixels.chunks_exact(area.width as usize)) {
        for (index, &pixel) in canvas.indices[row].iter_mut().zip(pixels) {
            *index = index_of(pixel);
        }
    }
}
