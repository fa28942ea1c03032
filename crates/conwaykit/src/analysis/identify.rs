//! The work of finding out what a pattern is.

use std::time::Duration;

use num_traits::ToPrimitive;

use super::cycle::motion::motion_on_torus;
use super::cycle::pattern::{apgcode, cycle_of};
use super::cycle::repeat::least_period;
use super::cycle::{self, evolved, statistics};
use super::ending::quick;
use super::growth::Growth;
use super::identity::{Identity, Seen};
use super::naming::names::name_of;
use super::objects::cells::Cell;
use super::objects::orbit::{self, Orbit};
use super::objects::parts::Parts;
use super::objects::split::{MAX_CYCLE_CELLS, Splitter};
use super::proof::ash::{Ash, Attempts, split_cycle};
use super::proof::guess::prove_source;
use super::proof::sampler::Sampler;
use super::proof::source::Source;
use super::rule_range;
use super::walls::unless_walls_matter;
use crate::model::fate::{Fate, Kind};
use crate::model::{Family, Rule, Topology, Universe};
use crate::runtime::{ErrorKind, Limit, Options, Result};

/// The samples of the population that are kept, and the work on proofs for each generation of the limit.
const SAMPLES: usize = 1 << 15;
const WORK_PER_GENERATION: u64 = 1 << 10;
/// A ship of a longer period may be too large to split. One of a shorter period is a flotilla if it is large.
const SHORT_PERIOD: u64 = 64;
/// A pattern that fills the memory budget counts as an explosion if it has gained so many cells.
const LEAST_EXPLOSION: u64 = 1 << 14;
/// The most work on the objects of a pattern that has no verdict.
const SURVEY_WORK: u64 = 1 << 22;

/// As [`Universe::identify_within`].
pub(crate) fn identify(
    universe: &Universe,
    limit: u64,
    timeout: Option<Duration>,
    options: &Options,
) -> Result<Identity> {
    cycle::check_repeats(universe)?;
    let outcome = match timeout {
        None => of_universe(universe, limit, options),
        Some(time) => Limit::new(options).within(time).cancel_when_due(|options| of_universe(universe, limit, options)),
    };
    // Below here, a timeout cannot be told from a cancellation.
    options.progress().check()?;
    let identity = match outcome {
        Err(error) if error.kind() == ErrorKind::Interrupted => unknown(Seen { timed_out: true, ..Seen::default() }),
        outcome => outcome?,
    };
    Ok(Identity { rule: universe.rule().clone(), limit, ..identity })
}

fn of_universe(universe: &Universe, limit: u64, options: &Options) -> Result<Identity> {
    let goes_further = |found: &Identity| match (found.lifespan, found.period, found.speed()) {
        (Some(lifespan), Some(period), None) => lifespan.saturating_add(period) > limit,
        _ => found.kind.is_some(),
    };
    match unless_walls_matter(universe, limit, options, |live| of_live_cells(live, limit, options), goes_further)? {
        Some(identity) => Ok(identity),
        None => of_cycle(universe, cycle::among_walls(universe, limit, options)?, limit, options),
    }
}

fn of_live_cells(universe: &Universe, limit: u64, options: &Options) -> Result<Identity> {
    let Universe::Pattern(pattern) = universe else {
        return of_cycle(universe, cycle::fate(universe, limit, options)?, limit, options);
    };
    if let Some(ash) = quick::ash_of(pattern, limit, options)? {
        return of_ash(universe, ash, options).map(|identity| named(identity, pattern.rule()));
    }
    options.progress().begin("waiting for it to settle");
    options.progress().set_total(&limit, "generations");
    let mut sampler = Sampler::new(pattern, limit, SAMPLES, options)?;
    let outcome = match (Splitter::for_rule(pattern.rule(), "finding objects"), pattern.topology()) {
        (Ok(mut splitter), Topology::Plane) => by_objects(universe, &mut sampler, &mut splitter, limit, options),
        _ => as_a_whole(universe, &mut sampler, limit, options),
    };
    // The samples still tell how it grew when the time or the memory has run out.
    let population = sampler.samples[sampler.samples.len() - 1];
    let stopped = || {
        let generations = (sampler.samples.len() as u64 - 1) * sampler.stride;
        Seen { generations, population: Some(population.into()), ..observed(&sampler) }
    };
    match outcome {
        Ok(identity) => Ok(named(identity, pattern.rule())),
        Err(error) => match error.kind() {
            ErrorKind::Interrupted => Ok(unknown(Seen { timed_out: true, ..stopped() })),
            ErrorKind::TooLarge if population.saturating_sub(sampler.samples[0]) > LEAST_EXPLOSION => {
                Ok(unknown(Seen { has_exploded: true, ..stopped() }))
            }
            _ => Err(error),
        },
    }
}

