//! One step of belief propagation over the 3×3 blocks of a generation.
//!
//! A block has 512 states, each with a cost. It shares six cells with the block on each of its four sides, and a
//! *message* from that side says what each of their 64 states costs there. The block adds all this up, and tells each
//! side the least that each shared state would cost here, less what that side said itself.
//!
//! The four corners of a block choose one of 16 vectors, and its other five cells choose a lane. The six cells of a
//! side are two corners and all but one of the five, so a message is widened by repeating lanes and narrowed by halving.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x64, u32x16, u64x8};

/// The sides in order are above, left, below and right. These are their slots, in reading order.
pub(crate) const SIDES: [[usize; 6]; 4] =
    [[0, 1, 2, 3, 4, 5], [0, 1, 3, 4, 6, 7], [3, 4, 5, 6, 7, 8], [1, 2, 4, 5, 7, 8]];

/// The slot that each bit of a place among the [`Costs`] stands for.
const SLOTS: [usize; 9] = [1, 3, 5, 4, 7, 0, 2, 6, 8];

/// A number for each state of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Costs([[i16; 32]; 16]);

impl Costs {
    /// Blocks are numbered as in a rule's table.
    pub(crate) fn from_fn(cost: impl Fn(usize) -> i16) -> Self {
        let block = |place: usize| (0..9).map(|bit| (place >> bit & 1) << (8 - SLOTS[bit])).sum();
        Self(std::array::from_fn(|vector| std::array::from_fn(|lane| cost(block(vector * 32 + lane)))))
    }
}

/// A cost for each state of a side.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Message([[i16; 32]; 2]);

/// The slots of a side, in the order of the bits of a place in its message.
fn slots_of(side: usize) -> impl Iterator<Item = usize> {
    SLOTS.into_iter().filter(move |slot| SIDES[side].contains(slot))
}

impl Message {
    pub(crate) const SILENT: Self = Self([[0; 32]; 2]);

    /// It charges `cost` unless the side is as in `block`, in those slots that have a bit in `slots`.
    pub(crate) fn favouring(side: usize, block: usize, slots: usize, cost: i16) -> Self {
        let place = |block: usize| slots_of(side).enumerate().map(|(bit, slot)| (block >> (8 - slot) & 1) << bit).sum();
        let (wanted, counted): (usize, usize) = (place(block), place(slots));
        let mut message = Self::SILENT;
        for (place, entry) in message.0.as_flattened_mut().iter_mut().enumerate() {
            *entry = if (place ^ wanted) & counted == 0 { 0 } else { cost };
        }
        message
    }
}

/// Where the sender of a message has each byte that its receiver wants.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Reordering([[u8; 64]; 2]);

impl Reordering {
    /// From one side of a block to a side of another, given the sender's slot for each of the receiver's.
    pub(crate) fn new(from: usize, to: usize, sender_s_slot: impl Fn(usize) -> usize) -> Self {
        let bit_of = |slot| slots_of(from).position(|own| own == sender_s_slot(slot)).expect("the sides coincide");
        let bits: Vec<usize> = slots_of(to).map(bit_of).collect();
        let source =
            |place: usize| bits.iter().enumerate().map(|(bit, from)| (place >> bit & 1) << from).sum::<usize>();
        Self([0, 32].map(|first| std::array::from_fn(|byte| (2 * source(first + byte / 2) + byte % 2) as u8)))
    }
}

/// What a block knows.
pub(crate) struct Evidence<'a> {
    pub(crate) heard: &'a [Message; 4],
    pub(crate) costs: &'a Costs,
    /// All ones for the blocks whose centre is alive next.
    pub(crate) rule: &'a Costs,
    /// What it costs more if the centre is alive now, and if it is next.
    pub(crate) now: i16,
    pub(crate) next: i16,
}

/// How firmly blocks speak.
#[derive(Clone, Copy)]
pub(crate) struct Firmness {
    /// The 256ths of its belief that a block keeps to itself, which are under 128.
    pub(crate) doubt: i16,
    /// No state in a message costs more.
    pub(crate) cap: i16,
}

/// All ones in the lanes whose centre is alive.
const ALIVE_NOW: &[[i16; 8]] = &[[0; 8], [-1; 8], [0; 8], [-1; 8]];

