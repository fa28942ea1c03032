//! The widths that hold one period.

use std::fmt;
use std::io::Write;

use serde::{Serialize, Serializer};

use super::words;
use crate::model::grid::Grid;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::render::ImageFormat;
use crate::render::chart::marks::{Chart, Row};
use crate::runtime::error::Result;
use crate::runtime::options::Options;
use crate::search::Verdict;
use crate::search::riddle::progression::Progression;

/// The longest description that stands beside a row of a chart.
const LONGEST_NOTE: usize = 50;

/// The widths that hold one period. It prints as a phrase such as `every multiple of 4`, and serialises as the JSON
/// that `conwaykit widths --period P --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WidthSet {
    /// The rows of every grid.
    pub rows: usize,
    /// A torus or a box.
    pub topology: Topology,
    /// The rule.
    pub rule: Rule,
    /// The period.
    pub period: u64,
    /// A width holds the period exactly if it is in one of these, which ascend. There are none if the work stopped.
    pub families: Vec<Family>,
    /// Why the widths are unknown, if they are.
    pub stopped: Option<String>,
}

/// The widths `first`, `first + step`, `first + 2 * step` and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    /// The least of them.
    pub first: usize,
    /// The difference between one and the next. It is 0 for a width that stands alone, which only a box can have.
    pub step: usize,
    /// A grid of `first` columns that has been run and seen to have the period.
    pub witness: Grid,
}

impl WidthSet {
    /// Whether some width holds the period, or none does, or the work stopped.
    pub fn verdict(&self) -> Verdict {
        match self.stopped {
            Some(_) => Verdict::Unknown,
            None if self.families.is_empty() => Verdict::None,
            None => Verdict::Found,
        }
    }

    /// The fewest columns that hold the period.
    pub fn smallest(&self) -> Option<usize> {
        self.families.first().map(|family| family.first)
    }

    /// Whether so many columns hold the period, unless that is unknown.
    pub fn holds(&self, columns: usize) -> Option<bool> {
        self.stopped.is_none().then(|| self.progressions().any(|family| family.contains(columns)))
    }

    /// Draws the widths from 1 to `columns` as a chart of one row.
    pub fn draw(&self, columns: usize, format: ImageFormat, out: &mut dyn Write, options: &Options) -> Result<()> {
        chart(self.rows, self.topology, &self.rule, std::slice::from_ref(self), columns)?.write(format, out, options)
    }

    fn progressions(&self) -> impl Iterator<Item = Progression> {
        self.families.iter().map(|&Family { first, step, .. }| Progression { first, step })
    }
}

/// Periods against the widths from 1 to `columns`.
pub(super) fn chart(
    rows: usize,
    topology: Topology,
    rule: &Rule,
    periods: &[WidthSet],
    columns: usize,
) -> Result<Chart> {
    let title = format!("A {topology} of {rows} {}, rule {rule}", if rows == 1 { "row" } else { "rows" });
    let mut chart = Chart::new(title, ["period", "columns"], columns)?;
    for widths in periods {
        let mut note = widths.to_string();
        if let Some(smallest) = widths.smallest().filter(|_| note.len() > LONGEST_NOTE) {
            note = format!("first at {smallest}");
        }
        let marks = (1..=columns).map_while(|width| widths.holds(width)).collect();
        chart.add(Row { label: widths.period.to_string(), marks, note });
    }
    Ok(chart)
}

impl fmt::Display for WidthSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stopped {
            Some(_) => f.write_str("unknown"),
            None => f.write_str(&words::describe(&self.progressions().collect::<Vec<_>>())),
        }
    }
}

#[derive(Serialize)]
struct WidthSetJson<'a> {
    result: String,
    rows: usize,
    topology: String,
    rule: String,
    period: u64,
    smallest: Option<usize>,
    summary: String,
    stopped: Option<&'a str>,
    families: Vec<FamilyJson>,
}

#[derive(Serialize)]
struct FamilyJson {
    first: usize,
    step: usize,
    cells: Vec<String>,
}

impl Serialize for WidthSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry =
            |family: &Family| FamilyJson { first: family.first, step: family.step, cells: family.witness.rows() };
        let json = WidthSetJson {
            result: self.verdict().to_string(),
            rows: self.rows,
            topology: self.topology.to_string(),
            rule: self.rule.to_string(),
            period: self.period,
            smallest: self.smallest(),
            summary: self.to_string(),
            stopped: self.stopped.as_deref(),
            families: self.families.iter().map(entry).collect(),
        };
        json.serialize(serializer)
    }
}
