//! One thread's search: depth first, but a whole batch of states at each step.
//!
//! The states that wait are on a stack, so the memory does not grow with the work. Depth first alone could lose itself
//! in ever longer ships, so states stop at a *horizon*. It moves on when nothing is left before it, which makes a thin
//! search breadth first; or when many states wait there, and then the sparsest of them go first.

mod scout;

use super::lookahead::{Batch, Child, MAX_BATCH, Marks, Successors, successors};
use super::paths::{self, Paths, ROOT, Step};
use super::seen::{ALWAYS_AT, is_sampled};
use super::shared::{Shared, TASKS};
use super::stack::{Label, Stack};
use crate::runtime::simd::Level;
use crate::runtime::sync::lock;
use crate::runtime::{Argument, Error, Result};

/// A batch that has more children than this is tried again with fewer states.
const MOST_CHILDREN: usize = 1 << 14;
/// So many states at the first horizon move it. Each time that it is moved, a twentieth more may wait.
const FIRST_CROWD: usize = 1 << 11;
const MOST_CROWD: usize = 1 << 18;
const HORIZON_STEP: usize = 2;
/// Where most states have been seen before, paths multiply among the others faster than a sample would cut them down. Then
/// every state is looked up for so many steps.
const WARY_STEPS: u32 = 16;
/// What a child takes on its way through the look-ahead, at the most.
const BYTES_A_CHILD: u64 = 512;

pub(super) struct Walker<'a> {
    shared: &'a Shared,
    lookahead: Box<dyn Successors + 'a>,
    bytes: u64,
    /// A stack for each class, and a last one for the states at the horizon.
    stacks: Vec<Stack>,
    horizon: usize,
    crowd: usize,
    /// The steps that lead to the states, among many that no longer do.
    steps: Vec<Step>,
    tidy_at: usize,
    /// How many states at the bottom of the first stack have been scouted, and the steps that scouts have earned.
    scouted: usize,
    credit: i64,
    /// The steps for which every state is still to be looked up among those seen.
    wary: u32,
    /// The states in hand, laid out as a stack is.
    batch: Vec<[u64; MAX_BATCH]>,
    batch_size: usize,
    /// The rows of the ships that it has found, and of the longest path.
    pub(super) ships: Vec<Vec<u32>>,
    pub(super) longest: Vec<u32>,
    pub(super) states: u64,
}

impl<'a> Walker<'a> {
    pub(super) fn new(shared: &'a Shared, level: Level, bytes: u64) -> Self {
        let (plans, lookahead) = (&shared.plans, successors(&shared.plans, level));
        Self {
            shared,
            bytes,
            stacks: vec![Stack(vec![Vec::new(); plans.words() + 1]); plans.by_class.len() + 1],
            horizon: 0,
            crowd: FIRST_CROWD,
            steps: vec![ROOT],
            tidy_at: 0,
            scouted: 0,
            credit: 0,
            wary: 0,
            batch: vec![[0; MAX_BATCH]; plans.words() + 1],
            batch_size: 64 * lookahead.lanes(),
            lookahead,
            ships: Vec::new(),
            longest: Vec::new(),
            states: 0,
        }
    }

    /// The states that wait.
    pub(super) fn len(&self) -> usize {
        self.stacks.iter().map(Stack::len).sum()
    }

    fn row_mask(&self) -> u64 {
        (1 << self.shared.plans.strip.columns()) - 1
    }

    /// The bits of each word that belong to a state.
    fn word_mask(&self, word: usize) -> u64 {
        let plans = &self.shared.plans;
        u64::MAX >> (64 * (word + 1)).saturating_sub(plans.length * plans.strip.columns())
    }

