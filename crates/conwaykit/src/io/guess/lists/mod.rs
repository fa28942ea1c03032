//! Lists in brackets, as JSON, Python and other languages write them: of rows, or of the x and y of live cells.

mod nesting;
mod tokens;
mod values;

use std::io::Write;

use super::drawing::Symbols;
use super::prose::Prose;
use super::rows::{self, Cells};
use super::{sizes, table};
use crate::io::container::text::Text;
use crate::io::document::Document;
use crate::io::draft::{Draft, check_is_near, expected};
use crate::io::formats::coordinates;
use crate::io::formats::coordinates::TABLE_OR_COORDINATES;
use crate::model::grid::check_size;
use crate::model::pattern::Canvas;
use crate::runtime::error::{Error, Result};
use crate::runtime::format::Format;
use crate::runtime::note::NoteKind;
use crate::runtime::options::Options;
use nesting::start_of_list;
use tokens::{CLOSERS, OPENERS, Tokens};
use values::{Array, Parser, Value, field};

pub(crate) use nesting::Nesting;

/// The keys under which a record keeps a grid or its live cells, and those that can only be the live cells.
const CELL_KEYS: [&str; 10] = ["cells", "grid", "board", "pattern", "state", "data", "rows", "matrix", "world", "seed"];
const PLACE_KEYS: [&str; 10] = [
    "coordinates",
    "coords",
    "points",
    "positions",
    "alive",
    "live",
    "live_cells",
    "livecells",
    "alive_cells",
    "alivecells",
];

/// The outermost lists of a file.
#[derive(Default)]
struct Found {
    /// A list of lists, or a record.
    whole: Option<Value>,
    /// Flat lists that stand by themselves, each of which is a row or a pair.
    rows: Option<Array>,
    /// A flat list after other text, which is the pattern only if nothing else is.
    labelled: Option<Array>,
}

impl Found {
    fn add(&mut self, value: Value, is_labelled: bool, options: &Options) -> Result<()> {
        let second = || Error::invalid("this is a second list, but a file holds one pattern");
        match value {
            Value::Other(error) => return Err(error),
            // A size, as in `shape = (3, 3)`.
            Value::Array(list) if is_labelled && list.shape == [2] && list.numbers().all(|number| number > 1) => {}
            Value::Array(list) if list.shape.len() == 1 && list.strings.is_empty() && is_labelled => {
                if self.labelled.replace(list).is_some() {
                    return Err(second());
                }
            }
            Value::Array(row) if row.shape.len() == 1 && !is_labelled && self.whole.is_none() => {
                self.rows.get_or_insert_with(|| Array::empty_list(row.first_line)).push(row, options)?;
            }
            _ if self.whole.is_some() || self.rows.is_some() => return Err(second()),
            value => self.whole = Some(value),
        }
        Ok(())
    }

    fn into_value(self) -> Result<Value> {
        match (self.whole, self.rows, self.labelled) {
            (Some(whole), None, None) => Ok(whole),
            (None, Some(rows), None) if rows.shape.ends_with(&[1]) && rows.is_crowded => {
                Err(Error::invalid("each cell has brackets of its own: put one pair round each row")
                    .at_line(rows.first_line))
            }
            (None, Some(mut list), None) | (None, None, Some(mut list)) => {
                if list.shape.len() == 2 && list.shape[0] == 1 && !list.strings.is_empty() {
                    list.shape.remove(0);
                }
                Ok(Value::Array(list))
            }
            (_, _, Some(list)) => {
                Err(Error::invalid("this list stands apart from the other cells").at_line(list.first_line))
            }
            _ => Err(Error::invalid("there is no list of cells")),
        }
    }
}

