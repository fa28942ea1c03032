//! Writing a result, as a pattern file or a picture.

use std::io::Write;
use std::path::Path;
use std::slice;

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{self, Style};
use conwaykit::{Note, Options, Universe};

use crate::picture::PictureArgs;
use crate::rescue;
use crate::sink::Sink;
use crate::work::Work;

/// How a file is written.
#[derive(clap::Args)]
pub struct FormatArgs {
    /// rle, cells, mc, life105, life106, rle3, apgcode, csv, table, emoji, npy, json, coordinates,
    /// png, svg or gif
    /// [default: the extension's]
    #[arg(long, help_heading = None)]
    format: Option<Format>,
    #[command(flatten)]
    pub picture: PictureArgs,
}

impl FormatArgs {
    /// The place to write to, once that is known to be possible. `-` is standard output, which gets RLE by default.
    pub fn target(&self, path: &Path) -> anyhow::Result<Target> {
        let format = match self.format {
            Some(format) => format,
            None if path == "-" => Format::Rle,
            None => Format::from_path(path)?,
        };
        format.check_is_written()?;
        Ok(Target { sink: Sink::new(path)?, format, style: self.picture.style(), start: None })
    }

    /// The target of an optional `-o`, which may be standard output only if JSON is not.
    pub fn optional_target(&self, path: Option<&Path>, json: bool) -> anyhow::Result<Option<Target>> {
        anyhow::ensure!(path.is_some() || self.format.is_none(), "--format needs -o FILE, or -o - for standard output");
        anyhow::ensure!(!json || path != Some(Path::new("-")), "--json and -o - cannot share standard output");
        path.map(|path| self.target(path)).transpose()
    }
}

pub struct Target {
    sink: Sink,
    format: Format,
    style: Style,
    /// Where the run began, if the picture's colours tell of it.
    start: Option<Universe>,
}

impl Target {
    pub fn is_stdout(&self) -> bool {
        self.sink.is_stdout()
    }

    /// Keeps the start of a run, so that a picture of its end can be coloured by it.
    pub fn recall(&mut self, start: &Universe) -> anyhow::Result<()> {
        anyhow::ensure!(self.format.is_picture(), "--colour-by needs a picture: .png, .svg or .gif");
        self.start = Some(start.clone());
        Ok(())
    }

    /// Refuses cells that the format could not hold after any number of generations.
    pub fn check(&self, universe: &Universe) -> anyhow::Result<()> {
        Ok(self.format.check_axes(universe.size().map_or(2, <[usize]>::len))?)
    }

    /// Writes the result of work. If that fails, the cells are rescued.
    pub fn save(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let attempt = || self.save_copy(document, work).inspect_err(|_| self.rescue(document, work));
        if self.sink.is_stream() { attempt() } else { work.guard(attempt) }
    }

    /// Writes cells that are still where they came from, so that a failure loses nothing.
    pub fn save_copy(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let notes = self.sink.watch(work, |out, options| self.write(document, out, options))?;
        notes.iter().flatten().for_each(|note| work.note(note));
        Ok(())
    }

    fn write(&self, document: &Document, out: &mut dyn Write, options: &Options) -> conwaykit::Result<Vec<Note>> {
        let Some(start) = &self.start else {
            return format::write_with_style(document, self.format, &self.style, out, options);
        };
        let generations = document.universe.generation() - start.generation();
        render::picture_after(slice::from_ref(start), generations, self.format, &self.style, out, options)?;
        Ok(Vec::new())
    }

    /// Saves cells that will not reach this target, in a file that a run can go on from.
    pub fn rescue(&self, document: &Document, work: &Work) {
        rescue::save(document, self.sink.path(), Some(self.format), work);
    }
}
