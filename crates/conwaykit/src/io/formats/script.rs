//! LifeViewer's scripts, which stand between `[[` and `]]` in the comments or after RLE's `!`. They are not run.

use std::borrow::Cow;

use crate::io::Draft;
use crate::runtime::Result;

const ADD_CELLS: [&str; 2] = ["PASTE", "RANDOMIZE"];

/// Refuses a script that adds cells, unless the user wants the rest. It may run on from the comments into more lines.
pub(crate) fn check<'a>(more: impl IntoIterator<Item = Cow<'a, str>>, draft: &mut Draft<'_>) -> Result<()> {
    let mut text = draft.document.comments.join(" ");
    for line in more {
        text.extend([" ", &line]);
    }
    let scripts = text.split("[[").skip(1).filter_map(|rest| rest.split("]]").next());
    let outside_quotes = scripts.flat_map(|script| script.split('"').step_by(2));
    let mut words = outside_quotes.flat_map(str::split_whitespace);
    match words.find_map(|word| ADD_CELLS.into_iter().find(|command| command.eq_ignore_ascii_case(word))) {
        Some(command) => draft.incomplete(format_args!("LifeViewer's {command} adds cells, but scripts are not run")),
        None => Ok(()),
    }
}
