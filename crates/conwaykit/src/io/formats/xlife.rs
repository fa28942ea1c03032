//! The `#` lines of XLife, from which Life 1.05 and 1.06 descend.

use crate::io::draft::{Draft, coordinates, near_coordinates};
use crate::runtime::error::{Error, Result};

/// Whether the line is `#Life 1.05` or the like.
pub(crate) fn is_version(line: &str) -> bool {
    line.len() <= 16 && line.to_ascii_lowercase().replace(' ', "").starts_with("#life1.0")
}

/// Refuses a line such as `#I gun 12 4`, since the cells that it names would be missing.
pub(crate) fn refuse_include(kind: char, rest: &str) -> Result<()> {
    let mut words = rest.split_whitespace();
    match words.next() {
        Some(name) if kind == 'I' && rest.starts_with([' ', '\t']) && words.all(|word| word.parse::<i64>().is_ok()) => {
            let name: String = name.chars().take(40).collect();
            Err(Error::unsupported(format!(
                "#I includes the pattern '{name}' from elsewhere, which is not supported: put its cells in the file"
            )))
        }
        _ => Ok(()),
    }
}

/// Takes a `#` line. If it starts a block of cells, this gives the block's corner.
pub(crate) fn read_directive(kind: char, rest: &str, draft: &mut Draft<'_>) -> Result<Option<[i64; 2]>> {
    refuse_include(kind, rest)?;
    match kind {
        'P' if rest.is_empty() => return Ok(Some([0; 2])),
        'P' => return near_coordinates(rest).map(Some),
        'R' if coordinates::<2>(rest).is_ok() => return near_coordinates(rest).map(Some),
        'R' | 'r' => draft.set_rule(rest, 2)?,
        'D' | 'C' => draft.describe(rest)?,
        _ => draft.annotate(kind, rest)?,
    }
    Ok(None)
}
