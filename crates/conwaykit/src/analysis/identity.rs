//! The answer to "what is this?", and the work of finding it.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::cycle::motion::motion_on_torus;
use super::cycle::statistics;
use super::cycle::statistics::Statistics;
use super::naming::names::name_of;
use super::objects::cells::Cell;
use super::objects::orbit;
use super::objects::orbit::Orbit;
use super::objects::parts::Parts;
use super::objects::split::Splitter;
use super::objects::stepper::{Budget, Time};
use super::proof::ash::{Ash, Attempts};
use super::proof::sampler::Sampler;
use super::proof::source::Source;
use crate::model::fate::{Fate, Kind};
use crate::model::pattern::Pattern;
use crate::model::rule::{Binary, Rule};
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// The samples of the population that are kept, and the work on proofs for each generation of the limit.
const SAMPLES: usize = 1 << 15;
const WORK_PER_GENERATION: u64 = 1 << 10;

/// What a pattern is, and what becomes of it. It prints in plain words.
///
/// Nothing here is a guess: whatever was not proved, or does not apply, is `None` or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it ends as, or nothing if that is unknown.
    pub kind: Option<Kind>,
    /// The first generation, counted from now, from which the final objects, run backwards, are the
    /// whole pattern. A gun, a puffer or a rake has none.
    pub lifespan: Option<u64>,
    /// The generations after which it all repeats. For a source, that is the source with its output.
    pub period: Option<u64>,
    /// How far it moves in `every` generations: right, down, and then along any further axes.
    pub displacement: Option<Vec<i64>>,
    /// The generations that the displacement takes. That is the period, unless it moves on a torus.
    pub every: Option<u64>,
    /// The apgcode of the one object that it ends as.
    pub apgcode: Option<String>,
    /// The name of that object, if it is a common one.
    pub name: Option<&'static str>,
    /// How many of the final objects have each apgcode. Only the plane has objects.
    pub counts: BTreeMap<String, u64>,
    /// The same for what a source makes in one period.
    pub emits: BTreeMap<String, u64>,
    /// Figures for the one still life, oscillator or spaceship that it ends as.
    pub statistics: Option<Statistics>,
    /// If the kind is unknown, how things stood when the search stopped.
    pub seen: Option<Seen>,
    /// The rule.
    pub rule: Rule,
}

/// How a pattern stood when [`Universe::identify`] gave up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seen {
    /// How many generations it was run.
    pub generations: u64,
    /// Its population then, if it is on the plane.
    pub population: Option<BigUint>,
    /// Whether it was stopped before the limit, since it had grown by over a million cells.
    pub has_exploded: bool,
    /// Whether the population was rising in a steady rhythm.
    pub grows_steadily: bool,
    /// How many of its objects then had each apgcode.
    pub counts: BTreeMap<String, u64>,
    /// The live cells in no object, if objects were looked for.
    pub unsettled: Option<u64>,
}

/// As [`Universe::identify`].
pub(crate) fn identify(universe: &Universe, limit: u64, options: &Options) -> Result<Identity> {
    let rule = universe.rule().binary("identifying a pattern")?;
    let identity = match universe {
        Universe::Pattern(pattern) if pattern.topology() == Topology::Plane => on_plane(pattern, rule, limit, options)?,
        _ => match universe.fate(Some(limit), options)? {
            Some(fate) => of_cycle(universe, &fate, options)?,
            None => Identity { seen: Some(Seen { generations: limit, ..Seen::default() }), ..Identity::default() },
        },
    };
    let name = identity.apgcode.as_deref().and_then(|apgcode| name_of(apgcode, universe.rule()));
    Ok(Identity { name, rule: universe.rule().clone(), ..identity })
}

