//! The extended Wechsler form, in which an apgcode gives its cells.
//!
//! The bounding box is cut into strips five rows high, joined by `z`. Each column of a strip is one
//! digit in base 32, and `w`, `x` and `y` stand for runs of empty columns.
//!
//! Under a Generations rule each state has a number, and each binary digit of that is a *layer*. The layers share one
//! bounding box, and are joined by `_`. An empty one is `0`, or is left out if no other follows.

use std::collections::BTreeMap;

use crate::model::pattern::{Canvas, StateCanvas};
use crate::model::{Family, Orientation, Pattern, Rule};
use crate::runtime::{Argument, Error, Options, Result};

/// The (x, y) of some cells.
pub(crate) type Layer = Vec<(i64, i64)>;

const STRIP: i64 = 5;
/// The shortest and the longest run that `y` and one more digit stand for.
const SHORTEST_RUN: i64 = 4;
const LONGEST_RUN: i64 = SHORTEST_RUN + 35;

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).unwrap_or('0')
}

/// Whether every character is one that the form uses.
pub(crate) fn is_text(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
}

/// Catagolue's number for a state: 1 if it is alive, and 2, 6, 10 and so on if it has one, two or three generations left.
fn number_of(state: u8, states: u32) -> u32 {
    if state == 1 { 1 } else { 4 * (states - u32::from(state)) - 2 }
}

/// The layers of some cells, each given with its state.
pub(crate) fn layers(cells: impl IntoIterator<Item = ((i64, i64), u8)>, states: u32) -> Vec<Layer> {
    let mut layers = vec![Layer::new()];
    for (place, state) in cells {
        let number = number_of(state, states);
        layers.resize(layers.len().max(number.ilog2() as usize + 1), Layer::new());
        for (digit, layer) in layers.iter_mut().enumerate() {
            if number >> digit & 1 == 1 {
                layer.push(place);
            }
        }
    }
    layers
}

/// The form of some cells after they are turned or mirrored, unless it has more than `longest`
/// characters. Gaps are spelt out, so a few scattered cells can have a vast one.
pub(crate) fn encode_within(layers: &[Layer], symmetry: Orientation, longest: usize) -> Option<String> {
    /// The bits of a key that hold a cell's row within its strip, and those that hold its column as well.
    const KEY_BITS: (u32, u32) = (3, 35);
    let image = layers.iter().flatten().map(|&cell| symmetry.apply(cell));
    let (left, top) = image.fold((i64::MAX, i64::MAX), |(left, top), (x, y)| (left.min(x), top.min(y)));
    let (mut text, mut keys) = (String::new(), Vec::<u64>::new());
    for layer in layers {
        if !text.is_empty() {
            text.push('_');
        }
        if layer.is_empty() {
            text.push('0');
        }
        keys.clear();
        for &cell in layer {
            let (x, y) = symmetry.apply(cell);
            // A cell any farther out would take over 2^26 characters to reach.
            let (x, y) = (u32::try_from(x - left).ok()?, i64::from(i32::try_from(y - top).ok()?));
            keys.push(((y / STRIP) as u64) << KEY_BITS.1 | u64::from(x) << KEY_BITS.0 | (y % STRIP) as u64);
        }
        keys.sort_unstable();
        let (mut strip, mut x) = (0, 0);
        for column in keys.chunk_by(|a, b| a >> KEY_BITS.0 == b >> KEY_BITS.0) {
            let (its_strip, its_x) = (column[0] >> KEY_BITS.1, i64::from((column[0] >> KEY_BITS.0) as u32));
            while strip < its_strip && text.len() <= longest {
                text.push('z');
                (strip, x) = (strip + 1, 0);
            }
            while x < its_x && text.len() <= longest {
                let run = (its_x - x).min(LONGEST_RUN);
                match run {
                    ..SHORTEST_RUN => text.push(['0', 'w', 'x'][run as usize - 1]),
                    _ => text.extend(['y', digit(run - SHORTEST_RUN)]),
                }
                x += run;
            }
            text.push(digit(column.iter().map(|key| 1 << (key % (1 << KEY_BITS.0))).sum()));
            x += 1;
            if text.len() > longest {
                return None;
            }
        }
    }
    Some(text)
}

/// The cells, with the corner of their first strip at (0, 0). Only the rule tells what states the layers stand for.
pub(crate) fn decode(text: &str, rule: &Rule, options: &Options) -> Result<Pattern> {
    if !text.contains('_') {
        return decode_layer(text, options);
    }
    if !matches!(rule.family(), Family::Generations(_)) {
        let cause = "an apgcode with several layers needs the Generations rule that it is for";
        return Err(Error::invalid(cause).settled_by(Argument::Named("rule")));
    }
    let mut numbers = BTreeMap::<(i64, i64), u32>::new();
    for (digit, layer) in (0..).zip(text.split('_')) {
        options.check_memory(64 * (numbers.len() + 5 * layer.len()) as u128, "the layers of the apgcode")?;
        for place in decode_layer(layer, options)?.coordinates()? {
            *numbers.entry(place).or_default() |= 2u32.saturating_pow(digit);
        }
    }
    let states: BTreeMap<u32, u8> =
        (1..rule.states()).map(|state| (number_of(state as u8, rule.states()), state as u8)).collect();
    let mut canvas = StateCanvas::new(options);
    for ((x, y), number) in numbers {
        let lacking = || Error::invalid(format!("the layers of the apgcode give a state that the rule {rule} lacks"));
        canvas.add_run(x, y, 1, *states.get(&number).ok_or_else(lacking)?)?;
    }
    canvas.finish()
}

fn decode_layer(text: &str, options: &Options) -> Result<Pattern> {
    if text.is_empty() {
        return Err(Error::invalid("the apgcode has no cells after its underscore"));
    }
    let (mut canvas, mut chars, mut x, mut y) = (Canvas::new(options), text.chars(), 0, 0);
    let value = |c: char| {
        let value = c.to_digit(36).filter(|_| !c.is_ascii_uppercase());
        value.map(i64::from).ok_or_else(|| Error::invalid(format!("an apgcode's cells are 0-9 and a-z, not '{c}'")))
    };
    while let Some(c) = chars.next() {
        match c {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += SHORTEST_RUN + value(chars.next().ok_or_else(|| Error::invalid("the apgcode is cut off"))?)?,
            'z' => (x, y) = (0, y + STRIP),
            _ => {
                let column = value(c)?;
                (0..STRIP).try_for_each(|row| canvas.add_bits(x, y + row, (column >> row & 1) as u64))?;
                x += 1;
            }
        }
    }
    canvas.finish()
}
