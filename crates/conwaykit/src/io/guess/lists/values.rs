//! Nested lists and records, parsed into arrays that take about a byte for each number.

use super::tokens::{Token, Tokens};
use crate::io::container::fields::highest;
use crate::runtime::{Error, ErrorKind, Options, Result, expected};

const MAX_DEPTH: usize = 40;
/// In [`Array::small`], this stands for the next of [`Array::large`].
const LARGE: u8 = u8::MAX;

pub(super) enum Value {
    /// A list, or a lone number or string, which has no axes.
    Array(Array),
    Record(Vec<(String, Value)>),
    /// Something that holds no cells, and why. It does no harm under a key that is not read.
    Other(Error),
}

/// Numbers or strings, in lists of even length.
#[derive(Default)]
pub(super) struct Array {
    pub(super) shape: Vec<usize>,
    small: Vec<u8>,
    large: Vec<i64>,
    pub(super) strings: Vec<String>,
    string_bytes: usize,
    /// Whether the items are surely the places of cells, as records with an x and a y are.
    pub(super) is_places: bool,
    /// Whether an innermost list stands in round brackets, or shares its line with another.
    pub(super) is_crowded: bool,
    pub(super) first_line: usize,
    last_line: usize,
}

impl Array {
    pub(super) fn on_line(line: usize) -> Self {
        Self { first_line: line, last_line: line, ..Self::default() }
    }

    pub(super) fn empty_list(line: usize) -> Self {
        Self { shape: vec![0], ..Self::on_line(line) }
    }

    fn push_number(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(small) if small != LARGE => self.small.push(small),
            _ => {
                self.small.push(LARGE);
                self.large.push(number);
            }
        }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let mut large = self.large.iter().copied();
        self.small
            .iter()
            .map(move |&small| if small == LARGE { large.next().unwrap_or_default() } else { small.into() })
    }

    /// The numbers, if all are states of a rule that has so many.
    pub(super) fn as_states(&self, states: u32) -> Option<&[u8]> {
        (self.large.is_empty() && u32::from(highest(&self.small)) < states).then_some(&self.small)
    }

    pub(super) fn only_number(&self) -> Option<i64> {
        self.numbers().next().filter(|_| self.shape.is_empty())
    }

    pub(super) fn only_string(&self) -> Option<&str> {
        self.strings.first().filter(|_| self.shape.is_empty()).map(String::as_str)
    }

    /// Adds an item to this list.
    pub(super) fn push(&mut self, mut item: Self, options: &Options) -> Result<()> {
        if self.shape == [0] {
            self.shape.extend(&item.shape);
            self.is_places = item.is_places;
        } else if self.shape[1..] != item.shape {
            let cause = match (&self.shape[1..], &item.shape[..]) {
                ([first], [length]) => format!("this row has {length} cells, but the first has {first}"),
                _ => "this item has another shape than the first of its list".to_owned(),
            };
            return Err(Error::invalid(cause).at_line(item.first_line));
        } else {
            self.is_crowded |= item.shape.len() == 1 && item.first_line == self.last_line;
        }
        self.shape[0] += 1;
        self.is_crowded |= item.is_crowded;
        self.last_line = item.last_line;
        self.small.append(&mut item.small);
        self.large.append(&mut item.large);
        self.strings.append(&mut item.strings);
        self.string_bytes += item.string_bytes;
        if !self.small.is_empty() && !self.strings.is_empty() {
            return Err(Error::invalid("this list mixes numbers and strings").at_line(item.first_line));
        }
        // A list is copied into the one around it, which may have to grow.
        options.check_memory(3 * (self.small.len() + 8 * self.large.len() + self.string_bytes) as u128, "the list")
    }
}

/// The items between one pair of brackets.
struct Group {
    list: Array,
    /// The rows that semicolons or line ends have cut from the list.
    rows: Array,
    fields: Vec<(String, Value)>,
    fault: Option<Error>,
}

impl Group {
    fn fail(&mut self, error: Error) {
        self.fault.get_or_insert(error);
    }

    fn check(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::Invalid => self.fail(error),
            outcome => outcome?,
        }
        Ok(())
    }

    fn end_row(&mut self, line: usize, options: &Options) -> Result<()> {
        if self.list.shape == [0] {
            return Ok(());
        }
        let row = std::mem::replace(&mut self.list, Array::empty_list(line));
        let outcome = self.rows.push(row, options);
        self.check(outcome)
    }
}

pub(super) struct Parser<'t, 'a> {
    pub(super) tokens: Tokens<'t, 'a>,
    options: &'t Options,
    fields: usize,
}

impl<'t, 'a> Parser<'t, 'a> {
    pub(super) fn new(tokens: Tokens<'t, 'a>, options: &'t Options) -> Self {
        Self { tokens, options, fields: 0 }
    }

    /// The value that comes next.
    pub(super) fn parse(&mut self) -> Result<Value> {
        let token = self.tokens.next()?;
        self.value(token, 0, true)
    }

    fn value(&mut self, token: Token, depth: usize, is_outermost: bool) -> Result<Value> {
        let line = self.tokens.line_number;
        let mut lone = Array::on_line(line);
        match token {
            Token::Open { .. } if depth == MAX_DEPTH => {
                return Err(Error::too_large(format!("lists may be nested at most {MAX_DEPTH} deep")));
            }
            Token::Open { bracket, is_call } => return self.group(bracket, is_call, depth + 1, is_outermost),
            Token::Number(number) => lone.push_number(number),
            Token::String(text) => (lone.string_bytes, lone.strings) = (text.len() + 64, vec![text]),
            Token::Word(word) => return Ok(Value::Other(not_a_cell(&word).at_line(line))),
            Token::End => return Err(Error::invalid("the file is cut off: it ends within a list")),
            Token::Close | Token::Colon | Token::Semicolon => return Err(Error::invalid("a value is missing here")),
        }
        Ok(Value::Array(lone))
    }

