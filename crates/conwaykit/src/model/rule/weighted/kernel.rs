//! A kernel of the user's own, and the notation for one that HROT's cannot say: `K[1,1,0,1,1],C2,S2,4,B2..3`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Intervals, MAX_RANGE, MAX_SPAN, Tiling, Weighted};
use crate::model::boundary::MAX_AXES;
use crate::model::geometry::size_text;
use crate::model::rule::{MAX_STATES, Rule, Weights};
use crate::runtime::{Error, Result, expected};

/// As many as the longest range has on two axes.
const MAX_PLACES: usize = (2 * MAX_RANGE + 1).pow(2);

/// A whole-number weight for each place round a cell, for [`Rule::from_kernel`].
///
/// It prints as nested lists, and parses from those or from rows of numbers, each ended by `;` or by its line.
///
/// ```
/// let kernel: conwaykit::Kernel = "1 2 1; 2 0 -2; 1 2 1".parse()?;
/// assert_eq!(kernel.to_string(), "[[1,2,1],[2,0,-2],[1,2,1]]");
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    shape: Vec<usize>,
    weights: Vec<i32>,
}

/// The places in a block of this shape, which must have a middle. `what` reads as "a kernel".
pub(in crate::model::rule) fn places_in(shape: &[usize], what: &str) -> Result<usize> {
    if !(1..=MAX_AXES).contains(&shape.len()) {
        return Err(Error::invalid(format!("{what} has 1 to {MAX_AXES} axes, not {}", shape.len())));
    }
    if shape.iter().any(|extent| extent % 2 == 0) {
        let shape = size_text(shape);
        return Err(Error::invalid(format!(
            "{what} needs a middle, so each extent must be odd, but its shape is {shape}"
        )));
    }
    Ok(shape.iter().fold(1, |places: usize, &extent| places.saturating_mul(extent)))
}

impl Kernel {
    /// The places in a kernel of this shape, if there can be one.
    pub(crate) fn places_in(shape: &[usize]) -> Result<usize> {
        let (places, size) = (places_in(shape, "a kernel")?, size_text(shape));
        if places > MAX_PLACES || matches!(*shape, [rows, columns] if rows.max(columns) / 2 > MAX_RANGE) {
            return Err(Error::too_large(format!(
                "a {size} kernel is too large: one has at most {MAX_PLACES} places, and on two axes a range of {MAX_RANGE}"
            )));
        }
        Ok(places)
    }

    /// The weights are in row-major order, and the one in the middle is that of the cell itself.
    pub fn new(shape: &[usize], weights: impl IntoIterator<Item = impl Into<f64>>) -> Result<Self> {
        let (places, size) = (Self::places_in(shape)?, size_text(shape));
        let weights: Vec<f64> = weights.into_iter().take(places + 1).map(Into::into).collect();
        if weights.len() != places {
            return Err(Error::invalid(format!("a {size} kernel takes {places} weights")));
        }
        if let Some(weight) = weights.iter().find(|weight| weight.fract() != 0.0) {
            return Err(Error::invalid(format!(
                "a kernel's weights are whole numbers, not {weight}: scale them and the counts up, and round them"
            )));
        }
        if weights.iter().map(|weight| weight.abs()).sum::<f64>() > MAX_SPAN.into() {
            return Err(Error::too_large(format!(
                "without their signs, a kernel's weights add up to at most {MAX_SPAN}"
            )));
        }
        Ok(Self { shape: shape.to_vec(), weights: weights.into_iter().map(|weight| weight as i32).collect() })
    }

    /// The counts in a list such as `-5..-2,3,7-9`, which may be empty.
    pub fn parse_counts(text: &str) -> Result<Vec<RangeInclusive<i32>>> {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(parse_range).collect()
    }
}

impl Rule {
    /// The rule under which a dead cell is born at the counts in `born`, and a live one survives at those in `survive`.
    ///
    /// A cell's count is the sum of the kernel's weights at the places round it that are in state 1, with the kernel's
    /// middle on the cell. With more than two `states`, cells die as under Generations. The rule is for grids with
    /// as many axes as the kernel has.
    ///
    /// ```
    /// use conwaykit::Rule;
    ///
    /// let knights = "0 1 0 1 0; 1 0 0 0 1; 0 0 0 0 0; 1 0 0 0 1; 0 1 0 1 0".parse()?;
    /// assert_eq!(Rule::from_kernel(&knights, [3..=3], [2..=3], 2)?.to_string(), "R2,C2,S2-3,B3,N@54422a");
    /// let row = Rule::from_kernel(&"1 1 0 -1 -1".parse()?, [-2..=-1], [0..=0, 2..=2], 2)?;
    /// assert_eq!(row.to_string(), "K[1,1,0,-1,-1],C2,S0,2,B-2..-1");
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_kernel(
        kernel: &Kernel,
        born: impl IntoIterator<Item = RangeInclusive<i32>>,
        survive: impl IntoIterator<Item = RangeInclusive<i32>>,
        states: u32,
    ) -> Result<Self> {
        if !(2..=MAX_STATES).contains(&states) {
            return Err(Error::invalid(format!("a rule has 2 to {MAX_STATES} states, not {states}")));
        }
        let weights = Weights::new(&kernel.shape, kernel.weights.clone(), states);
        let (least, most) = weights.possible_counts().into_inner();
        let possible = |counts: RangeInclusive<i32>| least.max(*counts.start())..=most.min(*counts.end());
        let tables = [Intervals::from_iter(born), Intervals::from_iter(survive)]
            .map(|intervals| intervals.into_iter().map(possible).filter(|counts| !counts.is_empty()).collect());
        Ok(Weighted::rule(weights, tables, Tiling::Squares))
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rows: Vec<_> = text.split([';', '\n']).filter(|row| !row.trim().is_empty()).collect();
        let lists = match rows[..] {
            _ if text.contains('[') => text.to_owned(),
            [only] => format!("[{only}]"),
            _ => format!("[[{}]]", rows.join("][")),
        };
        let spaced = lists.replace('[', " [ ").replace(']', " ] ").replace(',', " ");
        let (mut words, mut weights) = (spaced.split_whitespace(), Vec::new());
        let shape = read_item(words.next(), &mut words, &mut weights, MAX_AXES)?;
        match words.next() {
            Some(word) => Err(expected("the end of the kernel", word)),
            None => Self::new(&shape, weights),
        }
    }
}

