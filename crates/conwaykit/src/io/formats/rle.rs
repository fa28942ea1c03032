//! Run-length encoding, the usual way to share a pattern.

use std::io::Write;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::attached;
use super::rle_lines::{assignments, header_in, is_finished_data, length, resembles_data, rule_in, split_off_data};
use super::runs::{self, End, Sheet};
use super::script;
use crate::io::container::text::{Text, hash_line};
use crate::io::document::Document;
use crate::io::draft::{Draft, coordinates, expected};
use crate::io::overrides::Overrides;
use crate::io::suffix;
use crate::model::grid::bits;
use crate::model::grid::bits::Bits;
use crate::model::pattern::band::Band;
use crate::model::pattern::{Canvas, Run, StateCanvas, state_runs};
use crate::model::{Grid, Pattern, Rect, Rule, Universe};
use crate::runtime::{Error, Options, Result};

#[derive(Default)]
struct Header {
    size: Option<[u64; 2]>,
    /// Golly's position, and the older one.
    position: Option<[BigInt; 2]>,
    offset: Option<[BigInt; 2]>,
    /// The header's rule, and that of a `#r` line.
    rule: Option<String>,
    old_rule: Option<String>,
    /// Data that stands on the header's own line.
    data: String,
}

impl Header {
    fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<Self> {
        let mut header = Self::default();
        let lines = text.head().lines();
        let has_header = lines.filter(|line| !line.trim_start().starts_with('#')).find_map(|line| {
            if header_in(&line).is_some() { Some(true) } else { is_finished_data(&line).then_some(false) }
        });
        while let Some(line) = text.peek_line()? {
            if has_header != Some(true) && hash_line(&line).is_none() && resembles_data(&line) {
                break;
            }
            let Some(line) = text.line()? else { break };
            if let Some(settings) = line.trim_start().strip_prefix("#CXRLE") {
                line.take();
                header.read_extension(settings, draft)?;
            } else if let Some((kind, rest)) = hash_line(&line) {
                line.take();
                match (kind, coordinates(rest)) {
                    ('P' | 'R', Ok(offset)) => header.offset = Some(offset),
                    ('r', _) => header.old_rule = Some(rest.to_owned()),
                    ('R', _) if Overrides::default().with_rule_text(rest).is_ok() => {
                        header.old_rule = Some(rest.to_owned())
                    }
                    _ => draft.annotate(kind, rest)?,
                }
            } else if let Some(fields) = header_in(&line) {
                line.take_header();
                header.read_fields(fields)?;
                break;
            }
        }
        header.read_stray_rule(text)?;
        if let Some(rule) = header.rule.as_ref().or(header.old_rule.as_ref()) {
            draft.set_rule(rule, 2)?;
            draft.rule.is_at(text.line_number());
        }
        while header.data.is_empty() && text.peek_line()?.is_some_and(|line| line.trim_start().starts_with("#C ")) {
            let Some(line) = text.line()? else { break };
            draft.annotate('C', &line.take().trim_start()["#C".len()..])?;
        }
        Ok(header)
    }

