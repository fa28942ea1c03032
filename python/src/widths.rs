//! Which widths hold an oscillator. The results cross the border as the command line's JSON.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::check_writable;
use conwaykit::format::save_with;
use conwaykit::render::ImageFormat;
use conwaykit::riddle::{Smallest, Widths};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::json::json;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::work::Work;

/// The rows, the edges and the rule.
type Setting<'py> = (usize, TopologyArg, PyRef<'py, Rule>);

/// One period, or the table. A chart is a file and its columns.
#[pyfunction]
pub fn widths(
    py: Python<'_>,
    setting: Setting<'_>,
    period: Option<u64>,
    timeout: Option<Duration>,
    chart: Option<(PathBuf, usize)>,
    work: &Work,
) -> PyResult<String> {
    let (rows, topology, rule) = setting;
    let mut question = Widths::new(rows).with_topology(topology.0).with_rule(rule.0.clone());
    if let Some(timeout) = timeout {
        question = question.with_timeout(timeout);
    }
    let chart = chart.map(checked_chart).transpose()?;
    work.run(py, |options| match period {
        Some(period) => {
            let widths = question.of_period(period, options)?;
            if let Some((path, columns, format)) = chart.filter(|_| widths.stopped.is_none()) {
                save_with(path, |out| widths.draw(columns, format, out, options))?;
            }
            Ok(json(widths))
        }
        None => {
            let table = question.table(options)?;
            if let Some((path, columns, format)) = chart.filter(|_| !table.periods.is_empty()) {
                save_with(path, |out| table.draw(columns, format, out, options))?;
            }
            Ok(json(table))
        }
    })
}

fn checked_chart((path, columns): (PathBuf, usize)) -> PyResult<(PathBuf, usize, ImageFormat)> {
    let format = ImageFormat::of_picture(&path).or_raise()?;
    check_writable(&path).or_raise()?;
    Ok((path, columns, format))
}

#[pyfunction]
pub fn smallest(
    py: Python<'_>,
    setting: Setting<'_>,
    period: Option<u64>,
    timeout: Option<Duration>,
    max_columns: usize,
    work: &Work,
) -> PyResult<String> {
    let (rows, topology, rule) = setting;
    let mut question =
        Smallest::new(rows).with_topology(topology.0).with_rule(rule.0.clone()).with_max_columns(max_columns);
    if let Some(period) = period {
        question = question.with_period(period);
    }
    if let Some(timeout) = timeout {
        question = question.with_timeout(timeout);
    }
    work.run(py, |options| question.run(options).map(json))
}
