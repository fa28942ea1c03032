//! Where the panels of a sheet go. All lengths are in squares of the canvas.

use super::subject::Subject;
use crate::model::{Area, View};

/// The space that is kept for text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    /// The size of the largest label, which each slot has under its panel.
    pub(crate) label_width: usize,
    pub(crate) label_height: usize,
    /// The size of the counter, which has the foot of the sheet.
    pub(crate) counter_width: usize,
    pub(crate) counter_height: usize,
}

/// The panels at one scale, in slots of one size with gaps round them.
pub(crate) struct Sheet {
    /// For each subject, its view and the slot of its first panel.
    pub(crate) views: Vec<(View, usize)>,
    /// The size of the largest panel.
    pub(crate) panel_width: usize,
    panel_height: usize,
    room: Room,
    gap: usize,
    /// The squares that centre the slots above a wider counter.
    indent: usize,
    slots_across: usize,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Sheet {
    /// `across` is the number of slots in a row, if that is not left to the sheet.
    pub(crate) fn new(subjects: &[Subject], scale: u32, across: Option<usize>, room: Room) -> Self {
        let mut slots = 0;
        let mut views = Vec::new();
        for subject in subjects {
            views.push((subject.view(scale), slots));
            slots += subject.slices.iter().product::<usize>();
        }
        let panel_width = views.iter().map(|(view, _)| view.width).max().unwrap_or(1);
        let panel_height = views.iter().map(|(view, _)| view.height).max().unwrap_or(1);
        let gap = if slots == 1 { 0 } else { (panel_width.min(panel_height) / 16).max(1) };
        let mut sheet =
            Self { views, panel_width, panel_height, room, gap, indent: 0, slots_across: 1, columns: 0, rows: 0 };

        sheet.slots_across = match (across, subjects) {
            (Some(across), _) => across.min(slots),
            // With four or more axes, a slice's place on the sheet tells its index.
            (None, [Subject { slices, .. }]) if slices.len() > 1 => slices[slices.len() / 2..].iter().product(),
            (None, _) => sheet.squarest_row(slots),
        };
        let length = |count: usize, slot: usize| slot.saturating_add(gap).saturating_mul(count).saturating_add(gap);
        sheet.columns = length(sheet.slots_across, sheet.slot_width());
        sheet.rows = length(slots.div_ceil(sheet.slots_across), sheet.slot_height());
        sheet.indent = room.counter_width.saturating_sub(sheet.columns) / 2;
        sheet.columns = sheet.columns.max(room.counter_width);
        sheet.rows = sheet.rows.saturating_add(room.counter_height);
        sheet
    }

    /// The sheet at the least scale that fits in `side` squares, or that leaves no more to shrink.
    pub(crate) fn fitting(subjects: &[Subject], across: Option<usize>, side: usize) -> Self {
        let bits = |Subject { window, .. }: &Subject| window.width.bits().max(window.height.bits());
        let mut scale = subjects.iter().map(bits).max().unwrap_or(0).saturating_sub(side.ilog2() as u64 + 2) as u32;
        loop {
            let sheet = Self::new(subjects, scale, across, Room::default());
            if sheet.longer_side() <= side || sheet.panel_width.max(sheet.panel_height) == 1 {
                return sheet;
            }
            scale += 1;
        }
    }

    /// A square stands for a block of 2^this cells a side.
    pub(crate) fn scale(&self) -> u32 {
        self.views[0].0.scale
    }

    pub(crate) fn longer_side(&self) -> usize {
        self.columns.max(self.rows)
    }

    pub(crate) fn slot_width(&self) -> usize {
        self.panel_width.max(self.room.label_width)
    }

    fn slot_height(&self) -> usize {
        self.panel_height.saturating_add(self.room.label_height)
    }

    /// The number of slots in a row that makes the sheet about square.
    fn squarest_row(&self, slots: usize) -> usize {
        let gap = self.gap as f64;
        let shape = (self.slot_height() as f64 + gap) / (self.slot_width() as f64 + gap);
        let across = ((slots as f64 * shape).sqrt().ceil() as usize).clamp(1, slots);
        slots.div_ceil(slots.div_ceil(across))
    }

    /// The column and row of a slot's top left square.
    fn corner(&self, slot: usize) -> (usize, usize) {
        let left = self.indent + self.gap + slot % self.slots_across * (self.slot_width() + self.gap);
        let top = self.gap + slot / self.slots_across * (self.slot_height() + self.gap);
        (left, top)
    }

    /// The view of a subject, and the squares of one of its panels. A small panel is centred, or stands on its label.
    pub(crate) fn panel(&self, subject: usize, panel: usize) -> (&View, Area) {
        let (view, first_slot) = &self.views[subject];
        let (left, top) = self.corner(first_slot + panel);
        let spare = self.panel_height - view.height;
        let above = if self.room.label_height > 0 { spare } else { spare / 2 };
        (view, view.area().moved(((left + (self.slot_width() - view.width) / 2) as i64, (top + above) as i64)))
    }

    /// The first row of the counter's room.
    pub(crate) fn foot(&self) -> usize {
        self.rows - self.room.counter_height
    }

    /// The top left square of the room under a panel.
    pub(crate) fn label_corner(&self, slot: usize) -> (usize, usize) {
        let (left, top) = self.corner(slot);
        (left, top + self.panel_height)
    }
}