    fn read_extension(&mut self, settings: &str, draft: &mut Draft<'_>) -> Result<()> {
        for (key, value) in assignments(settings) {
            match key.as_str() {
                "pos" => self.position = Some(coordinates(value)?),
                "gen" => draft.set_generation(value)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn read_fields(&mut self, line: &str) -> Result<()> {
        let (fields, data) = split_off_data(line.trim_end_matches('"'));
        self.data = data.to_owned();
        let lower_case = fields.to_ascii_lowercase();
        let (sizes, rule) = fields.split_at(lower_case.find("rule").unwrap_or(fields.len()));
        self.rule = rule_in(rule).map(str::to_owned);
        let mut size = [0; 2];
        for (key, value) in assignments(sizes) {
            match key.as_str() {
                // A size that has overflowed in the program that wrote it says nothing.
                "x" | "y" if value.strip_prefix('-').is_some_and(|digits| length(digits).is_ok()) => {}
                "x" => size[0] = length(value)?,
                "y" => size[1] = length(value)?,
                "h" | "v" => {}
                _ => return Err(expected("x, y or rule", &key)),
            }
        }
        self.size = Some(size);
        Ok(())
    }

    /// A mail program may have wrapped the header before its rule.
    fn read_stray_rule(&mut self, text: &mut Text<'_>) -> Result<()> {
        if self.rule.is_none()
            && text.peek_line()?.is_some_and(|line| rule_in(line.trim()).is_some())
            && let Some(line) = text.line()?
        {
            self.rule = rule_in(line.take().trim()).map(str::to_owned);
        }
        Ok(())
    }

    /// Where the data starts. On a grid Golly centres the header's rectangle, if that fits.
    fn corner(&self, draft: &Draft<'_>) -> [BigInt; 2] {
        let Some(space) = draft.space.filter(|space| space.topology != crate::model::topology::Topology::Plane) else {
            return self.position.clone().or(self.offset.clone()).unwrap_or_default();
        };
        let mut room = space.size.map_or([0; 2], |[rows, columns]| [columns as u64, rows as u64]);
        if let Some(band) = Band::of(space.topology) {
            room[band.axis] = band.across as u64;
        }
        let fits = |size: &[u64; 2]| (0..2).all(|axis| size[axis] > 0 && (room[axis] == 0 || size[axis] <= room[axis]));
        self.position
            .clone()
            .unwrap_or_else(|| self.size.filter(fits).unwrap_or(room).map(|side| -BigInt::from(side / 2)))
    }
}

impl Sheet for Canvas {
    #[inline]
    fn add_bits(&mut self, [x, y, _]: [u64; 3], bits: u64) -> Result<()> {
        self.add_bits(x as i64, y as i64, bits)
    }

    fn add_run(&mut self, [x, y, _]: [u64; 3], length: u64) -> Result<()> {
        self.add_run(x as i64, y as i64, length)
    }
}

impl Sheet for StateCanvas {
    #[inline]
    fn add_bits(&mut self, place: [u64; 3], bits: u64) -> Result<()> {
        Sheet::add_bits(self.live(), place, bits)
    }

    fn add_run(&mut self, place: [u64; 3], length: u64) -> Result<()> {
        Sheet::add_run(self.live(), place, length)
    }

    fn add_states(&mut self, [x, y, _]: [u64; 3], length: u64, state: u8) -> Result<()> {
        self.add_run(x as i64, y as i64, length, state)
    }
}

/// Reads data onto the plane, from the origin.
pub(crate) fn read_on_plane(text: &mut Text<'_>, draft: &Draft<'_>) -> Result<(Pattern, End)> {
    if draft.rule.is_two_state() {
        let mut canvas = Canvas::new(draft.options);
        let end = runs::read(text, draft, &mut canvas)?;
        return Ok((canvas.finish()?, end));
    }
    let mut canvas = StateCanvas::new(draft.options);
    let end = runs::read(text, draft, &mut canvas)?;
    Ok((canvas.finish()?, end))
}

/// A grid that data is drawn on directly, from `corner`. Only a cube has layers.
pub(crate) struct GridSheet<const HAS_LAYERS: bool> {
    pub(crate) grid: Grid,
    /// The columns, rows and layers.
    extents: [i128; 3],
    corner: [i128; 3],
}

impl<const HAS_LAYERS: bool> GridSheet<HAS_LAYERS> {
    pub(crate) fn new(size: &[usize], corner: [BigInt; 3], options: &Options) -> Result<Self> {
        crate::model::grid::check_size(size, options)?;
        let extents = [0, 1, 2].map(|back| size.iter().rev().nth(back).map_or(1, |&extent| extent as i128));
        let corner = corner.map(|at| at.to_i64().map_or(i128::MAX / 2, i128::from));
        Ok(Self { grid: Grid::new(size)?, extents, corner })
    }

    /// The grid's index for the first of some cells in a row.
    #[inline]
    fn index(&self, place: [u64; 3], length: u64) -> Result<usize> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.corner[axis] + i128::from(place[axis]));
        let [columns, rows, layers] = self.extents;
        if x < 0 || x + i128::from(length) > columns || !(0..rows).contains(&y) || !(0..layers).contains(&z) {
            let size = crate::model::grid::size_text(self.grid.size());
            return Err(Error::invalid(format!(
                "there are live cells outside the file's own grid of {size} (rows first)"
            )));
        }
        Ok(((z * rows + y) * columns + x) as usize)
    }
}

impl<const HAS_LAYERS: bool> Sheet for GridSheet<HAS_LAYERS> {
    const HAS_LAYERS: bool = HAS_LAYERS;

    #[inline]
    fn add_bits(&mut self, [x, y, z]: [u64; 3], cells: u64) -> Result<()> {
        let (skipped, length) = (cells.trailing_zeros(), cells.ilog2() + 1 - cells.trailing_zeros());
        let index = self.index([x + u64::from(skipped), y, z], length.into())?;
        bits::write(self.grid.bits_mut().words_mut(), index, length as usize, cells >> skipped);
        Ok(())
    }

