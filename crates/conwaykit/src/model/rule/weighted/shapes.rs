//! The neighbourhoods of HROT's notation: a letter for a shape, or the kernel in hexadecimal.

use super::{MAX_RANGE, Tiling};
use crate::model::rule::Weights;
use crate::model::rule::refusal::Refusal;

const MAX_GAUSSIAN_RANGE: usize = 50;
/// The heaviest weight that two digits hold beside their sign.
pub(super) const MAX_WEIGHT: i32 = 127;

/// Where two are the same at some range, the first is the one that prints.
const LETTERS: &str = "MNC2BD+X*#HA3G";

/// The kernel of a letter. Only the Gaussian one counts the cell itself.
fn shape(letter: char, range: usize, states: u32) -> Weights {
    fn of(range: usize, states: u32, is_inside: impl Fn(i32, i32) -> bool) -> Weights {
        let mut weights = Weights::from_fn(range, states, |x, y| is_inside(x, y).into());
        *weights.middle_mut() = 0;
        weights
    }
    let r = range as i32;
    match letter {
        'N' => of(range, states, |x, y| x.abs() + y.abs() <= r),
        'C' => of(range, states, |x, y| x * x + y * y <= r * (r + 1)),
        '2' => of(range, states, |x, y| x * x + y * y <= r * r),
        'B' => of(range, states, |x, y| (x + y) % 2 != 0),
        'D' => of(range, states, |x, y| (x + y) % 2 == 0),
        '+' => of(range, states, |x, y| x == 0 || y == 0),
        'X' => of(range, states, |x, y| x.abs() == y.abs()),
        '*' => of(range, states, |x, y| x == 0 || y == 0 || x.abs() == y.abs()),
        '#' => of(range, states, |x, y| x.abs() == 1 || y.abs() == 1),
        'H' => of(range, states, |x, y| (x - y).abs() <= r),
        'A' => of(range, states, |x, y| x == 0 || y == 0 || x == y),
        '3' => of(range, states, |x, y| (x == y && x > 0) || (x == 0 && y < 0) || (y == 0 && x < 0)),
        'G' => Weights::from_fn(range, states, |x, y| (r + 1 - x.abs()) * (r + 1 - y.abs())),
        // A triangle's neighbours reach twice as far along its row.
        'L' => of(range, states, |x, y| 2 * y.abs() <= r && x.abs() + y.max(-1 - y) <= r),
        _ => of(range, states, |_, _| true),
    }
}

/// The kernel for what follows the `N`, in capitals, and the shape of its cells.
pub(super) fn parse(text: &str, range: usize, states: u32, counts_itself: bool) -> Result<(Weights, Tiling), Refusal> {
    let mut signs = text.chars();
    let (letter, rest) = (signs.next().unwrap_or('?'), signs.as_str());
    let (digits, side) = (rest.strip_suffix(['H', 'L']).unwrap_or(rest), 2 * range + 1);
    let (tiling, reach) = match text.ends_with('L') {
        true if 2 * range > MAX_RANGE => return Err(format!("triangles take a range up to {}", MAX_RANGE / 2).into()),
        true => (Tiling::Triangles, 2 * range),
        false => (if digits == rest { Tiling::Squares } else { Tiling::Hexagons }, range),
    };
    let mut weights = shape(letter, if letter == 'L' { reach } else { range }, states);
    match letter {
        'W' => {
            let (places, by_state) = digits.split_once(',').unwrap_or((digits, ""));
            weights.places = parse_weights(places, side * side)?;
            if !by_state.is_empty() {
                weights.states = parse_digits(by_state, &[states as usize], "the list of the states' weights")?;
            }
        }
        '@' => {
            let digits = parse_digits(digits, &[side * side / 4], "N@")?;
            weights.places =
                digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| i32::from(digit >> bit & 1))).collect();
            weights.places.insert(side * side / 2, 0);
        }
        'G' if range > MAX_GAUSSIAN_RANGE => return Err(format!("NG takes a range up to {MAX_GAUSSIAN_RANGE}").into()),
        _ if rest.is_empty() && (LETTERS.contains(letter) || letter == 'L') => {}
        _ => return Err(format!("the neighbourhood is N and one of {LETTERS}L, or N@ or NW and digits").into()),
    }
    // A middle weight that is written out says whether a cell counts itself, so M does not.
    *weights.middle_mut() += i32::from(counts_itself && letter != 'W');
    Ok((if weights.range == reach { weights } else { weights.resized(reach) }, tiling))
}

