//! The cells known so far, and all that follows from them one step at a time.

use std::sync::Arc;

use super::implications::{IMPOSSIBLE, Implications, OFF, ON, UNKNOWN, WORTH};
use crate::search::model::{ALIVE, DEAD, Model, Step, Var};

/// Which steps each variable is in.
pub(super) struct Wiring {
    implications: Arc<Implications>,
    steps: Vec<Step>,
    /// Where each variable's uses start, and then where the last ends.
    starts: Vec<u32>,
    uses: Vec<Use>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    step: u32,
    /// The worth of all the slots that the variable fills there.
    worth: u16,
}

fn worths(step: &Step) -> impl Iterator<Item = (usize, u16)> {
    let worth = |var| step.iter().zip(WORTH).filter(|(other, _)| **other == var).map(|(_, worth)| worth).sum();
    (0..10)
        .filter(|&slot| !step[..slot].contains(&step[slot]))
        .map(move |slot| (step[slot] as usize, worth(step[slot])))
}

impl Wiring {
    pub(super) fn new(model: &mut Model, implications: Arc<Implications>) -> Self {
        let steps = std::mem::take(&mut model.steps);
        let mut starts = vec![0; model.variables() + 1];
        for (var, _) in steps.iter().flat_map(worths) {
            starts[var] += 1;
        }
        for var in 1..starts.len() {
            starts[var] += starts[var - 1];
        }
        let mut uses = vec![Use::default(); starts[model.variables()] as usize];
        for (index, step) in steps.iter().enumerate().rev() {
            for (var, worth) in worths(step) {
                starts[var] -= 1;
                uses[starts[var] as usize] = Use { step: index as u32, worth };
            }
        }
        Self { implications, steps, starts, uses }
    }

    #[inline(always)]
    fn uses(&self, var: Var) -> &[Use] {
        &self.uses[self.starts[var as usize] as usize..self.starts[var as usize + 1] as usize]
    }
}

#[derive(Clone)]
pub(super) struct Board {
    /// The digit of each variable.
    pub(super) values: Vec<u8>,
    /// The known variables, in the order that they became so.
    pub(super) trail: Vec<Var>,
    /// What is known of each step, in base 3.
    states: Vec<u16>,
    /// Room for the steps that may force a cell.
    queue: Vec<u32>,
}

impl Board {
    /// A board with the model's given cells, unless they contradict each other.
    pub(super) fn new(model: &Model, wiring: &Wiring) -> Option<Self> {
        let mut board = Self {
            values: vec![UNKNOWN; model.variables()],
            trail: Vec::with_capacity(model.variables()),
            states: vec![0; wiring.steps.len()],
            queue: vec![0; wiring.uses.len() + 1],
        };
        for &(var, alive) in [(DEAD, false), (ALIVE, true)].iter().chain(&model.fixed) {
            let value = if alive { ON } else { OFF };
            let known = board.values[var as usize];
            // A constant that the rule has forced to its other value is as much a contradiction as any.
            if known != value && (known != UNKNOWN || !board.set(wiring, var, value)) {
                return None;
            }
        }
        Some(board)
    }

    /// Sets an unknown variable and all that it forces. Says whether that was free of contradiction.
    #[inline]
    pub(super) fn set(&mut self, wiring: &Wiring, mut var: Var, mut value: u8) -> bool {
        let (table, states, queue) = (&wiring.implications.0, &mut self.states[..], &mut self.queue[..]);
        let (mut taken, mut queued) = (0, 0);
        loop {
            self.values[var as usize] = value;
            self.trail.push(var);
            let mut seen = 0;
            for &Use { step, worth } in wiring.uses(var) {
                let state = &mut states[step as usize];
                *state += worth * u16::from(value);
                let entry = table[usize::from(*state)];
                // No branch here, as it could not be predicted.
                queue[queued] = step;
                queued += usize::from(entry != 0);
                seen |= entry;
            }
            if seen & IMPOSSIBLE != 0 {
                return false;
            }
            (var, value) = loop {
                if taken == queued {
                    return true;
                }
                let step = queue[taken] as usize;
                taken += 1;
                // Setting this cell queues the step again if it forces another.
                let entry = table[usize::from(states[step])];
                if entry != 0 {
                    break (wiring.steps[step][usize::from(entry / 4)], entry % 4);
                }
            };
        }
    }

    /// Tries both values of an unknown variable. If one is a contradiction, it sets the other as [`Board::set`] does.
    pub(super) fn try_both(&mut self, wiring: &Wiring, var: Var) -> bool {
        let known = self.trail.len();
        for (value, other) in [(OFF, ON), (ON, OFF)] {
            let is_possible = self.set(wiring, var, value);
            self.undo(wiring, known);
            if !is_possible {
                return self.set(wiring, var, other);
            }
        }
        true
    }

    /// Forgets all but the first `known` variables of the trail.
    #[inline]
    pub(super) fn undo(&mut self, wiring: &Wiring, known: usize) {
        let states = &mut self.states[..];
        for &var in &self.trail[known..] {
            let value = std::mem::replace(&mut self.values[var as usize], UNKNOWN);
            for &Use { step, worth } in wiring.uses(var) {
                states[step as usize] -= worth * u16::from(value);
            }
        }
        self.trail.truncate(known);
    }
}
