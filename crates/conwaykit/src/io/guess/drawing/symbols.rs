//! The characters that stand for dead and live cells.

use crate::io::guess::prose::{has_row_at_one_end, mostly};

/// Word processors and chat programs make one character of three dots.
pub(super) const ELLIPSIS: char = '…';

/// How much ink a symbol has, or is taken to have. Of two symbols, the one with more is the live cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    Dot,
    Dash,
    /// Live beside a dot, and dead beside most else: a zero, or the initial of "blank", "dead", "false" or "no".
    Nought,
    Unknown,
    Ring,
    Solid,
}

pub(super) fn ink_of(symbol: char) -> Ink {
    match symbol {
        '.' | '·' | '∙' | '⋅' | '_' | '⬜' | '◻' | '◽' | '□' | '▫' | '⚪' | '░' | '☐' => Ink::Dot,
        '-' | '–' | '—' | '~' | ':' | '\'' | '`' => Ink::Dash,
        '0' | '○' | '◯' | 'b' | 'd' | 'D' | 'f' | 'F' | 'n' | 'N' => Ink::Nought,
        'o' | 'O' | '+' | '•' => Ink::Ring,
        '*' | '#' | '@' | 'X' | 'x' | '1' | '█' | '▓' | '■' | '●' | '◼' | '◾' | '▪' => Ink::Solid,
        _ => Ink::Unknown,
    }
}

/// The alphabet of a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbols {
    /// `.` is dead, and any of `O`, `o`, `*`, `X` and `x` is live.
    Plaintext,
    /// Two symbols of the writer's own. The dead one may be a space.
    Own { dead: char, live: char },
}

impl Symbols {
    /// Whether a character is a live cell, if it is a cell at all.
    #[inline]
    pub(super) fn state_of(self, c: char) -> Option<bool> {
        match self {
            Self::Plaintext => match c {
                '.' | '·' | ELLIPSIS => Some(false),
                'O' | '*' | 'o' | 'X' | 'x' => Some(true),
                _ => None,
            },
            Self::Own { live, .. } if c == live => Some(true),
            Self::Own { dead: '.', .. } if c == ELLIPSIS => Some(false),
            Self::Own { dead, .. } => (c == dead).then_some(false),
        }
    }

    pub(crate) fn has(self, c: char) -> bool {
        c != ' ' && self.state_of(c).is_some()
    }

    /// Whether the line has a symbol, and nothing else but spaces.
    pub(crate) fn make_up(self, line: &str) -> bool {
        let line = line.trim();
        !line.is_empty() && line.chars().all(|c| c == ' ' || self.has(c))
    }

    /// Whether the line is a row, perhaps a faulty one, in a drawing whose rows are up to `width` cells long.
    pub(crate) fn could_be_row(self, line: &str, width: usize) -> bool {
        let has_words = line.chars().any(|c| c.is_alphanumeric() && !self.has(c));
        let is_row = |word: &str| {
            let has = |state| word.chars().any(|c| self.state_of(c) == Some(state));
            self.make_up(word) && has(true) && (has(false) || word.chars().count() == width.max(2))
        };
        mostly(line, |c| self.has(c))
            || (!has_words && line.chars().any(|c| self.has(c)))
            || has_row_at_one_end(line, is_row)
    }

    /// The symbols, as a message names them.
    pub(super) fn spelt(self, joined_by: &str) -> String {
        match self {
            Self::Plaintext => format!(". {joined_by} O"),
            Self::Own { dead: ' ', live } => format!("spaces {joined_by} {live}"),
            Self::Own { dead, live } => format!("{dead} {joined_by} {live}"),
        }
    }
}
