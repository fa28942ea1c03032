//! Text that stands around a pattern.
//!
//! Each reader sorts its lines into data, comments and prose. A line that could be cells counts as data, so
//! that it is read or refused, and never dropped. What is left is prose, which is passed over with a note.

use crate::io::draft::{Draft, expected};
use crate::runtime::error::{Error, Result};
use crate::runtime::note::NoteKind;

/// Keeps track of prose, which may stand before and after the data but not among it.
#[derive(Default)]
pub(crate) struct Prose {
    data_lines: usize,
    /// The first line of prose anywhere.
    first: Option<usize>,
    /// The first line of prose after the data.
    afterword: Option<(usize, String)>,
}

impl Prose {
    pub(crate) fn has_data(&self) -> bool {
        self.data_lines > 0
    }

    pub(crate) fn skip(&mut self, line: &str, number: usize) {
        self.first.get_or_insert(number);
        if self.has_data() && self.afterword.is_none() {
            self.afterword = Some((number, line.chars().take(100).collect()));
        }
    }

    /// Meets a line of data, which is `what` any prose since the last one should have been.
    pub(crate) fn meet_data(&mut self, what: &str) -> Result<()> {
        self.data_lines += 1;
        match &self.afterword {
            Some((number, line)) => Err(expected(what, line).at_line(*number)),
            None => Ok(()),
        }
    }

    /// Notes any prose, once the draft has its cells. Prose with no more than a stray dead row is no pattern.
    pub(crate) fn finish(self, draft: &mut Draft<'_>) -> Result<()> {
        let Some(first) = self.first else { return Ok(()) };
        if self.data_lines < 2 && draft.document.universe.population() == 0u8.into() {
            return Err(Error::invalid("there is no pattern here: this is text, with no live cell").at_line(first));
        }
        self.note(draft);
        Ok(())
    }

    pub(crate) fn note(self, draft: &mut Draft<'_>) {
        if let Some(first) = self.first {
            draft
                .note(NoteKind::Skipped, format!("skipped text that is no part of the pattern, first on line {first}"));
        }
    }
}

/// Whether at least half of the characters of a line, spaces aside, pass a test.
pub(crate) fn mostly(line: &str, test: impl Fn(char) -> bool) -> bool {
    let (mut passed, mut all) = (0, 0);
    for c in line.chars().filter(|c| !c.is_whitespace()).take(1000) {
        passed += usize::from(test(c));
        all += 1;
    }
    all > 0 && 2 * passed >= all
}

/// Whether a row shares its line with other text, as in `seed = ".O."` or `OOO <- the last row`.
/// A title with a mark at both ends, such as `*** Gosper's gun ***`, does not count.
pub(crate) fn has_row_at_one_end(line: &str, is_row: impl Fn(&str) -> bool) -> bool {
    let mut words =
        line.split(|c: char| c.is_whitespace() || "\"'=:;,()[]".contains(c)).filter(|word| !word.is_empty());
    words.next().is_some_and(&is_row) != words.next_back().is_some_and(&is_row)
}
