//! Writing a result, as a pattern file or a picture.

use std::io::Write;
use std::path::Path;
use std::slice;

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{self, ImageFormat, Style};
use conwaykit::{Note, Options, Universe};

use crate::picture::PictureArgs;
use crate::sink::Sink;
use crate::work::Work;
use crate::rescue;

#[derive(Clone, Copy)]
enum FileFormat {
    Pattern(Format),
    Picture(ImageFormat),
}

fn file_format(text: &str) -> Result<FileFormat, String> {
    let pattern =
        |_| text.parse().map(FileFormat::Pattern).map_err(|error| format!("{error}, and pictures as png, svg or gif"));
    text.parse().map(FileFormat::Picture).or_else(pattern)
}

/// How a file is written.
#[derive(clap::Args)]
pub struct FormatArgs {
    /// rle, cells, mc, life105, life106, rle3, apgcode, csv, table, emoji, npy, json, coordinates,
    /// png, svg or gif
    /// [default: the extension's]
    #[arg(long, value_parser = file_format, help_heading = None)]
    format: Option<FileFormat>,
    #[command(flatten)]
    pub picture: PictureArgs,
}

impl FormatArgs {
    /// The place to write to, once that is known to be possible. `-` is standard output, which gets RLE by default.
    pub fn target(&self, path: &Path) -> anyhow::Result<Target> {
        let format = match (self.format, ImageFormat::from_path(path)) {
            (Some(format), _) => format,
            (None, Some(picture)) => FileFormat::Picture(picture),
            (None, None) if path == "-" => FileFormat::Pattern(Format::Rle),
            (None, None) => FileFormat::Pattern(Format::from_path(path)?),
        };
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
    format: FileFormat,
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
        anyhow::ensure!(
            matches!(self.format, FileFormat::Picture(_)),
            "--colour-by needs a picture: .png, .svg or .gif"
        );
        self.start = Some(start.clone());
        Ok(())
    }

    /// Refuses cells that the format could not hold after any number of generations.
    pub fn check(&self, universe: &Universe) -> anyhow::Result<()> {
        if let FileFormat::Pattern(format) = self.format {
            format.check_axes(universe.size().map_or(2, <[usize]>::len))?;
        }
        Ok(())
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
        match self.format {
            FileFormat::Pattern(format) => format::write(document, format, out, options),
            FileFormat::Picture(format) => {
                let (end, style) = (&document.universe, &self.style);
                match &self.start {
                    Some(start) => {
                        let generations = end.generation() - start.generation();
                        render::picture_after(slice::from_ref(start), generations, format, style, out, options)?;
                    }
                    None => render::picture(slice::from_ref(end), format, style, out, options)?,
                }
                Ok(Vec::new())
            }
        }
    }

    /// Saves cells that will not reach this target, in a file that a run can go on from.
    pub fn rescue(&self, document: &Document, work: &Work) {
        let asked = match self.format {
            FileFormat::Pattern(format) => Some(format),
            FileFormat::Picture(_) => None,
        };
        rescue::save(document, self.sink.path(), asked, work);
    }
}
