//! Every width that holds a period. The results cross the border as the command line's JSON.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::check_writable;
use conwaykit::format::save_with;
use conwaykit::render::ImageFormat;
use conwaykit::riddle::{self, Smallest, WidthSet};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::rule::Rule;
use crate::space::Space;
use crate::universe::Universe;
use crate::work::Work;

#[pyclass(frozen)]
pub struct Widths(riddle::Widths);

#[pymethods]
impl Widths {
    #[new]
    fn new(rows: usize, space: Space, rule: &Rule, timeout: Option<Duration>) -> Self {
        let question = riddle::Widths::new(rows).with_topology(space.0).with_rule(rule.0.clone());
        Self(match timeout {
            Some(timeout) => question.with_timeout(timeout),
            None => question,
        })
    }

    /// The JSON of one period or of the table, and for each period the witnesses. A chart is a file and its columns.
    fn run(
        &self,
        py: Python<'_>,
        period: Option<u64>,
        chart: Option<(PathBuf, usize)>,
        work: &Work,
    ) -> PyResult<(String, Vec<Vec<Universe>>)> {
        let chart = chart.map(checked_chart).transpose()?;
        let (json, periods) = work.run(py, |options| match period {
            Some(period) => {
                let widths = self.0.of_period(period, options)?;
                if let Some((path, columns, format)) = chart.filter(|_| widths.stopped.is_none()) {
                    save_with(path, |out| widths.draw(columns, format, out, options))?;
                }
                Ok((serde_json::to_string(&widths), vec![widths]))
            }
            None => {
                let table = self.0.table(options)?;
                if let Some((path, columns, format)) = chart.filter(|_| !table.periods.is_empty()) {
                    save_with(path, |out| table.draw(columns, format, out, options))?;
                }
                Ok((serde_json::to_string(&table), table.periods))
            }
        })?;
        Ok((json.expect("widths are plain data"), periods.into_iter().map(witnesses).collect()))
    }
}

fn checked_chart((path, columns): (PathBuf, usize)) -> PyResult<(PathBuf, usize, ImageFormat)> {
    let format = ImageFormat::of_picture(&path).or_raise()?;
    check_writable(&path).or_raise()?;
    Ok((path, columns, format))
}

fn witnesses(widths: WidthSet) -> Vec<Universe> {
    widths.families.into_iter().map(|family| Universe::of(family.witness)).collect()
}

/// The JSON, and a grid for each oscillator.
#[pyfunction]
pub fn smallest(
    py: Python<'_>,
    rows: usize,
    space: Space,
    rule: &Rule,
    limits: (Option<u64>, Option<usize>, Option<Duration>),
    work: &Work,
) -> PyResult<(String, Vec<Universe>)> {
    let (period, max_columns, timeout) = limits;
    let mut question = Smallest::new(rows).with_topology(space.0).with_rule(rule.0.clone());
    if let Some(period) = period {
        question = question.with_period(period);
    }
    if let Some(max_columns) = max_columns {
        question = question.with_max_columns(max_columns);
    }
    if let Some(timeout) = timeout {
        question = question.with_timeout(timeout);
    }
    let answer = work.run(py, |options| question.run(options))?;
    let json = serde_json::to_string(&answer).expect("an answer is plain data");
    Ok((json, answer.oscillators.into_iter().map(|found| Universe::of(found.grid)).collect()))
}
