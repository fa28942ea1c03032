//! The notations of Larger than Life and HROT, such as `R5,C0,M1,S34..58,B34..45,NM` and `R2,C2,S6-9,B7-8`.

use std::fmt;
use std::ops::RangeInclusive;

use super::{MAX_RANGE, MAX_SPAN, Tables, Tiling, Weighted, shapes, spell_list};
use crate::model::rule::counts::{numbered, parse_range};
use crate::model::rule::refusal::Refusal;
use crate::model::rule::{MAX_STATES, Rule};

/// Whether a text in lower case is meant to be such a rule.
pub(in crate::model::rule) fn resembles(text: &str) -> bool {
    let only_numbers = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    numbered(text, 'r').is_some() || (only_numbers && text.matches(',').count() == 4)
}

/// A text in lower case. The rule has so many states unless it says otherwise.
pub(in crate::model::rule) fn parse(text: &str, mut states: u32) -> Result<Rule, Refusal> {
    let (mut range, mut counts_itself, mut tables) = (0, false, Tables::default());
    let (mut letters, mut neighbourhood) = (String::new(), String::from("m"));
    for field in as_fields(text).split(',') {
        // The states' weights follow the kernel's, and may start with a digit that is a letter.
        if letters.ends_with('n') && neighbourhood.starts_with('w') && letters.contains('b') && letters.contains('s') {
            neighbourhood = format!("{neighbourhood},{field}");
            continue;
        }
        let value = field.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(field);
        let letter = &field[..field.len() - value.len()];
        if !letter.is_empty() && letters.contains(letter) {
            return Err(format!("{} is given twice", letter.to_ascii_uppercase()).into());
        }
        letters.push_str(letter);
        match (letter, letters.chars().last()) {
            ("r", _) => range = number(value, "the range", 1..=MAX_RANGE as u32)? as usize,
            ("c", _) => states = number(value, "the number of states", 0..=MAX_STATES)?.max(2),
            ("m", _) => counts_itself = number(value, "M", 0..=1)? == 1,
            ("n", _) => neighbourhood = value.to_owned(),
            // A field with no letter goes on with the list before it.
            (_, Some('s' | 'b')) if value.is_empty() => {}
            (_, Some(table @ ('s' | 'b'))) => {
                let (first, last) = parse_range(value)?;
                tables[usize::from(table == 's')].push(first..=last);
            }
            _ => return Err(format!("expected R, C, M, S, B or N but found '{field}'").into()),
        }
    }
    if !letters.contains('s') || !letters.contains('b') {
        return Err("expected a rule such as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8".into());
    }
    let (weights, tiling) = shapes::parse(&neighbourhood.to_ascii_uppercase(), range, states, counts_itself)?;
    let (least, most) = weights.possible_counts().into_inner();
    if most - least > MAX_SPAN {
        return Err(format!("its counts may differ by more than {MAX_SPAN}").into());
    }
    // Some rules in use count as far as they could with the cell itself, although they leave it out.
    let allowed = most + i32::from(weights.middle() == 0);
    match tables.iter().flatten().map(RangeInclusive::end).max() {
        Some(&count) if count > allowed => Err(format!("it counts to {count}, but no count passes {most}").into()),
        _ => Ok(Weighted::rule(weights, tables, tiling)),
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

fn number(text: &str, name: &str, allowed: RangeInclusive<u32>) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| format!("{name} is from {} to {}, not '{text}'", allowed.start(), allowed.end()))
}

/// Larger than Life's notation where Golly 3 reads that or HROT's has no room for `M1`, and otherwise HROT's.
pub(super) fn spell(rule: &Weighted, shape: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let range = rule.weights.range / if rule.tiling == Tiling::Triangles { 2 } else { 1 };
    let ([birth, survival], states) = (&rule.tables, rule.weights.states.len());
    let counts_itself = shapes::counts_itself(&rule.weights, shape);
    if let ([survival], [birth]) = (&survival[..], &birth[..])
        && (counts_itself || ["M", "N", "C"].contains(&shape))
    {
        let (states, middle) = (if states == 2 { 0 } else { states }, u8::from(counts_itself));
        let [survival, birth] = [survival, birth].map(|counts| format!("{}..{}", counts.start(), counts.end()));
        return write!(f, "R{range},C{states},M{middle},S{survival},B{birth},N{shape}");
    }
    let middle = if counts_itself { ",M1" } else { "" };
    let shape = if shape == "M" { String::new() } else { format!(",N{shape}") };
    write!(f, "R{range},C{states}{middle},S{},B{}{shape}", spell_list(survival, "-"), spell_list(birth, "-"))
}