/// Reads the cells. If they are drawn in strings, this gives their text instead, to be read in its turn.
pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let (mut parser, mut found, mut prose) =
        (Parser::new(Tokens::new(text), draft.options), Found::default(), Prose::default());
    while parser.tokens.next_line()? {
        let mut has_lists = false;
        loop {
            let rest = parser.tokens.rest_of_line();
            let Some(start) = start_of_list(rest).or_else(|| (rest.trim() == "[]").then_some(0)) else { break };
            let is_labelled = rest[..start].contains(|c: char| c.is_alphanumeric());
            parser.tokens.skip(start);
            found.add(parser.parse()?, is_labelled, draft.options)?;
            has_lists = true;
        }
        let (rest, number) = (parser.tokens.rest_of_line().trim(), parser.tokens.line_number);
        if let Some(comment) = rest.strip_prefix(['#', '!']).or_else(|| rest.strip_prefix("//")) {
            draft.describe(comment)?;
        } else if could_be_cells(rest) {
            return Err(expected("a list of cells, with nothing beside it", rest));
        } else if !has_lists && rest.contains(char::is_alphanumeric) {
            prose.skip(rest, number);
        }
    }
    let drawn = match found.into_value()? {
        Value::Array(array) => read_array(array, draft)?,
        Value::Record(fields) => read_record(fields, draft)?,
        Value::Other(error) => return Err(error),
    };
    prose.note(draft);
    Ok(drawn)
}

/// Whether text outside the lists is a row all the same: one without brackets, or with a fault.
fn could_be_cells(text: &str) -> bool {
    let inside = text.trim_matches(|c: char| OPENERS.contains(&c) || CLOSERS.contains(&c) || c == ',' || c == ' ');
    let is_drawn = Symbols::Plaintext.make_up(text) && text.contains('.') && text.contains(|c| c != '.');
    let is_numbers = table::is_row(inside) || (text.starts_with(OPENERS) && table::resembles(inside));
    is_drawn || (is_numbers && sizes::numbers_in(text).is_none_or(|numbers| numbers.contains(&1)))
}

fn holds_cells(key: &str, value: &Value) -> bool {
    let is_known = CELL_KEYS.contains(&key) || PLACE_KEYS.contains(&key);
    match value {
        Value::Array(array) => array.shape.len() >= 2 || (is_known && array.shape.len() == 1 && array.shape != [2]),
        Value::Record(fields) => fields.iter().any(|(key, value)| holds_cells(key, value)),
        Value::Other(_) => is_known,
    }
}

fn read_record(mut fields: Vec<(String, Value)>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let string = |keys: &[&str]| field(&fields, keys).and_then(Array::only_string);
    let number = |keys: &[&str]| field(&fields, keys).and_then(Array::only_number);
    for (kind, keys) in [('N', ["name", "title"]), ('O', ["author", "by"]), ('C', ["description", "comment"])] {
        if let Some(text) = string(&keys) {
            draft.annotate(kind, text)?;
        }
    }
    let rule_keys = ["rule", "rules", "rulestring"];
    if let Some(rule) = string(&rule_keys) {
        draft.set_rule(rule, 2)?;
    } else if fields.iter().any(|(key, _)| rule_keys.contains(&key.as_str())) {
        draft.note(NoteKind::Skipped, "skipped the rule, which is not written as a string such as B3/S23");
    }
    if let Some(generation) = number(&["generation"]) {
        draft.set_generation(&generation.to_string())?;
    }
    let size = number(&["height", "rows"]).zip(number(&["width", "cols", "columns"]));
    let text = string(&["rle", "cells", "grid", "pattern"]).map(str::to_owned);

    fields.retain(|(key, value)| holds_cells(key, value));
    if fields.len() > 1 {
        let keys: Vec<_> = fields.iter().take(8).map(|(key, _)| key.chars().take(40).collect::<String>()).collect();
        return Err(Error::invalid(format!("a file holds one pattern, but this has cells under {}", keys.join(", "))));
    }
    match fields.pop() {
        None => text.map(Some).ok_or_else(|| Error::invalid("no key of this record holds a list of cells")),
        Some((_, Value::Other(error))) => Err(error),
        Some((_, Value::Record(fields))) => read_record(fields, draft),
        Some((key, Value::Array(mut array))) => {
            if let (&[length], Some((rows @ 1.., columns @ 1..))) = (&array.shape[..], size)
                && array.strings.is_empty()
                && rows.checked_mul(columns) == Some(length as i64)
            {
                array.shape = vec![rows as usize, columns as usize];
            } else if array.shape.len() == 1 && array.shape != [0] && array.strings.is_empty() {
                let cause = format!("the list under '{key}' has no rows, nor a width and a height that fit it");
                return Err(Error::invalid(cause).at_line(array.first_line));
            }
            array.is_places |= PLACE_KEYS.contains(&key.as_str()) && array.shape.ends_with(&[2]);
            read_array(array, draft)
        }
    }
}

