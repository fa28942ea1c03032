//! MP4, WebM and animated WebP, which the user's `ffmpeg` makes from pixels in a pipe.
//!
//! All three have a header that is finished last, so `ffmpeg` writes a temporary file, which is then copied.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::{FrameWriter, Header};
use crate::model::Area;
use crate::render::Colour;
use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{DEAD, LINE};
use crate::runtime::{Error, Format, Options, Progress, Result};

const PROGRAM: &str = "ffmpeg";
const HOW_TO_INSTALL: &str = "`apt install ffmpeg`, `brew install ffmpeg`, `winget install ffmpeg` \
                              or `conda install -c conda-forge ffmpeg`";
/// The longest side that phones play.
const LONGEST_DOUBLED_SIDE: usize = 4096;

/// The encoder for a format and its settings, if `ffmpeg` writes that.
fn codec(format: Format) -> Option<(&'static str, &'static str)> {
    match format {
        Format::Mp4 => Some(("libx264", "-preset veryfast -tune animation -crf 18 -movflags +faststart")),
        Format::Webm => {
            Some(("libvpx-vp9", "-deadline realtime -cpu-used 7 -tune-content screen -row-mt 1 -crf 20 -b:v 0"))
        }
        Format::Webp => Some(("libwebp_anim", "-lossless 1 -compression_level 1 -quality 25 -loop 0")),
        _ => None,
    }
}

/// Refuses a format that needs `ffmpeg`, if that is not installed or cannot write it.
pub(crate) fn check_encoder(format: Format) -> Result<()> {
    let Some((encoder, _)) = codec(format) else { return Ok(()) };
    let listing = Command::new(PROGRAM).args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
    let trouble = match listing {
        Ok(listing) if String::from_utf8_lossy(&listing.stdout).contains(&format!(" {encoder} ")) => return Ok(()),
        Ok(_) => format!("and yours has no {encoder}: install a full one"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => "which is not on the PATH: install it".to_owned(),
        Err(error) => format!("which would not start ({error}): install it"),
    };
    Err(Error::unsupported(format!(
        "{format} is written by the program {PROGRAM}, {trouble}, as with {HOW_TO_INSTALL}, or use gif, apng or html"
    )))
}

/// A running `ffmpeg`, which is ended if it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Neither can fail unless it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) struct Video<'a> {
    process: Process,
    pipe: Option<BufWriter<ChildStdin>>,
    folder: TempDir,
    /// It follows each frame's indices, as 256 times blue, green, red and alpha.
    palette: Vec<u8>,
    /// The pixels to add at the right and at the foot.
    padding: [usize; 2],
    progress: &'a Progress,
    out: &'a mut dyn Write,
}

impl<'a> Video<'a> {
    const FILM: &'static str = "film";
    const LOG: &'static str = "log";

    /// The video that phones play has one colour for each 2×2 pixels, and so needs even sides. If the size is free,
    /// every pixel is doubled, which keeps all edges sharp. If not, an odd side gets one more pixel.
    pub(super) fn new(header: &Header, format: Format, out: &'a mut dyn Write, options: &'a Options) -> Result<Self> {
        let Header { canvas, palette, delay, is_size_free, .. } = *header;
        let (encoder, settings) = codec(format).expect("the format is one for ffmpeg");
        let (size, is_video) = ([canvas.width(), canvas.height()], format != Format::Webp);
        let factor = if is_size_free && 2 * size[0].max(size[1]) <= LONGEST_DOUBLED_SIDE { 2 } else { 1 };
        let padding = size.map(|length| if is_video { factor * length % 2 } else { 0 });
        let (width, height, milliseconds) = (size[0] + padding[0], size[1] + padding[1], delay.as_millis());
        let input =
            format!("-f rawvideo -pixel_format pal8 -video_size {width}x{height} -framerate 1000/{milliseconds}");
        // Straight from a palette, ffmpeg would use the colour matrix of BT.601 whatever it was told.
        let colours = match is_video {
            true => format!(
                "-vf format=rgb24,scale=iw*{factor}:ih*{factor}:flags=neighbor+accurate_rnd:out_color_matrix=bt709:out_range=tv \
                 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
            ),
            false => "-pix_fmt bgra".to_owned(),
        };
        let threads = options.threads();
        let words =
            format!("-v error {input} -i pipe:0 {colours} -c:v {encoder} {settings} -threads {threads} -f {format}");

        let folder = tempfile::Builder::new().prefix("conwaykit-").tempdir()?;
        let mut command = Command::new(PROGRAM);
        command.args(words.split_whitespace()).arg(folder.path().join(Self::FILM));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.path().join(Self::LOG))?);
        let mut process = Process(command.spawn()?);
        let pipe = process.0.stdin.take().map(|pipe| BufWriter::with_capacity(1 << 16, pipe));
        let mut palette: Vec<u8> = palette.0.iter().flat_map(|&Colour(r, g, b)| [b, g, r, u8::MAX]).collect();
        palette.resize(4 * 256, u8::MAX);
        Ok(Self { process, pipe, folder, palette, padding, progress: options.progress(), out })
    }

    fn send(&mut self, canvas: &Canvas) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let blank = if canvas.lined { LINE } else { DEAD };
        canvas.each_pixel_row(canvas.area(), LINE, |row| {
            pipe.write_all(row)?;
            pipe.write_all(&[blank][..self.padding[0]])
        })?;
        pipe.write_all(&vec![blank; self.padding[1] * (canvas.width() + self.padding[0])])?;
        pipe.write_all(&self.palette)?;
        pipe.flush()
    }

    /// Ends the input, and waits for `ffmpeg` to end well.
    fn wait(&mut self) -> Result<()> {
        self.pipe = None;
        let status = loop {
            let status = self.process.0.try_wait()?;
            // Ctrl-C reaches ffmpeg too, and is no failure of that.
            self.progress.check()?;
            match status {
                Some(status) => break status,
                None => thread::sleep(Duration::from_millis(2)),
            }
        };
        if status.success() {
            return Ok(());
        }
        let log = fs::read(self.folder.path().join(Self::LOG))?;
        let log = String::from_utf8_lossy(&log);
        let reason = log.lines().next().unwrap_or("it gave no reason");
        Err(io::Error::other(format!("{PROGRAM} failed ({status}): {reason}")).into())
    }
}

impl FrameWriter for Video<'_> {
    fn add(&mut self, canvas: &Canvas, _redrawn: Area) -> Result<()> {
        if let Err(error) = self.send(canvas) {
            self.wait()?;
            // A broken pipe would be taken for a reader of the output who has left, which is no error.
            return Err(io::Error::other(format!("{PROGRAM} stopped before the last frame: {error}")).into());
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.wait()?;
        io::copy(&mut File::open(self.folder.path().join(Self::FILM))?, self.out)?;
        Ok(())
    }
}
