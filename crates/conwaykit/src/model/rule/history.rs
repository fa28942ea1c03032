//! History and Super rules: a two-state rule whose live cells are the odd states, with marks on top.
//!
//! State 2 is where cells have been. States 3 and 4 are a mark that stays as its cell lives and dies, and 5 turns
//! into 4. State 6 is a wall: it is never born, and kills the live cells beside it. Super adds more marks
//! (7 and 8), kinds of cell that hand their kind on (9 to 13, and the odd states above), and dead cells that
//! pass signals (the even states from 14).

use super::{Binary, Family, Rule};

const WALL: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HistoryKind {
    History,
    Super,
}

impl HistoryKind {
    pub(crate) fn states(self) -> u32 {
        match self {
            Self::History => 7,
            Self::Super => 26,
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
        }
    }

    /// The rule before a suffix such as `History`, if the text has one.
    pub(super) fn split_off(text: &str) -> Option<(&str, Self)> {
        [Self::History, Self::Super].into_iter().find_map(|kind| {
            let (base, suffix) = text.split_at_checked(text.len().checked_sub(kind.suffix().len())?)?;
            (suffix.eq_ignore_ascii_case(kind.suffix()) && !base.is_empty()).then_some((base, kind))
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct History {
    pub(crate) base: Binary,
    pub(crate) kind: HistoryKind,
}

impl Rule {
    /// The History or Super rule, with all its states, that this two-state rule was named as. Any other stays as it is.
    ///
    /// ```
    /// let rule: conwaykit::Rule = "LifeHistory".parse()?;
    /// assert_eq!((rule.states(), rule.with_marks().states()), (2, 7));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    #[must_use]
    pub fn with_marks(&self) -> Self {
        match self.as_binary().and_then(|base| Some(History { kind: base.hidden()?, base: base.hiding(None) })) {
            Some(rule) => Self(Family::History(rule)),
            None => self.clone(),
        }
    }

    /// The reverse of [`Rule::with_marks`].
    pub(crate) fn hiding_marks(&self) -> Self {
        match &self.0 {
            Family::History(rule) => rule.base.hiding(Some(rule.kind)).into(),
            _ => self.clone(),
        }
    }

    /// Whether it is a History or Super rule that is being run with two states.
    pub fn hides_marks(&self) -> bool {
        self.as_binary().is_some_and(|base| base.hidden().is_some())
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
    pub(super) fn notation(&self) -> String {
        let base = if self.base == Binary::life() { "Life".to_owned() } else { self.base.to_string() };
        base + self.kind.suffix()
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
