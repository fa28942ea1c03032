//! Where lists start, among brackets that are only prose or code.

use super::tokens::{CLOSERS, OPENERS, Token, first_token};

/// Whether the text, which starts with a bracket, goes on as a list of cells does.
fn is_list(text: &str, starts_line: bool) -> bool {
    let mut tokens = std::iter::successors(first_token(text), |(_, rest)| first_token(rest)).map(|(token, _)| token);
    let first_item = tokens.by_ref().take(64).find(|token| !matches!(token, Token::Open { .. }));
    let is_bare = starts_line || text[1..].trim_start().starts_with(OPENERS);
    match (first_item, tokens.next()) {
        (None, _) => true,
        (Some(Token::Number(_)), Some(Token::Number(_) | Token::Semicolon)) => true,
        (Some(Token::Number(_)), None | Some(Token::Close)) => is_bare && !text.starts_with('('),
        (Some(Token::String(_) | Token::Word(_)), Some(Token::Colon)) => {
            text.trim_start_matches(['[', ' ']).starts_with('{')
        }
        (Some(Token::String(row)), next) => !row.is_empty() && (!text.starts_with('(') || next != Some(Token::Close)),
        _ => false,
    }
}

pub(super) fn comment_in(text: &str) -> Option<&str> {
    let text = text.trim_start();
    text.strip_prefix(['#', '!']).or_else(|| text.strip_prefix("//"))
}

/// The place in a line at which a list starts. That may be the name before its bracket, as in `array([`.
pub(super) fn start_of_list(line: &str) -> Option<usize> {
    if comment_in(line).is_some() {
        return None;
    }
    for (at, bracket) in line.match_indices(OPENERS).take(16) {
        let before = &line[..at];
        let before_name = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        let follows_name = before_name.len() < before.len();
        let is_subscript = bracket == "[" && (follows_name || before.ends_with(']'));
        let is_stray = bracket == "(" && at + 1 == line.len() && !follows_name && !before.trim_end().ends_with('=');
        if !is_subscript && !is_stray && is_list(&line[at..], before.trim().is_empty()) {
            return Some(if bracket == "(" { before_name.len() } else { at });
        }
    }
    (line.trim() == "[]").then_some(0)
}

/// Follows the brackets of a text from line to line.
#[derive(Default)]
pub(crate) struct Nesting {
    depth: usize,
}

impl Nesting {
    /// How many bytes of the next line lie in lists.
    pub(crate) fn bytes_in_lists(&mut self, line: &str) -> usize {
        let start = if self.depth > 0 { Some(0) } else { start_of_list(line) };
        let Some(lists) = start.map(|start| &line[start..]) else { return 0 };
        let mut end = 0;
        for (at, bracket) in lists.bytes().map(char::from).enumerate() {
            if OPENERS.contains(&bracket) {
                self.depth += 1;
            } else if CLOSERS.contains(&bracket) && self.depth > 0 {
                (self.depth, end) = (self.depth - 1, at + 1);
            }
        }
        if self.depth > 0 { lists.len() } else { end }
    }
}
