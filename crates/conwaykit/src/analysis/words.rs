//! An [`Identity`] in plain words.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use num_integer::Integer;

use super::growth::Growth;
use super::identity::{Identity, Seen};
use super::naming::names::name_of;
use crate::model::Rule;
use crate::model::fate::Kind;
use crate::runtime::meter::grouped;

/// A list names this many sorts of object, and then counts the rest.
const MOST_LISTED: usize = 16;
/// A longer apgcode is cut short in a sentence.
const LONGEST_CODE: usize = 100;

/// As [`Identity::speed`], for what moves so far in `every` generations.
pub(crate) fn speed(displacement: &[i64], every: u64) -> Option<String> {
    let mut steps: Vec<u64> = displacement.iter().map(|step| step.unsigned_abs()).filter(|&step| step > 0).collect();
    steps.sort_unstable_by_key(|&step| Reverse(step));
    let common = steps.iter().fold(every, |common, step| common.gcd(step));
    let per = if every == common { String::new() } else { format!("/{}", every / common) };
    let longest = *steps.first()?;
    let direction = match steps[..] {
        [_] => "orthogonal",
        [_, other] if other == longest => "diagonal",
        _ => {
            let steps: Vec<String> = steps.iter().map(|step| (step / common).to_string()).collect();
            return Some(format!("({})c{per}", steps.join(",")));
        }
    };
    let cells = if longest == common { String::new() } else { (longest / common).to_string() };
    Some(format!("{cells}c{per} {direction}"))
}

impl Identity {
    /// Its speed as people write it, such as `c/4 diagonal` or `(2,1)c/6`, if it moves. `c` is one cell in each generation.
    pub fn speed(&self) -> Option<String> {
        speed(self.displacement.as_ref()?, self.every?)
    }

    /// What it ends as, as in "a spaceship of period 4".
    fn ending(&self, kind: Kind) -> String {
        let period = grouped(self.period.unwrap_or(1));
        let what = match kind {
            Kind::Ash => return listed(&self.counts, &self.rule),
            Kind::Empty => return "nothing".to_owned(),
            Kind::StillLife => "a still life".to_owned(),
            _ => format!("{} of period {period}", with_article(&kind.to_string())),
        };
        match self.name {
            Some(name) => format!("{}, which is {what}", with_article(name)),
            None => what,
        }
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>, kind: Kind) -> fmt::Result {
        let ending = self.ending(kind);
        match (self.lifespan.unwrap_or(0), kind) {
            (0, Kind::Empty) => write!(f, "It has no live cells.")?,
            (0, _) => write!(f, "It is {ending}.")?,
            (lifespan, Kind::Empty) => write!(f, "Dies out after {}.", quantity(lifespan, "generation"))?,
            (lifespan, _) => write!(f, "Settles after {} into {ending}.", quantity(lifespan, "generation"))?,
        }
        if let (Some(speed), Some(displacement), Some(every)) = (self.speed(), &self.displacement, self.every) {
            let steps: Vec<String> = displacement.iter().map(i64::to_string).collect();
            let every = if every == 1 { "generation".to_owned() } else { quantity(every, "generation") };
            write!(f, "\nIt moves ({}) every {every}: {speed}.", steps.join(", "))?;
        }
        if !self.emits.is_empty() {
            write!(f, "\nIn each period it makes {}.", listed(&self.emits, &self.rule))?;
        }
        if let Some(figures) = &self.statistics {
            write!(f, "\nPopulation {}", grouped(figures.least_population))?;
            if figures.most_population > figures.least_population {
                write!(f, " to {}", grouped(figures.most_population))?;
            }
            if kind != Kind::StillLife {
                write!(f, ", heat {:.2}, volatility {:.2}", figures.heat, figures.volatility)?;
            }
            write!(f, ".")?;
        }
        if let Some(apgcode) = &self.apgcode {
            write!(f, "\nIts apgcode is {}.", abridged(apgcode))?;
        }
        if let Some(range) = self.rule_range.filter(|_| kind != Kind::Ash) {
            write!(f, "\nIt works in every rule from {} to {}.", range.minimum, range.maximum)?;
        }
        if !self.split {
            let is_one = self.emits.is_empty() && kind != Kind::Ash;
            let what = if is_one { "It" } else { "One of those" };
            write!(f, "\n{what} has not been split into objects, and may be several.")?;
        }
        Ok(())
    }

