//! History and Super rules: a two-state rule whose live cells are the odd states, with marks on top.
//!
//! State 2 is where cells have been. States 3 and 4 are a mark that stays as its cell lives and dies, and 5 turns
//! into 4. State 6 is a wall: it is never born, and kills the live cells beside it. Super adds more marks
//! (7 and 8), kinds of cell that hand their kind on (9 to 13, and the odd states above), and dead cells that
//! pass signals (the even states from 14).

use std::fmt;

use super::{Binary, Table, map, names, notation};

pub(crate) const WALL: u8 = 6;

/// Each suffix, with its number of states.
const SUFFIXES: [(&str, u32); 2] = [("History", 7), ("Super", 26)];

/// What the suffix adds to a two-state rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    suffix: &'static str,
    pub(crate) states: u32,
    /// The cells that a wall kills and a signal reaches, as bits of a [`Table`]'s index. The spelling of the base
    /// decides them, even if it heeds fewer.
    pub(crate) neighbours: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct History {
    pub(crate) base: Binary,
    pub(crate) marks: Marks,
}

/// The two-state rule of a notation that has a suffix, and the neighbours that it gives a cell.
fn parse_base(text: &str) -> Option<(Binary, usize)> {
    if let Some(rest) = map::strip_prefix(text) {
        return map::parse(rest).ok().map(|(table, neighbours)| (Binary::from_table(table), neighbours));
    }
    let neighbours = match text.trim_end().chars().last() {
        Some('V' | 'v') => Table::CROSS,
        Some('H' | 'h') => Table::HEXAGON,
        _ => Table::SQUARE,
    };
    Some((notation::parse(text).ok()?.as_binary()?.clone(), neighbours))
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut base, neighbours) = (self.base.to_string(), self.marks.neighbours);
        if parse_base(&base).is_none_or(|parsed| parsed.1 != neighbours) {
            base = map::spell(self.base.table(), neighbours);
        } else if self.base == Binary::life() {
            base = "Life".to_owned();
        }
        write!(f, "{base}{}", self.marks.suffix)
    }
}

/// States, as a bit for each.
const fn set_of(mut states: &[u8]) -> u32 {
    let mut set = 0;
    while let [state, rest @ ..] = states {
        (set, states) = (set | 1 << *state, rest);
    }
    set
}

const LIVE: u32 = 0xaaaa_aaaa;
/// The kinds of live cell that leave a trail of their own, and those that leave none.
const TRAILING: u32 = set_of(&[9, 11]);
const TRACELESS: u32 = set_of(&[13, 15, 17, 19, 21, 23, 25]);

impl History {
    /// The rule, if the text is a two-state rule with a suffix.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        SUFFIXES.into_iter().find_map(|(suffix, states)| {
            let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
            let base = Some(base).filter(|_| end.eq_ignore_ascii_case(suffix))?;
            let (base, neighbours) = parse_base(names::look_up(&names::COMMON, base).unwrap_or(base))?;
            Some(Self { base, marks: Marks { suffix, states, neighbours } })
        })
    }

    /// A cell's next state, given whether the base rule has it live on, and a bit for each state among its
    /// neighbours. History's states do under Super just what they do alone, so this serves both.
    #[inline(always)]
    pub(crate) fn next(cell: u8, lives: bool, around: u32) -> u8 {
        let (is_alive, is_walled) = (cell % 2 == 1, around >> WALL & 1 == 1);
        let touches = |states: u32| around & states != 0;
        match cell {
            7 | 8 | 13.. if is_walled => 0,
            _ if is_alive && lives && !is_walled => cell,
            5 => 4,
            13.. if is_alive => 0,
            _ if is_alive => cell + 1,
            WALL => WALL,
            4 | 8 if lives => cell - 1,
            _ if lives => kind_born_of(around & LIVE),
            14 => 0,
            16 if touches(LIVE | set_of(&[14])) => 14,
            18 if touches(set_of(&[22])) => 22,
            20 if touches(set_of(&[18])) => 18,
            22 if touches(set_of(&[20])) => 20,
            24 if touches(LIVE | set_of(&[14, 18])) => 18,
            _ => cell,
        }
    }
}

/// A new cell takes the kind that its parents share. A parent in state 3 goes along with the traceless
/// kinds, and one in state 7 with those that trail.
#[inline(always)]
fn kind_born_of(parents: u32) -> u8 {
    let deciding = [(parents & !set_of(&[3]), TRACELESS), (parents & !set_of(&[7]), TRAILING)];
    for (kinds, family) in deciding {
        if kinds.is_power_of_two() && kinds & family != 0 {
            return kinds.trailing_zeros() as u8;
        }
    }
    if parents != 0 && parents & !(TRACELESS | set_of(&[7])) == 0 { 13 } else { 1 }
}
