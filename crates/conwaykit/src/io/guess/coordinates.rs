//! Lists of the x and y of each live cell, perhaps under a heading and with a remark after each.

use std::collections::HashSet;

use super::{sizes, table};
use crate::io::container::fields::{
    DELIMITERS, could_be_pair, delimiter_in, integer_in, is_spreadsheet_error, list_fields, number_in, pair_in,
};
use crate::io::draft::near_coordinates;
use crate::io::formats::life;
use crate::io::{Draft, Head, Text, hash_line};
use crate::model::pattern::StateCanvas;
use crate::runtime::{Error, NoteKind, Result, expected};

/// The readings of two columns of 0 and 1.
pub(super) const TABLE_OR_COORDINATES: &[&str] = &["table", "coordinates"];

/// The names of columns that say nothing of where a cell is, or of its state.
const REMARKS: [&str; 9] =
    ["note", "notes", "comment", "comments", "remark", "remarks", "description", "label", "name"];

/// So many fields of a line, and the rest of it.
fn split_fields(line: &str, count: usize) -> (&str, &str) {
    let is_gap = |c: char| c == ' ' || DELIMITERS.contains(&c);
    let mut rest = line;
    for _ in 0..count {
        rest = rest.trim_start_matches(is_gap).trim_start_matches(|c| !is_gap(c));
    }
    line.split_at(line.len() - rest.len())
}

/// The line up to any remark that follows so many fields. A word that could be a cell's state is no remark.
fn without_remark(line: &str, count: usize) -> &str {
    const STATES: [&str; 5] = ["dead", "died", "empty", "off", "no"];
    let (fields, rest) = split_fields(line, count);
    let remark = rest.trim_matches(|c: char| !c.is_alphanumeric());
    let word = remark.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_state = remark.len() < 2 || STATES.iter().any(|state| state.eq_ignore_ascii_case(remark));
    if is_state || !word.starts_with(char::is_alphabetic) || number_in(word).is_some() { line } else { fields }
}

/// The x and y with which a line starts, if nothing but a remark follows them.
pub(super) fn place_in(line: &str) -> Option<[i64; 2]> {
    pair_in(line).or_else(|| pair_in(without_remark(line, 2)))
}

/// Which fields hold what, as a heading such as `x,y` or `row col alive` says.
#[derive(Clone, Copy)]
struct Columns {
    x: usize,
    y: usize,
    state: Option<usize>,
    /// The columns before any remarks.
    count: usize,
    has_depth: bool,
    rest: Rest,
}

/// What may follow the numbers on a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Nothing,
    /// Words, unless they could give a state.
    Words,
    /// Anything, as the heading calls it a remark.
    Remarks,
}

impl Columns {
    fn named_in(line: &str) -> Option<Self> {
        let names = list_fields(line.trim_start().trim_start_matches('#'));
        let find = |wanted: &[&str]| {
            let is_wanted = |name: &str| wanted.iter().any(|wanted| name.eq_ignore_ascii_case(wanted));
            names.iter().position(|name| is_wanted(name))
        };
        let (x, y) = (find(&["x", "col", "column"])?, find(&["y", "row"])?);
        let (state, depth) = (find(&["state", "alive", "live", "value"]), find(&["z", "layer"]));
        let label = find(&["", "id", "index", "cell", "n"]).or(find(&REMARKS).filter(|&column| column == 0));
        let known = [Some(x), Some(y), state, depth, label].into_iter().flatten();
        let count = known.clone().count();
        // A sentence too may start with x and y.
        let is_heading = known.max() == Some(count - 1) && (names.len() <= count + 1 || delimiter_in(line).is_some());
        let is_remark = |name: &&str| REMARKS.iter().any(|remark| remark.eq_ignore_ascii_case(name));
        let rest = match names.get(count..).unwrap_or_default() {
            [] => Rest::Nothing,
            others if others.iter().all(is_remark) => Rest::Remarks,
            _ => Rest::Words,
        };
        is_heading.then_some(Self { x, y, state, count, has_depth: depth.is_some(), rest })
    }

    /// Those of a list with no heading. One pair with words after it is more likely prose than a cell.
    fn unnamed(head: Head<'_>) -> Self {
        let mut remarked = head.lines().take(1000).filter(|line| pair_in(line).is_none() && place_in(line).is_some());
        let has_column =
            remarked.next().is_some_and(|line| delimiter_in(&line).is_some() && list_fields(&line).len() > 2);
        let rest = if has_column || remarked.next().is_some() { Rest::Words } else { Rest::Nothing };
        Self { x: 0, y: 1, state: None, count: 2, has_depth: false, rest }
    }

