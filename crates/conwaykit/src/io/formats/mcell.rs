//! MCell's files (`.mcl`): settings on `#` lines, and run-length data on `#L` lines.

use num_bigint::BigInt;

use super::{rle_lines, sinks};
use crate::io::{Draft, Text};
use crate::model::Pattern;
use crate::runtime::{Error, NoteKind, Result, excerpt, expected};

/// The families whose rules [`Rule`](crate::Rule) reads as MCell spells them, in lower case.
const GAMES: [&str; 4] = ["life", "generations", "larger than life", "weighted life"];

#[derive(Default)]
struct Settings {
    game: Option<String>,
    /// MCell's rule and Golly's, each with its line.
    rule: Option<(String, usize)>,
    golly_rule: Option<(String, usize)>,
    /// The width and the height.
    board: Option<[u64; 2]>,
    wraps: bool,
}

impl Settings {
    /// Gives the draft its rule, and the box or torus that Golly makes of the board.
    fn apply(self, draft: &mut Draft<'_>) -> Result<()> {
        let game = self.game.as_deref().unwrap_or("Life");
        let (mut rule, line) = self.golly_rule.clone().or(self.rule).unwrap_or_default();
        let line = line.max(1);
        match game.to_ascii_lowercase().as_str() {
            known if self.golly_rule.is_some() || GAMES.contains(&known) => {}
            "vote" | "vote for life" => rule = vote(&rule).map_err(|error| error.at_line(line))?,
            _ => {
                let cause = format!("this is an MCell file of the family {}, which is not supported", excerpt(game));
                return Err(Error::unsupported(cause).at_line(line));
            }
        }
        draft.rule.is_at(line);
        let suffix = match self.board {
            Some([width, height]) if !rule.contains(':') => {
                format!(":{}{width},{height}", if self.wraps { 'T' } else { 'P' })
            }
            _ => String::new(),
        };
        draft.set_rule(&format!("{rule}{suffix}"), 2).map_err(|error| error.at_line(line))
    }
}

/// The notation for a rule that lists the counts of the whole 3×3 block at which a cell is alive next.
fn vote(text: &str) -> Result<String> {
    let counts: Option<Vec<u32>> = text.chars().filter(|c| !", ".contains(*c)).map(|c| c.to_digit(10)).collect();
    let counts = counts.filter(|counts| !counts.is_empty()).ok_or_else(|| expected("counts such as 56789", text))?;
    let half =
        |own: u32| (0..9).filter(|count| counts.contains(&(count + own))).map(|count| count.to_string()).collect();
    let [birth, survival]: [String; 2] = [0, 1].map(half);
    Ok(format!("B{birth}/S{survival}"))
}

fn board_in(text: &str) -> Result<[u64; 2]> {
    let (width, height) = text.split_once(['x', 'X']).ok_or_else(|| expected("a board such as 80x60", text))?;
    Ok([rle_lines::length(width.trim())?, rle_lines::length(height.trim())?])
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    // The data keeps a line for each of the file's, so that a fault in it has the right number.
    let (mut settings, mut data, mut has_data) = (Settings::default(), String::new(), false);
    while let Some(whole) = text.line()? {
        let (number, line) = (whole.number, whole.trim());
        if line.starts_with('#') {
            whole.take();
        }
        let (key, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let value = rest.trim();
        match key.to_ascii_uppercase().as_str() {
            "#GAME" => settings.game = Some(value.to_owned()),
            "#RULE" => settings.rule = Some((value.to_owned(), number)),
            "#GOLLY" => settings.golly_rule = Some((value.to_owned(), number)),
            "#BOARD" => settings.board = Some(board_in(value)?),
            "#WRAP" => settings.wraps = value == "1",
            "#D" | "#C" => draft.describe(rest)?,
            "#N" => draft.annotate('N', rest)?,
            "#DIV" if value.contains("act=1") => {
                draft.note(NoteKind::Skipped, "skipped the diversities that MCell adds as it runs")
            }
            "#L" => {
                whole.take_cells();
                has_data = true;
                data.push_str(value);
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            _ if rle_lines::resembles_data(line) => return Err(expected("#L before the data", line)),
            _ => {}
        }
        data.push('\n');
        draft.options.check_memory(3 * data.len() as u128, "the data")?;
    }
    if !has_data {
        draft.cut_off("it has no #L line of data")?;
    }
    settings.apply(draft)?;
    // Under a two-state rule MCell's letters are the ages of live cells. Its prefixes start at a, not at p.
    let is_two_state = draft.rule.is_two_state();
    let as_rle = |c: char| match c {
        'a'..='j' => (!is_two_state).then_some((c as u8 - b'a' + b'p').into()),
        'A'..='Z' if is_two_state => Some('o'),
        _ => Some(c),
    };
    let data: String = data.chars().filter_map(as_rle).collect();
    let (cells, _) = sinks::read_on_plane(&mut Text::new(data.as_bytes(), draft.options.progress())?, draft)?;
    draft.document.universe = centred(cells, draft.space.and_then(|space| space.size)).into();
    Ok(())
}

/// The cells where Golly puts them on a board: it centres the size of the live ones, and keeps any margin.
fn centred(cells: Pattern, board: Option<[usize; 2]>) -> Pattern {
    let (Some([rows, columns]), Some(bounds)) = (board, cells.bounding_box()) else { return cells };
    let shift = |side: usize, margin: BigInt, length: BigInt| {
        let spare = BigInt::from(side) - length;
        let centring: BigInt = (&spare + 1u8) / 2u8;
        centring.min(spare - margin) - side / 2
    };
    cells.shift(shift(columns, bounds.x, bounds.width.into()), shift(rows, bounds.y, bounds.height.into()))
}
