//! Run-length encoding, the usual way to share a pattern.

use std::io::Write;

use num_bigint::BigInt;
use num_traits::Zero;

use super::rle_lines::{assignments, header_in, is_finished_data, length, resembles_data, rule_in, split_off_data};
use super::runs::{self, End};
use super::sinks::{GridSink, read_on_plane};
use super::{attached, run_writer, script};
use crate::io::draft::coordinates;
use crate::io::{Document, Draft, Overrides, Text, hash_line, suffix};
use crate::model::pattern::band::Band;
use crate::model::{Rect, Topology};
use crate::runtime::{Error, Options, Result, expected};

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
        let Some(space) = draft.space.filter(|space| space.topology != Topology::Plane) else {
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

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    attached::seek(text, draft)?;
    let header = Header::read(text, draft)?;
    text.put_back(&header.data);
    let [x, y] = header.corner(draft);
    let end;
    if let Some(size @ [rows, columns]) = draft.own_grid().filter(|_| draft.rule.is_two_state()) {
        let mut sink = GridSink::<false>::new(&size, [x + columns / 2, y + rows / 2, BigInt::ZERO], draft.options)?;
        end = runs::read(text, draft, &mut sink)?;
        draft.document.universe = sink.grid.into();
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
    run_writer::write(universe, out, options)?;
    attached::write(universe.rule(), "", out)
}
