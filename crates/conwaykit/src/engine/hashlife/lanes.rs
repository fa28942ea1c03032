//! Which lanes of a square have cells, and which way those cells move.
//!
//! A lane is a diagonal, a row or a column. Lanes that are close enough for their cells to touch make a
//! group. A group *moves* if four generations only shift it along its lanes, by one cell on a diagonal
//! and by two otherwise, as they do gliders and the common spaceships, or leave it in place. If every
//! group of a square moves, each keeps to its lanes for as long as the square can tell, and so none meets another.

/// The directions along which things move: falling and rising diagonals, rows and columns.
pub(super) const AXES: usize = 4;
/// How far four generations take a ship forwards along each.
const STRIDES: [[i32; 2]; AXES] = [[1, 1], [-1, 1], [2, 0], [0, 2]];

/// The ways in which a group may move, as a set. The bit between these two is for staying in place.
/// A group has several ways if it lies where it cannot be checked.
pub(super) const FORWARDS: u8 = 1;
pub(super) const BACKWARDS: u8 = 4;

/// Cells whose lanes differ by this much are never in one neighbourhood.
const APART: u32 = 5;
const MOST_GROUPS: usize = 4;
/// The lanes of a larger square would not fit their 30 bits.
pub(super) const MOST_LEVEL: u32 = 28;

/// The lane of a cell in a square of this side.
#[inline(always)]
pub(super) fn lane(axis: usize, [x, y]: [u32; 2], side: u32) -> u32 {
    [x + (side - 1 - y), x + y, y, x][axis]
}

/// What to add to the lanes of a part, whose top left cell is at (`x`, `y`), to get those of the whole.
#[inline(always)]
pub(super) fn offset(axis: usize, corner: [u32; 2], part: u32, whole: u32) -> u32 {
    lane(axis, corner, whole) - lane(axis, [0, 0], part)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Group {
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) ways: u8,
}

impl Group {
    pub(super) fn touches(self, other: Self) -> bool {
        self.first < other.last + APART && other.first < self.last + APART
    }

    fn joined(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last), ways: self.ways & other.ways }
    }
}

/// The groups along each axis, in the words of a leaf, which is how they are stored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traffic(pub(super) [u64; AXES * MOST_GROUPS]);

/// Stands first for an axis on which some group does not move.
const JAMMED: u64 = u64::MAX;

impl Traffic {
    /// The groups along an axis, or nothing unless they all move.
    #[inline]
    pub(super) fn groups(&self, axis: usize) -> Option<impl Iterator<Item = Group> + Clone> {
        let words = &self.0[axis * MOST_GROUPS..][..MOST_GROUPS];
        let group = |&word: &u64| Group { first: (word >> 34) as u32, last: (word as u32) >> 3, ways: word as u8 & 7 };
        (words[0] != JAMMED).then(|| words.iter().take_while(|&&word| word != 0).map(group))
    }

    pub(super) fn is_jammed(&self) -> bool {
        self.0.iter().step_by(MOST_GROUPS).all(|&word| word == JAMMED)
    }

    /// Adds the traffic of a part of this square.
    pub(super) fn add(&mut self, part: &Self, offsets: [u32; AXES], groups: &mut Vec<Group>) {
        for (axis, offset) in offsets.into_iter().enumerate() {
            groups.clear();
            let (Some(ours), Some(theirs)) = (self.groups(axis), part.groups(axis)) else {
                self.set(axis, None);
                continue;
            };
            groups.extend(ours);
            groups.extend(theirs.map(|group| Group {
                first: group.first + offset,
                last: group.last + offset,
                ..group
            }));
            self.set(axis, gather(groups));
        }
    }

    fn set(&mut self, axis: usize, groups: Option<&[Group]>) {
        let words = &mut self.0[axis * MOST_GROUPS..][..MOST_GROUPS];
        words.fill(0);
        let Some(groups) = groups else { return words[0] = JAMMED };
        for (word, group) in words.iter_mut().zip(groups) {
            *word = u64::from(group.first) << 34 | u64::from(group.last) << 3 | u64::from(group.ways);
        }
    }

    /// The traffic of a 64×64 square, from its rows in five generations. Those are wrong within as many
    /// cells of its edge as generations have passed.
    pub(super) fn of(generations: &[[u64; 64]; 5], groups: &mut Vec<Group>) -> Self {
        let within = |rim: usize| u64::MAX >> (2 * rim) << rim;
        let mut ever = [0; 64];
        for (rim, rows) in generations.iter().enumerate() {
            for y in rim..64 - rim {
                ever[y] |= rows[y] & within(rim);
            }
        }
        let [before, .., after] = generations;
        let mut traffic = Self::default();
        for (axis, [across, down]) in STRIDES.into_iter().enumerate() {
            let (mut occupied, mut unlike) = (0, [0; 3]);
            // A cell that differs from its past is alive in the one or the other, and so within two rows of `ever`.
            for y in (0..64usize).filter(|&y| ever[y.saturating_sub(2)..64.min(y + 3)].iter().any(|&row| row != 0)) {
                occupied |= lanes_of(axis, y, ever[y]);
                if (4..60).contains(&y) {
                    for (unlike, sign) in unlike.iter_mut().zip([1, 0, -1]) {
                        let shifted = before[(y as i32 - sign * down) as usize].rotate_left((sign * across) as u32);
                        *unlike |= lanes_of(axis, y, (after[y] ^ shifted) & within(4));
                    }
                }
            }
            groups.clear();
            while occupied != 0 {
                let first = occupied.trailing_zeros();
                let length = (occupied >> first).trailing_ones();
                let run = !(u128::MAX << length) << first;
                let ways = (0..3).map(|way| u8::from(unlike[way] & run == 0) << way).sum();
                groups.push(Group { first, last: first + length - 1, ways });
                occupied ^= run;
            }
            traffic.set(axis, gather(groups));
        }
        traffic
    }
}

/// A bit for each lane in which a row of a 64×64 square has a cell.
#[inline(always)]
fn lanes_of(axis: usize, y: usize, row: u64) -> u128 {
    let cells = if axis == 2 { u64::from(row != 0) } else { row };
    u128::from(cells) << lane(axis, [0, y as u32], 64)
}

/// Joins the groups that touch, and then close ones that move alike until they are few enough.
fn gather(groups: &mut Vec<Group>) -> Option<&[Group]> {
    groups.sort_unstable_by_key(|group| group.first);
    groups.dedup_by(|later, earlier| {
        let touches = earlier.touches(*later);
        if touches {
            *earlier = earlier.joined(*later);
        }
        touches
    });
    if groups.iter().any(|group| group.ways == 0) {
        return None;
    }
    while groups.len() > MOST_GROUPS {
        let alike = (1..groups.len()).filter(|&later| groups[later - 1].ways & groups[later].ways != 0);
        let later = alike.min_by_key(|&later| groups[later].first - groups[later - 1].last)?;
        groups[later - 1] = groups[later - 1].joined(groups[later]);
        groups.remove(later);
    }
    Some(groups)
}
