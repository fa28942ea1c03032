//! What to do next, as a pure function of what has been measured.
//!
//! One engine leads. Now and then a rival gets a trial, for a small share of the time that the whole
//! job is foreseen to take, and it takes over if it proves faster. A rival does the job as the caller
//! does, in the same steps and with the same queries about the cells, so the paces are comparable.
//!
//! Within one long step HashLife speeds up as it learns, so its pace so far says little. There it hands
//! back only if it is much slower than tiles would be with none asleep.
//!
//! HashLife also samples its own work. Once enough of that is on streams that pass each other, the
//! engine for streams takes its place, as leader and as rival.

use crate::runtime::Engine;

/// Within a first step, rivals may have this share of the foreseen time, but never more than this
/// multiple of the leader's time, since the pattern may yet calm down.
const FIRST_STEP_SHARE: f64 = 0.03;
const FIRST_STEP_MULTIPLE: f64 = 10.0;
/// The share against an ant, whose path often does repeat itself.
const ANT_SHARE: f64 = 0.15;
/// After it they may have this share of the foreseen time. The pattern changes as the job goes on,
/// so they always get the second share of the leader's time, if the job's end is known.
const STEPPED_SHARE: f64 = 0.08;
const LEAST_STEPPED_SHARE: f64 = 0.15;
/// A rival must be this many times as fast, or noise would swap engines that are equal.
const MARGIN: f64 = 1.2;
/// Fewer generations leave HashLife nothing to skip.
const FEWEST_GENERATIONS: f64 = 256.0;
/// So few tiles, in so long a step, nearly always settle into something that HashLife skips through.
const SMALL_AND_LONG: (f64, f64) = (32.0, 4096.0);
/// From this many tiles on, merely laying them out could take longer than HashLife's whole run.
const VAST: f64 = 4096.0;
/// Rough seconds to move a tile between the engines.
const MOVE_SECONDS: f64 = 3e-6;
/// At best, one tile in so many is awake.
const MOSTLY_ASLEEP: f64 = 16.0;
/// The least and the most seconds between decisions.
const SLICE: (f64, f64) = (5e-4, 0.2);
/// The least seconds of one step by which HashLife is judged.
const SHORTEST_REVIEW: f64 = 0.08;
/// Two layers make the rest of the work twice as slow. So they win only if this share of HashLife's work
/// is on streams that pass, as judged by at least so many samples.
const STREAMS: (f64, f64) = (0.5, 12.0);

/// All that a decision rests on. Times are in seconds, and a pace is the seconds for a generation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measurements {
    pub(super) job: Job,
    pub(super) size: Size,
    pub(super) costs: Costs,
    pub(super) sampled: Sampled,
    pub(super) leader: Option<Leader>,
    pub(super) rival: Option<Rival>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    /// The generations left in the caller's step.
    pub(super) step_left: f64,
    /// Those left in the whole job, if the caller has said where it ends.
    pub(super) left: Option<f64>,
    /// Whether the leader has finished a step of this job.
    pub(super) is_stepped: bool,
}

/// The cells, as they last were counted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) tiles: f64,
    /// The bytes of a snapshot, in which repeated parts are stored once. Only a count of the cells as
    /// they are now has this.
    pub(super) stored: Option<f64>,
}

/// Recent samples of HashLife's work, and how many of them were on streams that pass each other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sampled {
    pub(super) taken: f64,
    pub(super) passing: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    /// To step one tile for one generation under this rule.
    pub(super) tile_seconds: f64,
    pub(super) tile_bytes: f64,
    pub(super) budget: f64,
    /// On a tube or a strip, HashLife pays for each leap even if every tile is asleep.
    pub(super) is_on_band: bool,
    /// Tiles follow an ant far faster than HashLife does, unless its path repeats itself.
    pub(super) is_ant: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leader {
    pub(super) engine: Engine,
    /// How long it has led.
    pub(super) seconds: f64,
    /// Its pace of late.
    pub(super) pace: f64,
    /// The time set aside for rivals so far, and how long it had led when the last was.
    pub(super) granted: f64,
    pub(super) granted_at: f64,
    pub(super) tiles_at_first: f64,
    /// Whether it has run out of memory.
    pub(super) is_full: bool,
    pub(super) stretch: Stretch,
}

