//! The rule that a file names, which may be known only once all its cells have been read.
//!
//! A table that comes with the cells, after them or elsewhere in their archive, wins over any other rule of its name.

use std::cell::Cell;

use super::overrides::Overrides;
use crate::model::rule::{History, MAX_STATES, is_name};
use crate::model::{Family, Rule, Universe};
use crate::runtime::{Error, Options, Result};

pub(super) struct FileRule<'a> {
    overrides: &'a Overrides,
    /// The user's rule, or else the file's. It counts for nothing while a table is wanted.
    rule: Rule,
    /// Whether a table may come with the cells.
    pub(super) may_have_table: bool,
    /// The name that such a table would have.
    wanted: Option<String>,
    /// The line that gives the rule.
    line: Option<usize>,
    /// The file's own rule with all its states, if that is a History or Super rule.
    history: Option<Rule>,
    /// The highest state of any cell, and the line on which it was first met.
    highest: Cell<(u32, Option<usize>)>,
}

impl<'a> FileRule<'a> {
    pub(super) fn new(overrides: &'a Overrides) -> Self {
        let rule = overrides.rule.as_ref().or(overrides.default_rule.as_ref()).cloned().unwrap_or_default();
        let highest = Cell::new((0, None));
        Self { overrides, rule, may_have_table: false, wanted: None, line: None, history: None, highest }
    }

    /// Takes the rule that the file names for cells on so many axes.
    pub(super) fn set(&mut self, name: &str, axes: usize) -> Result<()> {
        let name = name.trim();
        self.history = History::parse(name).map(|rule| Rule::of(Family::History(rule)));
        if self.overrides.rule.is_some() || name.is_empty() {
            return Ok(());
        }
        self.wanted = (self.may_have_table && is_name(name)).then(|| name.to_owned());
        if self.wanted.is_some() {
            return Ok(());
        }
        self.rule = self.find(name)?;
        if self.overrides.size.is_none() { self.rule.check_axes(axes) } else { Ok(()) }
    }

    /// The rule of this name, where no table came with the cells.
    pub(super) fn find(&self, name: &str) -> Result<Rule> {
        Rule::find(name, &self.overrides.rule_folders, self.overrides.all_states)
    }

    /// Notes the line that gives the rule, unless that has been done.
    pub(super) fn is_at(&mut self, line: usize) {
        self.line.get_or_insert(line);
    }

    /// The name of the table that may still turn up, if there is one.
    pub(super) fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }

    /// Takes that table.
    pub(super) fn supply(&mut self, table: Rule) {
        (self.rule, self.wanted, self.history) = (table, None, None);
    }

    /// Looks elsewhere for a table that has not come.
    pub(super) fn stop_waiting(&mut self) -> Result<()> {
        if let Some(name) = self.wanted.take() {
            self.rule = self.find(&name).map_err(|error| at(error, self.line))?;
        }
        Ok(())
    }

    /// The rule whose states the file's cells are in.
    pub(super) fn of_cells(&self) -> &Rule {
        self.history.as_ref().filter(|_| self.rule.states() == 2).unwrap_or(&self.rule)
    }

    /// How many states the cells may have, as far as is known yet.
    pub(super) fn states(&self) -> u32 {
        if self.wanted.is_some() { MAX_STATES } else { self.of_cells().states() }
    }

    /// Whether no cell may have a state past 1.
    pub(super) fn is_two_state(&self) -> bool {
        self.states() == 2
    }

    /// Whether it is known to have a state 255.
    pub(super) fn has_every_state(&self) -> bool {
        self.wanted.is_none() && self.states() == MAX_STATES
    }

    /// Takes note of the state of a cell, or refuses it.
    #[inline]
    pub(super) fn admit(&self, state: u32, line: usize) -> Result<u8> {
        if state > self.highest.get().0 {
            self.check_state(state)?;
            self.highest.set((state, Some(line)));
        }
        Ok(state as u8)
    }

    fn check_state(&self, state: u32) -> Result<()> {
        match self.wanted {
            None => self.of_cells().check_state(state),
            Some(_) if state < MAX_STATES => Ok(()),
            Some(_) => Err(Error::invalid(format!("a cell has state {state}, but no rule has more than {MAX_STATES}"))),
        }
    }

    /// The rule, and the file's cells with no more states than it has.
    pub(super) fn finish(mut self, cells: Universe, options: &Options) -> Result<(Rule, Universe)> {
        self.stop_waiting()?;
        let (state, line) = self.highest.get();
        self.check_state(state).map_err(|error| at(error, line))?;
        if cells.rule().states() <= self.rule.states() {
            return Ok((self.rule, cells));
        }
        cells.check_states_under(self.of_cells())?;
        let Some(history) = self.history.filter(|_| self.rule.states() == 2) else {
            let cells = cells.with_rule(Rule::with_room_for(self.rule.states()))?;
            return Ok((self.rule, cells));
        };
        // Marks change no live cell, so they are set aside. A wall does.
        let cells = cells.with_rule(history)?;
        match cells.wall_cells()? {
            None => Ok((self.rule, cells.hiding_marks(options)?)),
            Some(_) if self.rule.hides_marks() => Ok((self.rule.with_marks(), cells)),
            Some(_) => Err(Error::unsupported(
                "state 6 (F) of a History or Super rule kills its neighbours, so this needs more than two states",
            )),
        }
    }
}

/// Names the line, unless the fault is in a table's own file.
fn at(error: Error, line: Option<usize>) -> Error {
    match line {
        Some(line) if error.path().is_none() => error.at_line(line),
        _ => error,
    }
}
