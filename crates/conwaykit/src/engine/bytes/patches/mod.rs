//! The plane as patches of one byte a cell, for the rules that tiles of bits cannot run.
//!
//! Space is cut into squares, and each keeps the smallest rectangle that holds its cells. In every generation the
//! rectangles are grown by the rule's range, which gives the part of each square that must be worked out.

mod jumps;
mod spot;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::engine::stepper::Stepper;
use crate::kernel::{Adjacent, ByteKernel, Frame};
use crate::model::grid::states::add_plane;
use crate::model::pattern::planes::StateCanvas;
use crate::model::{Area, Pattern, Point, Rect, Topology, Universe};
use crate::runtime::progress::fraction;
use crate::runtime::{Engine, Error, Limit, Options, Result, threads};
use jumps::Jumps;

/// The fewest cells of a generation that repay a thread.
const CELLS_A_THREAD: usize = 1 << 19;
/// About what a patch takes beside its cells.
const BYTES_A_PATCH: usize = 256;
/// The side of the blocks in which a pattern hands over its cells.
const BLOCK: usize = 64;
/// One generation in so many is compared with the one before, in case it has few changes.
const GENERATIONS_A_COMPARISON: u64 = 32;

/// One of the squares of this side into which the plane is cut.
fn square([x, y]: [i64; 2], side: i64) -> Area {
    Area { left: x * side, top: y * side, width: side, height: side }
}

#[derive(PartialEq)]
struct Patch {
    area: Area,
    cells: Vec<u8>,
}

impl Patch {
    /// The live cells within `part` of a window, if there are any.
    fn cut_from(window: &[u8], area: Area, part: Area) -> Option<Self> {
        let (mut any_row, mut rows) = (vec![0; part.width as usize], None);
        for (y, row) in part.ys().zip(area.rows_of(part)) {
            let mut any_cell = 0;
            for (any, cell) in any_row.iter_mut().zip(&window[row]) {
                (*any, any_cell) = (*any | cell, any_cell | cell);
            }
            if any_cell != 0 {
                rows.get_or_insert([y; 2])[1] = y + 1;
            }
        }
        let [top, bottom] = rows?;
        let left = part.left + any_row.iter().position(|&any| any != 0)? as i64;
        let right = part.left + any_row.iter().rposition(|&any| any != 0)? as i64 + 1;
        let tight = Area::between((left, top), (right, bottom));
        let mut cells = Vec::with_capacity(tight.cells());
        area.rows_of(tight).for_each(|row| cells.extend_from_slice(&window[row]));
        Some(Self { area: tight, cells })
    }

    /// Copies those of its cells that lie in a window.
    fn copy_to(&self, window: &mut [u8], area: Area) {
        let shared = self.area.intersection(area);
        for (to, from) in area.rows_of(shared).zip(self.area.rows_of(shared)) {
            window[to].copy_from_slice(&self.cells[from]);
        }
    }
}

/// The side of a square. Its rim is read for nothing, so the longer the range is, the larger it is.
fn side_for(range: usize) -> i64 {
    if range == 1 { 128 } else { (8 * range as i64).clamp(256, 2048) }
}

/// The part of a square that is to be worked out, and the patches that bear on it.
type Task = (Area, Vec<usize>);

pub(crate) struct Patches {
    patches: Vec<Patch>,
    kernel: ByteKernel,
    /// The rule, if it sees only the 3×3 block.
    adjacent: Option<Adjacent>,
    /// The cells that the last generation changed, if they are known to be few.
    changes: Option<Vec<Point>>,
    jumps: Jumps,
    /// The generations in which every cell has been stepped.
    sweeps: u64,
    /// The (x, y) from which areas are counted.
    origin: [BigInt; 2],
    /// The rule, with no cells.
    blank: Pattern,
    generation: BigUint,
}

