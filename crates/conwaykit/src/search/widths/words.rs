//! Saying a set of widths as a person would.

use super::sums::as_sums;
use crate::search::widths::progression::{Progression, sieve};

/// So few stray widths are plainer listed than described.
const FEW: usize = 8;
/// Of more stray widths or runs than this, the rest are only counted.
const MOST_LISTED: usize = 30;
/// It has a comma, since a part may have an "and" of its own.
const BETWEEN_PARTS: &str = ", and ";

/// The widths of some ascending families, as in "4, and 6 and up".
pub(super) fn describe(families: &[Progression]) -> String {
    if families.is_empty() {
        return "no width at all".to_owned();
    }
    let tails = tails_of(families);
    let limit = families.iter().map(|family| family.first + 1).max().unwrap_or(0);
    let (held, in_tail) = (sieve(families.iter().copied(), limit), sieve(tails.iter().copied(), limit));
    let strays: Vec<usize> = (1..limit).filter(|&width| held[width] && !in_tail[width]).collect();
    let mut parts = stray_items(&strays);

    if parts.len() > FEW
        && let Some(groups) = as_sums(families, &tails)
    {
        return describe_sums(&groups);
    }
    if tails.is_empty() {
        return format!("only {}", list(parts, " and "));
    }
    let is_all_multiples = |tail: &Progression| tail.first == tail.step && tail.step > 1;
    let (multiples, others): (Vec<Progression>, Vec<_>) = tails.into_iter().partition(is_all_multiples);
    parts.extend(describe_multiples(multiples.iter().map(|tail| tail.step)));
    parts.extend(others.into_iter().map(describe_tail));
    list(parts, BETWEEN_PARTS)
}

/// The families that say what happens in the end. The others only add some small widths, the *strays*.
pub(super) fn tails_of(families: &[Progression]) -> Vec<Progression> {
    let is_absorbed = |family: &Progression| families.iter().any(|finer| finer != family && finer.absorbs(*family));
    families.iter().copied().filter(|family| family.step > 0 && !is_absorbed(family)).collect()
}

fn describe_tail(Progression { first, step }: Progression) -> String {
    match (step, first % step) {
        (1, _) if first == 1 => "every width".to_owned(),
        (1, _) => format!("{first} and up"),
        (2, 0) => format!("every even width from {first}"),
        (2, _) if first == 1 => "every odd width".to_owned(),
        (2, _) => format!("every odd width from {first}"),
        (_, 0) => format!("every multiple of {step} from {first}"),
        _ => format!("{first} and up in steps of {step}"),
    }
}

fn describe_multiples(steps: impl Iterator<Item = usize>) -> Option<String> {
    let steps: Vec<String> = steps.map(|step| step.to_string()).collect();
    (!steps.is_empty()).then(|| format!("every multiple of {}", list(steps, " or ")))
}

fn describe_sums(groups: &[Vec<usize>]) -> String {
    let alone = groups.iter().filter(|group| group.len() == 1).map(|group| group[0]);
    let mut parts = Vec::from_iter(describe_multiples(alone));
    for group in groups.iter().filter(|group| group.len() > 1) {
        parts.push(format!("every sum of {}", list(group.iter().map(|width| format!("{width}s")).collect(), " and ")));
    }
    list(parts, BETWEEN_PARTS)
}

/// Each stray width, with runs as "14 to 17".
fn stray_items(strays: &[usize]) -> Vec<String> {
    let (mut items, mut listed) = (Vec::new(), 0);
    for run in strays.chunk_by(|before, after| before + 1 == *after) {
        if items.len() >= MOST_LISTED && strays.len() - listed > FEW {
            items.push(format!("{} more up to {}", strays.len() - listed, strays[strays.len() - 1]));
            break;
        }
        match run {
            [first, _, .., last] => items.push(format!("{first} to {last}")),
            _ => items.extend(run.iter().map(usize::to_string)),
        }
        listed += run.len();
    }
    items
}

/// "a, b and c", where `last_joint` is " and ".
fn list(mut items: Vec<String>, last_joint: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{}{last_joint}{last}", items.join(", ")) }
}
