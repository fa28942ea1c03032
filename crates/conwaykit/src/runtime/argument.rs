//! What a user can give to settle an error, in terms that suit every front end.

use std::fmt::Display;

/// An argument by its name in Rust, such as `cell_size`. Each front end spells it in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// One whose value is for the user to choose.
    Named(&'static str),
    /// One that is turned on.
    Switch(&'static str),
    /// One with a text as its value.
    Text(&'static str, String),
    /// One with a number as its value.
    Number(&'static str, u64),
}

impl Argument {
    /// A message, and after it in brackets the arguments of which any one would do.
    pub fn advise(message: impl Display, arguments: &[Self], spell: impl Fn(&Self) -> String) -> String {
        let spelt: Vec<_> = arguments.iter().map(spell).collect();
        if spelt.is_empty() { message.to_string() } else { format!("{message} ({})", spelt.join(" or ")) }
    }
}
