//! The tiles that exist, and which of them are awake.
//!
//! A tile exists if it has a live cell or can see one. Tiles are numbered, and kept in pages of 64,
//! so that one word says which tiles of a page are awake and one lock gives a page to a thread.
//!
//! Cells change in place, since only their own tile reads them. Edges have two copies: all read the
//! current one while each page writes its next. A sleeping tile has the same edges in both.

mod page;

use std::ops::DerefMut;
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;

use super::memo::{self, Memo};
use super::space::{Place, Space};
use super::step::{Kernel, Outcome, PAGE, Page, Surroundings};
use super::window::{Cells, Edges, HALO, Halo, SIDE, Shape};
use crate::model::grid::bits::set_bits;
use crate::runtime::simd::count_ones;
use crate::runtime::sync::lock;
use crate::runtime::{Error, Options, Result, memory};

/// The memory that a tile takes besides its last halo, with the slack in growing lists and tables.
const TILE_BYTES: u64 = (size_of::<Cells>() + 2 * size_of::<Edges>() + size_of::<Tile>() + 72) as u64;

/// A snapshot takes about half as much as the tiles, and must be possible even when they are full.
pub(crate) const BUDGETED_BYTES: u64 = TILE_BYTES * 3 / 2 + size_of::<Halo>() as u64;

/// The memory that the tiles share with the pattern that they came from, and with a snapshot.
pub(super) struct Budget {
    pub(super) options: Options,
    source_bytes: u64,
    /// For the memos of all the threads.
    memo_bytes: u64,
}

impl Budget {
    pub(super) fn new(options: &Options, source_bytes: u64) -> Self {
        Self { options: options.clone(), source_bytes, memo_bytes: 0 }
    }

    /// Sets a small part aside for memos.
    pub(super) fn with_memos(self) -> Self {
        let most = memo::MOST_BYTES * self.options.threads() as u64;
        Self { memo_bytes: most.min(self.options.memory() / 32), ..self }
    }

    pub(super) fn check(&self, tiles: u64) -> Result<()> {
        let bytes = tiles.saturating_mul(BUDGETED_BYTES).saturating_add(self.source_bytes + self.memo_bytes);
        if Id::try_from(tiles).is_ok() && self.options.check_memory(bytes.into(), "tiles").is_ok() {
            return Ok(());
        }
        let budget = memory::readable(self.options.memory().into());
        Err(Error::too_large(format!("the pattern's tiles need more than the {budget} of memory that may be used")))
    }
}

/// The number of a tile. Tile 0 stays empty and asleep, and stands in for every missing neighbour.
pub(super) type Id = u32;

pub(super) fn page_and_slot(id: Id) -> (usize, usize) {
    (id as usize / PAGE, id as usize % PAGE)
}

/// A set of tiles that costs only as much to go through as it has members.
#[derive(Default)]
pub(super) struct TileSet {
    /// The members in each page.
    pub(super) slots: Vec<u64>,
    /// The pages that have any.
    pub(super) pages: Vec<usize>,
}

impl TileSet {
    #[inline]
    fn add(&mut self, page: usize, slots: u64) {
        let before = self.slots[page];
        self.slots[page] = before | slots;
        // One comparison, which seldom holds, instead of two that cannot be predicted.
        if before < u64::from(slots != 0) {
            self.pages.push(page);
        }
    }

    #[inline]
    fn insert(&mut self, id: Id) {
        let (page, slot) = page_and_slot(id);
        self.add(page, 1 << slot);
    }

    fn contains(&self, id: Id) -> bool {
        let (page, slot) = page_and_slot(id);
        self.slots[page] >> slot & 1 == 1
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, u64)> {
        self.pages.drain(..).map(|page| (page, std::mem::take(&mut self.slots[page])))
    }
}

/// What one thread learns during a round, to be acted on after it.
#[derive(Default)]
pub(super) struct Updates {
    woken: TileSet,
    /// Tiles with cells in sight of neighbours that do not exist, and the directions of those.
    spreading: Vec<(Id, u8)>,
    vacant: Vec<Id>,
    /// Unlike the rest, it outlasts the round.
    pub(super) memo: Memo,
}

#[derive(Clone, Copy)]
struct Tile {
    place: Place,
    neighbours: [Id; 8],
    /// A bit for each neighbour that exists.
    linked: u8,
    shape: Shape,
}

impl Tile {
    const UNUSED: Self = Self { place: (0, 0), neighbours: [0; 8], linked: 0, shape: Shape::WHOLE };
}

