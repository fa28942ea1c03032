//! Telling the notations apart, and choosing a rule's canonical one.

use std::fmt;

use super::refusal::Refusal;
use super::weighted::{hrot, kernel, mcell};
use super::{Binary, Generations, Neighbourhood, Rule, Table, Totalistic, block, counts, generations, hensel, map};

/// A rule in any notation.
pub(super) fn parse(text: &str) -> Result<Rule, Refusal> {
    // Base64 has capitals and slashes of its own, so it comes before any tidying.
    if let Some(rest) = map::strip_prefix(text) {
        return parse_map(rest);
    }
    let text = tidied(text);
    if text.contains(':') {
        return Err("a grid suffix is not part of a rule: give the size and topology apart from it".into());
    }
    if block::resembles(&text) {
        return Ok(block::parse(&text)?);
    }
    if text.starts_with("k[") {
        return Ok(kernel::parse(&text[1..])?);
    }
    if mcell::resembles(&text) {
        return Ok(mcell::parse(&text)?);
    }
    if is_name(&text) {
        return Err(Refusal::Name);
    }
    if text.ends_with("investigator") {
        return Err(Refusal::INVESTIGATOR);
    }
    // L may be followed by a letter for the neighbours that are counted.
    if !text.starts_with('r') && text.strip_suffix(['e', 'v', 'i', 'o']).unwrap_or(&text).ends_with('l') {
        return Err(Refusal::TRIANGULAR);
    }
    let (text, states) = generations::split_off_states(&text)?;
    if hrot::resembles(&text) {
        return hrot::parse(&text, states);
    }
    let base = text.strip_prefix("3d").map_or_else(|| parse_halves(&text), parse_3d)?;
    let is_digits = base.totalistic().is_some() && !text.starts_with("3d") && !counts::is_list(&text);
    let doubtful_count = counts::doubtful_count(&text).filter(|_| is_digits);
    Ok(Rule { doubtful_count, ..Generations::rule(base, states) })
}

/// What follows `MAP`: a table, and perhaps a number of states.
fn parse_map(text: &str) -> Result<Rule, Refusal> {
    let whole = map::parse_alone(text);
    if whole.is_err()
        && let Some((cells, states)) = text.rsplit_once('/')
        && let Ok((table, _)) = map::parse(cells)
    {
        return Ok(Generations::rule(Binary::from_table(table), generations::parse_states(states)?));
    }
    Ok(Binary::from_table(whole?).into())
}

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

fn parse_halves(text: &str) -> Result<Binary, Refusal> {
    let body = text.strip_suffix(['v', 'h']).unwrap_or(text);
    let suffix = &text[body.len()..];
    let (birth, survival) = split_halves(body).ok_or("expected a rule such as B3/S23")?;
    let (birth, survival) = match (counts::parse_digits(birth), counts::parse_digits(survival)) {
        (Some(birth), Some(survival)) => (birth, survival),
        _ if counts::is_list(body) => (counts::parse_list(birth)?, counts::parse_list(survival)?),
        _ if suffix.is_empty() => return Ok(Binary::from_table(hensel::SQUARE.parse(birth, survival)?)),
        _ if suffix == "h" => return Ok(Binary::from_table(hensel::HEXAGON.parse(birth, survival)?)),
        _ => return Err("a rule that ends in V takes counts only, with no letters".into()),
    };
    match suffix {
        "h" if birth.iter().chain(&survival).any(|&count| count > 6) => {
            Err("a hexagonal cell has only 6 neighbours".into())
        }
        "h" => Ok(Binary::from_table(Table::counting(Table::HEXAGON, &birth, &survival))),
        "v" => Ok(Binary::from_counts(Neighbourhood::Shell(1), birth, survival)),
        _ => Ok(Binary::from_counts(Neighbourhood::Moore, birth, survival)),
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
fn parse_3d(text: &str) -> Result<Binary, Refusal> {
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
    Ok(Binary::from_counts(neighbourhood, birth, survival))
}

impl Totalistic {
    /// The rule as RLE3 spells it, such as `3D5..7/6F`.
    pub(crate) fn notation_3d(&self) -> String {
        let suffix = NEIGHBOURHOODS_3D.iter().find(|entry| entry.1 == self.neighbourhood).map_or("", |entry| entry.0);
        format!("3D{}/{}{suffix}", counts::spell_list(&self.survival, ".."), counts::spell_list(&self.birth, ".."))
    }

    fn notation(&self) -> String {
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Shell(1) => "V",
            Neighbourhood::Shell(_) => return self.notation_3d(),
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

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.table();
        f.pad(&if let Some(counts) = self.totalistic() {
            counts.notation()
        } else if let Some(number) = map::wolfram_number(table) {
            format!("W{number}")
        } else if let Some(halves) = hensel::HEXAGON.spell(table) {
            format!("{halves}H")
        } else if let Some(halves) = hensel::SQUARE.spell(table) {
            halves
        } else {
            map::spell(table, Table::SQUARE)
        })
    }
}
