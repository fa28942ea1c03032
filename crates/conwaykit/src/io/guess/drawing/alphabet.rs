//! Working out which symbols a drawing uses, and which of them is the live cell.
//!
//! A line with at most two different symbols could be a row. The alphabet is the pair that accounts for the
//! most characters in such lines, so that a sparse row is as much a row as a dense one.

use std::collections::{BTreeMap, BTreeSet};

use crate::io::formats::plaintext::{ELLIPSIS, Symbols, symbol_counts};

/// More different pairs than any drawing with its titles has.
const MOST_PAIRS: usize = 64;

/// How bold a symbol looks, or is taken to. Of two symbols, the bolder is the live cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Boldness {
    Dot,
    Dash,
    /// Live beside a dot, and dead beside most else: a zero, or the initial of "blank", "dead", "false" or "no".
    Nought,
    Unknown,
    Ring,
    Solid,
}

pub(super) fn boldness_of(symbol: char) -> Boldness {
    match symbol {
        '.' | '·' | '∙' | '⋅' | '_' | '⬜' | '◻' | '◽' | '□' | '▫' | '⚪' | '░' | '☐' => {
            Boldness::Dot
        }
        '-' | '–' | '—' | '~' | ':' | '\'' | '`' => Boldness::Dash,
        '0' | '○' | '◯' | 'b' | 'd' | 'D' | 'f' | 'F' | 'n' | 'N' => Boldness::Nought,
        'o' | 'O' | '+' | '•' => Boldness::Ring,
        '*' | '#' | '@' | 'X' | 'x' | '1' | '█' | '▓' | '■' | '●' | '◼' | '◾' | '▪' => Boldness::Solid,
        _ => Boldness::Unknown,
    }
}

/// Whether nothing in the looks of two symbols tells which is the live cell.
pub(super) fn look_alike(pair: [char; 2]) -> bool {
    // People draw noughts and crosses either way round.
    !pair.contains(&' ')
        && (boldness_of(pair[0]) == boldness_of(pair[1]) || pair.iter().all(|symbol| "OoXx".contains(*symbol)))
}

/// What is known of the lines that are made of one pair of symbols, or of one symbol.
#[derive(Default)]
struct Lines {
    weight: usize,
    lengths: BTreeSet<usize>,
    /// Whether one of them does not start as a comment does.
    is_surely_data: bool,
}

/// A count of the symbols in all lines that could be rows.
#[derive(Default)]
pub(super) struct Tally {
    /// By the two symbols in order. A line of one symbol has it twice.
    lines: BTreeMap<[char; 2], Lines>,
    plaintext_weight: usize,
    plaintext_lengths: BTreeSet<usize>,
    has_dots: bool,
    live_letters: BTreeSet<char>,
}

impl Tally {
    pub(super) fn add(&mut self, row: &str) {
        let Some(counts) = few_symbols_in(row).filter(|_| !is_short_comment(row)) else { return };
        let length = row.chars().count();
        if counts.iter().all(|&(symbol, _)| Symbols::Plaintext.has(symbol)) {
            self.plaintext_lengths.insert(length);
            for &(symbol, count) in &counts {
                self.plaintext_weight += count;
                if Symbols::Plaintext.state_of(symbol) == Some(true) {
                    self.live_letters.insert(symbol);
                } else {
                    self.has_dots = true;
                }
            }
        }
        let (pair, weight) = match counts[..] {
            [(only, count)] => ([only; 2], count),
            [(first, one), (second, other)] => ([first, second], one + other),
            _ => return,
        };
        // Two different digits are more likely a number, such as a size.
        let is_number = pair[0] != pair[1] && pair.iter().all(char::is_ascii_digit) && row.trim().contains(' ');
        if !is_number && (self.lines.len() < MOST_PAIRS || self.lines.contains_key(&pair)) {
            let lines = self.lines.entry(pair).or_default();
            lines.weight += weight;
            lines.lengths.insert(length);
            lines.is_surely_data |= !row.trim_start().starts_with(['#', '!']);
        }
    }

    /// The alphabet. If plaintext is preferred, then `O` and `X` are both live, as they are beside dots.
    pub(super) fn choose(&self, is_plaintext_preferred: bool) -> Option<Symbols> {
        let plaintext = (self.plaintext_weight > 0).then_some(Symbols::Plaintext);
        let has_live = !self.live_letters.is_empty();
        if has_live && self.has_dots {
            return plaintext;
        }
        let Some(pair) = self.candidates().into_iter().max_by_key(|&pair| self.weight_of(pair)) else {
            return plaintext;
        };
        let is_two_letters = pair[0] != pair[1]
            && self.live_letters.iter().eq(&pair)
            && self.plaintext_lengths.len() == 1
            && self.weight_of(pair) == self.plaintext_weight;
        if has_live && self.weight_of(pair) <= self.plaintext_weight && (is_plaintext_preferred || !is_two_letters) {
            return plaintext;
        }
        Some(match pair {
            [only, same] if only == same => Symbols::Own { dead: ' ', live: only },
            [live, dead] if boldness_of(live) > boldness_of(dead) => Symbols::Own { dead, live },
            [dead, live] => Symbols::Own { dead, live },
        })
    }

    /// The pairs that share a line. Failing those, pairs that fill lines of one length, and lone live symbols.
    fn candidates(&self) -> Vec<[char; 2]> {
        let has_live = !self.live_letters.is_empty();
        let believed = || self.lines.iter().filter(|(_, lines)| lines.is_surely_data || !has_live);
        let mut pairs = Vec::new();
        for (&[first, second], lines) in believed() {
            if first != second || boldness_of(first) >= Boldness::Nought {
                pairs.push([first, second]);
            }
            for (&[third, fourth], others) in believed() {
                let are_lone = first == second && third == fourth && first < third;
                if are_lone && lines.lengths.len() == 1 && lines.lengths == others.lengths {
                    pairs.push([first, third]);
                }
            }
        }
        pairs
    }

    /// The characters in the lines that have only these two symbols.
    fn weight_of(&self, [first, second]: [char; 2]) -> usize {
        let pairs = BTreeSet::from([[first, second], [first; 2], [second; 2]]);
        pairs.iter().filter_map(|pair| self.lines.get(pair)).map(|lines| lines.weight).sum()
    }
}

/// Whether the line is a comment with as few symbols as a row has, such as `# a` or `#N`.
fn is_short_comment(line: &str) -> bool {
    let Some(comment) = line.trim().strip_prefix(['#', '!']) else { return false };
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    let is_short = (comment.len() == 1 || comment.starts_with(' ')) && is_word(comment.trim_start());
    is_short || line.trim() == "!"
}

/// Each symbol of a line with its count, in order, unless there are more than plaintext has.
/// Stray bytes are no symbols, since they all decode alike.
fn few_symbols_in(row: &str) -> Option<Vec<(char, usize)>> {
    const MOST_SYMBOLS: usize = 7;
    let mut counts: Vec<(char, usize)> = Vec::new();
    for (c, count) in symbol_counts(row.trim()).filter(|&(c, _)| c != ' ') {
        let (symbol, more) = if c == ELLIPSIS { ('.', 3 * count) } else { (c, count) };
        if let Some(known) = counts.iter_mut().find(|known| known.0 == symbol) {
            known.1 += more;
        } else if counts.len() == MOST_SYMBOLS || ",;|\"\u{fffd}".contains(c) || c.is_control() {
            return None;
        } else {
            counts.push((symbol, more));
        }
    }
    counts.sort_unstable();
    (!counts.is_empty()).then_some(counts)
}
