//! A whole grid in vectors: its layout, its segments and their threads.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};

use super::convert;
use super::counting::Counting;
use super::disturbed::flips::Flips;
use super::layout::{Layout, Slabs};
use super::lines::Lines;
use super::ring::Ring;
use super::seam::Seam;
use super::segment::{Kernel, Segment};
use super::tuning::Tuning;
use super::twist::Twist;
use crate::engine::disturbance::Disturbance;
use crate::kernel::Sweep;
use crate::model::grid::{bits, size_text};
use crate::model::rule::Totalistic;
use crate::model::{Binary, Grid, Rule};
use crate::runtime::simd::dispatch;
use crate::runtime::{Options, Result, threads};

/// A rule that does more than count takes at least this many times as long as Life.
const TABLE_EFFORT: usize = 8;

/// Everything about advancing a grid but its cells.
pub(super) struct Plan {
    layout: Layout,
    rule: Binary,
    sweep: Option<Arc<Sweep>>,
    slabs: Slabs,
    twist: Option<Twist>,
    threads: usize,
    /// The most generations in one pass.
    depth: usize,
    /// The bytes of the grid itself and of its twist, which duplicates share.
    shared_bytes: u128,
    masks: OnceLock<Masks>,
}

/// The bits of a slab that are cells of the grid.
struct Masks {
    last: Vec<u64>,
    others: Vec<u64>,
}

impl Plan {
    /// A plan for so many generations of `grid` under a rule, of which `copies` will be in vectors at once.
    pub(super) fn new(
        grid: &Grid,
        rule: &Binary,
        generations: u64,
        copies: usize,
        tuning: Tuning,
        options: &Options,
    ) -> Result<Self> {
        let (size, topology, cells) = (grid.size(), grid.topology(), grid.bits().len());
        let is_twisted = topology.boundary(0).is_none();
        // The ends of very short lines would take more memory than their cells.
        let is_thin = cells >= tuning.thin_cells && size.iter().any(|&extent| extent < 16);
        let counts = size.len() != 2 || (is_thin && !is_twisted && rule.totalistic().is_some());
        let slabs = if counts { Slabs::Compact } else { Slabs::Lines };
        let layout = Layout::choose(size, topology, slabs, options.level(), generations);

        let (len, ragged) = (layout.outer().len(), usize::from(layout.outer().is_ragged()));
        let effort = if rule.totalistic().is_some() { size.len().pow(2) / 4 } else { TABLE_EFFORT };
        let most_threads = (cells.saturating_mul(effort.max(1)) / tuning.cells_a_thread).min(len / 2);
        let threads = if is_twisted || most_threads < 2 { 1 } else { most_threads.min(options.threads()) };
        let share = len / threads;
        // Counting is bound by arithmetic, and gains nothing from waves.
        let depth =
            if is_twisted || counts { 1 } else { (share / tuning.slabs_a_generation).min(tuning.pass_cells / cells) };
        // The flips of a pass are listed, and should take no more room than the cells.
        let depth =
            grid.conditions().map_or(depth, |conditions| depth.min((0.005 / conditions.noise().abs()) as usize));
        let depth = depth.min(Tuning::MAX_DEPTH).min(generations as usize).min(share - ragged).max(1);

        let for_twist = if is_twisted { Twist::bytes_needed([size[0], size[1]], tuning.long_edge) } else { 0 };
        let (rule, shared_bytes) = (rule.clone(), cells as u128 / 8 + for_twist);
        let mut plan = Self {
            layout,
            rule,
            sweep: None,
            slabs,
            twist: None,
            threads,
            depth,
            shared_bytes,
            masks: OnceLock::new(),
        };
        let check = |plan: &Self| {
            let bytes = shared_bytes + copies as u128 * plan.bytes_needed();
            options.check_memory(bytes, format_args!("a {} grid", size_text(size)))
        };
        if check(&plan).is_err() {
            // Threads and deep passes take room, and must not decide whether a grid can be run.
            (plan.threads, plan.depth) = (1, 1);
            check(&plan)?;
        }
        plan.twist = is_twisted.then(|| Twist::new(&plan.layout, topology, tuning.long_edge));
        Ok(plan)
    }