/// Reads the number or the list that starts with a word, and gives its shape.
fn read_item<'a>(
    first: Option<&str>,
    words: &mut impl Iterator<Item = &'a str>,
    weights: &mut Vec<f64>,
    axes_left: usize,
) -> Result<Vec<usize>> {
    let first = first.ok_or_else(|| Error::invalid("the kernel lacks a closing ]"))?;
    if first != "[" || axes_left == 0 {
        weights.push(first.parse().map_err(|_| expected("a weight", first))?);
        return Ok(Vec::new());
    }
    let mut shapes = Vec::new();
    loop {
        match words.next() {
            Some("]") if shapes.iter().all(|shape| *shape == shapes[0]) => break,
            Some("]") => return Err(Error::invalid("the rows of a kernel must be equally long")),
            word => shapes.push(read_item(word, words, weights, axes_left - 1)?),
        }
    }
    Ok([vec![shapes.len()], shapes.pop().unwrap_or_default()].concat())
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lists(f, &self.shape, &self.weights)
    }
}

fn write_lists(f: &mut fmt::Formatter<'_>, shape: &[usize], weights: &[i32]) -> fmt::Result {
    let Some((extent, shape)) = shape.split_first() else { return write!(f, "{}", weights[0]) };
    for (index, weights) in weights.chunks(weights.len() / extent).enumerate() {
        f.write_str(if index == 0 { "[" } else { "," })?;
        write_lists(f, shape, weights)?;
    }
    f.write_str("]")
}

/// What follows the `K`, in lower case.
pub(in crate::model::rule) fn parse(text: &str) -> Result<Rule> {
    let (kernel, fields) = text.split_at(text.rfind(']').map_or(text.len(), |end| end + 1));
    let kernel: Kernel = kernel.parse()?;
    let (mut states, mut tables, mut letters) = (2, [Vec::new(), Vec::new()], String::new());
    for field in fields.split(',').filter(|field| !field.is_empty()) {
        let value = field.strip_prefix(['c', 's', 'b']).unwrap_or(field);
        let letter = &field[..field.len() - value.len()];
        if !letter.is_empty() && letters.contains(letter) {
            return Err(Error::invalid(format!("{} is given twice", letter.to_ascii_uppercase())));
        }
        letters.push_str(letter);
        match (letter, letters.chars().last()) {
            ("c", _) => states = value.parse().map_err(|_| expected("a number of states", value))?,
            (_, Some('s' | 'b')) if value.is_empty() => {}
            (_, Some(table @ ('s' | 'b'))) => tables[usize::from(table == 's')].push(parse_range(value)?),
            _ => return Err(expected("C, S or B", field)),
        }
    }
    if !letters.contains('s') || !letters.contains('b') {
        return Err(Error::invalid("expected a rule such as K[1,1,0,1,1],C2,S2,4,B2..3"));
    }
    let [born, survive] = tables;
    Rule::from_kernel(&kernel, born, survive, states)
}

/// A count of either sign, or two with `..` or `-` between them.
fn parse_range(text: &str) -> Result<RangeInclusive<i32>> {
    let dash =
        text.rmatch_indices('-').map(|(at, _)| at).find(|&at| text[..at].ends_with(|c: char| c.is_ascii_digit()));
    let (first, last) = text.split_once("..").or(dash.map(|at| (&text[..at], &text[at + 1..]))).unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(Error::invalid(format!("the range {text} runs backwards"))),
        _ => Err(expected("a count or a range such as -2..7", text)),
    }
}

pub(super) fn spell(rule: &Weighted, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let [birth, survival] = rule.tables.each_ref().map(|intervals| super::spell_list(intervals, ".."));
    f.write_str("K")?;
    write_lists(f, &rule.weights.shape, &rule.weights.places)?;
    write!(f, ",C{},S{survival},B{birth}", rule.weights.states.len())
}
