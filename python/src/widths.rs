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

fn request((rows, topology, rule): Setting<'_>, timeout: Option<Duration>) -> Widths {
    Widths { rows, topology: topology.0, rule: rule.0.clone(), timeout }
}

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
    let (request, chart) = (request(setting, timeout), chart.map(checked_chart).transpose()?);
    work.run(py, |options| {
        let (answer, periods) = match period {
            Some(period) => request.of_period(period, options).map(|widths| (json(&widths), vec![widths]))?,
            None => request.table(options).map(|table| (json(&table), table.periods))?,
        };
        if let Some((path, columns, format)) = chart.filter(|_| periods.iter().any(|widths| widths.stopped.is_none())) {
            save_with(path, |out| request.draw(&periods, columns, format, out, options))?;
        }
        Ok(answer)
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
    let question = Smallest { request: request(setting, timeout), period, max_columns };
    work.run(py, |options| question.run(options).map(json))
}
