//! Lists of the x and y of each live cell: Life 1.06, and the same without its first line.

use std::collections::HashSet;
use std::io::Write;

use super::xlife;
use crate::io::container::text::{Head, Text, hash_line};
use crate::io::document::Document;
use crate::io::draft::{Draft, check_is_near, expected, near_coordinates};
use crate::io::guess::drawing::Symbols;
use crate::io::guess::fields::{DELIMITERS, integer_in, unquoted};
use crate::io::guess::prose::{Prose, mostly};
use crate::io::guess::sizes;
use crate::model::pattern::Canvas;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// The readings of two columns of 0 and 1.
pub(crate) const TABLE_OR_COORDINATES: &[&str] = &["table", "coordinates"];

/// The fields of a line, less any comment after them. Empty ones count, since pandas leaves one in its heading.
fn fields(line: &str) -> Vec<&str> {
    const MOST_FIELDS: usize = 64;
    let line = line.split(['#', '!']).next().and_then(|line| line.split("//").next()).unwrap_or_default();
    let line = line.trim().trim_end_matches(DELIMITERS).trim_start_matches('|');
    match DELIMITERS.into_iter().chain([':']).find(|&delimiter| delimiter != '\t' && line.contains(delimiter)) {
        Some(delimiter) => line.split(delimiter).take(MOST_FIELDS).map(unquoted).collect(),
        None => line.split_whitespace().take(MOST_FIELDS).map(unquoted).collect(),
    }
}

/// The two whole numbers that are all that a line has.
pub(crate) fn pair_in(line: &str) -> Option<[i64; 2]> {
    if let Some((x, y)) = line.split_once([' ', ','])
        && let (Ok(x), Ok(y)) = (x.parse(), y.parse())
    {
        return Some([x, y]);
    }
    let fields = fields(line);
    let [x, y] = fields[fields.iter().take_while(|field| field.is_empty()).count()..] else { return None };
    Some([integer_in(x)?, integer_in(y)?])
}

/// Which fields hold what, as a heading such as `x,y` or `row col alive` says.
#[derive(Clone, Copy)]
struct Columns {
    x: usize,
    y: usize,
    state: Option<usize>,
    count: usize,
    has_depth: bool,
}

impl Columns {
    fn named_in(line: &str) -> Option<Self> {
        let names = fields(line.trim_start().trim_start_matches('#'));
        let find = |wanted: &[&str]| {
            let is_wanted = |name: &str| wanted.iter().any(|wanted| name.eq_ignore_ascii_case(wanted));
            names.iter().position(|name| is_wanted(name))
        };
        let columns = Self {
            x: find(&["x", "col", "column"])?,
            y: find(&["y", "row"])?,
            state: find(&["state", "alive", "live", "value"]),
            count: names.len(),
            has_depth: find(&["z", "layer"]).is_some(),
        };
        let known = 2 + usize::from(columns.state.is_some()) + usize::from(columns.has_depth);
        let labels = usize::from(find(&["", "id", "index", "cell", "n"]).is_some());
        (names.len() == known + labels).then_some(columns)
    }

    /// The place of a line's cell, unless that is dead.
    fn live_cell_in(self, line: &str) -> Result<Option<[i64; 2]>> {
        if self.has_depth {
            return Err(Error::unsupported("a list of coordinates has 2 axes: for more, use nested lists or .npy"));
        }
        let malformed = || expected(&format!("{} whole numbers", self.count), line);
        if self.count == 2 {
            let pair = pair_in(line).ok_or_else(malformed)?;
            return Ok(Some([pair[self.x], pair[self.y]]));
        }
        let fields = fields(line);
        let number = |column: usize| fields.get(column).and_then(|field| integer_in(field)).ok_or_else(malformed);
        match self.state.map_or(Ok(1), number)? {
            _ if fields.len() != self.count => Err(malformed()),
            0 => Ok(None),
            1 => Ok(Some([number(self.x)?, number(self.y)?])),
            state => Err(Error::invalid(format!("a cell has the state {state}, not 0 or 1"))),
        }
    }
}

/// Whether the line heads a list of coordinates.
pub(crate) fn is_heading(line: &str) -> bool {
    line.len() < 100 && Columns::named_in(line).is_some_and(|columns| !columns.has_depth)
}