    /// Takes on some paths, ahead of those that it has.
    pub(super) fn adopt(&mut self, paths: &Paths) {
        let plans = &self.shared.plans;
        let (words, columns, classes) = (plans.words(), plans.strip.columns(), plans.by_class.len());
        let first = self.steps.len() as u32 - 1;
        let renumbered = |link: u32| if link == 0 { 0 } else { first + link };
        self.steps.extend(paths.steps[1..].iter().map(|&(before, row)| (renumbered(before), row)));

        let mut states = vec![0; words + 1];
        for &(before, row) in &paths.steps[1..] {
            let parent = before as usize * (words + 1);
            let (label, mut carry) = (Label(states[parent + words]), u64::from(row));
            let mut ruled_out = label.ruled_out();
            if label.depth().is_multiple_of(classes) {
                ruled_out |= self.shared.ruled_out(|word| states[parent + word]);
            }
            for word in 0..words {
                states.push((states[parent + word] << columns | carry) & self.word_mask(word));
                carry = states[parent + word] >> (64 - columns);
            }
            states.push(Label::new(label.depth() + 1, ruled_out, renumbered(before)).0);
        }
        for &end in &paths.ends {
            let state = &states[end as usize * (words + 1)..][..=words];
            let depth = Label(state[words]).depth();
            self.stacks[depth % classes].push(state.iter().copied());
            self.horizon = self.horizon.max(depth.max(1).next_multiple_of(classes));
        }
    }

    /// The paths to all the states that wait.
    pub(super) fn paths(&self) -> Paths {
        let last_steps: Vec<_> = self.stacks.iter().rev().flat_map(|stack| stack.last_steps(self.row_mask())).collect();
        if self.stacks[0].labels() == [Label::new(0, 0, 0).0] {
            Paths::start()
        } else {
            Paths::ending_with(&self.steps, &last_steps)
        }
    }

    /// Gives up every other state, so that both halves have a like share of each depth.
    pub(super) fn share(&mut self) -> Paths {
        let (row_mask, mut last_steps) = (self.row_mask(), Vec::new());
        self.scouted /= 2;
        for stack in self.stacks.iter_mut().rev() {
            last_steps.extend(stack.last_steps(row_mask).skip(1).step_by(2));
            for list in &mut stack.0 {
                *list = list.iter().copied().step_by(2).collect();
            }
        }
        Paths::ending_with(&self.steps, &last_steps)
    }

    /// Puts the children of a batch of states in their place. If it fails, no state is lost.
    pub(super) fn step(&mut self) -> Result<()> {
        self.move_horizon();
        self.tidy()?;
        self.scout_if_due();
        let (class, words) = (self.next_class(), self.batch.len() - 1);
        let stack = &mut self.stacks[class];
        let count = stack.len().min(self.batch_size);
        let rest = stack.len() - count;
        stack.copy_to(&mut self.batch, rest..rest + count);
        let room = (self.bytes / BYTES_A_CHILD).min(1 << 28) as usize;
        let most = if count == 1 { room } else { room.min(MOST_CHILDREN) };
        let Some(mut kept) = self.lookahead.look(&self.batch[..words], Batch { class, count, most, free: usize::MAX })
        else {
            self.batch_size = count.div_ceil(2);
            return if count > 1 { Ok(()) } else { Err(out_of_memory()) };
        };
        stack.0.iter_mut().for_each(|list| list.truncate(rest));
        self.states += count as u64;
        self.credit += 1;
        self.scouted = self.scouted.min(self.stacks[0].len());
        self.sift(&mut kept);
        let next = (class + 1) % self.shared.plans.by_class.len();
        let mut stack = std::mem::take(&mut self.stacks[next]);
        let children = self.push_children(&mut stack, count, &kept);
        self.stacks[next] = stack;
        if children < most / 4 {
            self.batch_size = (2 * self.batch_size).min(64 * self.lookahead.lanes());
        }
        Ok(())
    }

    /// The deepest class that fills a batch, or else the one that comes nearest.
    fn next_class(&self) -> usize {
        let merit = |&class: &usize| {
            let stack = &self.stacks[class];
            (stack.len().min(self.batch_size), stack.labels().last().copied())
        };
        (0..self.stacks.len() - 1).max_by_key(merit).unwrap_or(0)
    }

