//! Larger than Life and HROT: rules that count the live cells within a range.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::counts::numbered;
use super::{Family, MAX_STATES, Rule};

const MAX_RANGE: u32 = 500;

/// Ascending, with gaps between them.
type Intervals = Vec<RangeInclusive<u32>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Square,
    Diamond,
    /// The cells that are nearer than the range and a half.
    Circle,
}

const SHAPES: [(&str, Shape); 3] = [("M", Shape::Square), ("N", Shape::Diamond), ("C", Shape::Circle)];

/// With more than two states, cells die as they do under Generations.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Weighted {
    pub(crate) range: usize,
    pub(crate) states: u32,
    pub(crate) shape: Shape,
    pub(crate) counts_itself: bool,
    pub(crate) birth: Intervals,
    pub(crate) survival: Intervals,
}

impl Weighted {
    /// How many rows up and down the neighbourhood goes, so many columns from its middle.
    pub(crate) fn reach_at(&self, columns: usize) -> usize {
        match self.shape {
            Shape::Square => self.range,
            Shape::Diamond => self.range - columns,
            Shape::Circle => (self.range * (self.range + 1) - columns * columns).isqrt(),
        }
    }

    /// The cells of the neighbourhood, the middle one included.
    fn size(&self) -> u32 {
        (0..=2 * self.range).map(|column| 2 * self.reach_at(column.abs_diff(self.range)) as u32 + 1).sum()
    }

    /// Golly's spelling if there is one interval of each kind, and otherwise HROT's.
    pub(super) fn notation(&self) -> String {
        let (range, shape) = (self.range, SHAPES[self.shape as usize].0);
        let list = |intervals: &Intervals| {
            let item = |(first, last)| if first == last { format!("{first}") } else { format!("{first}-{last}") };
            intervals.iter().map(|counts| item(counts.clone().into_inner())).collect::<Vec<_>>().join(",")
        };
        if let ([survival], [birth]) = (&self.survival[..], &self.birth[..]) {
            let (states, middle) = (if self.states == 2 { 0 } else { self.states }, u8::from(self.counts_itself));
            let [survival, birth] = [survival, birth].map(|counts| format!("{}..{}", counts.start(), counts.end()));
            return format!("R{range},C{states},M{middle},S{survival},B{birth},N{shape}");
        }
        let middle = if self.counts_itself { ",M1" } else { "" };
        let shape = if self.shape == Shape::Square { String::new() } else { format!(",N{shape}") };
        format!("R{range},C{}{middle},S{},B{}{shape}", self.states, list(&self.survival), list(&self.birth))
    }
}

/// Whether a text in lower case is meant to be such a rule.
pub(super) fn resembles(text: &str) -> bool {
    let only_numbers = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    numbered(text, 'r').is_some() || (only_numbers && text.matches(',').count() == 4)
}

/// A text in lower case. The rule has so many states unless it says otherwise.
pub(super) fn parse(text: &str, states: u32) -> Result<Rule, String> {
    let (birth, survival) = (Vec::new(), Vec::new());
    let mut rule = Weighted { range: 0, states, shape: Shape::Square, counts_itself: false, birth, survival };
    let mut letters = String::new();
    for field in as_fields(text).split(',') {
        let value = field.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(field);
        let letter = &field[..field.len() - value.len()];
        if !letter.is_empty() && letters.contains(letter) {
            return Err(format!("{} is given twice", letter.to_ascii_uppercase()));
        }
        letters.push_str(letter);
        // A field with no letter goes on with the list before it.
        match letters.chars().last() {
            Some('s' | 'b') if value.is_empty() => {}
            Some('s') => rule.survival.push(interval(value)?),
            Some('b') => rule.birth.push(interval(value)?),
            _ => set_field(&mut rule, letter, value)?,
        }
    }
    if !letters.contains('s') || !letters.contains('b') {
        return Err("expected a rule such as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8".to_owned());
    }
    (rule.birth, rule.survival) = (merged(rule.birth), merged(rule.survival));
    let size = rule.size();
    match rule.birth.iter().chain(&rule.survival).map(RangeInclusive::end).max() {
        Some(&count) if count > size => Err(format!("it counts to {count}, but the neighbourhood has {size} cells")),
        _ => Ok(Rule::of(Family::Weighted(Arc::new(rule)))),
    }
}

/// The text with commas and letters, if it is Evans's five numbers or has Catagolue's form, `r5b34t45s34t58`.
fn as_fields(text: &str) -> String {
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let signs = text.replace(|c: char| c.is_ascii_digit(), "");
    match (&numbers[..], signs.as_str()) {
        ([range, first_birth, last_birth, first, last], ",,,," | "rbtst") => {
            format!("r{range},m1,s{first}..{last},b{first_birth}..{last_birth}")
        }
        _ => text.to_owned(),
    }
}

fn set_field(rule: &mut Weighted, letter: &str, value: &str) -> Result<(), String> {
    let number = |name: &str, allowed: RangeInclusive<u32>| {
        let number = value.parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| format!("{name} is from {} to {}, not '{value}'", allowed.start(), allowed.end()))
    };
    match letter {
        "r" => rule.range = number("the range", 1..=MAX_RANGE)? as usize,
        "c" => rule.states = number("the number of states", 0..=MAX_STATES)?.max(2),
        "m" => rule.counts_itself = number("M", 0..=1)? == 1,
        "n" => {
            let shape = SHAPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
            rule.shape = shape.ok_or("the neighbourhood is NM (square), NN (diamond) or NC (circle)")?.1;
        }
        _ => return Err(format!("expected R, C, M, S, B or N but found '{letter}{value}'")),
    }
    Ok(())
}

fn interval(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(format!("the range {text} runs backwards")),
        _ => Err(format!("expected a count or a range such as 34..58 but found '{text}'")),
    }
}

fn merged(mut intervals: Intervals) -> Intervals {
    intervals.sort_by_key(|counts| *counts.start());
    let mut merged = Intervals::new();
    for counts in intervals {
        match merged.last_mut() {
            Some(last) if counts.start().saturating_sub(1) <= *last.end() => {
                *last = *last.start()..=*last.end().max(counts.end());
            }
            _ => merged.push(counts),
        }
    }
    merged
}
