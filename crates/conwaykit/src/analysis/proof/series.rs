//! When an object is near any of the endless copies of another that a source makes.
//!
//! Copy j exists from j periods after the first, and lies j displacements further on. That it is
//! near the object at time t is a set of linear inequalities in t and j. Eliminating one of the two,
//! by Fourier and Motzkin's method, bounds the other.

use num_integer::Integer;

use crate::analysis::objects::cells::Cell;
use crate::analysis::objects::contact::REACH;
use crate::analysis::objects::orbit::{Hull, projections};
use crate::analysis::objects::stepper::Time;

/// How long something goes on. `Endless` is also the answer when the numbers are too large to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LastTime {
    Never,
    Until(Time),
    Endless,
}

/// The copies of one object that a source makes.
pub(crate) struct Series {
    /// The hull of the first copy, and the generation from which it exists.
    pub(crate) hull: Hull,
    pub(crate) birth: Time,
    pub(crate) period: Time,
    pub(crate) displacement: Cell,
}

/// `[a, b, c]` stands for a·u + b·v ≤ c.
type Inequality = [i128; 3];

impl Series {
    /// The last generation, from `from` on, in which some copy may be near the object.
    pub(super) fn last_time(&self, object: &Hull, from: Time) -> LastTime {
        greatest_first(&self.nearness(object, from)).unwrap_or(LastTime::Endless)
    }

    /// The generation in which the last copy that is ever near the object is made.
    pub(super) fn last_birth(&self, object: &Hull, from: Time) -> LastTime {
        let swapped: Vec<Inequality> = self.nearness(object, from).into_iter().map(|[t, j, c]| [j, t, c]).collect();
        match greatest_first(&swapped).unwrap_or(LastTime::Endless) {
            LastTime::Until(copy) => LastTime::Until(copy.saturating_mul(self.period).saturating_add(self.birth)),
            extent => extent,
        }
    }

    /// The inequalities, in t and j, under which copy j exists and is near the object at time t.
    fn nearness(&self, object: &Hull, from: Time) -> Vec<Inequality> {
        let (period, birth) = (i128::from(self.period), i128::from(self.birth));
        let mut all = vec![[-1, 0, -i128::from(from)], [0, -1, 0], [-1, period, -birth]];
        // Every term is multiplied by both denominators of the speeds.
        let (ours, theirs) = (i128::from(self.hull.velocity.generations), i128::from(object.velocity.generations));
        for (direction, reach) in REACH.into_iter().enumerate() {
            let along = |cell: Cell| i128::from(projections(cell)[direction]);
            let copy_speed = along(self.hull.velocity.cells) * theirs;
            let closing = along(object.velocity.cells) * ours - copy_speed;
            let spacing = along(self.displacement) * ours * theirs - copy_speed * period;
            let least = i128::from(self.hull.least[direction] - object.most[direction] - reach) * ours * theirs;
            let most = i128::from(self.hull.most[direction] - object.least[direction] + reach) * ours * theirs;
            all.push([closing, -spacing, most]);
            all.push([-closing, spacing, -least]);
        }
        all
    }
}

/// The greatest whole u for which some real v satisfies the inequalities, or nothing if a number overflows.
fn greatest_first(inequalities: &[Inequality]) -> Option<LastTime> {
    let mut without_v: Vec<[i128; 2]> = Vec::new();
    for upper in inequalities {
        if upper[1] == 0 {
            without_v.push([upper[0], upper[2]]);
        }
        for lower in inequalities.iter().filter(|lower| upper[1] > 0 && lower[1] < 0) {
            let sum = |term: usize| upper[term].checked_mul(-lower[1])?.checked_add(lower[term].checked_mul(upper[1])?);
            without_v.push([sum(0)?, sum(2)?]);
        }
    }
    let (mut least, mut most) = (i128::MIN, i128::MAX);
    for [factor, bound] in without_v {
        match factor {
            1.. => most = most.min(Integer::div_floor(&bound, &factor)),
            ..0 => least = least.max(Integer::div_ceil(&bound, &factor)),
            0 if bound < 0 => return Some(LastTime::Never),
            0 => {}
        }
    }
    if least > most {
        return Some(LastTime::Never);
    }
    Some(Time::try_from(most).map_or(LastTime::Endless, LastTime::Until))
}