fn on_plane(pattern: &Pattern, rule: &Binary, limit: u64, options: &Options) -> Result<Identity> {
    options.progress().begin("waiting for it to settle");
    let mut splitter = Splitter::new(rule);
    let mut sampler = Sampler::new(pattern, limit, SAMPLES, options)?;
    let work = limit.saturating_mul(WORK_PER_GENERATION);
    let (mut as_ash, mut as_source) = (Attempts::new(work / 2, options), Attempts::new(work, options));
    while let Some(rhythm) = sampler.run_to_rhythm()? {
        if rhythm.grows {
            let prove = |cells: &[Cell], horizon: Time, budget: &mut Budget| {
                Source::prove(&mut splitter, cells, sampler.time(), horizon, budget)
            };
            // A source often uses up in one period what it made in the last, so the core must span two.
            if let Some(source) = as_source.make(&sampler, 2 * rhythm.period, prove)? {
                return of_source(&source, &mut splitter, options);
            }
        } else if let Some(ash) = as_ash.prove_ash(&sampler, rhythm.period, &mut splitter)? {
            return of_ash(pattern, ash, options);
        } else if as_ash.was_strained {
            // It is too large to take apart, but the engines can tell whether it repeats as a whole.
            if let Some(fate) = pattern.fate(sampler.elapsed, &options.silent())? {
                return of_cycle(&pattern.clone().into(), &fate, options);
            }
        }
    }
    if let Some(ash) = as_ash.prove_ash_at_limit(&sampler, &mut splitter)? {
        return of_ash(pattern, ash, options);
    }
    let mut seen = Seen {
        generations: sampler.elapsed,
        population: Some(sampler.pattern()?.population()),
        has_exploded: sampler.has_exploded(),
        grows_steadily: sampler.rhythm().is_some_and(|rhythm| rhythm.grows),
        ..Seen::default()
    };
    if !seen.has_exploded {
        let survey = |cells: &[Cell], horizon: Time, budget: &mut Budget| {
            let parts = Parts::find(&mut splitter, cells, sampler.time(), horizon, budget)?;
            let objects = parts.objects(&mut splitter, budget)?;
            seen.counts = splitter.count(&objects);
            Ok(Some(parts.unsettled.len() as u64))
        };
        seen.unsettled = Attempts::new(0, options).make(&sampler, 0, survey)?;
    }
    Ok(Identity { seen: Some(seen), ..Identity::default() })
}

fn of_source(source: &Source, splitter: &mut Splitter, options: &Options) -> Result<Identity> {
    let mut objects = Vec::new();
    for made in &source.output {
        splitter.add_objects(made, &mut objects, &Budget::new(0, options.progress()))?;
    }
    let kind = if source.displacement == Cell::ZERO {
        Kind::Gun
    } else if objects.iter().any(|object| object.displacement() == (0, 0)) {
        Kind::Puffer
    } else {
        Kind::Rake
    };
    let repeating = Identity::repeating(kind, source.period as u64, source.displacement.pair());
    Ok(Identity { emits: splitter.count(&objects), ..repeating })
}

fn of_ash(pattern: &Pattern, ash: Ash, options: &Options) -> Result<Identity> {
    let mut identity = match &ash.objects[..] {
        [] => Identity::repeating(Kind::Empty, 1, (0, 0)),
        [object] => {
            let mut settled = pattern.clone();
            settled.advance(ash.lifespan, &options.silent())?;
            Identity {
                apgcode: ash.counts.keys().next().cloned(),
                statistics: statistics::measure(&settled.into(), object.period(), options)?,
                ..Identity::repeating(object.cycle.kind(), object.period(), object.displacement())
            }
        }
        objects => match motion_of_all(objects) {
            Some((period, displacement)) => Identity::repeating(Kind::Ash, period, displacement),
            None => Identity { kind: Some(Kind::Ash), ..Identity::default() },
        },
    };
    identity.lifespan = Some(ash.lifespan);
    identity.counts = ash.counts;
    Ok(identity)
}

/// The period and displacement of some objects together, if they all have one velocity.
fn motion_of_all(objects: &[Orbit]) -> Option<(u64, (i64, i64))> {
    if objects.iter().any(|object| object.velocity() != objects[0].velocity()) {
        return None;
    }
    let period = orbit::common_period(objects)?;
    let (laps, (x, y)) = (period / objects[0].cycle.period(), objects[0].displacement());
    Some((period as u64, (x.checked_mul(laps)?, y.checked_mul(laps)?)))
}

/// A universe that repeats as a whole, and is not taken apart.
fn of_cycle(universe: &Universe, fate: &Fate, options: &Options) -> Result<Identity> {
    let mut identity = Identity::repeating(fate.kind, fate.period, fate.displacement);
    identity.lifespan = Some(fate.transient);
    identity.apgcode = fate.apgcode.clone();
    identity.counts = fate.apgcode.iter().map(|apgcode| (apgcode.clone(), 1)).collect();
    let mut settled = universe.clone();
    settled.advance(fate.transient, &options.silent())?;
    if let Universe::Grid(grid) = &settled {
        identity.displacement = Some(vec![0; grid.size().len()]);
        if let Some((displacement, every)) = motion_on_torus(grid, fate.period, options)? {
            identity.kind = Some(Kind::Spaceship);
            identity.displacement = Some(displacement);
            identity.every = Some(every);
        }
    }
    if identity.kind != Some(Kind::Empty) {
        identity.statistics = statistics::measure(&settled, fate.period, options)?;
    }
    Ok(identity)
}

impl Identity {
    fn repeating(kind: Kind, period: u64, (x, y): (i64, i64)) -> Self {
        let displacement = Some(vec![x, y]);
        Self { kind: Some(kind), period: Some(period), displacement, every: Some(period), ..Self::default() }
    }
}