    fn move_horizon(&mut self) {
        let Some((waiting, open)) = self.stacks.split_last_mut() else { return };
        if waiting.len() < self.crowd && open.iter().any(|stack| stack.len() > 0) {
            return;
        }
        let words = self.batch.len() - 1;
        if waiting.len() >= self.crowd {
            let most = MOST_CROWD.min(self.bytes as usize / (1024 * (words + 1)));
            self.crowd = (self.crowd + self.crowd / 20).min(most.max(FIRST_CROWD));
        }
        let mut by_population = vec![Vec::new(); 64 * words + 1];
        for state in 0..waiting.len() {
            let population: u32 = waiting.0[..words].iter().map(|list| list[state].count_ones()).sum();
            by_population[population as usize].push(state as u32);
        }
        for (from, to) in waiting.0.iter_mut().zip(&mut open[0].0) {
            to.extend(by_population.iter().rev().flatten().map(|&state| from[state as usize]));
            from.clear();
        }
        self.horizon += HORIZON_STEP.next_multiple_of(self.shared.plans.by_class.len());
    }

    /// Now and then drops the steps that lead to no state, and checks the memory.
    fn tidy(&mut self) -> Result<()> {
        let state_bytes = 2 * 8 * self.batch.len() * self.len();
        let bytes = |steps: usize| (state_bytes + 2 * size_of::<Step>() * steps) as u64;
        if self.steps.len() < self.tidy_at && bytes(self.steps.len()) <= self.bytes {
            return Ok(());
        }
        let mut links: Vec<u32> =
            self.stacks.iter().flat_map(Stack::labels).map(|&label| Label(label).link()).collect();
        let needed = paths::needed(&self.steps, &mut links);
        self.steps.clear();
        self.steps.extend(needed);
        let labels = self.stacks.iter_mut().flat_map(|stack| stack.0.last_mut()).flatten();
        for (label, &link) in labels.zip(&links) {
            *label = *label >> 32 << 32 | u64::from(link);
        }
        let live = self.steps.len() + links.len();
        self.tidy_at = (16 * live).clamp(1 << 16, 1 << 31);
        if bytes(self.steps.len() + live) > self.bytes || live > 1 << 30 { Err(out_of_memory()) } else { Ok(()) }
    }

    fn rows(&self, state: usize) -> Vec<u32> {
        let label = Label(self.batch[self.batch.len() - 1][state]);
        paths::rows(&self.steps, (label.link(), (self.batch[0][state] & self.row_mask()) as u32))
    }

    /// Whether only the older half of a state has live cells. Many ships end alike, and would all count as one if it were kept.
    fn is_ending(&self, state: usize) -> bool {
        let plans = &self.shared.plans;
        let first_live = (0..plans.words()).find(|&word| self.batch[word][state] != 0);
        let first_live = first_live.map(|word| 64 * word + self.batch[word][state].trailing_zeros() as usize);
        first_live.is_some_and(|bit| 2 * bit >= plans.length * plans.strip.columns())
    }

