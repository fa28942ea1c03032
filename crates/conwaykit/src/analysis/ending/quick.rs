//! Settling a small start in the arena, which is the quick way to its ash and its lifespan.

use std::sync::Mutex;

use hashbrown::HashMap;
use num_integer::Integer;

use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::stepper::Time;
use crate::analysis::proof::ash::Ash;
use crate::analysis::proof::lifespan::{lifespan_by_steps, population_at};
use crate::engine::arena::{Arena, End, Group, LEAP, Namer, Placed};
use crate::model::pattern::background::tables;
use crate::model::{Binary, Grid, Pattern, Topology};
use crate::runtime::{Engine, Options, Result};

/// A lifespan is first sought within this many generations of its bound.
const USUAL_SLACK: u64 = 64;
/// For [`ash_of`]: the most rows and columns, generations, and period. Other patterns seldom settle in the arena, or take
/// it long to split, which nothing could interrupt.
const LARGEST: u8 = 64;
const LONGEST: u64 = 1 << 13;
const LONGEST_PERIOD: usize = 1 << 8;
/// What a settler needs for its arena and the commonest objects.
pub(crate) const LEAST_BYTES: u64 = 1 << 20;
/// The most groups that are remembered between calls.
const MOST_KEPT: usize = 1 << 11;

/// The objects that have been met, with each apgcode under a small number, which is its *kind*.
pub(crate) struct Catalogue {
    pub(crate) splitter: Splitter,
    pub(crate) apgcodes: Vec<String>,
    kinds: HashMap<String, usize>,
    groups: Vec<Vec<(usize, Orbit)>>,
}

impl Catalogue {
    pub(crate) fn new(splitter: Splitter) -> Self {
        Self { splitter, apgcodes: Vec::new(), kinds: HashMap::new(), groups: Vec::new() }
    }

    pub(crate) fn kind(&mut self, apgcode: &str) -> usize {
        *self.kinds.entry_ref(apgcode).or_insert_with(|| {
            self.apgcodes.push(apgcode.to_owned());
            self.apgcodes.len() - 1
        })
    }

    /// How much it holds, in kinds or in groups.
    pub(crate) fn len(&self) -> usize {
        self.apgcodes.len().max(self.groups.len())
    }
}

impl Namer for Catalogue {
    fn group_of(&mut self, cells: &[(i64, i64)], period: u64) -> Option<Group> {
        let objects = self.splitter.split(cells, 0, period)?;
        let group = objects.into_iter().map(|object| (self.kind(self.splitter.apgcode(&object)), object)).collect();
        self.groups.push(group);
        Some(Group(self.groups.len() - 1))
    }
}

/// An arena with the objects of its last start. It must always be given the same catalogue.
pub(crate) struct Settler {
    pub(crate) arena: Arena,
    placed: Vec<Placed>,
}

impl Settler {
    pub(crate) fn new(rule: &Binary, options: &Options) -> Self {
        Self { arena: Arena::new(&tables(rule), options.level()), placed: Vec::new() }
    }

    /// Runs a start for at most `limit` generations. If it settles, with a period of at most `longest`, this gives a bound
    /// on its lifespan.
    pub(crate) fn settle(
        &mut self,
        start: &Grid,
        limit: u64,
        longest: usize,
        catalogue: &mut Catalogue,
    ) -> Option<u64> {
        self.arena.start(start);
        let End::Settled { by, period } = self.arena.run(limit, catalogue) else { return None };
        (period <= longest && self.arena.list_objects(period, catalogue, &mut self.placed).is_some()).then_some(by)
    }

    /// The kind of each object that it has settled into.
    pub(crate) fn kinds(&self, catalogue: &Catalogue) -> impl Iterator<Item = usize> {
        self.placed.iter().flat_map(|placed| &catalogue.groups[placed.group.0]).map(|object| object.0)
    }

    fn objects(&self, catalogue: &Catalogue) -> Vec<Orbit> {
        let mut objects = Vec::with_capacity(self.placed.len());
        for &Placed { group, offset: [x, y], generation } in &self.placed {
            objects.extend(catalogue.groups[group.0].iter().map(|(_, object)| object.moved((x, y), generation)));
        }
        objects
    }

    /// The exact lifespan of the start that has just settled, which is run again as far as the last leap before it.
    pub(crate) fn lifespan(
        &mut self,
        start: &Grid,
        bound: u64,
        catalogue: &mut Catalogue,
        options: &Options,
    ) -> Result<u64> {
        let (ash, proved) = (self.objects(catalogue), self.arena.generation());
        let (mut last_wrong, mut slack) = (None, USUAL_SLACK);
        let (time, cells) = loop {
            self.arena.start(start);
            let mut end = self.arena.run(bound.saturating_sub(slack), catalogue);
            loop {
                let (time, cells) = (self.arena.generation(), self.arena.cells());
                if time == 0 || cells.len() != population_at(&ash, time as Time) {
                    last_wrong = Some((time, cells));
                } else if last_wrong.is_some() {
                    break;
                }
                if end != End::AtLimit || time >= bound || last_wrong.is_none() {
                    break;
                }
                end = self.arena.run(time + LEAP as u64, catalogue);
            }
            match last_wrong {
                Some(wrong) => break wrong,
                None => slack *= 3,
            }
        };
        let cells = cells::sorted(cells.into_iter().map(Cell::new));
        lifespan_by_steps(&catalogue.splitter.stepper, cells, time as Time..=proved as Time, &ash, options)
    }
}

/// With the name of their CPU level.
type Kept = Box<(&'static str, Settler, Catalogue)>;

/// The ash of a small pattern, if the arena finds it within `limit` generations. Its objects are placed as if the pattern's
/// top left were the origin.
pub(crate) fn ash_of(pattern: &Pattern, limit: u64, options: &Options) -> Result<Option<Ash>> {
    /// What the last call has learnt is most of what the next needs.
    static KEPT: Mutex<Option<Kept>> = Mutex::new(None);

    let is_plain =
        pattern.topology() == Topology::Plane && (pattern.generation().is_even() || !pattern.rule().has_b0());
    let is_allowed = options.engine() == Engine::Auto && options.memory() >= LEAST_BYTES;
    let bounds =
        pattern.bounding_box().filter(|bounds| bounds.width.clone().max(bounds.height.clone()) <= LARGEST.into());
    let (Some(rule), Some(bounds), true) = (pattern.rule().as_binary(), bounds, is_plain && is_allowed) else {
        return Ok(None);
    };
    let (start, level) = (pattern.to_grid(&bounds, options)?, options.level().name());
    // Waiting for the lock could be for ever in a process that has forked.
    let kept = KEPT.try_lock().ok().and_then(|mut kept| kept.take());
    let mut kept = kept.filter(|kept| kept.0 == level && kept.2.splitter.rule == *rule && kept.2.len() < MOST_KEPT);
    let (_, settler, catalogue) = &mut **kept
        .get_or_insert_with(|| Box::new((level, Settler::new(rule, options), Catalogue::new(Splitter::new(rule)))));
    let mut ash = None;
    if let Some(bound) = settler.settle(&start, limit.min(LONGEST), LONGEST_PERIOD, catalogue) {
        let (objects, lifespan) = (settler.objects(catalogue), settler.lifespan(&start, bound, catalogue, options)?);
        ash = Some(Ash { lifespan, counts: catalogue.splitter.count(&objects), objects });
    }
    if let Ok(mut slot) = KEPT.try_lock() {
        *slot = kept;
    }
    Ok(ash)
}