/// The leader's work on this step since it was last reviewed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    pub(super) seconds: f64,
    pub(super) generations: f64,
    /// Its time on this step before that review.
    pub(super) seconds_before: f64,
    /// The generations of the leap that it is working on.
    pub(super) next_leap: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rival {
    pub(super) engine: Engine,
    /// What is left of its trial.
    pub(super) credit: f64,
    /// Its time and its generations since it was loaded, and its pace of late.
    pub(super) seconds: f64,
    pub(super) generations: f64,
    pub(super) pace: f64,
    /// The generations by which it is ahead of the leader; negative if it is behind.
    pub(super) lead: f64,
    /// The time that the leader has spent on catching up with it.
    pub(super) chased: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// Frees every engine, and loads the cells into this one, which then leads.
    Load(Engine),
    /// Lets the leader work for so long.
    Lead(f64),
    /// Takes a snapshot to count the cells.
    Count,
    /// Loads the cells into a new rival, and gives it so long.
    Challenge(Engine, f64),
    /// Gives the rival so much longer.
    Resume(f64),
    /// Lets the rival use what is left of its trial.
    Compete,
    /// Makes the rival the leader.
    Promote,
    /// Counts this time as granted, though no rival is worth it.
    Forgo(f64),
    /// Keeps the leader, and starts a new stretch.
    Approve,
    /// Reports that the memory is full.
    GiveUp,
}

pub(super) fn decide(now: &Measurements) -> Action {
    let Some(leader) = now.leader else { return first_engine(now) };
    if leader.is_full {
        return when_full(now, &leader);
    }
    if leader.engine == Engine::HashLife && skipping_engine(now) == Engine::Stream {
        return Action::Load(Engine::Stream);
    }
    let lead = Action::Lead((leader.seconds / 4.0).clamp(SLICE.0, SLICE.1));
    match now.rival {
        Some(rival) if rival.engine == Engine::HashLife && skipping_engine(now) == Engine::Stream => {
            // A rival that is ahead holds the cells, so it cannot simply be dropped.
            let trial = rival.credit.max(rival.seconds);
            if rival.lead > 0.0 { Action::Load(Engine::Stream) } else { Action::Challenge(Engine::Stream, trial) }
        }
        Some(rival) if rival.credit > 0.0 => Action::Compete,
        Some(rival) if has_won(&rival, &leader) => Action::Promote,
        Some(rival) if rival.lead > 0.0 => lead,
        _ if leader.engine == Engine::Tiles => try_hashlife(now, &leader).unwrap_or(lead),
        _ => review(now, &leader).or_else(|| try_tiles(now, &leader)).unwrap_or(lead),
    }
}

/// Which of the two engines that skip ahead suits the pattern.
fn skipping_engine(now: &Measurements) -> Engine {
    let Sampled { taken, passing } = now.sampled;
    if taken >= STREAMS.1 && passing >= STREAMS.0 * taken { Engine::Stream } else { Engine::HashLife }
}

pub(super) fn is_small_and_long(now: &Measurements) -> bool {
    now.size.tiles <= SMALL_AND_LONG.0 && now.job.step_left >= SMALL_AND_LONG.1
}

fn first_engine(now: &Measurements) -> Action {
    let Size { tiles, stored: Some(stored) } = now.size else { return Action::Count };
    let is_long = now.job.left.unwrap_or(now.job.step_left) >= FEWEST_GENERATIONS;
    let most_bytes_a_tile = if is_long { 128.0 } else { 32.0 };
    let is_repetitive = tiles > VAST && stored < tiles * most_bytes_a_tile;
    let will_settle = is_small_and_long(now) && !now.costs.is_on_band && !now.costs.is_ant;
    Action::Load(if is_repetitive || will_settle { Engine::HashLife } else { Engine::Tiles })
}