    /// A plan for `count` separate grids like `grid`, which may have a Life-like rule each.
    pub(super) fn stack(grid: &Grid, count: usize, rules: &[Rule], options: &Options) -> Result<Self> {
        let slabs = if grid.size().len() == 2 { Slabs::Lines } else { Slabs::Compact };
        let layout = Layout::stack(count, grid.size(), grid.topology(), slabs, options.level());
        let (rule, masks) = (grid.rule().base().expect("a stack is of bits").clone(), OnceLock::new());
        let counts = rules.iter().filter_map(Sweep::counts_of);
        let sweep = (!rules.is_empty()).then(|| Arc::new(Sweep::new(counts, layout.level.lanes())));
        let plan = Self { layout, rule, sweep, slabs, twist: None, threads: 1, depth: 1, shared_bytes: 0, masks };
        options.check_memory(
            2 * grid.planes().count() as u128 * plan.bytes_needed(),
            format_args!("a stack of {} grids", size_text(grid.size())),
        )?;
        Ok(plan)
    }

    fn counted_rule(&self) -> Option<&Totalistic> {
        self.rule.totalistic().filter(|_| self.slabs == Slabs::Compact)
    }

    fn bytes_needed(&self) -> u128 {
        let for_counting = self.counted_rule().map_or(0, |rule| Counting::words_needed(&self.layout, rule));
        let a_thread = (4 * self.depth + 2) * self.layout.slab_words + for_counting;
        8 * (self.layout.outer().len() as u128 * self.layout.slab_words as u128 + (self.threads * a_thread) as u128)
    }

    fn segment(&self, ring: Ring) -> Result<Segment> {
        let kernel = match self.counted_rule() {
            Some(rule) => Kernel::Counting(Counting::new(&self.layout, rule)?),
            None => Kernel::Lines(Lines::new(&self.layout, self.rule.table(), self.sweep.clone())),
        };
        Ok(Segment::new(&self.layout, ring, kernel))
    }

    /// The generations of each pass.
    fn passes(&self, generations: u64) -> impl Iterator<Item = usize> {
        (0..generations).step_by(self.depth).map(move |done| (generations - done).min(self.depth as u64) as usize)
    }

    /// The bits of the slab at a place on the outer axis that are cells of the grid.
    fn mask_at(&self, place: usize) -> &[u64] {
        let masks = self.masks.get_or_init(|| self.make_masks());
        if place + 1 == self.layout.outer().len() { &masks.last } else { &masks.others }
    }

    fn make_masks(&self) -> Masks {
        let (layout, lanes) = (&self.layout, self.layout.level.lanes());
        let mut mask = vec![bits::low_bits(layout.used_bits()); lanes];
        let without = |mask: &[u64], seam: Seam| -> Vec<u64> {
            mask.iter().zip(seam.short[..lanes].iter().cycle()).map(|(bits, short)| bits & !short).collect()
        };
        for axis in layout.inner().rev() {
            mask = [mask.repeat(axis.len() - 1), without(&mask, Seam::new(axis, lanes))].concat();
        }
        mask.splice(0..0, vec![0; layout.origin]);
        Masks { last: without(&mask, Seam::new(layout.outer(), lanes)), others: mask }
    }
}

pub(crate) struct Sliced {
    plan: Arc<Plan>,
    segments: Vec<Segment>,
    ends: [Vec<u64>; 2],
    /// The place on the outer axis at which the last comparison found a difference.
    difference: usize,
}

impl Sliced {
    /// A grid's cells, ready for about so many generations in as many as `copies` duplicates at once.
    pub(crate) fn load(grid: &Grid, rule: &Binary, generations: u64, copies: usize, options: &Options) -> Result<Self> {
        let plan = Plan::new(grid, rule, generations, copies, Tuning::MEASURED, options)?;
        Self::new(Arc::new(plan), grid.bits().words())
    }