    /// Of the states that have children, unmarks those from which the search does not go on now.
    fn sift(&mut self, kept: &mut Marks) {
        let (shared, lanes, words) = (self.shared, self.lookahead.lanes(), self.batch.len() - 1);
        let (classes, task_depth) = (shared.plans.by_class.len(), shared.task_depth());
        // Paths cannot meet before a row has left the state, and may not before they have their task.
        let is_shard = shared.tasks != (0..TASKS);
        let deepest_unique = shared.plans.length.max(if is_shard { task_depth } else { 0 });
        let is_wary = self.wary > 0;
        let is_looked_up = |first_word, depth| is_wary | is_sampled(first_word, depth);
        let all_ruled_out = (1 << shared.plans.subperiods.len()) - 1;

        // Few states need a closer look, and which they are cannot be foreseen, so they are listed without a branch.
        let (mut notable, mut count) = ([0u16; MAX_BATCH + 1], 0);
        let (newest, labels) = (&self.batch[0], &self.batch[words]);
        for (lane, mut marked) in kept[..lanes].iter().copied().enumerate() {
            while marked != 0 {
                let state = (marked.trailing_zeros() as usize * lanes + lane) % MAX_BATCH;
                let (label, depth) = (Label(labels[state]), Label(labels[state]).depth());
                let is_at_a_stop = is_looked_up(newest[state], depth) | (depth == self.horizon) | (depth == task_depth);
                let is_unusual =
                    (newest[state] == 0) | (label.ruled_out() != all_ruled_out) | (depth > self.longest.len());
                notable[count] = state as u16;
                count += usize::from(is_at_a_stop | is_unusual);
                marked &= marked - 1;
            }
        }

        let mut unmark = |state: usize| kept[state & (lanes - 1)] &= !(1 << (state >> lanes.ilog2()));
        let (mut keys, mut looked_up) = (Vec::with_capacity(count * (words + 1)), Vec::with_capacity(count));
        for state in notable[..count].iter().map(|&state| usize::from(state)) {
            let label = Label(self.batch[words][state]);
            let (depth, mut ruled_out) = (label.depth(), label.ruled_out());
            let class = if classes == 1 { 0 } else { depth % classes };
            if ruled_out != all_ruled_out && class == 0 {
                ruled_out |= shared.ruled_out(|word| self.batch[word][state]);
                self.batch[words][state] = Label::new(depth, ruled_out, label.link()).0;
            }
            if depth > 0 && self.batch[..words].iter().all(|list| list[state] == 0) {
                if ruled_out == all_ruled_out && depth > shared.plans.length {
                    self.ships.push(self.rows(state));
                }
                // Two ships of different subperiods may still make one of the whole period.
                if ruled_out == all_ruled_out || ruled_out == 0 {
                    unmark(state);
                    continue;
                }
            }
            if depth > self.longest.len() {
                self.longest = self.rows(state);
            }
            if depth == self.horizon {
                self.stacks[classes].push(self.batch.iter().map(|list| list[state]));
                unmark(state);
            } else if depth == task_depth && is_shard && !shared.is_ours(&self.rows(state)) {
                unmark(state);
            } else if is_looked_up(self.batch[0][state], depth)
                && depth > deepest_unique
                && (depth.is_multiple_of(ALWAYS_AT) || !self.is_ending(state))
            {
                keys.extend(self.batch[..words].iter().map(|list| list[state]));
                keys.push(1 + ruled_out + 16 * class as u64);
                looked_up.push(state);
            }
        }
        if !keys.is_empty() {
            let mut repeats = 0;
            lock(&shared.seen).add(&keys, |number| {
                unmark(looked_up[number]);
                repeats += 1;
            });
            self.wary = if 2 * repeats > looked_up.len() { WARY_STEPS } else { self.wary.saturating_sub(1) };
        }
    }

    /// Gives their number.
    fn push_children(&mut self, stack: &mut Stack, count: usize, kept: &Marks) -> usize {
        let (columns, words) = (self.shared.plans.strip.columns(), self.batch.len() - 1);
        let (row_mask, last_mask) = (self.row_mask(), self.word_mask(words - 1));
        let (first_link, is_start) = (self.steps.len() as u64, Label(self.batch[words][0]).depth() == 0);
        let parents = self.batch[words][..count].iter().zip(&self.batch[0]);
        self.steps.extend(parents.map(|(&label, word)| (Label(label).link(), (word & row_mask) as u32)));

        let children = self.lookahead.children(kept);
        let lists = &mut stack.0;
        let parent = |child: &Child| child.parent as usize % MAX_BATCH;
        for (word, list) in lists[..words].iter_mut().enumerate() {
            let (own, mask) = (&self.batch[word], if word == words - 1 { last_mask } else { !0 });
            if word == 0 {
                list.extend(children.iter().map(|child| (own[parent(child)] << columns | u64::from(child.row)) & mask));
            } else {
                let lower = &self.batch[word - 1];
                list.extend(
                    children.iter().map(parent).map(|at| (own[at] << columns | lower[at] >> (64 - columns)) & mask),
                );
            }
        }
        let (labels, step) = (&self.batch[words], Label::new(1, 0, 0).0 + if is_start { 0 } else { first_link });
        lists[words].extend(children.iter().map(parent).map(|at| (labels[at] >> 32 << 32) + step + at as u64));
        children.len()
    }
}

fn out_of_memory() -> Error {
    Error::too_large("the partial ships need more memory than may be used").settled_by(Argument::Named("memory"))
}
