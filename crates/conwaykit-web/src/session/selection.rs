//! A selected rectangle, and moving what is in it.

use conwaykit::{BigInt, BigUint, Orientation, Pattern, Rect, Universe};

use crate::refusal::{Refusal, Result};

/// The cells of a selection, held above the rest. However often they are moved or turned, they
/// sweep up nothing that they pass over.
#[derive(Clone)]
pub(crate) struct Lifted {
    pub(crate) area: Rect,
    pub(crate) cells: Pattern,
    pub(crate) rest: Pattern,
    /// How far an edge has pushed them since they were last moved by hand.
    push: [BigInt; 2],
}

impl Lifted {
    pub(crate) fn out_of(whole: &Pattern, area: Rect) -> Self {
        let cells = whole.crop(&area);
        Self { rest: whole.difference(&cells), cells, area, push: Default::default() }
    }

    /// `cells` above `rest`, with their middle at (`x`, `y`). There is nothing to hold if there are none.
    pub(crate) fn above(rest: Pattern, cells: Pattern, x: &BigInt, y: &BigInt) -> Option<Self> {
        let area = cells.bounding_box()?;
        Some(Self { area, cells, rest, push: Default::default() }.centred(x, y))
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> u64 {
        (self.cells.bytes() + self.rest.bytes()) as u64
    }

    pub(crate) fn shifted(self, x: &BigInt, y: &BigInt) -> Self {
        let area = Rect { x: &self.area.x + x, y: &self.area.y + y, ..self.area };
        Self { area, cells: self.cells.shift(x.clone(), y.clone()), ..self }
    }

    /// Turned clockwise about the middle. Four turns bring every cell back.
    pub(crate) fn rotated(self) -> Self {
        let [x, y] = self.area.middle();
        let Rect { x: left, y: top, width, height } = self.area;
        let area = Rect { x: mirrored(top, &height), y: left, width: height, height: width };
        Self { area, cells: self.cells.rotate(1), ..self }.centred(&x, &y)
    }

    pub(crate) fn flipped_across(self) -> Self {
        let shift = &self.area.x - mirrored(self.area.x.clone(), &self.area.width);
        Self { cells: self.cells.orient(Orientation::FlipLeftRight).shift(shift, 0), ..self }
    }

    pub(crate) fn flipped_down(self) -> Self {
        let shift = &self.area.y - mirrored(self.area.y.clone(), &self.area.height);
        Self { cells: self.cells.orient(Orientation::FlipTopBottom).shift(0, shift), ..self }
    }

    pub(crate) fn emptied(self) -> Self {
        Self { cells: Pattern::new(), ..self }
    }

    /// Pushed back from the edges, so that no live cell is lost.
    pub(crate) fn kept_inside(self, world: &Universe) -> Result<Self> {
        let Some(live) = self.cells.bounding_box() else { return Ok(self) };
        let room = world.room_for(&live);
        if live.width > room.width || live.height > room.height {
            let Rect { width, height, .. } = live;
            return Err(Refusal::new(format_args!("{height}x{width} cells do not fit between the edges")));
        }
        let x = live.x.clone().clamp(room.x.clone(), room.x + BigInt::from(room.width - live.width));
        let y = live.y.clone().clamp(room.y.clone(), room.y + BigInt::from(room.height - live.height));
        let push = [x - live.x, y - live.y];
        let pushed = self.shifted(&push[0], &push[1]);
        Ok(Self { push, ..pushed })
    }

    /// Back where they would be if there were no edge, so that pushes do not add up over several turns.
    pub(crate) fn unpushed(self) -> Self {
        let [x, y] = self.push.clone();
        self.shifted(&-x, &-y).settled()
    }

    /// At home where they now are.
    pub(crate) fn settled(self) -> Self {
        Self { push: Default::default(), ..self }
    }

    fn centred(self, x: &BigInt, y: &BigInt) -> Self {
        let [from_x, from_y] = self.area.middle();
        self.shifted(&(x - from_x), &(y - from_y))
    }
}

/// Where a span starts once each coordinate is negated.
fn mirrored(start: BigInt, length: &BigUint) -> BigInt {
    1 - start - BigInt::from(length.clone())
}
