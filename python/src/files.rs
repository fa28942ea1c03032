//! Reading and writing patterns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use conwaykit::format::{self, Document, Format, Overrides};
use conwaykit::{Note, patterns};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{OrRaise, keyword};
use crate::pictures::Style;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::universe::{About, Universe};
use crate::work::Work;

/// Remarks for the user on what was read, or was dropped in writing.
pub type Notes = Vec<String>;
/// The size, topology and rule to use in place of a file's, and then the rule as text, which may end in a grid suffix.
type Setup = (Option<Vec<usize>>, Option<TopologyArg>, Option<Py<Rule>>, Option<String>);
/// That, the format, the cell size, the folders of rules, whether all states count, the member, whether to salvage,
/// and the symbols.
type Reading = (Setup, Option<String>, Option<usize>, Vec<PathBuf>, bool, Option<String>, bool, Option<String>);

/// The files of which only one pattern was read, each with its time of change then. Cells may go through any array or
/// function on their way back to a file, so they cannot carry this themselves.
static PARTLY_READ: Mutex<BTreeMap<PathBuf, Option<SystemTime>>> = Mutex::new(BTreeMap::new());

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

/// The file's full path, if it still has patterns that were not read.
fn partly_read(path: &Path) -> Option<PathBuf> {
    let (path, files) = (path.canonicalize().ok()?, PARTLY_READ.lock().unwrap_or_else(PoisonError::into_inner));
    (*files.get(&path)? == modified(&path)).then_some(path)
}

fn overrides(reading: Reading) -> PyResult<Overrides> {
    let ((size, topology, rule, rule_text), format, cell_size, rules, states, member, salvage, symbols) = reading;
    let mut overrides = Overrides::default();
    (overrides.size, overrides.topology) = (size, topology.map(|topology| topology.0));
    (overrides.rule_folders, overrides.all_states) = (rules, states);
    (overrides.member, overrides.salvage) = (member, salvage);
    (overrides.cell_size, overrides.symbols) = (cell_size, symbols);
    overrides.rule = rule.map(|rule| rule.get().0.clone());
    overrides.format = format.as_deref().map(str::parse).transpose().or_raise()?;
    match rule_text {
        Some(text) => overrides.with_rule_text(&text).or_raise(),
        None => Ok(overrides),
    }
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
pub fn load(py: Python<'_>, path: PathBuf, reading: Reading, work: &Work) -> PyResult<(Universe, About, Notes)> {
    let overrides = overrides(reading)?;
    let document = work.run(py, |options| format::load(path, &overrides, options))?;
    if let Some(path) = &document.member_of {
        PARTLY_READ.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone(), modified(path));
    }
    Ok(document_parts(document))
}

#[pyfunction]
pub fn read(py: Python<'_>, content: &[u8], reading: Reading, work: &Work) -> PyResult<(Universe, About, Notes)> {
    let overrides = overrides(reading)?;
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
    let member_of = partly_read(&path);
    let notes = work.run(py, |options| {
        let mut document = document(universe, about)?;
        document.member_of = member_of;
        document.check_can_replace(&path)?;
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