/// What is known about a page without reading its cells.
#[derive(Default)]
pub(super) struct Summary {
    /// The slots that hold tiles.
    pub(super) used: u64,
    /// The population after each part of a step, if it has been counted since a tile here was woken.
    pub(super) population: [OnceLock<u32>; HALO],
}

pub(super) struct Store {
    pub(super) space: Space,
    pub(super) kernel: Kernel,
    pub(super) awake: TileSet,
    pub(super) summaries: Vec<Summary>,
    pub(super) budget: Budget,
    pages: Vec<Mutex<Page>>,
    edges: Vec<Box<[Edges; PAGE]>>,
    tiles: Vec<Tile>,
    index: HashMap<Place, Id>,
    free: Vec<Id>,
    /// As in [`Updates`]. It outlasts a round only if memory has run out.
    spreading: Vec<(Id, u8)>,
    vacant: Vec<Id>,
    /// Those of each thread that has worked, while it is not working.
    pub(super) idle: Vec<Updates>,
}

impl Store {
    pub(super) fn new(space: Space, kernel: Kernel, budget: Budget) -> Self {
        Self {
            space,
            kernel,
            awake: TileSet::default(),
            summaries: Vec::new(),
            budget,
            pages: Vec::new(),
            edges: Vec::new(),
            tiles: Vec::new(),
            index: HashMap::new(),
            free: Vec::new(),
            spreading: Vec::new(),
            vacant: Vec::new(),
            idle: Vec::new(),
        }
    }

    /// What one more thread works with. It goes back among the idle afterwards.
    pub(super) fn take_updates(&mut self) -> Updates {
        let bytes = self.budget.memo_bytes / self.budget.options.threads() as u64;
        self.idle.pop().unwrap_or_else(|| Updates { memo: Memo::within(bytes), ..Updates::default() })
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn awake_count(&self) -> usize {
        self.awake.pages.iter().map(|&page| self.awake.slots[page].count_ones() as usize).sum()
    }

    fn find(&self, place: Place) -> Option<Id> {
        self.index.get(&place).copied()
    }

    pub(super) fn place(&self, id: Id) -> Place {
        self.tiles[id as usize].place
    }

    /// The tiles of a page.
    pub(super) fn ids_in(&self, page: usize) -> impl Iterator<Item = Id> {
        set_bits(self.summaries[page].used).map(move |slot| (page * PAGE + slot) as Id)
    }

    /// Every tile, roughly from the newest, and so from the outside in.
    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        (0..self.pages.len()).rev().flat_map(|page| self.ids_in(page))
    }

    #[inline]
    fn edges(&self, id: Id) -> &Edges {
        let (page, slot) = page_and_slot(id);
        &self.edges[page][slot]
    }