fn when_full(now: &Measurements, leader: &Leader) -> Action {
    if leader.engine != Engine::Tiles {
        return Action::GiveUp;
    }
    let Size { tiles, stored: Some(stored) } = now.size else { return Action::Count };
    // HashLife would hold a little more of a chaotic explosion, and take far longer to fail.
    let is_exploding = tiles > 2.0 * leader.tiles_at_first && stored > now.costs.budget / 8.0;
    if is_exploding { Action::GiveUp } else { Action::Load(skipping_engine(now)) }
}

fn has_won(rival: &Rival, leader: &Leader) -> bool {
    let is_faster_of_late = MARGIN * rival.pace < leader.pace;
    let to_catch_up = rival.chased + rival.lead * leader.pace;
    rival.lead > 0.0 && (is_faster_of_late || MARGIN * rival.seconds < to_catch_up)
}

/// The time that a rival may have now, if it is enough to be worth moving the cells.
fn allowance(now: &Measurements, leader: &Leader) -> Option<f64> {
    if leader.seconds < SLICE.0 {
        return None;
    }
    let foreseen = leader.seconds + now.job.left.unwrap_or(now.job.step_left) * leader.pace;
    let (allowance, is_due);
    if now.job.is_stepped {
        // Between steps a rival starts afresh, so it is tried only when its trial would be much longer.
        let since = leader.seconds - leader.granted_at;
        let least_share = if now.job.left.is_some() { LEAST_STEPPED_SHARE } else { STEPPED_SHARE };
        allowance = since * (STEPPED_SHARE * foreseen / leader.seconds).clamp(least_share, 1.0);
        is_due = since >= leader.granted_at;
    } else {
        let share = if now.costs.is_ant { ANT_SHARE } else { FIRST_STEP_SHARE };
        allowance = (share * foreseen).min(FIRST_STEP_MULTIPLE * leader.seconds) - leader.granted;
        is_due = allowance > leader.granted / 4.0;
    }
    let is_worth_moving = allowance > SLICE.0.max(3.0 * MOVE_SECONDS * now.size.tiles);
    (is_due && is_worth_moving).then_some(allowance)
}

fn try_hashlife(now: &Measurements, leader: &Leader) -> Option<Action> {
    if !now.job.is_stepped && now.job.left.unwrap_or(now.job.step_left) < FEWEST_GENERATIONS {
        return None;
    }
    let seconds = allowance(now, leader)?;
    // One that is far behind is stuck in chaos that the tiles have got through.
    let keeps_up = now.rival.is_some_and(|rival| 7.0 * rival.generations >= -rival.lead);
    Some(if keeps_up { Action::Resume(seconds) } else { Action::Challenge(skipping_engine(now), seconds) })
}

/// Whether HashLife keeps the lead within a long step, if it is time to ask.
fn review(now: &Measurements, leader: &Leader) -> Option<Action> {
    let stretch = leader.stretch;
    // Leaps double, so only a stretch much longer than the last is sure to hold one.
    if stretch.seconds + stretch.seconds_before < SHORTEST_REVIEW.max(4.0 * stretch.seconds_before) {
        return None;
    }
    let Size { tiles, stored: Some(_) } = now.size else { return Some(Action::Count) };
    let generations = stretch.generations + stretch.next_leap.min(now.job.step_left);
    let as_tiles = tiles * (MOVE_SECONDS + now.costs.tile_seconds * generations);
    let would_fit = tiles * now.costs.tile_bytes < now.costs.budget / 2.0;
    Some(if would_fit && 2.0 * as_tiles < stretch.seconds { Action::Load(Engine::Tiles) } else { Action::Approve })
}

fn try_tiles(now: &Measurements, leader: &Leader) -> Option<Action> {
    let is_between_steps = now.job.is_stepped && leader.stretch.seconds + leader.stretch.seconds_before == 0.0;
    if !is_between_steps {
        return None;
    }
    let seconds = allowance(now, leader)?;
    let Size { tiles, stored: Some(_) } = now.size else { return Some(Action::Count) };
    let could_win = tiles / MOSTLY_ASLEEP * now.costs.tile_seconds < leader.pace;
    let would_fit = tiles * now.costs.tile_bytes < now.costs.budget / 4.0;
    Some(if could_win && would_fit { Action::Challenge(Engine::Tiles, seconds) } else { Action::Forgo(seconds) })
}