    /// The place and the state of a line's cell.
    fn cell_in(self, line: &str, states: u32) -> Result<([i64; 2], i64)> {
        if self.has_depth {
            return Err(Error::unsupported("a list of coordinates has 2 axes: for more, use nested lists or .npy"));
        }
        let numbers = match self.rest {
            Rest::Remarks => split_fields(line, self.count).0,
            // Under a rule of many states, any word may name one.
            Rest::Words if states == 2 || self.state.is_some() => without_remark(line, self.count),
            _ => line,
        };
        if self.count == 2 {
            let pair = pair_in(numbers).map_or_else(|| near_coordinates(line), Ok)?;
            return Ok(([pair[self.x], pair[self.y]], 1));
        }
        let (fields, malformed) = (list_fields(numbers), || expected(&format!("{} whole numbers", self.count), line));
        if fields.len() != self.count {
            return Err(malformed());
        }
        let number = |column: usize| integer_in(fields[column]).ok_or_else(malformed);
        Ok(([number(self.x)?, number(self.y)?], self.state.map_or(Ok(1), number)?))
    }
}

/// Whether the line heads a list of coordinates.
pub(super) fn is_heading(line: &str) -> bool {
    line.len() < 100 && Columns::named_in(line).is_some_and(|columns| !columns.has_depth)
}

/// Whether two columns of numbers are coordinates, and not the cells of a table under a rule of so many states.
pub(super) fn are_in(head: Head<'_>, states: u32) -> Result<bool> {
    let (mut pairs, mut others) = (Vec::new(), 0);
    for line in head.lines() {
        if !table::is_row(&line) && is_heading(&line) && pairs.is_empty() && others == 0 {
            // A table too may call its columns x and y, but a list has no cell twice.
            let pairs: Vec<_> = head.lines().filter_map(|line| pair_in(&line)).take(5).collect();
            return Ok(!are_cells(&pairs) || !has_twins(&pairs));
        }
        match place_in(&line) {
            Some(pair) => pairs.push(pair),
            None if !table::is_row(&line) => {}
            None if pairs.is_empty() && others < sizes::MOST && sizes::numbers_in(&line).is_some() => {}
            None => others += 1,
        }
        if pairs.len() + others == 1000 {
            break;
        }
    }
    if pairs.len() <= others {
        return Ok(false);
    }
    if Columns::unnamed(head).rest == Rest::Words && !has_twins(&pairs) {
        return Ok(true);
    }
    if are_cells(&pairs) || are_states(&pairs, states)? {
        return Ok(false);
    }
    let (first, rest) = (pairs[0], &pairs[1..]);
    let height = rest.len() as i64;
    if (first == [height, 2] || first == [2, height]) && are_cells(rest) && !has_twins(rest) {
        let cause = "this may be a table under its size, or a list of coordinates: name the format";
        return Err(Error::ambiguous(cause, TABLE_OR_COORDINATES));
    }
    let cells: Vec<_> = pairs.iter().copied().filter(|&pair| are_cells(&[pair])).collect();
    Ok(2 * cells.len() <= pairs.len() || !has_twins(&cells))
}

/// Whether the numbers could all be dead and live cells: 0 and 1, or 0 and 255.
pub(super) fn are_cells(pairs: &[[i64; 2]]) -> bool {
    [1, 255].iter().any(|live| pairs.as_flattened().iter().all(|number| *number == 0 || number == live))
}

/// Whether pairs are rows of states. If they could be, and none is there twice, they have two readings.
pub(super) fn are_states(pairs: &[[i64; 2]], states: u32) -> Result<bool> {
    let could_be = pairs.as_flattened().iter().all(|number| (0..states.into()).contains(number));
    if could_be && !has_twins(pairs) {
        let cause = "these pairs may be rows of states, or coordinates: name the format";
        return Err(Error::ambiguous(cause, TABLE_OR_COORDINATES));
    }
    Ok(could_be)
}

pub(super) fn has_twins(pairs: &[[i64; 2]]) -> bool {
    let mut seen = HashSet::new();
    !pairs.iter().all(|pair| seen.insert(pair))
}

/// The last of the lines that give sizes above a list: the number of its cells, or a grid that has room for them,
/// as in `10 x 10`. Pairs may stand above it only if it counts the pairs below it.
fn end_of_sizes(head: Head<'_>) -> usize {
    let (mut end, mut has_pairs, mut largest) = (0, false, 0);
    let lines = (1..).zip(head.lines()).filter(|(_, line)| hash_line(line).is_none() && could_be_pair(line));
    for (number, line) in lines.take(sizes::MOST + 1) {
        if place_in(&line).is_some() {
            has_pairs = true;
        } else if let Some(numbers) = sizes::numbers_in(&line) {
            let below: Vec<_> = head.lines().skip(number).filter_map(|line| place_in(&line)).collect();
            largest = numbers.iter().copied().fold(largest, u64::max);
            let has_room = below.as_flattened().iter().all(|at| at.unsigned_abs() <= largest);
            // After a delimiter, a y is missing.
            let is_size = has_room && !has_pairs && !line.ends_with(DELIMITERS);
            if is_size || numbers == [below.len() as u64] {
                end = number;
            }
        }
    }
    end
}

