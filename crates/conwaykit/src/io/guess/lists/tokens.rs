//! The tokens of lists as JSON, Python, NumPy, C and MATLAB write them.

use crate::io::Text;
use crate::io::container::fields::{even_digits, integer_in};
use crate::runtime::Result;

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    /// A bracket, and whether a name stands right before it, as in `array(`.
    Open {
        bracket: char,
        is_call: bool,
    },
    Close,
    /// A whole number, or true or false.
    Number(i64),
    String(String),
    Word(String),
    /// The `:` or `=` after a key.
    Colon,
    /// MATLAB's end of a row.
    Semicolon,
    End,
}

pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];

fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, '[' | '(' | '{' | ']' | ')' | '}' | ',' | ';' | ':' | '=' | '"' | '\'' | '#' | '/')
}

/// The first token of a line and the rest of the line, unless only a comment is left.
pub(super) fn first_token(line: &str) -> Option<(Token, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    let first = line.chars().next()?;
    let rest = &line[first.len_utf8()..];
    Some(match first {
        '#' => return None,
        '/' if rest.starts_with(['/', '*']) => return None,
        '[' | '(' | '{' => (Token::Open { bracket: first, is_call: false }, rest),
        ']' | ')' | '}' => (Token::Close, rest),
        ':' | '=' => (Token::Colon, rest),
        ';' => (Token::Semicolon, rest),
        '"' | '\'' => string(line, first),
        _ => {
            let (word, rest) = line.split_at(first.len_utf8() + rest.find(ends_word).unwrap_or(rest.len()));
            match (integer_in(word), rest.chars().next()) {
                (Some(number), _) => (Token::Number(number), rest),
                (None, Some('(')) => (Token::Open { bracket: '(', is_call: true }, &rest[1..]),
                (None, Some('[')) if word == "vec!" => (Token::Open { bracket: '[', is_call: false }, &rest[1..]),
                (None, _) => (Token::Word(word.to_owned()), rest),
            }
        }
    })
}

/// The string with which a line starts. One that the line does not end is a word.
fn string(line: &str, quote: char) -> (Token, &str) {
    let mut is_escaped = false;
    for (at, c) in line.char_indices().skip(1) {
        if c == quote && !is_escaped {
            let text = serde_json::from_str(&line[..=at]).unwrap_or_else(|_| line[1..at].replace("\\n", "\n"));
            return (Token::String(text), &line[at + 1..]);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (Token::Word(line.to_owned()), "")
}

/// The tokens of a text, across its lines.
pub(super) struct Tokens<'t, 'a> {
    text: &'t mut Text<'a>,
    line: String,
    /// How much of the line has been read.
    used: usize,
    pub(super) line_number: usize,
}

impl<'t, 'a> Tokens<'t, 'a> {
    /// Starts on the line that was read last.
    pub(super) fn new(text: &'t mut Text<'a>, line: String) -> Self {
        Self { line_number: text.line_number(), text, line, used: 0 }
    }

    pub(super) fn rest_of_line(&self) -> &str {
        &self.line[self.used..]
    }

    pub(super) fn skip(&mut self, bytes: usize) {
        self.used += bytes;
    }

    /// Whether the next token on this line is a colon, which is then passed over.
    pub(super) fn take_colon(&mut self) -> bool {
        let Some(rest) = self.rest_of_line().trim_start().strip_prefix([':', '=']) else { return false };
        self.used = self.line.len() - rest.len();
        true
    }

    /// The rest of a list, short of its bracket, if that is evenly spaced digits.
    pub(super) fn take_digits(&mut self) -> Option<Vec<u8>> {
        let rest =
            Some(self.rest_of_line()).filter(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))?;
        let length = memchr::memchr3(b']', b')', b'}', rest.as_bytes())?;
        let digits = even_digits(&rest[..length], &[','])?;
        self.used += length;
        Some(digits)
    }

    pub(super) fn next(&mut self) -> Result<Token> {
        loop {
            if let Some((token, rest)) = first_token(&self.line[self.used..]) {
                self.used = self.line.len() - rest.len();
                return Ok(token);
            }
            let Some(line) = self.text.line()? else { return Ok(Token::End) };
            let is_empty = line.is_empty() || line.trim_start().starts_with(['#', '/']);
            if is_empty { line.take() } else { line.take_data() }.clone_into(&mut self.line);
            (self.line_number, self.used) = (line.number, 0);
        }
    }
}
