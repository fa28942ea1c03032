//! Writing a result, as a pattern file or a picture.

use std::io::Write;
use std::path::Path;
use std::slice;

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{self, Style};
use conwaykit::{Note, NoteKind, Options, Pattern, Universe};

use crate::files::picture::PictureArgs;
use crate::files::rescue;
use crate::files::sink::Sink;
use crate::work::Work;

/// How a file is written.
#[derive(clap::Args)]
pub struct FormatArgs {
    /// rle, cells, mc, life105, life106, rle3, apgcode, csv, table, emoji, npy, json, coordinates,
    /// png, svg, gif or html
    /// [default: the extension's]
    #[arg(long, help_heading = None)]
    format: Option<Format>,
    /// Write rows with these symbols for the states, as .L#
    #[arg(long, value_name = "SYMBOLS", help_heading = None, conflicts_with = "format", allow_hyphen_values = true)]
    output_symbols: Option<String>,
    #[command(flatten)]
    pub picture: PictureArgs,
}

impl FormatArgs {
    /// The place to write to, once that is known to be possible. `-` is standard output, which gets RLE by default.
    pub fn target(&self, path: &Path) -> anyhow::Result<Target> {
        let format = match self.format {
            Some(format) => format,
            None if self.output_symbols.is_some() => Format::from_path(path).unwrap_or(Format::Cells),
            None if path == "-" => Format::Rle,
            None => Format::from_path(path)?,
        };
        let symbols = self.output_symbols.clone();
        let is_text = matches!(format, Format::Cells | Format::Table);
        anyhow::ensure!(symbols.is_none() || is_text, "--output-symbols writes rows, and not {format}: use .txt");
        format.check_is_written()?;
        Ok(Target { sink: Sink::new(path)?, format, symbols, style: self.picture.style(), start: None })
    }

    /// The target of an optional `-o`, which may be standard output only if JSON is not.
    pub fn optional_target(&self, path: Option<&Path>, json: bool) -> anyhow::Result<Option<Target>> {
        anyhow::ensure!(path.is_some() || self.format.is_none(), "--format needs -o FILE, or -o - for standard output");
        anyhow::ensure!(path.is_some() || self.output_symbols.is_none(), "--output-symbols needs -o FILE, or -o -");
        anyhow::ensure!(!json || path != Some(Path::new("-")), "--json and -o - cannot share standard output");
        path.map(|path| self.target(path)).transpose()
    }
}

pub struct Target {
    pub sink: Sink,
    pub format: Format,
    symbols: Option<String>,
    style: Style,
    /// Where the run began, if the picture's colours tell of it.
    start: Option<Universe>,
}

impl Target {
    /// Keeps the start of a run, so that a picture of its end can be coloured by it.
    pub fn keep_start(&mut self, start: &Universe) -> anyhow::Result<()> {
        anyhow::ensure!(self.format.is_picture(), "--colour-by needs a picture: .png, .svg or .gif");
        self.start = Some(start.clone());
        Ok(())
    }

    /// Refuses cells that the format could not hold after any number of generations, or that would replace others.
    pub fn check(&self, document: &Document) -> anyhow::Result<()> {
        self.sink.0.iter().try_for_each(|path| document.check_can_replace(path))?;
        if self.format == Format::Html {
            self.format.check(&document.universe)?;
        }
        Ok(self.format.check_axes(document.universe.size().map_or(2, <[usize]>::len))?)
    }

    /// Writes the result of work. If that fails, the cells are rescued.
    pub fn save(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let attempt = || self.save_copy(document, work).inspect_err(|_| self.rescue(document, work));
        if self.sink.is_stream() { attempt() } else { work.guard(attempt) }
    }

    /// Writes several results, each of which keeps within a box of this size in all its phases. Those on the plane are
    /// laid side by side. Grids cannot be, so they follow one another in RLE, and are the panels of a picture.
    pub fn save_all(&self, all: &[Universe], size: &[usize], work: &Work) -> anyhow::Result<()> {
        let is_finite = all.iter().any(|one| one.size().is_some());
        if let [only] = all {
            return self.save(&only.clone().into(), work);
        }
        if self.format.is_picture() || self.format == Format::Apgcode || (self.format == Format::Rle && is_finite) {
            return self.save_each(&Vec::from_iter(all.iter().cloned().map(Document::from)), work);
        }
        if is_finite {
            work.note(&Note::new(NoteKind::Dropped, "laid the grids side by side on the plane; rle keeps each whole"));
        }
        self.save(&Universe::from(side_by_side(all, size)?).into(), work)
    }

    /// Writes results one after another, or as the panels of a picture.
    pub fn save_each(&self, all: &[Document], work: &Work) -> anyhow::Result<()> {
        let write = |out: &mut dyn Write, options: &Options| {
            if self.format.is_picture() {
                let panels: Vec<_> = all.iter().map(|one| one.universe.clone()).collect();
                return render::picture(&panels, self.format, &self.style, out, options);
            }
            all.iter().try_for_each(|one| self.write(one, out, options).map(drop))
        };
        self.sink.watch(work, write)?;
        Ok(())
    }

    /// Writes cells that are still where they came from, so that a failure loses nothing.
    pub fn save_copy(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let notes = self.sink.watch(work, |out, options| self.write(document, out, options))?;
        notes.iter().flatten().for_each(|note| work.note(note));
        Ok(())
    }

    fn write(&self, document: &Document, out: &mut dyn Write, options: &Options) -> conwaykit::Result<Vec<Note>> {
        if let Some(symbols) = &self.symbols {
            return format::write_symbols(document, symbols, out, options);
        }
        let Some(start) = &self.start else {
            return format::write_with_style(document, self.format, &self.style, out, options);
        };
        let generations = document.universe.generation() - start.generation();
        render::picture_after(slice::from_ref(start), generations, self.format, &self.style, out, options)?;
        Ok(Vec::new())
    }

    /// Saves cells that will not reach this target, in a file that a run can go on from.
    pub fn rescue(&self, document: &Document, work: &Work) {
        rescue::save(document, self.sink.0.as_deref(), Some(self.format), work);
    }
}

/// The cells in a square of boxes, too far apart to touch.
fn side_by_side(all: &[Universe], size: &[usize]) -> conwaykit::Result<Pattern> {
    const GAP: usize = 6;
    let (columns, pitch) = (all.len().isqrt(), size.iter().max().unwrap_or(&0) + GAP);
    let mut cells = Vec::new();
    for (index, one) in all.iter().enumerate() {
        let (x, y) = (index % columns * pitch, index / columns * pitch);
        cells.extend(one.to_pattern()?.shift(x, y).coordinates()?);
    }
    Pattern::from_cells(cells)?.with_rule(all[0].rule().clone())
}