fn named(identity: Identity, rule: &Rule) -> Identity {
    Identity { name: identity.apgcode.as_deref().and_then(|code| name_of(code, rule)), ..identity }
}

/// The verdict on a pattern that has no objects to be split into. Its cycle is looked for only as far as it has been seen
/// not to explode.
fn as_a_whole(universe: &Universe, sampler: &mut Sampler, limit: u64, options: &Options) -> Result<Identity> {
    // The search for a cycle keeps several engines loaded.
    let share = &options.silent().with_memory(options.memory() / 4);
    let mut next_try = 0;
    while let Some(trend) = sampler.run_to_trend()? {
        if !trend.grows && sampler.elapsed >= next_try {
            if let Some(fate) = cycle::fate(universe, sampler.elapsed, share)? {
                return of_cycle(universe, Some(fate), limit, options);
            }
            next_try = sampler.elapsed.saturating_mul(4);
        }
    }
    if !is_growing(sampler)
        && let Some(fate) = cycle::fate(universe, limit, &share.clone().with_progress(options.progress().clone()))?
    {
        return of_cycle(universe, Some(fate), limit, options);
    }
    Ok(unknown(Seen { population: Some(sampler.population()?), ..observed(sampler) }))
}

fn by_objects(
    universe: &Universe,
    sampler: &mut Sampler,
    splitter: &mut Splitter,
    limit: u64,
    options: &Options,
) -> Result<Identity> {
    let work = limit.saturating_mul(WORK_PER_GENERATION);
    let (mut as_ash, mut as_source) = (Attempts::new(work / 2, options), Attempts::new(work, options));
    // Growth that is not a source's would fail at every trend, so attempts grow rarer unless the trend changes.
    // So do those at ash, once they are dear.
    let (mut next_source, mut tried_period, mut next_ash) = (0, 0, 0);
    while let Some(trend) = sampler.run_to_trend()? {
        if trend.grows {
            if sampler.elapsed < next_source && trend.period == tried_period {
                continue;
            }
            (next_source, tried_period) = (sampler.elapsed.saturating_mul(2), trend.period);
            let (pattern, time) = (sampler.pattern()?, sampler.time());
            let prove = |cells: &[Cell], _, allowed: &mut Limit| {
                prove_source(splitter, (&pattern, cells, time), trend.period, allowed)
            };
            if let Some(source) = as_source.make(sampler, 0, prove)? {
                return of_source(&source, splitter, options);
            }
        } else if let Some(ship) = giant_ship(sampler, work / 8, options)? {
            return Ok(ship);
        } else if sampler.elapsed < next_ash {
            continue;
        } else if let Some(ash) = as_ash.prove_ash(sampler, trend.period, splitter)? {
            return of_ash(universe, ash, options);
        } else if as_ash.was_costly {
            next_ash = sampler.elapsed.saturating_mul(2);
            if let Some(identity) = by_whole_cycle(universe, sampler, splitter, work / 2, options)? {
                return Ok(identity);
            }
        }
    }
    if !is_growing(sampler) {
        if let Some(ash) = as_ash.prove_ash_at_limit(sampler, splitter)? {
            return of_ash(universe, ash, options);
        }
        // A period of over a third of the run shows no trend.
        if (sampler.trend().is_some() || matches!(Growth::of(&sampler.samples), None | Some(Growth::Bounded)))
            && let Some(identity) = by_whole_cycle(universe, sampler, splitter, work / 2, options)?
        {
            return Ok(identity);
        }
    }
    survey(sampler, splitter, options).map(unknown)
}

