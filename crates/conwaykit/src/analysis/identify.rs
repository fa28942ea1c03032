//! The work of finding out what a pattern is.

use super::cycle::motion::motion_on_torus;
use super::cycle::{self, evolved, statistics};
use super::identity::{Identity, Seen};
use super::naming::names::name_of;
use super::objects::cells::Cell;
use super::objects::orbit::{self, Orbit};
use super::objects::parts::Parts;
use super::objects::split::Splitter;
use super::objects::stepper::Time;
use super::proof::ash::{Ash, Attempts, split_cycle};
use super::proof::sampler::Sampler;
use super::proof::source::Source;
use super::walls::unless_walls_matter;
use crate::model::fate::{Fate, Kind};
use crate::model::{Pattern, Topology, Universe};
use crate::runtime::{Limit, Options, Result};

/// The samples of the population that are kept, and the work on proofs for each generation of the limit.
const SAMPLES: usize = 1 << 15;
const WORK_PER_GENERATION: u64 = 1 << 10;

/// As [`Universe::identify`].
pub(crate) fn identify(universe: &Universe, limit: u64, options: &Options) -> Result<Identity> {
    cycle::check_repeats(universe)?;
    let of_live = |live: &Universe| {
        let rule = live.rule().binary("identifying a pattern")?;
        match live {
            Universe::Pattern(pattern) if pattern.topology() == Topology::Plane => {
                let identity = on_plane(pattern, &mut Splitter::new(rule), limit, options)?;
                Ok(Identity {
                    name: identity.apgcode.as_deref().and_then(|code| name_of(code, live.rule())),
                    ..identity
                })
            }
            _ => identify_whole(live, limit, options),
        }
    };
    let goes_further = |found: &Identity| match (found.lifespan, found.period, found.speed()) {
        (Some(lifespan), Some(period), None) => lifespan.saturating_add(period) > limit,
        _ => found.kind.is_some(),
    };
    let identity = match unless_walls_matter(universe, limit, options, of_live, goes_further)? {
        Some(identity) => identity,
        None => of_cycle(universe, cycle::among_walls(universe, limit, options)?, limit, options)?,
    };
    Ok(Identity { rule: universe.rule().clone(), limit, ..identity })
}

/// As [`Universe::identify_whole`].
pub(crate) fn identify_whole(universe: &Universe, limit: u64, options: &Options) -> Result<Identity> {
    let identity = of_cycle(universe, cycle::fate(universe, limit, options)?, limit, options)?;
    Ok(Identity { rule: universe.rule().clone(), limit, ..identity })
}

fn on_plane(pattern: &Pattern, splitter: &mut Splitter, limit: u64, options: &Options) -> Result<Identity> {
    options.progress().begin("waiting for it to settle");
    options.progress().set_total(&limit, "generations");
    let universe = Universe::from(pattern.clone());
    let mut sampler = Sampler::new(pattern, limit, SAMPLES, options)?;
    let work = limit.saturating_mul(WORK_PER_GENERATION);
    let (mut as_ash, mut as_source) = (Attempts::new(work / 2, options), Attempts::new(work, options));
    while let Some(trend) = sampler.run_to_trend()? {
        if trend.grows {
            let prove = |cells: &[Cell], horizon: Time, allowed: &mut Limit| {
                Source::prove(splitter, cells, sampler.time(), horizon, allowed)
            };
            // A source often uses up in one period what it made in the last, so the core must span two.
            if let Some(source) = as_source.make(&sampler, 2 * trend.period, prove)? {
                return of_source(&source, splitter, options);
            }
        } else if let Some(ash) = as_ash.prove_ash(&sampler, trend.period, splitter)? {
            return of_ash(&universe, ash, options);
        } else if as_ash.was_costly {
            // More attempts would be dear, but the engines can tell whether it repeats as a whole.
            if let Some(fate) = cycle::fate(&universe, sampler.elapsed, &options.silent())? {
                return match split_cycle(&sampler, &fate, work / 2, splitter, options)? {
                    Some(ash) => of_ash(&universe, ash, options),
                    None => of_cycle(&universe, Some(fate), limit, options),
                };
            }
        }
    }
    match as_ash.prove_ash_at_limit(&sampler, splitter)? {
        Some(ash) => of_ash(&universe, ash, options),
        None => Ok(Identity { seen: Some(survey(&sampler, splitter, options)?), ..Identity::default() }),
    }
}

fn survey(sampler: &Sampler, splitter: &mut Splitter, options: &Options) -> Result<Seen> {
    let seen = Seen {
        generations: sampler.elapsed,
        population: Some(sampler.pattern()?.population()),
        has_exploded: sampler.has_exploded,
        grows_steadily: sampler.trend().is_some_and(|trend| trend.grows),
        ..Seen::default()
    };
    if seen.has_exploded {
        return Ok(seen);
    }
    Attempts::new(0, options).make(sampler, 0, |cells, horizon, allowed| {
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
    let identity = match &ash.objects[..] {
        [] => repeating(Kind::Empty, 1, (0, 0)),
        [object] => Identity {
            apgcode: ash.counts.keys().next().cloned(),
            statistics: statistics::measure(&evolved(universe, ash.lifespan, options)?, object.period(), options)?,
            ..repeating(object.kind(), object.period(), object.displacement())
        },
        objects => match motion_of_all(objects) {
            Some((period, displacement)) => repeating(Kind::Ash, period, displacement),
            None => Identity { kind: Some(Kind::Ash), ..Identity::default() },
        },
    };
    let split = ash.objects.iter().all(Orbit::is_one_object);
    Ok(Identity { lifespan: Some(ash.lifespan), counts: ash.counts, split, ..identity })
}

/// The period and displacement of some objects together, if they all have one velocity.
fn motion_of_all(objects: &[Orbit]) -> Option<(u64, (i64, i64))> {
    if objects.iter().any(|object| object.velocity() != objects[0].velocity()) {
        return None;
    }
    let period = orbit::common_period(1, objects)?;
    let (periods, (x, y)) = (period / objects[0].cycle.period(), objects[0].displacement());
    Some((period as u64, (x.checked_mul(periods)?, y.checked_mul(periods)?)))
}

/// A universe that is taken as a whole, and may have been seen to repeat within the limit.
fn of_cycle(universe: &Universe, fate: Option<Fate>, limit: u64, options: &Options) -> Result<Identity> {
    let Some(Fate { transient, period, displacement, kind, apgcode }) = fate else {
        return Ok(Identity { seen: Some(Seen { generations: limit, ..Seen::default() }), ..Identity::default() });
    };
    let split = kind == Kind::Empty;
    let mut identity = Identity { lifespan: Some(transient), apgcode, split, ..repeating(kind, period, displacement) };
    if let Some(size) = universe.size() {
        identity.displacement = Some(vec![0; size.len()]);
    }
    // Motion and figures are worked out from cells that are either dead or alive.
    if kind == Kind::Empty || universe.rule().states() > 2 {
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
    Ok(Identity { statistics: statistics::measure(&settled, period, options)?, ..identity })
}

fn repeating(kind: Kind, period: u64, (x, y): (i64, i64)) -> Identity {
    let displacement = Some(vec![x, y]);
    Identity { kind: Some(kind), period: Some(period), displacement, every: Some(period), ..Identity::default() }
}
