//! What a spot of changes does in a small window, worked out once.
//!
//! While all else is still, a window's cells decide what happens in it until a change comes near its edge. That is
//! a *jump*. A window moves with the spot, so an ant that builds anything regular meets the same few again and again.
//! Where they are seldom met again, jumps are given a rest, and the spot is followed in wider windows.

use hashbrown::HashMap;

use crate::kernel::Adjacent;
use crate::kernel::changes::Spot;

pub(super) const SIDE: usize = 16;
type Window = [u8; SIDE * SIDE];

/// The most generations in a jump.
const LONGEST: u64 = 64;
/// The most jumps that are kept. They fill a table of 4,096 places.
const MOST_KEPT: usize = 3584;
/// The most jumps in one window between looks at the clock.
const LONGEST_STAY: u32 = 1 << 10;
/// The most generations in a wider window, after which the spot may fit a narrower one.
const LONGEST_WIDE_STAY: u64 = 1 << 12;
/// A jump that has to be worked out costs one credit, and one that is known earns one. With none left there is a rest of
/// so many generations, and then a fresh start.
const FIRST_CREDIT: u32 = 1 << 8;
const MOST_CREDIT: u32 = 1 << 12;
const REST: u64 = 1 << 16;

struct Jump {
    after: Window,
    /// The cells that its last generation changed.
    changed: Vec<u16>,
    generations: u64,
}

pub(super) struct Jumps {
    known: HashMap<Window, Jump>,
    room: usize,
    credit: u32,
    rested: u64,
}

fn window_of(spot: &mut Spot) -> &mut Window {
    spot.cells().as_mut_array().expect("only a spot of this side jumps")
}

impl Jumps {
    pub(super) fn new() -> Self {
        Self { known: HashMap::new(), room: 0, credit: FIRST_CREDIT, rested: 0 }
    }

    /// The side of the narrowest window that is worth using now.
    pub(super) fn least_side(&self) -> usize {
        if self.credit > 0 { SIDE } else { 4 * SIDE }
    }

    pub(super) fn keep_within(&mut self, bytes: usize) {
        self.room = MOST_KEPT.min(bytes / 4 / size_of::<(Window, Jump)>());
    }

    /// As [`Adjacent::follow_changes`], but it may stop sooner.
    pub(super) fn follow(&mut self, rule: &Adjacent, spot: &mut Spot, most: u64) -> u64 {
        if spot.cells().len() == SIDE * SIDE {
            return self.jump_in_place(rule, spot, most);
        }
        let done = rule.follow_changes(spot, most.min(LONGEST_WIDE_STAY));
        self.rested += done;
        if self.rested >= REST {
            (self.credit, self.rested) = (self.credit.max(FIRST_CREDIT), 0);
        }
        done
    }

    /// Jumps for as long as the spot stays in its window. Changes that go round in a cycle there take no time.
    fn jump_in_place(&mut self, rule: &Adjacent, spot: &mut Spot, most: u64) -> u64 {
        let (mut done, mut earlier) = (0, None);
        for jumps in 1..=LONGEST_STAY {
            if most - done < LONGEST {
                return done + rule.follow_changes(spot, most - done);
            }
            let generations = self.jump(rule, spot);
            done += generations;
            if generations < LONGEST || !spot.can_be_followed() {
                break;
            }
            match &earlier {
                Some((then, window)) if window == window_of(spot) => done = most - (most - done) % (done - then),
                _ if jumps.is_power_of_two() => earlier = Some((done, *window_of(spot))),
                _ => {}
            }
        }
        done
    }

    fn jump(&mut self, rule: &Adjacent, spot: &mut Spot) -> u64 {
        if let Some(jump) = self.known.get(window_of(spot)) {
            *window_of(spot) = jump.after;
            spot.changed.clone_from(&jump.changed);
            self.credit = MOST_CREDIT.min(self.credit + 1);
            return jump.generations;
        }
        self.credit = self.credit.saturating_sub(1);
        let before = *window_of(spot);
        let generations = rule.follow_changes(spot, LONGEST);
        if self.known.len() >= self.room {
            self.known.clear();
        }
        self.known.insert(before, Jump { after: *window_of(spot), changed: spot.changed.clone(), generations });
        generations
    }
}