/// The verdict on a pattern that has by now repeated as a whole, which an engine tells far sooner than a trace does.
fn by_whole_cycle(
    universe: &Universe,
    sampler: &Sampler,
    splitter: &mut Splitter,
    work: u64,
    options: &Options,
) -> Result<Option<Identity>> {
    let Some((fate, first)) = cycle_of(&sampler.start, sampler.elapsed, &options.silent())? else { return Ok(None) };
    if let Some(ash) = split_cycle(sampler, &fate, work, splitter, options)? {
        return of_ash(universe, ash, options).map(Some);
    }
    let apgcode = if_in_time(apgcode(&first, &fate, &options.silent()))?;
    of_cycle(universe, Some(Fate { apgcode, ..fate }), sampler.elapsed, options).map(Some)
}

/// The verdict on a ship that has just come back, if it has too many cells in all its phases to split with so much `work`.
fn giant_ship(sampler: &Sampler, work: u64, options: &Options) -> Result<Option<Identity>> {
    let Some((elapsed, (x, y))) = sampler.flight.filter(|flight| flight.0 == sampler.elapsed) else { return Ok(None) };
    let is_giant = |period: u64| {
        period > SHORT_PERIOD && sampler.samples[0].saturating_mul(period) > work.max(MAX_CYCLE_CELLS as u64)
    };
    if !is_giant(elapsed) {
        return Ok(None);
    }
    let period = least_period(&sampler.start, elapsed, &options.silent())?;
    let times = (elapsed / period) as i64;
    Ok(Some(Identity { lifespan: Some(0), ..repeating(Kind::Spaceship, period, (x / times, y / times)) }))
}

/// Whether it has grown so steadily that it is not worth asking whether it has settled.
fn is_growing(sampler: &Sampler) -> bool {
    let is_at_its_greatest =
        sampler.samples.iter().rev().take(sampler.samples.len() / 16).max() == sampler.samples.iter().max();
    let is_steady = matches!(Growth::of(&sampler.samples), Some(Growth::Linear | Growth::Quadratic));
    sampler.has_exploded || (is_steady && is_at_its_greatest && sampler.trend().is_none_or(|trend| trend.grows))
}

fn unknown(seen: Seen) -> Identity {
    Identity { seen: Some(seen), ..Identity::default() }
}

/// What the samples alone tell.
fn observed(sampler: &Sampler) -> Seen {
    Seen {
        generations: sampler.elapsed,
        has_exploded: sampler.has_exploded,
        grows_steadily: sampler.trend().is_some_and(|trend| trend.grows),
        growth: Growth::of(&sampler.samples),
        ..Seen::default()
    }
}

fn survey(sampler: &Sampler, splitter: &mut Splitter, options: &Options) -> Result<Seen> {
    let population = sampler.population()?;
    let is_too_large = population.to_u64().is_none_or(|cells| cells > SURVEY_WORK / 16);
    let seen = Seen { population: Some(population), ..observed(sampler) };
    if seen.has_exploded || is_too_large {
        return Ok(seen);
    }
    Attempts::new(0, options).make(sampler, 0, |cells, horizon, allowed| {
        let allowed = &mut allowed.with_work(allowed.work_left().min(SURVEY_WORK));
        let parts = Parts::find(splitter, cells, sampler.time(), horizon, allowed)?;
        let objects = splitter.objects(&parts.orbits, options)?;
        Ok(Seen { counts: splitter.count(&objects), unsettled: Some(parts.unsettled.len() as u64), ..seen })
    })
}

