//! Telling the notations apart, and choosing a rule's canonical one.

use std::fmt;
use std::str::FromStr;

use super::{Neighbourhood, Rule, Table, Totalistic, counts, hensel, map, names};
use crate::base::error::{Error, Result};

/// Why a text is not a rule that conwaykit runs.
enum Refusal {
    Malformed(String),
    /// A rule of another family, which reads as "a Generations rule".
    Family(&'static str),
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self::Malformed(cause.into())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        parse(without_marking(text).map_or(text, |(base, _)| base)).map_err(|refusal| {
            let shown: String = text.chars().take(100).collect();
            match refusal {
                Refusal::Malformed(cause) => Error::invalid(format!("bad rule '{shown}': {cause}")),
                Refusal::Family(family) => Error::unsupported(format!("'{shown}' is {family}, which is not supported")),
            }
        })
    }
}

/// The suffixes of rules whose further states only mark cells, each with its highest state.
const MARKING_SUFFIXES: [(&str, u32); 2] = [("History", 6), ("Super", 25)];

/// The highest state of a rule such as `LifeHistory` or `LifeSuper`, in whose files the odd states are live.
pub(crate) fn highest_marked_state(text: &str) -> Option<u32> {
    without_marking(text.trim()).map(|(_, highest)| highest)
}

fn without_marking(text: &str) -> Option<(&str, u32)> {
    MARKING_SUFFIXES.into_iter().find_map(|(wanted, highest)| {
        let (base, suffix) = text.split_at_checked(text.len().checked_sub(wanted.len())?)?;
        (suffix.eq_ignore_ascii_case(wanted) && !base.is_empty()).then_some((base, highest))
    })
}

fn parse(text: &str) -> Result<Rule, Refusal> {
    // Base64 has capitals and slashes of its own, so it comes before any tidying.
    if let Some((prefix, rest)) = text.split_at_checked(3)
        && prefix.eq_ignore_ascii_case("MAP")
    {
        let is_states = |states: &str| states.bytes().all(|byte| byte.is_ascii_digit());
        let with_states = rest.rsplit_once('/').is_some_and(|(map, end)| is_states(end) && map::parse(map).is_ok());
        return match map::parse(rest) {
            Err(_) if with_states => Err(GENERATIONS),
            table => Ok(Rule::from_table(table?)),
        };
    }
    let text = tidied(names::look_up(text).unwrap_or(text));
    let numbered = |letter| text.strip_prefix(letter).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if let Some(number) = numbered('w') {
        let number = number.parse().ok().filter(|number: &u8| number.is_multiple_of(2));
        return Ok(Rule::from_table(map::wolfram(number.ok_or("Wolfram's rules run for even numbers up to 254")?)));
    }
    if let Some(rest) = text.strip_prefix("3d") {
        return parse_3d(rest);
    }
    if text.contains(':') {
        return Err("a grid suffix is not part of a rule: give the size and topology apart from it".into());
    }
    let only_numbers = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    if numbered('r').is_some() || (only_numbers && text.matches(',').count() == 4) {
        return Err(Refusal::Family("a Larger than Life rule"));
    }
    if is_name(&text) {
        return Err(Refusal::Family("a rule table or an unknown name"));
    }
    if numbered('g').is_some() || has_states(&text) {
        return Err(GENERATIONS);
    }
    parse_halves(&text)
}

const GENERATIONS: Refusal = Refusal::Family("a Generations rule");

/// Lower case, without spaces, except that a space between digits stays to be refused: `S1 2`
/// could be a list.
fn tidied(text: &str) -> String {
    let mut tidy = String::new();
    for word in text.split_whitespace() {
        let digit = |c: char| c.is_ascii_digit();
        if tidy.ends_with(digit) && word.starts_with(digit) {
            tidy.push(' ');
        }
        tidy.push_str(word);
    }
    tidy.to_ascii_lowercase().replace(['–', '−'], "-")
}

/// Whether the text starts with a word, where a notation has at most one letter before a count.
fn is_name(text: &str) -> bool {
    let word = text.split(|c: char| !c.is_alphabetic() && c != '@').next().unwrap_or_default();
    let halves_only = matches!(word.trim_end_matches(['v', 'h']), "bs" | "sb" | "b" | "s");
    word.len() > 1 && !halves_only && !text.contains('/')
}

/// Whether a third part gives a number of states, as in `345/2/4` and `B2/S/C3`.
fn has_states(text: &str) -> bool {
    let states = text.split(['/', '_']).nth(2).map(|third| third.trim_start_matches(['c', 'g']));
    states.is_some_and(|states| states.starts_with(|c: char| c.is_ascii_digit()))
}

