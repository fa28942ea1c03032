//! Reading and writing patterns.

use std::path::PathBuf;

use conwaykit::format::{self, Document, Format, Overrides};
use conwaykit::{Note, patterns};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{OrRaise, keyword};
use crate::pictures::Style;
use crate::rule::Rule;
use crate::topology::{TopologyArg, TopologyParts};
use crate::universe::Universe;
use crate::work::Work;

/// The name, author and comments.
pub type About = (Option<String>, Option<String>, Vec<String>);
/// Remarks for the user on what was read, or was dropped in writing.
pub type Notes = Vec<String>;
/// What to use in place of what a file says.
#[derive(FromPyObject)]
pub struct Reading {
    size: Option<Vec<usize>>,
    /// Its parts, since a refusal while a field is extracted would lose its message.
    topology: Option<TopologyParts>,
    rule: Option<Py<Rule>>,
    /// In place of `rule`. It may end in a grid suffix.
    rule_text: Option<String>,
    rules: Vec<PathBuf>,
    states: bool,
    format: Option<String>,
    cell_size: Option<usize>,
    member: Option<String>,
    salvage: bool,
}

impl Reading {
    fn overrides(self) -> PyResult<Overrides> {
        let mut overrides = Overrides::default();
        overrides.size = self.size;
        if let Some((name, top_bottom, number)) = self.topology {
            overrides.topology = Some(TopologyArg::new((&name, top_bottom, number))?.0);
        }
        (overrides.rule_folders, overrides.all_states) = (self.rules, self.states);
        (overrides.member, overrides.salvage) = (self.member, self.salvage);
        overrides.rule = self.rule.map(|rule| rule.get().0.clone());
        overrides.format = self.format.as_deref().map(str::parse).transpose().or_raise()?;
        overrides.cell_size = self.cell_size;
        match self.rule_text {
            Some(text) => overrides.with_rule_text(&text).or_raise(),
            None => Ok(overrides),
        }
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
    let overrides = reading.overrides()?;
    work.run(py, |options| format::load(path, &overrides, options)).map(document_parts)
}

#[pyfunction]
pub fn read(py: Python<'_>, content: &[u8], reading: Reading, work: &Work) -> PyResult<(Universe, About, Notes)> {
    let overrides = reading.overrides()?;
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
