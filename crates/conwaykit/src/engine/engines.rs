//! Each engine behind the one interface.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::stepper::{Pause, Stepper};
use crate::engine::bytes::patches::Patches;
use crate::engine::dense::loaded::LoadedGrid;
use crate::engine::hashlife::{HashLife, Limits, Samples};
use crate::engine::tiles::Tiles;
use crate::model::geometry::{Rect, View};
use crate::model::pattern::Pattern;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::{Engine, Options};

/// Reading one cell of the dense engine takes about as long as exporting this many.
const EXPORTED_FOR_ONE_READ: usize = 64;

/// Patches are counted as the tiles of bits that would hold their cells.
const CELLS_A_TILE: usize = 56 * 56;

/// Loads a pattern into HashLife or streams if that is asked for, and otherwise into tiles.
pub(crate) fn load(engine: Engine, pattern: &Pattern, options: &Options) -> Result<Box<dyn Stepper>> {
    match engine {
        Engine::HashLife if options.engine() == Engine::HashLife => Ok(Box::new(HashLife::new(pattern, options)?)),
        Engine::HashLife => Ok(Box::new(HashLife::new(pattern, options)?.with_samples())),
        Engine::Stream => Ok(Box::new(HashLife::new(pattern, options)?.with_streams())),
        _ if pattern.rule().as_binary().is_none() => Ok(Box::new(Patches::new(pattern, options)?)),
        _ => Ok(Box::new(Tiles::new(pattern, options)?)),
    }
}

impl Stepper for LoadedGrid {
    fn engine(&self) -> Engine {
        Engine::Dense
    }

    fn generation(&self) -> &BigUint {
        self.generation()
    }

    fn advance_to(&mut self, target: &BigUint, _: Pause, options: &Options) -> Result<()> {
        self.advance(&(target - self.generation()), options)
    }

    fn snapshot(&self) -> Result<Universe> {
        self.grid().map(Universe::Grid)
    }

    fn population(&self) -> Option<BigUint> {
        Some(self.population().into())
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        let Ok(size) = self.size().try_into() else { return Some(None) };
        let whole = Rect::of_grid(size);
        let Some([rows, columns]) = self.occupied()? else { return Some(None) };
        Some(Some(Rect::new(whole.x + columns.start, whole.y + rows.start, columns.len(), rows.len())))
    }

    /// Reads only the cells in sight, if those are a small part of the grid.
    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        let size: [usize; 2] = self.size().try_into().ok()?;
        let (whole, pixel) = (Rect::of_grid(size), 1usize.checked_shl(view.scale)?);
        let (width, height) = (view.width.checked_mul(pixel)?, view.height.checked_mul(pixel)?);
        let seen = whole.intersection(&Rect::new(view.x.clone(), view.y.clone(), width, height));
        if seen.is_empty() {
            return Some(vec![0; view.width * view.height]);
        }
        let (rows, columns) = (seen.height.to_usize()?, seen.width.to_usize()?);
        if rows * columns > size[0] * size[1] / EXPORTED_FOR_ONE_READ {
            return None;
        }
        let (top, left) = ((&seen.y - whole.y).to_usize()?, (&seen.x - whole.x).to_usize()?);
        let part = self.part([top..top + rows, left..left + columns])?;
        let within_part = |start: &BigInt, seen: &BigInt, extent: usize| start - seen - extent / 2;
        let (x, y) = (within_part(&view.x, &seen.x, columns), within_part(&view.y, &seen.y, rows));
        Some(Universe::Grid(part).shades(&View { x, y, ..*view }))
    }
}

impl Stepper for Tiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &BigUint {
        self.generation()
    }

    fn advance_to(&mut self, target: &BigUint, pause: Pause, options: &Options) -> Result<()> {
        self.advance_until(target, options, pause.deadline)
    }

    fn snapshot(&self) -> Result<Universe> {
        self.pattern().map(Universe::Pattern)
    }

    fn population(&self) -> Option<BigUint> {
        Some(self.population())
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        Some(self.bounding_box())
    }

    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        self.shades(view)
    }

    fn tiles(&self) -> Option<u64> {
        Some(self.len() as u64)
    }
}

impl Stepper for Patches {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &BigUint {
        self.generation()
    }

    fn advance_to(&mut self, target: &BigUint, pause: Pause, options: &Options) -> Result<()> {
        self.advance_until(target, options, pause.deadline)
    }

    fn snapshot(&self) -> Result<Universe> {
        self.pattern().map(Universe::Pattern)
    }

    fn population(&self) -> Option<BigUint> {
        Some(self.population().into())
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        Some(self.bounding_box())
    }

    fn tiles(&self) -> Option<u64> {
        Some(self.stored_cells().div_ceil(CELLS_A_TILE) as u64)
    }
}

impl Stepper for HashLife {
    fn engine(&self) -> Engine {
        if self.has_streams() { Engine::Stream } else { Engine::HashLife }
    }

    fn generation(&self) -> &BigUint {
        self.generation()
    }

    fn advance_to(&mut self, target: &BigUint, Pause { deadline, bytes }: Pause, options: &Options) -> Result<()> {
        self.advance_until(target, Limits { progress: options.progress().clone(), deadline, bytes })
    }

    fn snapshot(&self) -> Result<Universe> {
        Ok(Universe::Pattern(self.pattern()))
    }

    fn next_leap(&self) -> BigUint {
        self.next_step()
    }

    fn take_samples(&mut self) -> Samples {
        self.take_samples()
    }
}