/// The messages for the sides below and to the right, and what the best block costs more if its centre is alive next.
/// Unless it goes `FORWARDS`, they are for the other two sides, and it is the centre's present state that is priced.
#[inline(always)]
pub(crate) fn update<S: Simd, const FORWARDS: bool>(
    simd: S,
    evidence: &Evidence<'_>,
    firmness: Firmness,
    reorderings: [&Reordering; 2],
) -> ([Message; 2], i16) {
    let Evidence { heard, costs, rule, now, next } = *evidence;
    let (mut above, left) = (widen::<S, 0>(simd, &heard[0]), widen::<S, 1>(simd, &heard[1]));
    let (below, right) = (widen::<S, 2>(simd, &heard[2]), widen::<S, 3>(simd, &heard[3]));
    let (alive_now, next) = (i16x32::from_slice(simd, ALIVE_NOW.as_flattened()), i16x32::splat(simd, next));
    for vector in &mut above {
        *vector += alive_now & now;
    }
    let most = i16x32::splat(simd, i16::MAX);
    let (mut vertical, mut horizontal, mut if_dead, mut if_alive) = ([most; 4], [most; 4], most, most);
    seq_macro::seq!(CORNERS in 0..16 {{
        let [north_west, north_east, south_west, south_east] = const { bits(CORNERS) };
        let (top, bottom) = (north_west + 2 * north_east, south_west + 2 * south_east);
        let (west, east) = (north_west + 2 * south_west, north_east + 2 * south_east);
        let lives = load(simd, &rule.0[CORNERS]);
        let own = load(simd, &costs.0[CORNERS]) + (lives & next);
        let belief = (above[top] + left[west]) + (below[bottom] + right[east]) + own;
        let (row, column) = if FORWARDS { (bottom, east) } else { (top, west) };
        vertical[row] = vertical[row].min(belief);
        horizontal[column] = horizontal[column].min(belief);
        if FORWARDS {
            if_dead = if_dead.min(belief.max(lives ^ i16::MIN));
            if_alive = if_alive.min(belief.max(lives ^ i16::MAX));
        }
    }});
    let messages = if FORWARDS {
        let down = reply::<S, 2>(simd, vertical, &heard[2], firmness, reorderings[0]);
        [down, reply::<S, 3>(simd, horizontal, &heard[3], firmness, reorderings[1])]
    } else {
        let best = vertical[0].min(vertical[1]).min(vertical[2].min(vertical[3]));
        (if_dead, if_alive) = (best.max(alive_now ^ i16::MIN), best.max(alive_now ^ i16::MAX));
        let up = reply::<S, 0>(simd, vertical, &heard[0], firmness, reorderings[0]);
        [up, reply::<S, 1>(simd, horizontal, &heard[1], firmness, reorderings[1])]
    };
    (messages, if_alive.reduce_min().saturating_sub(if_dead.reduce_min()))
}

const fn bits(corners: usize) -> [usize; 4] {
    [corners & 1, corners >> 1 & 1, corners >> 2 & 1, corners >> 3]
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &[i16; 32]) -> i16x32<S> {
    i16x32::from_slice(simd, lanes)
}

/// A vector for each state of a side's two corners.
#[inline(always)]
fn widen<S: Simd, const SIDE: usize>(simd: S, message: &Message) -> [i16x32<S>; 4] {
    let [first, second] = repeat::<S, SIDE>(load(simd, &message.0[0]));
    let [third, fourth] = repeat::<S, SIDE>(load(simd, &message.0[1]));
    [first, second, third, fourth]
}

/// Gives the lanes one more bit, for the cell that a side lacks.
#[inline(always)]
fn repeat<S: Simd, const SIDE: usize>(lanes: i16x32<S>) -> [i16x32<S>; 2] {
    let (twos, fours): (u32x16<S>, u64x8<S>) = (lanes.bitcast(), lanes.bitcast());
    let (low, high) = lanes.split();
    match SIDE {
        0 => [low.combine(low), high.combine(high)],
        1 => [fours.zip_low(fours).bitcast(), fours.zip_high(fours).bitcast()],
        2 => [lanes.zip_low(lanes), lanes.zip_high(lanes)],
        _ => [twos.zip_low(twos).bitcast(), twos.zip_high(twos).bitcast()],
    }
}