/// Watches for a first pair that is really a size, and a last one that only marks the end.
#[derive(Default)]
struct Ends {
    first: Option<([i64; 2], usize)>,
    last: Option<([i64; 2], usize)>,
    count: usize,
    /// Whether another cell lies as far right, or as far down, as the first.
    others_reach_first: bool,
    negatives: usize,
}

impl Ends {
    fn add(&mut self, [x, y]: [i64; 2], number: usize) {
        if let Some(([first_x, first_y], _)) = self.first {
            self.others_reach_first |= x >= first_x || y >= first_y;
        }
        self.first.get_or_insert(([x, y], number));
        self.last = Some(([x, y], number));
        self.count += 1;
        self.negatives += usize::from(x < 0 || y < 0);
    }

    fn check(&self, has_sizes: bool) -> Result<()> {
        let (meaning, line) = match (self.first, self.last) {
            _ if self.count < 4 => return Ok(()),
            (Some((_, line)), _) if !has_sizes && !self.others_reach_first && self.negatives == 0 => {
                ("the size of a grid", line)
            }
            (_, Some(([-1, -1], line))) if self.negatives == 1 => ("a mark for the end", line),
            _ => return Ok(()),
        };
        let cause = format!("this may be {meaning}, or a cell: remove the line, or name the format as coordinates");
        Err(Error::ambiguous(cause, &["coordinates"]).at_line(line))
    }
}

/// Draws a cell whose state a list gives.
pub(super) fn draw_cell(canvas: &mut StateCanvas, [x, y]: [i64; 2], state: i64, states: u32) -> Result<()> {
    match u8::try_from(state) {
        Ok(0) => Ok(()),
        Ok(1) => canvas.live().add_bits(x, y, 1),
        Ok(state) if u32::from(state) < states => canvas.add_run(x, y, 1, state),
        _ => Err(table::not_a_state(format_args!("at {x},{y}"), state, [0.0, 1.0], states)),
    }
}

/// Whether the line has no fields, or only underlines a heading.
fn is_blank(line: &str) -> bool {
    let is_rule = line.contains("---") || line.contains("===");
    line.chars().all(|c| c == ' ' || DELIMITERS.contains(&c) || (is_rule && "-=+:".contains(c)))
}

pub(super) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut ends, mut corner) = (StateCanvas::new(draft.options), Ends::default(), [0; 2]);
    let (end_of_sizes, unnamed, mut named) = (end_of_sizes(text.head()), Columns::unnamed(text.head()), None);
    while let Some(line) = text.line()? {
        let row = line.trim();
        if !line.follows_cells()
            && let Some(columns) = Columns::named_in(row)
        {
            line.take();
            named = Some(columns);
        } else if let Some((kind, rest)) = hash_line(row).filter(|_| !is_spreadsheet_error(row)) {
            line.take();
            corner = life::read_directive(kind, rest, draft)?.unwrap_or(corner);
        } else if let Some(comment) = row.strip_prefix('!') {
            line.take();
            draft.describe(comment)?;
        } else if is_blank(row) {
            line.take();
        } else if line.number <= end_of_sizes && named.is_none() && could_be_pair(row) {
            line.take();
            draft.note(NoteKind::Skipped, format!("took the numbers down to line {end_of_sizes} for sizes"));
        } else if could_be_pair(row) || row.starts_with('#') || is_under_heading(row, named, line.follows_cells()) {
            let states = draft.rule.states();
            let (place, state) = named.unwrap_or(unnamed).cell_in(line.take_cells().trim(), states)?;
            ends.add(place, line.number);
            draw_cell(&mut canvas, life::moved(place, corner)?, state, states)?;
        }
    }
    if named.is_none() && ends.count == 0 {
        return Err(Error::invalid("there is no pattern here: no line has an x and a y"));
    }
    if named.is_none() && draft.named_format().is_none() {
        ends.check(end_of_sizes > 0)?;
    }
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

/// Whether a heading makes a row of the line: it comes straight after, or has numbers where the heading has x or y.
fn is_under_heading(line: &str, columns: Option<Columns>, follows_cells: bool) -> bool {
    let Some(Columns { x, y, count, .. }) = columns else { return false };
    let is_number = |column: usize| list_fields(line).get(column).is_some_and(|field| number_in(field).is_some());
    !follows_cells || ((count > 2 || delimiter_in(line).is_some()) && (is_number(x) || is_number(y)))
}
