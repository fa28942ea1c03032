//! Writing a result, as a pattern file or a picture.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::slice;

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{self, ImageFormat, Style};
use conwaykit::{Options, Universe, check_writable, write_whole};

use crate::output;
use crate::picture::PictureArgs;
use crate::work::Work;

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
    /// rle, cells, mc, life105, life106, rle3, apgcode, csv, table, emoji, npy, png, svg or gif
    /// [default: the extension's]
    #[arg(long, value_parser = file_format, help_heading = None)]
    format: Option<FileFormat>,
    #[command(flatten)]
    picture: PictureArgs,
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
        let path = Some(path.to_owned()).filter(|path| path != "-");
        path.iter().try_for_each(check_writable)?;
        Ok(Target { path, format, style: self.picture.style() })
    }

    /// The target of an optional `-o`, which may be standard output only if JSON is not.
    pub fn optional_target(&self, path: Option<&Path>, json: bool) -> anyhow::Result<Option<Target>> {
        anyhow::ensure!(path.is_some() || self.format.is_none(), "--format needs -o FILE, or -o - for standard output");
        anyhow::ensure!(!json || path != Some(Path::new("-")), "--json and -o - cannot share standard output");
        path.map(|path| self.target(path)).transpose()
    }
}

pub struct Target {
    /// Nothing stands for standard output.
    path: Option<PathBuf>,
    format: FileFormat,
    style: Style,
}

impl Target {
    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    /// Refuses cells that the format could not hold after any number of generations.
    pub fn check(&self, universe: &Universe) -> anyhow::Result<()> {
        if let FileFormat::Pattern(format) = self.format {
            format.check_axes(universe.size().map_or(2, <[usize]>::len))?;
        }
        Ok(())
    }

    pub fn save(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let notes = match &self.path {
            Some(path) => work.watch(|options| self.save_as(path, document, options))?,
            None => {
                let mut out = BufWriter::new(io::stdout().lock());
                let notes = work.watch_reading(|options| self.write(document, &mut out, options))?;
                out.flush().map(|()| notes)?
            }
        };
        output::notes(notes);
        Ok(())
    }

    fn save_as(&self, path: &Path, document: &Document, options: &Options) -> conwaykit::Result<Vec<String>> {
        match self.format {
            FileFormat::Pattern(format) => format::save(document, path, Some(format), options),
            FileFormat::Picture(_) => write_whole(path, |out| self.write(document, out, options)),
        }
    }

    fn write(&self, document: &Document, out: &mut dyn Write, options: &Options) -> conwaykit::Result<Vec<String>> {
        match self.format {
            FileFormat::Pattern(format) => format::write(document, format, out, options),
            FileFormat::Picture(format) => {
                render::picture(slice::from_ref(&document.universe), format, &self.style, out, options)
                    .map(|()| Vec::new())
            }
        }
    }

    /// Saves an unfinished run beside the output, under a new name and in a format that it can go on from.
    pub fn rescue(&self, document: &Document, work: &Work) -> anyhow::Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let universe = &document.universe;
        let format = match (self.format, universe.size().map(<[usize]>::len)) {
            (FileFormat::Pattern(format @ (Format::Rle | Format::Macrocell | Format::Rle3 | Format::Npy)), _)
                if format.check(universe).is_ok() =>
            {
                format
            }
            (_, None) => Format::Macrocell,
            (_, Some(2)) => Format::Rle,
            _ => Format::Npy,
        };
        let stem = if path.extension().is_some_and(|extension| extension == "gz") {
            path.with_extension("")
        } else {
            path.clone()
        };
        let beside = unused_name(&stem.with_extension(""), ".interrupted", format);
        work.forgive();
        output::notes(work.watch(|options| format::save(document, &beside, Some(format), options))?);
        output::tell(format_args!("saved generation {} in {}", universe.generation(), beside.display()));
        Ok(())
    }
}

/// The stem and the mark with the format's extension, and a number too if a file has that name.
pub fn unused_name(stem: &Path, mark: &str, format: Format) -> PathBuf {
    let name = |count: u64| {
        let (mut name, number) =
            (stem.as_os_str().to_owned(), if count > 1 { format!("-{count}") } else { String::new() });
        name.push(format!("{mark}{number}.{format}"));
        PathBuf::from(name)
    };
    (1..).map(name).find(|name| !name.exists()).unwrap_or_default()
}
