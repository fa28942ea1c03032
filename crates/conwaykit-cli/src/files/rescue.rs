//! Keeping the cells of work that was stopped, or whose output could not be written.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, slice};

use conwaykit::format::{self, Document, Format};
use conwaykit::{Options, Topology, Universe};

use crate::text::output;
use crate::work::Work;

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

/// Saves the cells under a new name, in a format that a run can go on from, and says where.
pub fn save(document: &Document, output: Option<&Path>, asked: Option<Format>, work: &Work) {
    let mut formats = vec![format_for(&document.universe, asked)];
    // A macrocell is put together in memory, which may be what ran out. RLE is written as it goes.
    if formats == [Format::Macrocell] {
        formats.push(Format::Rle);
    }
    let what = format!("generation {}", document.universe.generation());
    save_as(slice::from_ref(document), &what, output, &formats, work);
}

/// The same for several results, which follow one another in RLE.
pub fn save_each(all: &[Document], what: &str, output: Option<&Path>, work: &Work) {
    save_as(all, what, output, &[Format::Rle], work);
}

fn save_as(all: &[Document], what: &str, output: Option<&Path>, formats: &[Format], work: &Work) {
    let stems = stems(output);
    for (stem, &format) in stems.iter().flat_map(|stem| formats.iter().map(move |format| (stem, format))) {
        let path = unused_name(stem, ".interrupted", format);
        let write = |out: &mut dyn Write, options: &Options| {
            all.iter().map(|one| format::write(one, format, out, options)).collect::<Result<Vec<_>, _>>()
        };
        match work.despite_stop(|options| format::save_with(&path, |out| write(out, options))) {
            Ok(notes) => {
                output::notes(notes.concat());
                output::tell(format_args!("saved {what} in {}", path.display()));
                return;
            }
            Err(error) => output::notes([format!("the cells could not be saved: {error}")]),
        }
    }
}

/// The format that was asked for if it holds the rule, the topology and the generation, and otherwise one that does.
fn format_for(universe: &Universe, asked: Option<Format>) -> Format {
    let fits = |format: Format| format.check(universe).is_ok();
    let is_cubic_torus = universe.topology() == Topology::Torus
        && matches!(universe.size(), Some([depth, rows, columns]) if depth == rows && rows == columns);
    match (asked, universe.size().map(<[usize]>::len)) {
        (Some(format @ (Format::Rle | Format::Macrocell)), _) if fits(format) => format,
        (Some(Format::Rle3), _) if is_cubic_torus && fits(Format::Rle3) => Format::Rle3,
        (Some(Format::Npy), Some(_)) => Format::Npy,
        (_, None) => Format::Macrocell,
        (_, Some(2)) => Format::Rle,
        _ => Format::Npy,
    }
}

/// The names to try, without their extensions: beside the output, here, and in the temporary folder.
fn stems(output: Option<&Path>) -> Vec<PathBuf> {
    let mut stem = output.unwrap_or(Path::new("conwaykit")).to_owned();
    if stem.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        stem.set_extension("");
    }
    stem.set_extension("");
    let name = PathBuf::from(stem.file_name().unwrap_or_default());
    let mut stems = vec![stem, name.clone(), env::temp_dir().join(name)];
    // Root could write among the devices.
    stems.retain(|stem| stem.parent() != Some(Path::new("/dev")));
    stems.dedup();
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_saved_among_the_devices() {
        assert_eq!(stems(Some(Path::new("/dev/null"))), [PathBuf::from("null"), env::temp_dir().join("null")]);
        assert_eq!(stems(Some(Path::new("a/b.rle.gz")))[..2], [Path::new("a/b"), Path::new("b")]);
    }
}