    pub(super) fn new(plan: Arc<Plan>, cells: &[u64]) -> Result<Self> {
        let bound = |index: usize| plan.layout.outer().len() * index / plan.threads;
        let segments = threads::each(0..plan.threads, |index| {
            let mut ring = Ring::new(bound(index)..bound(index + 1), plan.depth, plan.layout.slab_words)?;
            convert::import(&plan.layout, cells, &mut ring);
            plan.segment(ring)
        });
        Ok(Self::of(plan, segments.into_iter().collect::<Result<_>>()?))
    }

    fn of(plan: Arc<Plan>, segments: Vec<Segment>) -> Self {
        Self { plan, segments, ends: Default::default(), difference: 0 }
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        let segments = self.segments.iter().map(|segment| {
            let mut copy = self.plan.segment(segment.ring.duplicate()?)?;
            (copy.frozen, copy.flips) = (segment.frozen.clone(), segment.flips.clone());
            Ok(copy)
        });
        Ok(Self::of(Arc::clone(&self.plan), segments.collect::<Result<_>>()?))
    }

    /// Replaces the cells.
    pub(super) fn load_words(&mut self, cells: &[u64]) {
        threads::each(&mut self.segments, |segment| segment.load(&self.plan.layout, cells));
    }

    /// Takes a mask and rare noise into its passes.
    pub(super) fn disturb(&mut self, disturbance: &Arc<Disturbance>) -> Result<()> {
        if let Some(frozen) = disturbance.frozen() {
            let mut masks = Self::new(Arc::clone(&self.plan), frozen)?;
            masks.share_ends(self.plan.depth);
            for (segment, masks) in self.segments.iter_mut().zip(masks.segments) {
                segment.frozen = Some(Arc::new(masks.ring));
            }
        }
        for segment in self.segments.iter_mut().filter(|_| disturbance.is_random()) {
            segment.flips = Some(Flips::new(Arc::clone(disturbance), self.plan.layout.clone()));
        }
        Ok(())
    }

    pub(super) fn bytes_with_a_duplicate(&self) -> u128 {
        self.plan.shared_bytes + 2 * self.plan.bytes_needed()
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.plan.layout
    }

    /// The slab at a place on the outer axis, and those of its bits that are cells of the grid.
    #[inline]
    pub(super) fn slab_and_mask(&self, place: usize) -> (&[u64], &[u64]) {
        let ring = &self.segments[self.segments.partition_point(|segment| segment.ring.places.end <= place)].ring;
        (ring.slab((place - ring.places.start) as isize), self.plan.mask_at(place))
    }

    #[inline]
    pub(super) fn slab_mut(&mut self, place: usize) -> &mut [u64] {
        let segment = self.segments.partition_point(|segment| segment.ring.places.end <= place);
        let ring = &mut self.segments[segment].ring;
        ring.slab_mut((place - ring.places.start) as isize)
    }

    pub(super) fn export(&self, cells: &mut [u64]) {
        self.segments.iter().for_each(|segment| convert::export(&self.plan.layout, &segment.ring, cells));
    }

    /// A whole number of passes that should take some tens of milliseconds.
    pub(super) fn check_interval(&self) -> u64 {
        let Plan { layout, rule, depth, threads, .. } = &*self.plan;
        let effort = if rule.totalistic().is_some() { 1 } else { TABLE_EFFORT };
        let work = (layout.outer().len() * layout.slab_words + 512) * layout.order.len().pow(2) * effort / threads;
        ((1 << 28) / work / depth).max(1) as u64 * *depth as u64
    }

    /// Each segment's cells.
    pub(super) fn rings_mut(&mut self) -> impl Iterator<Item = &mut Ring> {
        self.segments.iter_mut().map(|segment| &mut segment.ring)
    }

    pub(super) fn advance(&mut self, generations: u64) {
        self.advance_with(generations, vec![(); self.segments.len()], |_, ()| {});
    }

