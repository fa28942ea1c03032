//! A first look at a drawing: how its cells are spaced, and what its alphabet is.

use std::borrow::Cow;

use super::alphabet::{Boldness, Tally, boldness_of};
use crate::io::Head;
use crate::io::container::fields::{delimiter_in, number_in, unquoted};
use crate::io::container::text::indentation_of;
use crate::io::formats::plaintext::Symbols;
use crate::io::guess::sizes;

/// How the cells of a row are set out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Side by side, or with a space between each and the next.
    #[default]
    Packed,
    /// Side by side, with `$` after each row as in RLE.
    Dollars,
    /// In the fields of a spreadsheet, where an empty one is dead.
    Delimited(char),
}

impl Spacing {
    /// The line with one character for each cell, unless it cannot be a row.
    pub(super) fn cells_of(self, line: &str) -> Option<Cow<'_, str>> {
        match self {
            Self::Packed => Some(without_quotes(line.trim_end()).into()),
            Self::Dollars => Some(line.trim_end().trim_end_matches('!').into()),
            Self::Delimited(delimiter) => {
                let inside = line.trim().strip_prefix('|').and_then(|line| line.strip_suffix('|'));
                inside.unwrap_or(line).split(delimiter).map(symbol_for).collect::<Option<String>>().map(Cow::Owned)
            }
        }
    }

    /// As [`Spacing::cells_of`], without the marks that end rows.
    pub(super) fn symbols_of(self, line: &str) -> Option<Cow<'_, str>> {
        let cells = self.cells_of(line)?;
        Some(if self == Self::Dollars { cells.replace('$', "").into() } else { cells })
    }
}

/// A row that stands as a string in a program, such as `".O.",`.
fn without_quotes(line: &str) -> &str {
    let string = line.trim_start().trim_end_matches(',');
    let inside = |quote| string.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).filter(|inside| !inside.is_empty()).unwrap_or(line)
}

fn symbol_for(field: &str) -> Option<char> {
    let field = unquoted(field);
    let mut chars = field.chars();
    match (chars.next(), chars.next()) {
        (None, _) => Some(' '),
        (Some(only), None) => Some(only),
        _ => match number_in(field) {
            Some(0.0) => Some('0'),
            Some(1.0 | 255.0) => Some('1'),
            _ => None,
        },
    }
}

/// What the start of a file shows of the drawing in it.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) spacing: Spacing,
    pub(super) symbols: Symbols,
    pub(super) rows: usize,
    /// The longest row, and the least indentation.
    pub(super) width: usize,
    pub(super) indentation: usize,
    pub(super) has_live: bool,
    /// Whether a dead cell is drawn with a symbol, and not with a space.
    pub(super) has_dead: bool,
    /// Whether no two symbols in a row touch, though a row has more than one.
    pub(super) is_spaced: bool,
    /// Whether the symbols stand only in every second column, and some as close as that allows.
    pub(super) skips_columns: bool,
    /// Whether a row has both dead and live cells, which no banner has.
    pub(crate) has_mixed_row: bool,
    rows_differ: bool,
    has_blank_field: bool,
    has_prose: bool,
}

impl Layout {
    /// The reading that makes rows of the most lines, if any is credible.
    pub(crate) fn of(head: Head<'_>, is_named: bool) -> Option<Self> {
        let mut spacings = vec![Spacing::Packed];
        for line in head.whole_lines() {
            let delimited = delimiter_in(&line).map(Spacing::Delimited);
            let dollars = line.contains('$').then_some(Spacing::Dollars);
            for spacing in delimited.into_iter().chain(dollars) {
                if !spacings.contains(&spacing) && spacing.cells_of(&line).is_some() {
                    spacings.push(spacing);
                }
            }
        }
        let layouts = spacings.into_iter().filter_map(|spacing| Self::spaced_so(head, spacing, is_named));
        // Of equals, the last counts, and the plainest spacing is to win.
        layouts.rev().filter(|layout| is_named || layout.is_credible()).max_by_key(|layout| layout.rows)
    }

    /// Plaintext, for a file that shows no alphabet.
    pub(crate) fn plaintext(head: Head<'_>) -> Self {
        Self::with_symbols(head, Spacing::Packed, Symbols::Plaintext)
    }

    fn spaced_so(head: Head<'_>, spacing: Spacing, is_named: bool) -> Option<Self> {
        let mut tally = Tally::default();
        for line in head.whole_lines() {
            if let Some(row) = spacing.symbols_of(&line) {
                tally.add(&row);
            }
        }
        tally.choose(is_named).map(|symbols| Self::with_symbols(head, spacing, symbols))
    }

