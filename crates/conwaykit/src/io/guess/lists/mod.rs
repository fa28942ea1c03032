//! Lists in brackets, as JSON, Python and other languages write them: of rows, or of the x and y of live cells.

mod nesting;
mod tokens;
mod values;

use super::coordinates::{self, TABLE_OR_COORDINATES};
use super::{sizes, table};
use crate::io::draft::check_is_near;
use crate::io::formats::plaintext::Symbols;
use crate::io::formats::rows::Cells;
use crate::io::{Draft, Text};
use crate::model::grid::check_size;
use crate::model::pattern::StateCanvas;
use crate::runtime::{Error, Format, NoteKind, Options, Result, excerpt, expected};
use nesting::{comment_in, start_of_list};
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
    let mut found = Found::default();
    while let Some(line) = next_line_with_list(text, draft)? {
        let mut parser = Parser::new(Tokens::new(text, line), draft.options);
        while let Some(start) = start_of_list(parser.tokens.rest_of_line()) {
            let is_labelled = parser.tokens.rest_of_line()[..start].contains(char::is_alphanumeric);
            parser.tokens.skip(start);
            found.add(parser.parse()?, is_labelled, draft.options)?;
        }
        read_beside_lists(parser.tokens.rest_of_line(), draft)?;
    }
    match found.into_value()? {
        Value::Array(array) => read_array(array, draft),
        Value::Record(fields) => read_record(fields, draft),
        Value::Other(error) => Err(error),
    }
}

fn next_line_with_list(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    while let Some(line) = text.line()? {
        if start_of_list(&line).is_some() {
            return Ok(Some(line.take_data().to_owned()));
        }
        read_beside_lists(&line, draft)?;
        if comment_in(&line).is_some() || !line.contains(char::is_alphanumeric) {
            line.take();
        }
    }
    Ok(None)
}

/// Keeps a comment, and refuses cells.
fn read_beside_lists(text: &str, draft: &mut Draft<'_>) -> Result<()> {
    match comment_in(text) {
        Some(comment) => draft.describe(comment),
        None if could_be_cells(text.trim()) => Err(expected("a list of cells, with nothing beside it", text)),
        None => Ok(()),
    }
}

/// Whether text outside the lists is a row all the same: one without brackets, or with a fault.
fn could_be_cells(text: &str) -> bool {
    let inside = text.trim_matches(|c: char| OPENERS.contains(&c) || CLOSERS.contains(&c) || c == ',' || c == ' ');
    let is_drawn = Symbols::Plaintext.make_up(text) && text.contains('.') && text.contains(|c| c != '.');
    let is_numbers = table::is_row(inside) || (text.starts_with(OPENERS) && table::resembles(inside));
    let is_tuple = text.starts_with(OPENERS) && inside.contains(',') && !inside.replace(", ", ",").contains(' ');
    is_drawn || is_tuple || (is_numbers && sizes::numbers_in(text).is_none_or(|numbers| numbers.contains(&1)))
}

fn is_size(array: &Array) -> bool {
    array.shape == [2] && array.strings.is_empty()
}

fn holds_cells(key: &str, value: &Value) -> bool {
    let is_known = CELL_KEYS.contains(&key) || PLACE_KEYS.contains(&key);
    match value {
        Value::Array(array) => array.shape.len() >= 2 || (is_known && array.shape.len() == 1 && !is_size(array)),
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
        let keys: Vec<_> = fields.iter().take(8).map(|(key, _)| excerpt(key)).collect();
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
    let outcome = match is_coordinates(&array, draft) {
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

/// The x, the y and the state of each item.
fn places_of(array: &Array) -> impl Iterator<Item = ([i64; 2], i64)> {
    let (mut numbers, has_states) = (array.numbers(), array.shape[1] == 3);
    std::iter::from_fn(move || Some(([numbers.next()?, numbers.next()?], if has_states { numbers.next()? } else { 1 })))
}

fn is_coordinates(array: &Array, draft: &Draft<'_>) -> Result<bool> {
    let (has_pairs, named) = (array.shape.len() == 2 && (array.shape[1] == 2 || array.is_places), draft.named_format());
    match named {
        Some(Format::Coordinates | Format::Life106) if !has_pairs => {
            return Err(Error::invalid("in a list of coordinates, each item is an x and a y"));
        }
        Some(Format::Coordinates | Format::Life106) => return Ok(true),
        Some(Format::Csv | Format::Table) => return Ok(false),
        _ if !has_pairs || array.is_places => return Ok(has_pairs),
        _ => {}
    }
    let pairs: Vec<_> = places_of(array).map(|(pair, _)| pair).take(1000).collect();
    if !coordinates::are_cells(&pairs) {
        return Ok(!coordinates::are_states(&pairs, draft.rule.states())?);
    }
    if array.is_crowded && !coordinates::has_twins(&pairs) && named.is_none() {
        let cause = "these pairs may be the rows of a table, or coordinates: name the format";
        return Err(Error::ambiguous(cause, TABLE_OR_COORDINATES));
    }
    Ok(false)
}

fn read_places(array: &Array, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, states) = (StateCanvas::new(draft.options), draft.rule.states());
    for (place, state) in places_of(array) {
        let state = if states == 2 { (state != 0).into() } else { state };
        coordinates::draw_cell(&mut canvas, check_is_near(place)?, state, states)?;
    }
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

fn read_grid(array: &Array, draft: &mut Draft<'_>) -> Result<()> {
    check_size(&array.shape, draft.options)?;
    let (mut cells, states) = (Cells::default(), draft.rule.states());
    match array.as_states(states) {
        Some(states) => cells.extend(states),
        None => cells.extend(&states_from_0_and_255(array, states)?),
    }
    draft.document.universe = cells.into_grid(&array.shape)?.into();
    Ok(())
}

/// Reads 255 as a live cell, unless the rule has such a state. It refuses any other number that is no state.
fn states_from_0_and_255(array: &Array, states: u32) -> Result<Vec<u8>> {
    let is_0_and_255 = states <= 255 && array.numbers().find(|&number| number != 0) == Some(255);
    let state_of = |(index, number)| match u8::try_from(number) {
        Ok(level @ (0 | 255)) if is_0_and_255 => Ok(level & 1),
        Ok(state) if !is_0_and_255 && u32::from(state) < states => Ok(state),
        _ => {
            let place = crate::model::grid::place_of(&array.shape, index);
            let live = if is_0_and_255 { 255.0 } else { 1.0 };
            Err(table::not_a_state(format_args!("at {place:?}"), number, [0.0, live], states))
        }
    };
    array.numbers().enumerate().map(state_of).collect()
}
