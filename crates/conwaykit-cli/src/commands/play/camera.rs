//! Which cells the terminal shows, and as which characters.

use conwaykit::{BigInt, Rect, View};
use ratatui::layout::Size;
use ratatui::symbols::braille::BRAILLE;

/// The zoom levels: a cell is two characters, then half of one, then a braille dot. After that each
/// level doubles the cells across a dot.
const BLOCKS: u32 = 0;
const HALVES: u32 = 1;
const DOTS: u32 = 2;
const FARTHEST: u32 = 4096;

/// The cursor is always in the middle of the screen.
#[derive(Default)]
pub struct Camera {
    pub cursor: [BigInt; 2],
    zoom: u32,
}

impl Camera {
    fn scale(&self) -> u32 {
        self.zoom.saturating_sub(DOTS)
    }

    /// The pixels across and down a glyph, and the columns that it takes.
    fn glyph(&self) -> ([usize; 2], usize) {
        match self.zoom {
            BLOCKS => ([1, 1], 2),
            HALVES => ([1, 2], 1),
            _ => ([2, 4], 1),
        }
    }

    /// The glyphs across and down the screen.
    fn glyphs(&self, screen: Size) -> [usize; 2] {
        [usize::from(screen.width) / self.glyph().1, screen.height.into()].map(|count| count.max(1))
    }

    pub fn view(&self, screen: Size) -> View {
        let (glyphs, (pixels, _)) = (self.glyphs(screen), self.glyph());
        let [x, y] = [0, 1].map(|axis| {
            let corner = (&self.cursor[axis] >> self.scale()) - glyphs[axis] / 2 * pixels[axis];
            corner << self.scale()
        });
        View { x, y, scale: self.scale(), width: glyphs[0] * pixels[0], height: glyphs[1] * pixels[1] }
    }

    /// The column and row of the cursor on the screen.
    pub fn cursor_place(&self, screen: Size) -> (u16, u16) {
        let [across, down] = self.glyphs(screen);
        ((across / 2 * self.glyph().1) as u16, (down / 2) as u16)
    }

    pub fn zoom_by(&mut self, levels: i32) {
        self.zoom = self.zoom.saturating_add_signed(levels).min(FARTHEST);
    }

    /// Moves by one pixel, or by a quarter of the screen.
    pub fn pan(&mut self, [right, down]: [i64; 2], quarter_of: Option<Size>) {
        let [across, high] = match quarter_of {
            Some(screen) => {
                let view = self.view(screen);
                [view.width, view.height].map(|pixels| pixels.div_ceil(4) as i64)
            }
            None => [1, 1],
        };
        self.cursor[0] += BigInt::from(right * across) << self.scale();
        self.cursor[1] += BigInt::from(down * high) << self.scale();
    }

    /// Comes as close as shows all of `area`.
    pub fn fit(&mut self, area: &Rect, screen: Size) {
        self.cursor = area.middle();
        self.zoom = BLOCKS;
        while self.zoom < FARTHEST && !covered(&self.view(screen)).contains(area) {
            self.zoom += 1;
        }
    }

    /// A character has one colour, so it takes that of the lowest state but 0 among its pixels.
    pub fn state_at(&self, states: &[u8], screen: Size, column: usize, row: usize) -> u8 {
        let ([across, _], ([wide, high], columns)) = (self.glyphs(screen), self.glyph());
        let left = (column / columns).min(across - 1) * wide;
        let pixels = states.chunks(across * wide).skip(row * high).take(high).flat_map(|row| &row[left..left + wide]);
        pixels.copied().filter(|&state| state != 0).min().unwrap_or(0)
    }

    /// A line of text for each row of the screen. What lies outside a finite grid's `walls` is hatched.
    pub fn draw(&self, shades: &[u8], screen: Size, walls: Option<&Rect>) -> Vec<String> {
        let (view, [across, down], ([wide, high], columns)) = (self.view(screen), self.glyphs(screen), self.glyph());
        let inside = walls.map(|walls| {
            let glyph = |cells: BigInt, pixels: usize| {
                usize::try_from((cells >> view.scale).max(BigInt::ZERO) / pixels).unwrap_or(usize::MAX)
            };
            let span = |start: BigInt, length, pixels| {
                glyph(start.clone(), pixels)
                    ..glyph(start + BigInt::from(length) - 1 + (BigInt::from(pixels) << view.scale), pixels)
            };
            [span(&walls.x - &view.x, walls.width.clone(), wide), span(&walls.y - &view.y, walls.height.clone(), high)]
        });
        let glyph = |column: usize, row: usize| {
            let is_lit =
                |pixel: &usize| shades[(row * high + pixel / wide) * view.width + column * wide + pixel % wide] > 0;
            let lit: usize = (0..wide * high).filter(is_lit).map(|pixel| 1 << pixel).sum();
            if inside.as_ref().is_some_and(|[xs, ys]| !xs.contains(&column) || !ys.contains(&row)) {
                return '░';
            }
            if lit == 0 {
                return ' ';
            }
            match self.zoom {
                BLOCKS => '█',
                HALVES => [' ', '▀', '▄', '█'][lit],
                _ => BRAILLE[lit],
            }
        };
        (0..down).map(|row| (0..across * columns).map(|column| glyph(column / columns, row)).collect()).collect()
    }
}

fn covered(view: &View) -> Rect {
    let cells = |pixels: usize| conwaykit::BigUint::from(pixels) << view.scale;
    Rect::new(view.x.clone(), view.y.clone(), cells(view.width), cells(view.height))
}
