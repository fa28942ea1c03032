//! The widths that hold one period, and those of one period after another.

use std::io::Write;

use serde::Serialize;

use super::progression::Progression;
use super::request::Widths;
use super::words;
use crate::model::Grid;
use crate::render::ImageFormat;
use crate::render::chart::marks::{Chart, Row};
use crate::runtime::{Error, Options, Result};
use crate::search::outcome::Verdict;

/// The longest description that stands beside a row of a chart.
const LONGEST_NOTE: usize = 50;

/// The widths that hold one period. It serialises as the JSON that `conwaykit widths --period P --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WidthSet {
    /// Whether some width holds the period, or none does, or the work stopped.
    pub result: Verdict,
    /// The grids that were asked about.
    #[serde(flatten)]
    pub request: Widths,
    /// The period.
    pub period: u64,
    /// The fewest columns that hold the period.
    pub smallest: Option<usize>,
    /// The widths in words, such as `every multiple of 4`.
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
    #[serde(rename = "cells")]
    pub witness: Grid,
}

impl Family {
    fn widths(&self) -> Progression {
        Progression { first: self.first, step: self.step }
    }
}

impl WidthSet {
    pub(super) fn new(request: &Widths, period: u64, families: Vec<Family>, shortage: Option<Error>) -> Self {
        let (smallest, stopped) =
            (families.first().map(|family| family.first), shortage.map(|error| error.to_string()));
        let result = Verdict::new(smallest.is_some(), stopped.is_none());
        let summary = match stopped {
            Some(_) => "unknown".to_owned(),
            None => words::describe(&families.iter().map(Family::widths).collect::<Vec<_>>()),
        };
        Self { result, request: request.clone(), period, smallest, summary, stopped, families }
    }

    /// Whether so many columns hold the period, unless that is unknown.
    pub fn holds(&self, columns: usize) -> Option<bool> {
        self.stopped.is_none().then(|| self.families.iter().any(|family| family.widths().contains(columns)))
    }
}

/// The widths of each period that was within reach. It serialises as the JSON that `conwaykit widths --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WidthTable {
    /// The grids that were asked about.
    #[serde(flatten)]
    pub request: Widths,
    /// The periods from 2 upwards, with no gap. None of them is unknown.
    pub periods: Vec<WidthSet>,
    /// Why the next period is unknown, if it was tried.
    pub stopped: Option<String>,
}

impl Widths {
    /// Draws a chart of these periods against the widths from 1 to `columns`.
    pub fn draw(
        &self,
        periods: &[WidthSet],
        columns: usize,
        format: ImageFormat,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<()> {
        let mut chart = Chart::new(self.to_string(), ["period", "columns"], columns)?;
        for widths in periods {
            let note = match widths.smallest {
                Some(smallest) if widths.summary.len() > LONGEST_NOTE => format!("first at {smallest}"),
                _ => widths.summary.clone(),
            };
            let marks = (1..=columns).map_while(|width| widths.holds(width)).collect();
            chart.rows.push(Row { label: widths.period.to_string(), marks, note });
        }
        chart.write(format, out, options)
    }
}
