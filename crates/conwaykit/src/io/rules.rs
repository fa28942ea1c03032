//! The rule that a file names, which may be known only once all its cells have been read.
//!
//! A table's text may follow the cells, or lie elsewhere in their archive. And a History or Super rule is read as
//! two-state unless a cell turns out to have state 6.

use std::cell::Cell;
use std::path::PathBuf;

use super::document::Overrides;
use crate::model::rule::{Family, History, MAX_STATES, ParsedRule, Rule};
use crate::runtime::error::{Error, Result};

/// The one state of a History or Super rule that changes which cells live.
const WALL: u32 = 6;

pub(super) struct FileRule<'a> {
    overrides: &'a Overrides,
    /// The user's rule, or else the file's.
    spelt: ParsedRule,
    /// The line that gives it.
    line: Option<usize>,
    /// The file's own rule, if that is a History or Super rule.
    marked: Option<History>,
    has_wall: Cell<bool>,
    /// The highest state of any cell, and the line on which it was first met.
    highest: Cell<(u32, Option<usize>)>,
}

impl<'a> FileRule<'a> {
    pub(super) fn new(overrides: &'a Overrides) -> Self {
        let spelt = ParsedRule::Rule(overrides.rule.clone().unwrap_or_default());
        Self { overrides, spelt, line: None, marked: None, has_wall: false.into(), highest: (0, None).into() }
    }

    /// Takes the rule that the file names for cells on so many axes.
    pub(super) fn set(&mut self, name: &str, axes: usize) -> Result<()> {
        let spelt = ParsedRule::of(name);
        self.marked = if let Ok(ParsedRule::History(rule)) = &spelt { Some(rule.clone()) } else { None };
        if self.overrides.rule.is_some() || name.trim().is_empty() {
            return Ok(());
        }
        self.spelt = spelt?;
        match &self.spelt {
            ParsedRule::Rule(rule) if self.overrides.size.is_none() => rule.check_axes(axes),
            _ => Ok(()),
        }
    }

    /// Notes the line that gives the rule, unless that has been done.
    pub(super) fn is_at(&mut self, line: usize) {
        self.line.get_or_insert(line);
    }

    /// Makes a History or Super rule keep its marks.
    pub(super) fn keep_marks(&self) {
        self.has_wall.set(self.overrides.rule.is_none());
    }

    /// The name of the table that is still to be found, if there is one.
    pub(super) fn wanted(&self) -> Option<&str> {
        if let ParsedRule::Name(name, _) = &self.spelt { Some(name) } else { None }
    }

    /// Takes that table, which came with the cells.
    pub(super) fn supply(&mut self, table: Rule) {
        self.spelt = ParsedRule::Rule(table);
    }

    /// Whether no cell may have a state past 1.
    pub(super) fn is_two_state(&self) -> bool {
        self.marked.is_none() && matches!(&self.spelt, ParsedRule::Rule(rule) if rule.states() == 2)
    }

    /// The states that cells may have, as far as is known.
    pub(super) fn states(&self) -> u32 {
        match &self.spelt {
            ParsedRule::Rule(rule) => rule.states(),
            _ => MAX_STATES,
        }
    }

    /// Whether it is known to have a state 255.
    pub(super) fn has_every_state(&self) -> bool {
        matches!(&self.spelt, ParsedRule::Rule(rule) if rule.states() == MAX_STATES)
    }

    /// Whether the odd states are to be read as live, and the even ones as dead.
    pub(super) fn drops_marks(&self) -> bool {
        match &self.spelt {
            ParsedRule::Rule(rule) => self.marked.is_some() && rule.states() == 2,
            ParsedRule::History(_) => !self.overrides.all_states && !self.has_wall.get(),
            ParsedRule::Name(..) => false,
        }
    }

    /// Takes note of the state of a cell, or refuses it.
    #[inline]
    pub(super) fn admit(&self, state: u32, line: usize) -> Result<u8> {
        if state == WALL && self.marked.is_some() {
            self.admit_wall()?;
        }
        if state > self.highest.get().0 {
            self.admit_higher(state)?;
            self.highest.set((state, Some(line)));
        }
        Ok(state as u8)
    }

    fn admit_wall(&self) -> Result<()> {
        self.has_wall.set(true);
        if self.drops_marks() {
            return Err(Error::unsupported(
                "state 6 (F) of a History or Super rule kills its neighbours, so this needs more than two states",
            ));
        }
        Ok(())
    }

    fn admit_higher(&self, state: u32) -> Result<()> {
        match (&self.spelt, &self.marked) {
            (ParsedRule::Rule(rule), _) if !self.drops_marks() => rule.check_state(state),
            (_, Some(rule)) => Rule::of(Family::History(rule.clone())).check_state(state),
            _ if state < MAX_STATES => Ok(()),
            _ => Err(Error::invalid(format!("a cell has state {state}, but no rule has more than {MAX_STATES}"))),
        }
    }

    /// The rule. A table that did not come with the cells is sought in the user's folders, and then `beside` them.
    pub(super) fn finish(self, beside: Option<PathBuf>) -> Result<Rule> {
        let at = |error: Error, line: Option<usize>| match line {
            Some(line) if error.path().is_none() => error.at_line(line),
            _ => error,
        };
        let folders: Vec<_> = self.overrides.rule_folders.iter().cloned().chain(beside).collect();
        let (is_table, keeps_marks) = (self.wanted().is_some(), !self.drops_marks());
        let rule = self.spelt.resolve(&folders, keeps_marks).map_err(|error| at(error, self.line))?;
        let (state, line) = self.highest.get();
        if is_table {
            rule.check_state(state).map_err(|error| at(error, line))?;
        }
        Ok(rule)
    }
}