fn of_source(source: &Source, splitter: &mut Splitter, options: &Options) -> Result<Identity> {
    let objects = splitter.objects(&source.output, options)?;
    let kind = if source.displacement == Cell::ZERO {
        Kind::Gun
    } else if objects.iter().any(|object| object.displacement() == (0, 0)) {
        Kind::Puffer
    } else {
        Kind::Rake
    };
    let repeating = repeating(kind, source.period as u64, source.displacement.pair());
    Ok(Identity { emits: splitter.count(&objects), split: objects.iter().all(Orbit::is_one_object), ..repeating })
}

fn of_ash(universe: &Universe, ash: Ash, options: &Options) -> Result<Identity> {
    let mut identity = match (&ash.objects[..], motion_of_all(&ash.objects)) {
        ([], _) => repeating(Kind::Empty, 1, (0, 0)),
        ([object], _) => Identity {
            apgcode: ash.counts.keys().next().cloned(),
            statistics: if_in_time(
                evolved(universe, ash.lifespan, options)
                    .and_then(|settled| statistics::measure(&settled, object.period(), options)),
            )?,
            ..repeating(object.kind(), object.period(), object.displacement())
        },
        (_, Some((period, displacement))) => repeating(Kind::Ash, period, displacement),
        (_, None) => Identity { kind: Some(Kind::Ash), ..Identity::default() },
    };
    if let Some(period) = identity.period {
        identity.rule_range = if_in_time(rule_range::of_objects(universe, &ash.objects, period, options))?;
    }
    let split = ash.objects.iter().all(Orbit::is_one_object);
    Ok(Identity { lifespan: Some(ash.lifespan), counts: ash.counts, split, ..identity })
}

/// The period and displacement of some objects together, if they all have one velocity.
fn motion_of_all(objects: &[Orbit]) -> Option<(u64, (i64, i64))> {
    if objects.is_empty() || objects.iter().any(|object| object.velocity() != objects[0].velocity()) {
        return None;
    }
    let period = orbit::common_period(1, objects)?;
    let (periods, (x, y)) = (period / objects[0].cycle.period(), objects[0].displacement());
    Some((period as u64, (x.checked_mul(periods)?, y.checked_mul(periods)?)))
}

/// A universe that is taken as a whole, and may have been seen to repeat within the limit.
fn of_cycle(universe: &Universe, fate: Option<Fate>, limit: u64, options: &Options) -> Result<Identity> {
    let Some(Fate { transient, period, displacement, kind, apgcode }) = fate else {
        return Ok(unknown(Seen { generations: limit, ..Seen::default() }));
    };
    let split = kind == Kind::Empty;
    let mut identity = Identity { lifespan: Some(transient), apgcode, split, ..repeating(kind, period, displacement) };
    if let Some(size) = universe.size() {
        identity.displacement = Some(vec![0; size.len()]);
    }
    // Motion and figures would count the marks of a History rule.
    if kind == Kind::Empty || matches!(universe.rule().family(), Family::History(_)) {
        return Ok(identity);
    }
    let settled = evolved(universe, transient, options)?;
    if let Universe::Grid(grid) = &settled
        && let Some((displacement, every)) = motion_on_torus(grid, period, options)?
    {
        identity.kind = Some(Kind::Spaceship);
        identity.displacement = Some(displacement);
        identity.every = Some(every);
    }
    Ok(Identity { statistics: if_in_time(statistics::measure(&settled, period, options))?, ..identity })
}

/// A timeout costs only the figures that come with a verdict, once that is known.
fn if_in_time<T>(figures: Result<Option<T>>) -> Result<Option<T>> {
    figures.or_else(|error| if error.kind() == ErrorKind::Interrupted { Ok(None) } else { Err(error) })
}

fn repeating(kind: Kind, period: u64, (x, y): (i64, i64)) -> Identity {
    let displacement = Some(vec![x, y]);
    Identity { kind: Some(kind), period: Some(period), displacement, every: Some(period), ..Identity::default() }
}