impl Patches {
    /// Loads a pattern whose rule has no birth in empty space, or else has a background.
    pub(crate) fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        if pattern.topology() != Topology::Plane {
            let rule = pattern.rule();
            return Err(Error::unsupported(format!("{rule} runs on a finite grid or on the plane")));
        }
        let bounds = pattern.bounding_box().unwrap_or_default();
        if (&bounds.width).max(&bounds.height).bits() > 61 {
            return Err(Error::too_large("under this rule and engine, a pattern may span at most 2^61 cells"));
        }
        options.check_memory(u128::from(pattern.block_count()) * (BLOCK * BLOCK) as u128, "the pattern")?;
        // A small pattern is best off in the middle of a square. Triangles need the origin to be even.
        let half = side_for(pattern.rule().range()) / 2;
        let (origin, mut blocks) = (bounds.middle().map(|middle| (middle - half) >> 1 << 1), HashMap::new());
        for (plane, tree) in pattern.trees().enumerate() {
            for (x, y, rows) in tree.shifted(&origin.each_ref().map(|start| -start)).blocks()? {
                options.progress().check()?;
                let cells = blocks.entry([x, y]).or_insert_with(|| vec![0; BLOCK * BLOCK]);
                for (cells, row) in cells.chunks_mut(BLOCK).zip(rows).filter(|(_, row)| *row != 0) {
                    add_plane(cells, row, plane);
                }
            }
        }
        let patch = |(place, cells): ([i64; 2], Vec<u8>)| {
            let area = square(place, BLOCK as i64);
            Patch::cut_from(&cells, area, area)
        };
        Ok(Self {
            patches: blocks.into_iter().filter_map(patch).collect(),
            kernel: ByteKernel::new(pattern.rule(), 2, options.level()),
            adjacent: Adjacent::new(pattern.rule()),
            changes: None,
            jumps: Jumps::new(),
            sweeps: 0,
            origin,
            blank: pattern.with_cells_of(&Pattern::new()),
            generation: pattern.generation().clone(),
        })
    }

    /// The cells that are stored, dead ones included.
    pub(crate) fn stored_cells(&self) -> usize {
        self.patches.iter().map(|patch| patch.cells.len()).sum()
    }

    /// How many cells change in a pattern's second generation, if they are few.
    pub(crate) fn few_changes_in(pattern: &Pattern, options: &Options) -> Option<usize> {
        let mut patches = Self::new(pattern, options).ok()?;
        patches.advance_to(&(pattern.generation() + 2u8), &Limit::new(&options.silent())).ok()?;
        Some(patches.changes?.len())
    }

    fn sweep(&mut self, options: &Options) -> Result<()> {
        let next = self.next_patches(options)?;
        // Only after the first are the patches cut by squares.
        if self.adjacent.is_some() && self.sweeps % GENERATIONS_A_COMPARISON == 1 {
            self.changes = spot::changes_between([&self.patches, &next]);
        }
        (self.patches, self.sweeps) = (next, self.sweeps + 1);
        Ok(())
    }

    fn range(&self) -> i64 {
        self.blank.rule().range() as i64
    }

    fn tasks(&self) -> Vec<Task> {
        let side = side_for(self.blank.rule().range());
        let mut tasks: HashMap<[i64; 2], Task> = HashMap::new();
        for (index, patch) in self.patches.iter().enumerate() {
            let reach = patch.area.grown(self.range());
            let [columns, rows] =
                [reach.xs(), reach.ys()].map(|span| span.start.div_euclid(side)..=(span.end - 1).div_euclid(side));
            for place in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
                let part = reach.intersection(square(place, side));
                let (area, sources) = tasks.entry(place).or_insert((part, Vec::new()));
                *area = area.union(part);
                sources.push(index);
            }
        }
        tasks.into_values().collect()
    }

    fn next_patches(&mut self, options: &Options) -> Result<Vec<Patch>> {
        let (tasks, range, is_triangular) = (self.tasks(), self.range(), self.blank.rule().is_triangular());
        let cells: usize = tasks.iter().map(|(area, _)| area.grown(range).cells()).sum();
        options.check_memory((self.stored_cells() + cells + BYTES_A_PATCH * tasks.len()) as u128, "the pattern")?;
        let share = tasks.len().div_ceil((cells / CELLS_A_THREAD).clamp(1, options.threads()));
        let backgrounds = self.blank.rule().backgrounds();
        if let Some(rule) = self.blank.rule().as_weighted().filter(|_| backgrounds != [false; 2]) {
            let parity = usize::from(self.generation.bit(0));
            self.kernel.set_tables(&rule.tables_against(backgrounds[parity], backgrounds[1 - parity]));
        }
        let mut others: Vec<_> = (1..tasks.len().div_ceil(share)).map(|_| self.kernel.clone()).collect();
        let kernels = std::iter::once(&mut self.kernel).chain(&mut others);
        let shares = threads::each(kernels.zip(tasks.chunks(share)), |(kernel, tasks)| {
            let (mut window, mut patches) = (Vec::new(), Vec::new());
            let mut frame = Frame { extents: vec![0], rim: vec![range as usize; 2] };
            for (part, sources) in tasks {
                options.progress().check()?;
                let mut area = part.grown(range);
                if is_triangular && (area.left + area.top) % 2 != 0 {
                    (area.left, area.width) = (area.left - 1, area.width + 1);
                }
                window.clear();
                window.resize(area.cells(), 0);
                sources.iter().for_each(|&index| self.patches[index].copy_to(&mut window, area));
                frame.extents[0] = area.width as usize;
                kernel.step(&mut window, &frame);
                patches.extend(Patch::cut_from(&window, area, *part));
            }
            Ok(patches)
        });
        Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

impl Stepper for Patches {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        let (start, options) = (self.generation.clone(), limit.options());
        while self.generation < *target {
            if self.patches.is_empty() || self.changes.as_ref().is_some_and(Vec::is_empty) {
                self.generation = target.clone();
                break;
            }
            let followed = self.follow_spot((target - &self.generation).to_u64().unwrap_or(u64::MAX), limit)?;
            if followed == 0 {
                self.sweep(options)?;
            }
            self.generation += followed.max(1);
            options.progress().set_fraction(fraction(&start, &self.generation, target));
            if self.generation < *target && limit.is_due() {
                return options.progress().check();
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Universe> {
        let mut canvas = StateCanvas::new(&Options::new());
        for Patch { area, cells } in &self.patches {
            for (y, row) in area.ys().zip(cells.chunks(area.width as usize)) {
                canvas.add_row(area.left, y, row)?;
            }
        }
        let cells = canvas.finish()?.with_each(|tree| tree.shifted(&self.origin));
        Ok(self.blank.with_cells_of(&cells).with_generation(self.generation.clone()).into())
    }

    fn population(&self) -> Option<BigUint> {
        Some(
            self.patches
                .iter()
                .map(|patch| patch.cells.iter().filter(|&&state| state != 0).count())
                .sum::<usize>()
                .into(),
        )
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        let (whole, [x, y]) = (self.patches.iter().map(|patch| patch.area).reduce(Area::union), &self.origin);
        Some(whole.map(|area| Rect::new(x + area.left, y + area.top, area.width as u64, area.height as u64)))
    }
}