    #[inline(always)]
    fn surroundings(&self, id: Id) -> Surroundings<'_> {
        let tile = &self.tiles[id as usize];
        let own = self.edges(id);
        let mut neighbours = [own; 8];
        for (edges, neighbour) in neighbours.iter_mut().zip(tile.neighbours) {
            *edges = self.edges(neighbour);
        }
        Surroundings { shape: tile.shape, own, neighbours }
    }

    /// What `look` makes of the cells of a tile after part of a step.
    fn look_at<T>(&self, id: Id, generations: usize, look: impl FnOnce(&Cells) -> T) -> T {
        let (page, slot) = page_and_slot(id);
        if generations == 0 {
            look(&lock(&self.pages[page]).cells[slot])
        } else {
            look(&self.preview(id, generations).0)
        }
    }

    pub(super) fn rows(&self, id: Id, generations: usize) -> [u64; SIDE] {
        self.look_at(id, generations, Cells::rows)
    }

    pub(super) fn population(&self, id: Id, generations: usize) -> u32 {
        self.look_at(id, generations, |Cells(lines)| count_ones(self.kernel.level, lines.as_flattened()) as u32)
    }

    /// A tile as it will be after part of a step, and its edges then.
    fn preview(&self, id: Id, generations: usize) -> (Cells, Edges) {
        let (page, slot) = page_and_slot(id);
        let (mut cells, mut edges) = (lock(&self.pages[page]).cells[slot], *self.edges(id));
        self.kernel.step_by(generations, &self.surroundings(id), &mut cells, &mut edges);
        (cells, edges)
    }

    fn page_mut(&mut self, page: usize) -> &mut Page {
        self.pages[page].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cells of a tile, to be filled before [`Store::start`].
    pub(super) fn cells_mut(&mut self, place: Place) -> Result<&mut Cells> {
        let (page, slot) = page_and_slot(self.find(place).map_or_else(|| self.create(place), Ok)?);
        Ok(&mut self.page_mut(page).cells[slot])
    }

    /// Works out the edges of newly filled tiles, and gives them the neighbours that they need.
    pub(super) fn start(&mut self) -> Result<()> {
        for id in self.ids().collect::<Vec<_>>() {
            let ((page, slot), (_, edges)) = (page_and_slot(id), self.preview(id, 0));
            self.edges[page][slot] = edges;
            self.spreading.push((id, edges.occupied()));
        }
        self.spread()
    }

    /// Ends a round in which every page with a tile awake was stepped. Even if this fails, every
    /// cell is at the new generation, and [`Store::spread`] may be tried again.
    pub(super) fn end_round(&mut self, updates: impl Iterator<Item = impl DerefMut<Target = Updates>>) -> Result<()> {
        for (page, _) in self.awake.drain() {
            let stepped = self.pages[page].get_mut().unwrap_or_else(PoisonError::into_inner);
            std::mem::swap(&mut self.edges[page], &mut stepped.next_edges);
        }
        for mut updates in updates {
            for (page, slots) in updates.woken.drain() {
                self.awake.add(page, slots);
                self.summaries[page].population = Default::default();
            }
            self.spreading.append(&mut updates.spreading);
            self.vacant.append(&mut updates.vacant);
        }
        while let Some(id) = self.vacant.pop() {
            self.remove_if_unseen(id);
        }
        self.spread()
    }

    /// Creates the tiles that cells have come in sight of, and readies the next round.
    pub(super) fn spread(&mut self) -> Result<()> {
        while let Some(&(id, directions)) = self.spreading.last() {
            for direction in set_bits(directions.into()) {
                let tile = self.tiles[id as usize];
                if tile.neighbours[direction] == 0
                    && let Some(place) = self.space.neighbour(tile.place, direction)
                {
                    self.create(place)?;
                }
            }
            self.spreading.pop();
        }
        // In order, memory is read forwards, and each thread gets much the same pages every round.
        self.awake.pages.sort_unstable();
        Ok(())
    }

    fn create(&mut self, place: Place) -> Result<Id> {
        let id = loop {
            match self.free.pop() {
                Some(id) => break id,
                None => self.add_page()?,
            }
        };
        self.index.insert(place, id);
        self.tiles[id as usize] = Tile { place, shape: self.space.shape(place), ..Tile::UNUSED };
        for direction in 0..8 {
            if let Some(neighbour) = self.space.neighbour(place, direction).and_then(|place| self.find(place)) {
                self.link(id, direction, neighbour);
                self.link(neighbour, 7 - direction, id);
            }
        }
        let (page, slot) = page_and_slot(id);
        self.summaries[page] = Summary { used: self.summaries[page].used | 1 << slot, ..Summary::default() };
        self.page_mut(page).outcomes[slot].changed = u8::MAX;
        self.awake.insert(id);
        Ok(id)
    }

    fn link(&mut self, id: Id, direction: usize, neighbour: Id) {
        let tile = &mut self.tiles[id as usize];
        tile.neighbours[direction] = neighbour;
        tile.linked = tile.linked & !(1 << direction) | u8::from(neighbour != 0) << direction;
    }

    /// Removes a vacant tile, unless it can see a live cell or is needed in the next round.
    fn remove_if_unseen(&mut self, id: Id) {
        let Tile { place, neighbours, linked, .. } = self.tiles[id as usize];
        let sees = |direction: usize| self.edges(neighbours[direction]).occupied() >> (7 - direction) & 1 == 1;
        if self.awake.contains(id) || set_bits(linked.into()).any(sees) {
            return;
        }
        for direction in set_bits(linked.into()) {
            self.link(neighbours[direction], 7 - direction, 0);
        }
        let (page, slot) = page_and_slot(id);
        self.summaries[page].used &= !(1 << slot);
        self.index.remove(&place);
        self.free.push(id);
    }

    fn add_page(&mut self) -> Result<()> {
        let (first, end) = (self.tiles.len(), self.tiles.len() + PAGE);
        self.budget.options.progress().check()?;
        self.budget.check(end as u64)?;
        let cells =
            bytemuck::try_zeroed_box().map_err(|()| Error::too_large("the system has no more memory for tiles"))?;
        let (next_edges, halos) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        self.pages.push(Mutex::new(Page { cells, next_edges, halos, outcomes: [Outcome::default(); PAGE] }));
        self.edges.push(bytemuck::zeroed_box());
        self.tiles.resize(end, Tile::UNUSED);
        self.summaries.push(Summary::default());
        self.awake.slots.push(0);
        self.free.extend((first.max(1) as Id..end as Id).rev());
        Ok(())
    }
}