fn read_array(mut array: Array, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let line = array.first_line;
    if !array.strings.is_empty() {
        return text_of(&array).map(Some).map_err(|error| error.at_line(line));
    }
    if array.shape == [0] || array.shape == [1, 0] {
        return Ok(None);
    }
    if array.shape.len() < 2 {
        array.shape = vec![1, array.shape.first().copied().unwrap_or(1)];
    }
    let outcome = match is_coordinates(&array, draft.named_format()) {
        Ok(true) => read_places(&array, draft),
        Ok(false) => read_grid(&array, draft),
        Err(error) => Err(error),
    };
    outcome.map(|()| None).map_err(|error| error.at_line(line))
}

/// Strings as the lines of a drawing, or as the fields of a table.
fn text_of(array: &Array) -> Result<String> {
    let is_digit = |text: &String| text == "0" || text == "1";
    match array.shape[..] {
        [_] if array.strings.iter().all(is_digit) => Ok(array.strings.join(",")),
        [] | [_] => Ok(array.strings.join("\n")),
        [_, columns] => Ok(array.strings.chunks(columns).map(|row| row.join(",") + "\n").collect()),
        _ => Err(Error::invalid("a list of strings has at most 2 axes")),
    }
}

fn pairs_of(array: &Array) -> impl Iterator<Item = [i64; 2]> {
    let mut numbers = array.numbers();
    std::iter::from_fn(move || Some([numbers.next()?, numbers.next()?]))
}

fn is_coordinates(array: &Array, named: Option<Format>) -> Result<bool> {
    let has_pairs = array.shape.len() == 2 && array.shape[1] == 2;
    match named {
        Some(Format::Coordinates | Format::Life106) if !has_pairs => {
            return Err(Error::invalid("in a list of coordinates, each item is an x and a y"));
        }
        Some(Format::Coordinates | Format::Life106) => return Ok(true),
        Some(Format::Csv | Format::Table) => return Ok(false),
        _ if !has_pairs || array.is_places => return Ok(has_pairs),
        _ => {}
    }
    // Five pairs of two states cannot all differ.
    let pairs: Vec<_> = pairs_of(array).take(5).collect();
    if !coordinates::are_cells(&pairs) {
        return Ok(true);
    }
    if array.is_crowded && !coordinates::has_twins(&pairs) && named.is_none() {
        let cause = "these pairs may be the rows of a table, or coordinates: name the format";
        return Err(Error::ambiguous(cause, TABLE_OR_COORDINATES));
    }
    Ok(false)
}

fn read_places(array: &Array, draft: &mut Draft<'_>) -> Result<()> {
    let mut canvas = Canvas::new(draft.options);
    for pair in pairs_of(array) {
        let [x, y] = check_is_near(pair)?;
        canvas.add_bits(x, y, 1)?;
    }
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

fn read_grid(array: &Array, draft: &mut Draft<'_>) -> Result<()> {
    check_size(&array.shape, draft.options)?;
    let live = array.numbers().find(|&number| number == 1 || number == 255).unwrap_or(1);
    let mut cells = Cells::default();
    for (index, number) in array.numbers().enumerate() {
        if number != 0 && number != live {
            let place = crate::model::grid::place_of(&array.shape, index);
            return Err(Error::invalid(format!("the cell at {place:?} is {number}, not 0 or {live}")));
        }
        cells.push(number == live);
    }
    draft.document.universe = cells.into_grid(&array.shape)?.into();
    Ok(())
}

/// Writes nested lists of 0 and 1 as JSON, with a row on each line.
pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let axes = grid.size().len();
    // How many lists start at a row, its own included.
    let starting_at = |mut row: usize| {
        let mut lists = 1;
        for &extent in grid.size()[..axes - 1].iter().rev() {
            if !row.is_multiple_of(extent) {
                break;
            }
            (lists, row) = (lists + 1, row / extent);
        }
        lists
    };
    rows::for_each_row(&grid, ["0", "1"], ", ", options, |index, row| {
        let (opened, closed) = (starting_at(index), starting_at(index + 1));
        let comma = if closed == axes { "" } else { "," };
        writeln!(out, "{}{}{row}{}{comma}", " ".repeat(axes - opened), "[".repeat(opened), "]".repeat(closed))
    })
}