/// Takes that bit away again, keeping the cheaper of its states.
#[inline(always)]
fn halve<S: Simd, const SIDE: usize>(a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    let (twos, fours): ([u32x16<S>; 2], [u64x8<S>; 2]) = ([a.bitcast(), b.bitcast()], [a.bitcast(), b.bitcast()]);
    let (dead, alive): (i16x32<S>, i16x32<S>) = match SIDE {
        0 => (a.split().0.combine(b.split().0), a.split().1.combine(b.split().1)),
        1 => (fours[0].unzip_low(fours[1]).bitcast(), fours[0].unzip_high(fours[1]).bitcast()),
        2 => (a.unzip_low(b), a.unzip_high(b)),
        _ => (twos[0].unzip_low(twos[1]).bitcast(), twos[0].unzip_high(twos[1]).bitcast()),
    };
    dead.min(alive)
}

#[inline(always)]
fn reply<S: Simd, const SIDE: usize>(
    simd: S,
    beliefs: [i16x32<S>; 4],
    heard: &Message,
    Firmness { doubt, cap }: Firmness,
    reordering: &Reordering,
) -> Message {
    let mut costs = [halve::<S, SIDE>(beliefs[0], beliefs[1]), halve::<S, SIDE>(beliefs[2], beliefs[3])];
    for (cost, heard) in costs.iter_mut().zip(&heard.0) {
        // A byte at a time, so that no product overflows.
        let kept = (*cost >> 8) * doubt + (((*cost & 255) * doubt) >> 8);
        *cost = *cost - kept - load(simd, heard);
    }
    let (least, mut message) = (costs[0].min(costs[1]).reduce_min(), Message::SILENT);
    let (low, high): (u8x64<S>, u8x64<S>) = (costs[0].bitcast(), costs[1].bitcast());
    for (half, bytes) in message.0.iter_mut().zip(&reordering.0) {
        let lanes: i16x32<S> = low.concat_swizzle_dyn(high, u8x64::from_slice(simd, bytes)).bitcast();
        (lanes - least).min(cap).store_slice(half);
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::Level;
    use crate::testing::Dice;

    fn place(side: usize, block: usize) -> usize {
        slots_of(side).enumerate().map(|(bit, slot)| (block >> (8 - slot) & 1) << bit).sum()
    }

    #[test]
    fn every_level_sends_what_adding_up_each_block_gives() {
        let mut dice = Dice::new(1);
        let mut numbers = |count, most: usize| (0..count).map(|_| dice.below(most) as i16).collect::<Vec<_>>();
        let (costs, lives) = (numbers(512, 900), numbers(512, 2));
        let heard = [(); 4].map(|()| Message([(); 2].map(|()| numbers(32, 300).try_into().unwrap())));
        let (now, next, firmness) = (-700, 90, Firmness { doubt: 77, cap: 250 });
        let said = |side: usize, block| heard[side].0.as_flattened()[place(side, block)];
        let belief = |block: usize| {
            let own = costs[block] + now * (block >> 4 & 1) as i16 + next * lives[block];
            own + (0..4).map(|side| said(side, block)).sum::<i16>()
        };
        let least =
            |is_counted: &dyn Fn(usize) -> bool| (0..512).filter(|&block| is_counted(block)).map(belief).min().unwrap();
        let expected = [0, 1, 2, 3].map(|side| {
            let mut message = [0; 64];
            for block in 0..512 {
                let best = least(&|other| place(side, other) == place(side, block));
                message[place(side, block)] = best - ((i32::from(best) * 77) >> 8) as i16 - said(side, block);
            }
            message.map(|cost| (cost - message.iter().min().unwrap()).min(firmness.cap))
        });
        let margins = [
            least(&|block| block & 16 != 0) - least(&|block| block & 16 == 0),
            least(&|block| lives[block] == 1) - least(&|block| lives[block] == 0),
        ];

        let (costs, rule) = (Costs::from_fn(|block| costs[block]), Costs::from_fn(|block| -lives[block]));
        let evidence = Evidence { heard: &heard, costs: &costs, rule: &rule, now, next };
        let [above, left, below, right] = [0, 1, 2, 3].map(|side| Reordering::new(side, side, |slot| slot));
        for level in Level::supported() {
            let (back, forth) = fearless_simd::dispatch!(level.for_numbers(), simd => (
                update::<_, false>(simd, &evidence, firmness, [&above, &left]),
                update::<_, true>(simd, &evidence, firmness, [&below, &right]),
            ));
            let sent: Vec<_> = back.0.iter().chain(&forth.0).map(|message| message.0.as_flattened()).collect();
            assert_eq!((sent, [back.1, forth.1]), (expected.iter().map(|message| &message[..]).collect(), margins));
        }
    }
}