    /// After each pass, `finish` has a segment's cells and its one of the `extras`, on that segment's thread.
    pub(super) fn advance_with<T: Send>(
        &mut self,
        generations: u64,
        mut extras: Vec<T>,
        finish: impl Fn(&mut Ring, &mut T) + Sync,
    ) {
        let plan = &*self.plan;
        if let [segment] = &mut self.segments[..] {
            for depth in plan.passes(generations) {
                segment.copy_ends(depth, &mut self.ends);
                segment.take_ends(depth, &self.ends);
                if let Some(twist) = &plan.twist {
                    dispatch!(plan.layout.level, _cpu => twist.apply(&plan.layout, &mut segment.ring));
                }
                segment.pass(depth);
                finish(&mut segment.ring, &mut extras[0]);
            }
            return;
        }
        let parts = self.segments.iter_mut().zip(&mut extras).zip(Channels::ring(plan.threads)).collect();
        let ran = threads::together(parts, |((segment, extra), channels): ((&mut Segment, &mut T), Channels)| {
            let mut ends = Default::default();
            for depth in plan.passes(generations) {
                segment.copy_ends(depth, &mut ends);
                ends = channels.exchange(ends);
                segment.take_ends(depth, &ends);
                segment.pass(depth);
                finish(&mut segment.ring, extra);
            }
        });
        if ran.is_none() {
            self.advance_in_turn(generations, &mut extras, finish);
        }
    }

    /// Advances the segments one after another, for when the system has no threads to give.
    fn advance_in_turn<T>(&mut self, generations: u64, extras: &mut [T], finish: impl Fn(&mut Ring, &mut T)) {
        for depth in Arc::clone(&self.plan).passes(generations) {
            self.share_ends(depth);
            for (segment, extra) in self.segments.iter_mut().zip(&mut *extras) {
                segment.pass(depth);
                finish(&mut segment.ring, extra);
            }
        }
    }

    /// Gives each segment the ends of its neighbours, with no threads.
    fn share_ends(&mut self, depth: usize) {
        let count = self.segments.len();
        let mut ends = vec![[Vec::new(), Vec::new()]; count];
        for (segment, ends) in self.segments.iter().zip(&mut ends) {
            segment.copy_ends(depth, ends);
        }
        for (index, segment) in self.segments.iter_mut().enumerate() {
            let head = std::mem::take(&mut ends[(index + 1) % count][0]);
            let tail = std::mem::take(&mut ends[(index + count - 1) % count][1]);
            segment.take_ends(depth, &[head, tail]);
        }
    }

    /// Whether `other`, which has the same plan, has the same cells.
    pub(super) fn has_cells_of(&mut self, other: &Self) -> bool {
        let differs = |&place: &usize| {
            let ((ours, mask), (theirs, _)) = (self.slab_and_mask(place), other.slab_and_mask(place));
            ours.iter().zip(theirs).zip(mask).fold(0, |any, ((a, b), mask)| any | (a ^ b) & mask) != 0
        };
        // Where two states differed a moment ago, they most likely still do.
        let found = [self.difference].into_iter().chain(0..self.layout().outer().len()).find(differs);
        self.difference = found.unwrap_or_default();
        found.is_none()
    }
}

/// A segment's lines to the one before it and the one after.
struct Channels {
    send: [Sender<Vec<u64>>; 2],
    receive: [Receiver<Vec<u64>>; 2],
}

impl Channels {
    fn ring(segments: usize) -> impl Iterator<Item = Self> {
        let channels = || (0..segments).map(|_| channel()).unzip::<_, _, Vec<_>, Vec<_>>();
        let ((mut send_heads, heads), (mut send_tails, tails)) = (channels(), channels());
        send_heads.rotate_right(1);
        send_tails.rotate_left(1);
        let (send, receive) = (send_heads.into_iter().zip(send_tails), heads.into_iter().zip(tails));
        send.zip(receive).map(|(send, receive)| Self { send: send.into(), receive: receive.into() })
    }

    /// Sends a segment's own head and tail, and gives the head of the next and the tail of the previous.
    fn exchange(&self, ends: [Vec<u64>; 2]) -> [Vec<u64>; 2] {
        const LOST: &str = "a neighbouring thread has panicked";
        self.send.iter().zip(ends).for_each(|(send, end)| send.send(end).expect(LOST));
        self.receive.each_ref().map(|receive| receive.recv().expect(LOST))
    }
}