/// Birth and survival, in either order, with or without their letters.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    let (first, second) = text.split_once(['/', '_']).or_else(|| {
        let rest = text.strip_prefix(['b', 's'])?;
        Some(text.split_at(rest.find(['b', 's']).map_or(text.len(), |at| at + 1)))
    })?;
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let halves = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    [halves.0, halves.1].iter().all(|half| !half.contains(['b', 's', '/', '_'])).then_some(halves)
}

fn parse_halves(text: &str) -> Result<Rule, Refusal> {
    let body = text.strip_suffix(['v', 'h']).unwrap_or(text);
    let suffix = &text[body.len()..];
    let (birth, survival) = split_halves(body).ok_or("expected a rule such as B3/S23")?;
    let (birth, survival) = match (counts::parse_digits(birth), counts::parse_digits(survival)) {
        (Some(birth), Some(survival)) => (birth, survival),
        _ if counts::is_list(body) => (counts::parse_list(birth)?, counts::parse_list(survival)?),
        _ if suffix.is_empty() => return Ok(Rule::from_table(hensel::SQUARE.parse(birth, survival)?)),
        _ if suffix == "h" => return Ok(Rule::from_table(hensel::HEXAGON.parse(birth, survival)?)),
        _ => return Err("a rule that ends in V takes counts only, with no letters".into()),
    };
    match suffix {
        "h" if birth.iter().chain(&survival).any(|&count| count > 6) => {
            Err("a hexagonal cell has only 6 neighbours".into())
        }
        "h" => Ok(Rule::from_table(Table::counting(Table::HEXAGON, &birth, &survival))),
        "v" => Ok(Rule::from_counts(Neighbourhood::Shell(1), birth, survival)),
        _ => Ok(Rule::from_counts(Neighbourhood::Moore, birth, survival)),
    }
}

/// The suffixes of Golly's 3-D rules.
const NEIGHBOURHOODS_3D: [(&str, Neighbourhood); 4] = [
    ("F", Neighbourhood::Shell(1)),
    ("E", Neighbourhood::Shell(2)),
    ("C", Neighbourhood::Shell(3)),
    ("", Neighbourhood::Moore),
];

/// What follows `3D`: survival, then birth, then perhaps a letter.
fn parse_3d(text: &str) -> Result<Rule, Refusal> {
    let body = text.trim_end_matches(char::is_alphabetic);
    let suffix = &text[body.len()..];
    let neighbourhood = match NEIGHBOURHOODS_3D.iter().find(|entry| entry.0.eq_ignore_ascii_case(suffix)) {
        Some(entry) => entry.1,
        // Golly's script takes von Neumann's letter for the six faces.
        None if suffix == "v" => Neighbourhood::Shell(1),
        None if suffix == "h" => return Err(Refusal::Family("a rule for the hexahedral neighbourhood")),
        None => return Err("a 3-D rule ends in a count, or in F, E or C".into()),
    };
    let (survival, birth) = body.split_once('/').ok_or("expected a 3-D rule such as 3D5..7/6")?;
    let (birth, survival) = (counts::parse_list(birth)?, counts::parse_list(survival)?);
    let most = neighbourhood.size(3);
    if birth.iter().chain(&survival).any(|&count| count > most) {
        return Err(format!("a cell has only {most} such neighbours").into());
    }
    Ok(Rule::from_counts(neighbourhood, birth, survival))
}

impl Totalistic {
    /// The rule as RLE3 spells it, such as `3D5..7/6F`.
    pub(crate) fn spelt_in_3d(&self) -> String {
        let suffix = NEIGHBOURHOODS_3D.iter().find(|entry| entry.1 == self.neighbourhood).map_or("", |entry| entry.0);
        format!("3D{}/{}{suffix}", counts::spell_list(&self.survival, ".."), counts::spell_list(&self.birth, ".."))
    }

    fn spelt(&self) -> String {
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Shell(1) => "V",
            Neighbourhood::Shell(_) => return self.spelt_in_3d(),
        };
        let halves = [&self.birth, &self.survival];
        let [birth, survival] = if self.highest() <= 8 {
            halves.map(|half| counts::spell_digits(half))
        } else {
            let lists = halves.map(|half| counts::spell_list(half, "-"));
            // With no comma or range anywhere, B10 would be read as the digits 1 and 0.
            let reads_as_digits = !lists.iter().any(|list| counts::is_list(list));
            lists.map(|list| if reads_as_digits && list.len() > 1 { format!("{list}-{list}") } else { list })
        };
        format!("B{birth}/S{survival}{suffix}")
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.table();
        f.pad(&if let Some(counts) = self.totalistic() {
            counts.spelt()
        } else if let Some(halves) = hensel::HEXAGON.spell(table) {
            format!("{halves}H")
        } else if let Some(number) = map::wolfram_number(table) {
            format!("W{number}")
        } else if let Some(halves) = hensel::SQUARE.spell(table) {
            halves
        } else {
            map::spell(table)
        })
    }
}
