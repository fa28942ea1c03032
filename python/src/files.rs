//! Reading and writing patterns.

use std::path::PathBuf;

use conwaykit::format::{self, Document, Format, Overrides};
use conwaykit::{Note, patterns};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{OrRaise, keyword};
use crate::pictures::Style;
use crate::rule::Rule;
use crate::space::Space;
use crate::universe::Universe;
use crate::work::Work;

/// The name, author and comments.
pub type About = (Option<String>, Option<String>, Vec<String>);
/// Remarks for the user on what was read, or was dropped in writing.
pub type Notes = Vec<String>;
/// The size, topology, rule, format and cell size.
type OverrideParts = (Option<Vec<usize>>, Option<Space>, RuleParts, Option<String>, Option<usize>);
/// The rule or else its text, which may end in a grid suffix; the folders of tables; and whether all states are kept.
type RuleParts = (Option<Py<Rule>>, Option<String>, Vec<PathBuf>, bool);

fn overrides(
    (size, space, (rule, text, folders, all_states), format, cell_size): OverrideParts,
) -> PyResult<Overrides> {
    let mut overrides = Overrides::default();
    (overrides.rule_folders, overrides.all_states) = (folders, all_states);
    overrides.rule = rule.map(|rule| rule.get().0.clone());
    if let Some(text) = text {
        overrides = overrides.with_rule_text(&text).or_raise()?;
    }
    if overrides.topology.is_none() {
        (overrides.size, overrides.topology) = (size, space.map(|space| space.0));
    } else if size.is_some() || space.is_some() {
        return Err(PyValueError::new_err("a rule with a grid suffix takes no size or topology"));
    }
    overrides.format = format.as_deref().map(str::parse).transpose().or_raise()?;
    overrides.cell_size = cell_size;
    Ok(overrides)
}

fn messages(notes: Vec<Note>) -> Notes {
    notes.iter().map(|note| note.spelt(keyword).message).collect()
}

pub fn document_parts(Document { universe, name, author, comments, notes, .. }: Document) -> (Universe, About, Notes) {
    (Universe(universe), (name, author, comments), messages(notes))
}

pub fn document(universe: &Universe, about: About) -> conwaykit::Result<Document> {
    let mut document = Document::from(universe.0.try_clone()?);
    (document.name, document.author, document.comments) = about;
    Ok(document)
}

/// The name and description of each built-in pattern.
#[pyfunction]
pub fn builtins() -> Vec<(&'static str, &'static str)> {
    patterns::all().iter().map(|built_in| (built_in.name, built_in.description)).collect()
}

#[pyfunction]
pub fn builtin(name: &str) -> Option<Universe> {
    patterns::get(name).map(|document| Universe(document.universe))
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, parts: OverrideParts, work: &Work) -> PyResult<(Universe, About, Notes)> {
    let overrides = overrides(parts)?;
    work.run(py, |options| format::load(path, &overrides, options)).map(document_parts)
}

#[pyfunction]
pub fn read(py: Python<'_>, content: &[u8], parts: OverrideParts, work: &Work) -> PyResult<(Universe, About, Notes)> {
    let overrides = overrides(parts)?;
    work.run(py, |options| format::read(content, &overrides, options)).map(document_parts)
}

/// Writes a picture or a pattern file, in the format that is named or else the extension's.
#[pyfunction]
pub fn save(
    py: Python<'_>,
    universe: &Universe,
    about: About,
    path: PathBuf,
    format: Option<&str>,
    style: &Style,
    work: &Work,
) -> PyResult<Notes> {
    let format = format.map_or_else(|| Format::from_path(&path), str::parse).or_raise()?;
    let notes = work.run(py, |options| {
        let document = document(universe, about)?;
        format::save_with(path, |out| format::write_with_style(&document, format, &style.0, out, options))
    })?;
    Ok(messages(notes))
}

#[pyfunction]
pub fn write<'py>(
    py: Python<'py>,
    universe: &Universe,
    about: About,
    format: &str,
    style: &Style,
    work: &Work,
) -> PyResult<(Bound<'py, PyBytes>, Notes)> {
    let mut content = Vec::new();
    let notes = work.run(py, |options| {
        format::write_with_style(&document(universe, about)?, format.parse()?, &style.0, &mut content, options)
    })?;
    Ok((PyBytes::new(py, &content), messages(notes)))
}
