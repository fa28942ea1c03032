//! The widths of one period after another.

use std::io::Write;

use serde::{Serialize, Serializer};

use super::answer::{WidthSet, chart};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::render::ImageFormat;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// The widths of each period that was within reach. It serialises as the JSON that `conwaykit widths --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WidthTable {
    /// The rows of every grid.
    pub rows: usize,
    /// A torus or a box.
    pub topology: Topology,
    /// The rule.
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

#[derive(Serialize)]
struct WidthTableJson<'a> {
    rows: usize,
    topology: String,
    rule: String,
    periods: &'a [WidthSet],
    stopped: Option<&'a str>,
}

impl Serialize for WidthTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (topology, rule) = (self.topology.to_string(), self.rule.to_string());
        WidthTableJson { rows: self.rows, topology, rule, periods: &self.periods, stopped: self.stopped.as_deref() }
            .serialize(serializer)
    }
}