fn parse_digits(text: &str, lengths: &[usize], what: &str) -> Result<Vec<u8>, String> {
    let digits: Option<Vec<u8>> = text.chars().map(|sign| sign.to_digit(16).map(|digit| digit as u8)).collect();
    let needed: Vec<String> = lengths.iter().map(usize::to_string).collect();
    let digits = digits.filter(|digits| lengths.contains(&digits.len()));
    digits.ok_or_else(|| format!("{what} takes {} hexadecimal digits here", needed.join(" or ")))
}

/// Each has one digit or two, of which the highest bit is the sign.
fn parse_weights(text: &str, count: usize) -> Result<Vec<i32>, String> {
    let digits = parse_digits(text, &[count, 2 * count], "NW")?;
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit);
        if digits[0] & 8 == 0 { i32::from(size) } else { -i32::from(size) }
    };
    Ok(digits.chunks(digits.len() / count).map(weight).collect())
}

/// What follows the `N`, unless a weight is too heavy for it. Only with `W` does it say whether a cell counts itself.
pub(super) fn spell(weights: &Weights, tiling: Tiling) -> Option<String> {
    let (letters, grid) = match tiling {
        Tiling::Squares => (LETTERS, ""),
        Tiling::Hexagons => ("", "H"),
        Tiling::Triangles => ("L", "L"),
    };
    let is_plain = weights.counts_only_state_one();
    if is_plain && let Some(letter) = letters.chars().find(|&letter| has_shape(weights, letter)) {
        return Some(letter.into());
    }
    let written = (tiling == Tiling::Triangles).then(|| weights.resized(weights.range / 2));
    let places = &written.as_ref().unwrap_or(weights).places;
    let middle = places.len() / 2;
    if places.iter().any(|weight| weight.abs() > MAX_WEIGHT) {
        return None;
    }
    if is_plain && places.iter().all(|weight| (0..=1).contains(weight)) {
        let bits = [&places[..middle], &places[middle + 1..]].concat();
        let digit = |bits: &[i32]| format!("{:x}", bits.iter().fold(0, |digit, bit| 2 * digit + bit));
        return Some(format!("@{}{grid}", bits.chunks(4).map(digit).collect::<String>()));
    }
    let (width, sign) = if places.iter().all(|weight| weight.abs() < 8) { (1, 8) } else { (2, 128) };
    let digits = |&weight: &i32| format!("{:0width$x}", if weight < 0 { sign - weight } else { weight });
    let by_state: String = weights.states.iter().map(|weight| format!("{weight:x}")).collect();
    let by_state = if is_plain { String::new() } else { format!(",{by_state}") };
    Some(format!("W{}{by_state}{grid}", places.iter().map(digits).collect::<String>()))
}

fn has_shape(weights: &Weights, letter: char) -> bool {
    let mut own = shape(letter, weights.range, 2);
    *own.middle_mut() += i32::from(counts_itself(weights, &letter.to_string()));
    own.places == weights.places && (letter != 'G' || weights.range <= MAX_GAUSSIAN_RANGE)
}

/// Whether a kernel that is spelt so needs `M1`.
pub(super) fn counts_itself(weights: &Weights, spelling: &str) -> bool {
    let without = if spelling == "G" { (weights.range as i32 + 1).pow(2) } else { 0 };
    !spelling.starts_with('W') && weights.middle() == without + 1
}