    fn group(&mut self, bracket: char, is_call: bool, depth: usize, is_outermost: bool) -> Result<Value> {
        let line = self.tokens.line_number;
        let mut group =
            Group { list: Array::empty_list(line), rows: Array::empty_list(line), fields: Vec::new(), fault: None };
        if let Some(digits) = self.tokens.take_digits() {
            (group.list.shape[0], group.list.small) = (digits.len(), digits);
        }
        loop {
            let token = self.tokens.next()?;
            let line = self.tokens.line_number;
            // A flat list that is set out in lines, as C programs have them, has a row on each.
            let is_flat = group.list.shape.len() == 1 && !group.list.small.is_empty();
            if is_outermost && is_flat && line != group.list.last_line && matches!(token, Token::Number(_)) {
                group.end_row(line, self.options)?;
            }
            match token {
                Token::Close => break,
                Token::Semicolon => group.end_row(line, self.options)?,
                Token::Number(number) if group.list.shape.len() == 1 && group.list.strings.is_empty() => {
                    group.list.push_number(number);
                    group.list.shape[0] += 1;
                    group.list.last_line = line;
                    if group.list.shape[0].is_multiple_of(1 << 20) {
                        self.options.check_memory(27 * group.list.shape[0] as u128, "the list")?;
                    }
                }
                Token::Word(key) | Token::String(key) if self.tokens.take_colon() => {
                    let value = self.field(depth)?;
                    group.fields.push((key.to_ascii_lowercase(), value));
                }
                token => {
                    let value = self.value(token, depth, is_outermost && is_call)?;
                    self.add_item(&mut group, value, is_call)?;
                }
            }
        }
        self.close(group, bracket, is_call)
    }

    fn field(&mut self, depth: usize) -> Result<Value> {
        self.fields += 1;
        self.options.check_memory(256 * self.fields as u128, "the list")?;
        let token = self.tokens.next()?;
        self.value(token, depth, false)
    }

    fn add_item(&mut self, group: &mut Group, value: Value, is_call: bool) -> Result<()> {
        // What follows the cells in a call, such as their type, is no part of them.
        let is_argument = is_call && group.list.shape.len() > 1;
        match value {
            Value::Array(item) if is_argument && item.shape.is_empty() => {}
            Value::Other(_) if is_argument => {}
            Value::Array(item) => {
                let outcome = group.list.push(item, self.options);
                group.check(outcome)?;
            }
            Value::Other(error) => group.fail(error),
            Value::Record(fields) => {
                let line = self.tokens.line_number;
                match place_in(&fields, line) {
                    Some(place) => self.add_item(group, Value::Array(place), is_call)?,
                    None => group.fail(Error::invalid("a record in a list must have an x and a y").at_line(line)),
                }
                self.fields -= fields.len();
            }
        }
        Ok(())
    }

    fn close(&mut self, mut group: Group, bracket: char, is_call: bool) -> Result<Value> {
        if group.rows.shape != [0] {
            group.end_row(self.tokens.line_number, self.options)?;
            std::mem::swap(&mut group.list, &mut group.rows);
        }
        let Group { mut list, fields, fault, .. } = group;
        if let Some(error) = fault {
            return Ok(Value::Other(error));
        }
        if list.shape == [0] && !fields.is_empty() {
            return Ok(Value::Record(fields));
        }
        self.fields -= fields.len();
        // Round brackets about a single thing only wrap it, as in `array([…])` and `int64(3)`.
        if bracket == '(' && list.shape[0] == 1 && (is_call || list.shape.len() > 1) {
            list.shape.remove(0);
        } else {
            list.is_crowded |= bracket == '(' && list.shape.len() == 1;
        }
        Ok(Value::Array(list))
    }
}

fn not_a_cell(word: &str) -> Error {
    if word == "..." {
        return Error::invalid("cells are left out at '...', as NumPy prints a large array: save it with numpy.save");
    }
    expected("a whole number", word)
}

/// The first of some keys that a record has.
pub(super) fn field<'f>(fields: &'f [(String, Value)], keys: &[&str]) -> Option<&'f Array> {
    fields.iter().find_map(|(key, value)| match value {
        Value::Array(array) if keys.contains(&key.as_str()) => Some(array),
        _ => None,
    })
}

/// The x, the y and the state of a record such as `{"x": 1, "y": 2}`.
fn place_in(fields: &[(String, Value)], line: usize) -> Option<Array> {
    let number = |keys: &[&str]| field(fields, keys).and_then(Array::only_number);
    let mut place = Array { shape: vec![3], is_places: true, ..Array::on_line(line) };
    place.push_number(number(&["x", "col", "column"])?);
    place.push_number(number(&["y", "row"])?);
    let states = ["alive", "isalive", "is_alive", "live", "state", "value"];
    let has_state = fields.iter().any(|(key, _)| states.contains(&key.as_str()));
    place.push_number(if has_state { number(&states)? } else { 1 });
    number(&["z"]).is_none().then_some(place)
}