    fn add_run(&mut self, place: [u64; 3], length: u64) -> Result<()> {
        let index = self.index(place, length)?;
        bits::fill(self.grid.bits_mut().words_mut(), index..index + length as usize, true);
        Ok(())
    }
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    attached::seek(text, draft)?;
    let header = Header::read(text, draft)?;
    text.put_back(&header.data);
    let [x, y] = header.corner(draft);
    let end;
    if let Some(size @ [rows, columns]) = draft.own_grid().filter(|_| draft.rule.is_two_state()) {
        let mut sheet = GridSheet::<false>::new(&size, [x + columns / 2, y + rows / 2, BigInt::ZERO], draft.options)?;
        end = runs::read(text, draft, &mut sheet)?;
        draft.document.universe = sheet.grid.into();
    } else {
        let cells;
        (cells, end) = read_on_plane(text, draft)?;
        draft.frame = header.size.map(|[width, height]| Rect::new(x.clone(), y.clone(), width, height));
        draft.document.universe = cells.shift(x, y).into();
    }
    check_end(&end, header.size, draft)?;
    if end.is_marked {
        text.refill()?;
        script::check(text.head().lines().take_while(|line| header_in(line).is_none()), draft)?;
        read_afterword(text, draft)?;
        attached::read(text, draft)?;
    } else if draft.promises_table {
        draft.cut_off("it ends before its rule table")?;
    }
    Ok(())
}

/// Refuses data that only happens to parse, or that stops short of the header's size.
fn check_end(end: &End, size: Option<[u64; 2]>, draft: &mut Draft<'_>) -> Result<()> {
    end.check_last_run(draft)?;
    let ([x, y, _], height) = (end.place, size.map(|[_, height]| height));
    let is_plain = match height {
        Some(height) => y <= height.max(1),
        None => end.is_marked && (y <= 1 || x > 0),
    };
    if (end.has_stray_count || !is_plain) && draft.document.universe.population().is_zero() {
        return Err(Error::invalid("as RLE this has no live cell: a number in RLE counts the b or o after it"));
    }
    let rows = y + u64::from(x > 0);
    match height {
        _ if end.is_marked || end.has_stray_count => {}
        Some(_) if rows == 0 => draft.cut_off("it has a header but no data")?,
        Some(height) if rows < height => {
            draft.cut_off(format_args!("it has no closing !, and only {rows} of its header's {height} rows"))?;
        }
        _ => {}
    }
    Ok(())
}

/// Keeps the comments that follow the `!`, unless they belong to a second pattern.
fn read_afterword(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    // The first line is the rest of the one with the `!`.
    let mut comments = Vec::new();
    for (index, line) in text.head().lines().enumerate() {
        match hash_line(&line) {
            Some(('C' | 'c' | 'D', comment)) if !line.starts_with("#CXRLE") => comments.push(comment.to_owned()),
            Some(_) => break,
            None if header_in(&line).is_some() => return Ok(()),
            None if index == 0 || line.is_empty() => {}
            None => break,
        }
    }
    comments.iter().try_for_each(|comment| draft.annotate('C', comment))
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let universe = &document.universe;
    let Rect { x, y, width, height } = universe.frame();
    write!(out, "#CXRLE Pos={x},{y}")?;
    if !universe.generation().is_zero() {
        write!(out, " Gen={}", universe.generation())?;
    }
    writeln!(out)?;
    document.write_about(out, ["#N ", "#O ", "#C "])?;
    attached::announce(universe.rule(), out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}{}", universe.rule(), suffix::spell(universe))?;
    match universe {
        Universe::Grid(grid) if grid.rule().states() == 2 => write_grid(grid, out, options)?,
        Universe::Grid(grid) => {
            let planes = grid.planes().map(|plane| runs_of(plane, grid.size()[1])).collect();
            write_runs(state_runs(planes), grid.rule(), out, options)?;
        }
        Universe::Pattern(pattern) => {
            let pattern = pattern.clone().with_topology(crate::model::topology::Topology::Plane)?.shift(-x, -y);
            if pattern.rule().states() == 2 {
                write_runs(pattern.runs()?.map(|run| (run, 1)), pattern.rule(), out, options)?;
            } else {
                write_runs(pattern.state_runs()?, pattern.rule(), out, options)?;
            }
        }
    }
    attached::write(universe.rule(), "", out)
}

/// The runs of one plane of a 2-D grid.
fn runs_of(plane: &Bits, columns: usize) -> impl Iterator<Item = Run> {
    (0..).zip((0..plane.len()).step_by(columns)).flat_map(move |(y, start)| {
        plane.runs(start..start + columns).map(move |run| Run {
            x: (run.start - start) as i64,
            y,
            length: run.len() as u64,
        })
    })
}

fn write_runs(
    runs: impl Iterator<Item = (Run, u8)>,
    rule: &Rule,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let mut writer = runs::Writer::new(out, rule, options);
    for (run, state) in runs {
        writer.add([run.x as u64, run.y as u64, 0], run.length, state)?;
    }
    writer.finish()
}

/// The data of a two-state grid with two axes or three.
pub(crate) fn write_grid(grid: &Grid, out: &mut dyn Write, options: &Options) -> Result<()> {
    let (size, cells) = (grid.size(), grid.bits());
    let (rows, columns) = (size[size.len() - 2], size[size.len() - 1]);
    let mut writer = runs::Writer::new(out, grid.rule(), options);
    for (row, start) in (0..cells.len()).step_by(columns).enumerate() {
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        for run in cells.runs(start..start + columns) {
            writer.add([run.start - start, row % rows, row / rows].map(|at| at as u64), run.len() as u64, 1)?;
        }
    }
    writer.finish()
}