    fn write_unknown(&self, f: &mut fmt::Formatter<'_>, seen: &Seen) -> fmt::Result {
        let generations = quantity(seen.generations, "generation");
        match (seen.timed_out, seen.generations) {
            (true, 0) => write!(f, "Unknown: the time ran out.")?,
            (true, _) => write!(f, "Unknown: the time ran out after {generations}.")?,
            (false, _) => write!(f, "Unknown: nothing was proved within {generations}.")?,
        }
        if let Some(growth) = seen.growth {
            let how = match growth {
                Growth::Bounded => "its population was no greater in the second half of the run than in the first",
                Growth::Linear => "it grows linearly",
                Growth::Quadratic => "it grows quadratically",
                Growth::Other => "it grows, but neither linearly nor quadratically",
            };
            write!(f, "\nObserved, not proved: {how}.")?;
        }
        if let Some(population) = &seen.population {
            let trend = match (seen.has_exploded, seen.grows_steadily) {
                (true, _) => ", and it was followed no further",
                (false, true) => ", and was rising steadily",
                (false, false) => "",
            };
            write!(f, "\nBy then its population was {}{trend}.", grouped(population))?;
        }
        if !seen.counts.is_empty() {
            write!(f, "\nIt held {}.", listed(&seen.counts, &self.rule))?;
        }
        match seen.unsettled {
            Some(0) => write!(f, "\nSome of those may yet meet."),
            Some(cells) => write!(f, "\n{} had not settled.", quantity(cells, "cell")),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Some(kind) => self.write_verdict(f, kind),
            None => self.write_unknown(f, &self.seen.clone().unwrap_or_default()),
        }
    }
}

/// As "8 blocks, 4 beehives and a boat", the commonest first.
fn listed(counts: &BTreeMap<String, u64>, rule: &Rule) -> String {
    let mut sorts = Vec::new();
    for (apgcode, &count) in counts {
        let name = name_of(apgcode, rule);
        let phrase = match name {
            Some(name) if count == 1 => with_article(name),
            Some(name) => quantity(count, name),
            None if count == 1 => format!("an {}", abridged(apgcode)),
            None => format!("{} of {}", grouped(count), abridged(apgcode)),
        };
        sorts.push((Reverse(count), name.unwrap_or(apgcode), phrase));
    }
    sorts.sort_unstable();
    let others: u64 = sorts.iter().skip(MOST_LISTED).map(|sort| sort.0.0).sum();
    let mut phrases: Vec<String> = sorts.into_iter().take(MOST_LISTED).map(|sort| sort.2).collect();
    if others > 0 {
        phrases.push(quantity(others, "other object"));
    }
    match phrases.pop() {
        Some(last) if !phrases.is_empty() => format!("{} and {last}", phrases.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn abridged(apgcode: &str) -> String {
    match apgcode.get(..LONGEST_CODE) {
        Some(start) if start.len() < apgcode.len() => format!("{start}…"),
        _ => apgcode.to_owned(),
    }
}

fn with_article(noun: &str) -> String {
    let sounds_like_a_vowel = noun.starts_with(['a', 'e', 'i', 'o']);
    format!("{} {noun}", if sounds_like_a_vowel { "an" } else { "a" })
}

/// As "1 cell", "1,103 generations" or "2 tubs with tail".
fn quantity(count: u64, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    let end = [" with ", " on ", " at "].iter().filter_map(|word| noun.find(word)).min().unwrap_or(noun.len());
    let (head, rest) = noun.split_at(end);
    let plural = if let Some(stem) = head.strip_suffix("oaf") {
        format!("{stem}oaves")
    } else if let Some(stem) = head.strip_suffix('y') {
        format!("{stem}ies")
    } else if head.ends_with('x') {
        format!("{head}es")
    } else {
        format!("{}s", head.trim_end_matches('s'))
    };
    format!("{} {plural}{rest}", grouped(count))
}