    fn with_symbols(head: Head<'_>, spacing: Spacing, symbols: Symbols) -> Self {
        let mut layout = Self { spacing, symbols, indentation: usize::MAX, ..Self::default() };
        let (mut first_row, mut columns) = (None, Columns::default());
        for line in head.whole_lines() {
            let row = spacing.symbols_of(&line);
            match row.as_deref().filter(|row| symbols.make_up(row)) {
                Some(row) => {
                    layout.rows_differ |= first_row.get_or_insert_with(|| row.to_owned()).as_str() != row;
                    layout.add_row(row);
                    columns.add_row(row);
                }
                None if row.as_ref().is_some_and(|row| row.trim().is_empty()) => {
                    layout.has_blank_field |= !line.is_empty()
                }
                None => layout.has_prose |= !line.trim_start().starts_with('!') && sizes::numbers_in(&line).is_none(),
            }
        }
        if !matches!(spacing, Spacing::Delimited(_)) {
            layout.is_spaced = columns.has_narrow_gap && !columns.has_neighbours;
            layout.skips_columns = layout.is_spaced && columns.parities != [true; 2];
        }
        layout
    }

    fn add_row(&mut self, row: &str) {
        let cells = row.trim_start();
        let has = |state| cells.chars().any(|c| c != ' ' && self.symbols.state_of(c) == Some(state));
        let (has_dead, has_live) = (has(false), has(true));
        self.rows += 1;
        self.width = self.width.max(cells.trim_end().chars().count());
        self.indentation = self.indentation.min(indentation_of(row));
        self.has_dead |= has_dead;
        self.has_live |= has_live;
        self.has_mixed_row |= has_live && (has_dead || cells.trim_end().contains(' '));
        // One empty field at the end may be no more than a delimiter after the last cell.
        self.has_blank_field |= row.strip_suffix(' ').unwrap_or(row).contains(' ');
    }

    /// Whether the rows are too telling to be a banner, a short word or a table of numbers.
    fn is_credible(&self) -> bool {
        let Symbols::Own { dead, live } = self.symbols else { return self.rows > 0 };
        let is_delimited = matches!(self.spacing, Spacing::Delimited(_));
        match (dead, live) {
            ('0', '1') => self.spacing == Spacing::Dollars,
            ('0'..='9', '0'..='9') => !is_delimited && self.rows >= 3 && self.width >= 3,
            (' ', '1'..='9') if is_delimited => self.has_blank_field,
            (' ', '1') => self.rows_differ,
            (' ', '0') => !is_delimited && self.rows_differ && self.has_blank_field && !self.is_spaced,
            (' ', _) if boldness_of(live) < Boldness::Ring => {
                self.rows >= 2 && !self.has_prose && !live.is_ascii_digit()
            }
            _ if self.rows >= 2 => self.has_mixed_row || !self.has_prose || boldness_of(live) >= Boldness::Ring,
            _ => {
                !dead.is_alphanumeric()
                    && boldness_of(live) >= Boldness::Ring
                    && (self.has_mixed_row || !self.has_prose)
            }
        }
    }

    pub(crate) fn is_row(&self, line: &str) -> bool {
        self.spacing.symbols_of(line).is_some_and(|row| self.symbols.make_up(&row))
    }

    pub(crate) fn is_plaintext(&self) -> bool {
        self.symbols == Symbols::Plaintext && self.spacing == Spacing::Packed
    }

    pub(crate) fn is_spreadsheet(&self) -> bool {
        matches!(self.spacing, Spacing::Delimited(_))
    }

    /// Whether its rows are digits that no table has: one digit among blanks, or two other than 0 and 1.
    pub(crate) fn explains_digits(&self) -> bool {
        matches!(self.symbols, Symbols::Own { dead: ' ' | '.' | '0'..='9', live: '0'..='9' })
    }

    /// Whether both its symbols are digits, which are the states themselves under a rule that has many.
    pub(crate) fn is_digits(&self) -> bool {
        matches!(self.symbols, Symbols::Own { dead: '0'..='9', live: '0'..='9' })
    }
}

/// In which columns the symbols of a drawing stand.
#[derive(Default)]
struct Columns {
    has_neighbours: bool,
    has_narrow_gap: bool,
    parities: [bool; 2],
}

impl Columns {
    fn add_row(&mut self, row: &str) {
        let mut last = None;
        for (column, _) in row.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
            if self.has_neighbours {
                return;
            }
            self.has_neighbours = last.is_some_and(|last| last + 1 == column);
            self.has_narrow_gap |= last.is_some_and(|last| last + 2 == column);
            self.parities[column % 2] = true;
            last = Some(column);
        }
    }
}
