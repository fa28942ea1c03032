//! The widths that hold one period, and those of one period after another.

use std::fmt;
use std::io::Write;

use serde::Serialize;

use super::words;
use crate::model::grid::json::rows;
use crate::model::{Grid, Rule, Topology};
use crate::render::ImageFormat;
use crate::render::chart::marks::{Chart, Row};
use crate::runtime::json::text;
use crate::runtime::{Error, Options, Result};
use crate::search::outcome::Verdict;
use crate::search::setting::Setting;
use crate::search::widths::progression::Progression;

/// The longest description that stands beside a row of a chart.
const LONGEST_NOTE: usize = 50;

/// The widths that hold one period. It prints as a phrase such as `every multiple of 4`, and serialises as the JSON
/// that `conwaykit widths --period P --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WidthSet {
    /// Whether some width holds the period, or none does, or the work stopped.
    pub result: Verdict,
    /// The rows of every grid.
    pub rows: usize,
    /// A torus or a box.
    #[serde(serialize_with = "text")]
    pub topology: Topology,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The period.
    pub period: u64,
    /// The fewest columns that hold the period.
    pub smallest: Option<usize>,
    /// The widths in words.
    pub summary: String,
    /// Why the widths are unknown, if they are.
    pub stopped: Option<String>,
    /// A width holds the period exactly if it is in one of these, which ascend. There are none if the work stopped.
    pub families: Vec<Family>,
}

/// The widths `first`, `first + step`, `first + 2 * step` and so on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Family {
    /// The least of them.
    pub first: usize,
    /// The difference between one and the next. It is 0 for a width that stands alone, which only a box can have.
    pub step: usize,
    /// A grid of `first` columns that has been run and seen to have the period.
    #[serde(rename = "cells", serialize_with = "rows")]
    pub witness: Grid,
}

impl Family {
    fn widths(&self) -> Progression {
        Progression { first: self.first, step: self.step }
    }
}

impl WidthSet {
    pub(super) fn new(setting: &Setting, period: u64, families: Vec<Family>, shortage: Option<Error>) -> Self {
        let Setting { rows, topology, rule } = setting.clone();
        let (smallest, stopped) =
            (families.first().map(|family| family.first), shortage.map(|error| error.to_string()));
        let result = Verdict::new(smallest.is_some(), stopped.is_none());
        let summary = match stopped {
            Some(_) => "unknown".to_owned(),
            None => words::describe(&families.iter().map(Family::widths).collect::<Vec<_>>()),
        };
        Self { result, rows, topology, rule, period, smallest, summary, stopped, families }
    }

    /// Whether so many columns hold the period, unless that is unknown.
    pub fn holds(&self, columns: usize) -> Option<bool> {
        self.stopped.is_none().then(|| self.families.iter().any(|family| family.widths().contains(columns)))
    }

    /// Draws the widths from 1 to `columns` as a chart of one row.
    pub fn draw(&self, columns: usize, format: ImageFormat, out: &mut dyn Write, options: &Options) -> Result<()> {
        chart(self.rows, self.topology, &self.rule, std::slice::from_ref(self), columns)?.write(format, out, options)
    }
}

/// The widths of each period that was within reach. It serialises as the JSON that `conwaykit widths --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WidthTable {
    /// The rows of every grid.
    pub rows: usize,
    /// A torus or a box.
    #[serde(serialize_with = "text")]
    pub topology: Topology,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The periods from 2 upwards, with no gap. None of them is unknown.
    pub periods: Vec<WidthSet>,
    /// Why the next period is unknown, if it was tried.
    pub stopped: Option<String>,
}

impl WidthTable {
    /// Draws the periods against the widths from 1 to `columns`.
    pub fn draw(&self, columns: usize, format: ImageFormat, out: &mut dyn Write, options: &Options) -> Result<()> {
        chart(self.rows, self.topology, &self.rule, &self.periods, columns)?.write(format, out, options)
    }
}

/// Periods against the widths from 1 to `columns`.
fn chart(rows: usize, topology: Topology, rule: &Rule, periods: &[WidthSet], columns: usize) -> Result<Chart> {
    let title = format!("A {topology} of {rows} {}, rule {rule}", if rows == 1 { "row" } else { "rows" });
    let mut chart = Chart::new(title, ["period", "columns"], columns)?;
    for widths in periods {
        let mut note = widths.to_string();
        if let Some(smallest) = widths.smallest.filter(|_| note.len() > LONGEST_NOTE) {
            note = format!("first at {smallest}");
        }
        let marks = (1..=columns).map_while(|width| widths.holds(width)).collect();
        chart.add(Row { label: widths.period.to_string(), marks, note });
    }
    Ok(chart)
}

impl fmt::Display for WidthSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}