/// Whether two columns of numbers are coordinates, and not the cells of a table.
pub(crate) fn are_in(head: Head<'_>, is_numbers: impl Fn(&str) -> bool) -> Result<bool> {
    let (mut pairs, mut others) = (Vec::new(), 0);
    for line in head.lines() {
        if !is_numbers(&line) && is_heading(&line) && pairs.is_empty() && others == 0 {
            // A table too may call its columns x and y, but a list has no cell twice.
            let pairs: Vec<_> = head.lines().filter_map(|line| pair_in(&line)).take(5).collect();
            return Ok(!are_cells(&pairs) || !has_twins(&pairs));
        }
        match pair_in(&line) {
            Some(pair) => pairs.push(pair),
            None if !is_numbers(&line) => {}
            None if pairs.is_empty() && others < sizes::MOST && sizes::numbers_in(&line).is_some() => {}
            None => others += 1,
        }
        if pairs.len() + others == 1000 {
            break;
        }
    }
    if pairs.len() <= others || are_cells(&pairs) {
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

/// Whether the numbers could all be states: 0 and 1, or 0 and 255.
pub(crate) fn are_cells(pairs: &[[i64; 2]]) -> bool {
    [1, 255].iter().any(|live| pairs.as_flattened().iter().all(|number| *number == 0 || number == live))
}

pub(crate) fn has_twins(pairs: &[[i64; 2]]) -> bool {
    let mut seen = HashSet::new();
    !pairs.iter().all(|pair| seen.insert(pair))
}

/// Whether the line is a cell's, perhaps with a fault that should be reported.
pub(crate) fn could_be_cell(line: &str) -> bool {
    const SIZE_WORDS: [&str; 6] = ["size", "grid", "board", "dim", "width", "rows"];
    if mostly(line, |c| c.is_ascii_digit() || c == '-') && line.contains(|c: char| c.is_ascii_digit()) {
        return true;
    }
    let words = || line.split([' ', '\t', ',', ';', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let is_pair = |words: &mut dyn Iterator<Item = &str>| words.take(2).filter_map(integer_in).count() == 2;
    let names_size = SIZE_WORDS.iter().any(|word| line.to_ascii_lowercase().starts_with(word));
    !names_size && (is_pair(&mut words()) || is_pair(&mut words().rev()))
}

/// Whether the line is a row of plaintext, and not just a rule of dots or stars.
fn is_drawn(line: &str) -> bool {
    Symbols::Plaintext.make_up(line) && (line.contains('O') || (line.contains('.') && line.contains(|c| c != '.')))
}

/// The last of the lines that give sizes above a list: a single number, or a size such as `10 x 10`. Pairs may
/// stand above it only if it counts the pairs below it.
fn end_of_sizes(head: Head<'_>) -> usize {
    let (mut end, mut has_pairs) = (0, false);
    let lines = (1..).zip(head.lines()).filter(|(_, line)| hash_line(line).is_none() && could_be_cell(line));
    for (number, line) in lines.take(sizes::MOST + 1) {
        if pair_in(&line).is_some() {
            has_pairs = true;
        } else if let Some(numbers) = sizes::numbers_in(&line) {
            let below = || head.lines().skip(number).filter(|line| pair_in(line).is_some()).count() as u64;
            if !has_pairs || numbers == [below()] {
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

/// Reads a list of people's own making.
pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose, mut ends) = (Canvas::new(draft.options), Prose::default(), Ends::default());
    let (end_of_sizes, mut columns, mut offset) = (end_of_sizes(text.head()), None, [0; 2]);
    while let Some((number, line)) = text.line()? {
        let line = line.trim();
        if !prose.has_data()
            && let Some(named) = Columns::named_in(line)
        {
            columns = Some(named);
        } else if let Some((kind, rest)) = hash_line(line) {
            offset = xlife::read_directive(kind, rest, draft)?.unwrap_or(offset);
        } else if let Some(comment) = line.strip_prefix('!') {
            draft.describe(comment)?;
        } else if line.chars().all(|c| DELIMITERS.contains(&c) || c == ' ') {
            continue;
        } else if (number > end_of_sizes || columns.is_some())
            && (could_be_cell(line) || pair_in(line).is_some() || is_drawn(line))
        {
            prose.meet_data("an x and a y")?;
            let cell = match columns {
                Some(columns) => columns.live_cell_in(line)?,
                None => Some(pair_in(line).map_or_else(|| near_coordinates(line), Ok)?),
            };
            if let Some([x, y]) = cell {
                ends.add([x, y], number);
                let [x, y] = check_is_near([x.saturating_add(offset[0]), y.saturating_add(offset[1])])?;
                canvas.add_bits(x, y, 1)?;
            }
        } else {
            prose.skip(line, number);
        }
    }
    if columns.is_none() && !prose.has_data() {
        return Err(Error::invalid("there is no pattern here: no line has an x and a y"));
    }
    if columns.is_none() && draft.named_format().is_none() {
        ends.check(end_of_sizes > 0)?;
    }
    draft.document.universe = canvas.finish()?.into();
    prose.finish(draft)
}

pub(crate) fn read_life106(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose, mut has_begun) = (Canvas::new(draft.options), Prose::default(), false);
    while let Some((number, line)) = text.line()? {
        let line = line.trim();
        match hash_line(line) {
            Some(_) if xlife::is_version(line) => has_begun = true,
            Some(('R' | 'r', rule)) => draft.set_rule(rule, 2)?,
            Some((kind, rest)) => {
                xlife::refuse_include(kind, rest)?;
                draft.annotate(kind, rest)?;
            }
            None if line.is_empty() => {}
            None if has_begun && could_be_cell(line) => {
                prose.meet_data("an x and a y")?;
                let [x, y] = pair_in(line).map_or_else(|| near_coordinates(line), check_is_near)?;
                canvas.add_bits(x, y, 1)?;
            }
            None => prose.skip(line, number),
        }
    }
    draft.document.universe = canvas.finish()?.into();
    prose.finish(draft)
}

/// The heading is a comment, which NumPy and gnuplot pass over.
pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    write_under("# x y", document, out, options)
}

pub(crate) fn write_life106(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    write_under("#Life 1.06", document, out, options)
}

fn write_under(heading: &str, document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    writeln!(out, "{heading}")?;
    for (x, y) in document.universe.to_pattern()?.coordinates()? {
        options.progress().check()?;
        writeln!(out, "{x} {y}")?;
    }
    Ok(())
}
