//! From the text that names a rule to the rule, which may be in a file.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::is_name;
use super::notation::{self, Refusal};
use super::table::{RuleTable, TABLE_MARK};
use super::{Family, History, HistoryKind, Rule, built_in, names};
use crate::runtime::error::{Error, Result};

const MAX_TABLE_BYTES: u64 = 32 << 20;
const FOLDERS_VARIABLE: &str = "CONWAYKIT_RULES";

/// What a text says with no file to look in.
pub(crate) enum ParsedRule {
    Rule(Rule),
    /// A History or Super rule, which is its base alone unless all its states are wanted.
    History(History),
    /// It may be the name of a table. If no such table is found, and it has a fault as a notation, that is reported.
    Name(String, Option<Error>),
}

impl ParsedRule {
    pub(crate) fn of(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some((base, kind)) = HistoryKind::split_off(text)
            && let Ok(Rule(Family::Binary(base))) = notation::parse(base)
        {
            return Ok(Self::History(History { base, kind }));
        }
        match notation::parse(text) {
            Ok(rule) => Ok(Self::Rule(rule)),
            Err(Refusal::Name) if is_name(text) || built_in::look_up(text).is_some() => {
                Ok(Self::Name(text.to_owned(), None))
            }
            Err(refusal) if is_name(text) => Ok(Self::Name(text.to_owned(), Some(refusal.of(text)))),
            Err(refusal) => Err(refusal.of(text)),
        }
    }

    pub(crate) fn resolve(self, folders: &[PathBuf], all_states: bool) -> Result<Rule> {
        match self {
            Self::Rule(rule) => Ok(rule),
            Self::History(rule) if all_states => Ok(Rule(Family::History(rule))),
            Self::History(rule) => Ok(Rule(Family::History(rule)).hiding_marks()),
            Self::Name(name, fault) => look_for(&name, folders, fault),
        }
    }
}

impl Rule {
    /// As `parse`, with more places to look for a table. `Name.rule` is sought in `folders`, then in those that
    /// the environment variable `CONWAYKIT_RULES` lists, among the built-in rules, and where Golly is installed.
    ///
    /// With `all_states`, a History or Super rule keeps its marks. Without it, it is read as its two-state rule.
    ///
    /// ```
    /// use conwaykit::Rule;
    ///
    /// assert_eq!(Rule::find("LifeHistory", &[], false)?, Rule::life());
    /// assert_eq!(Rule::find("LifeHistory", &[], true)?.states(), 7);
    /// assert_eq!(Rule::find("WireWorld", &[], false)?.states(), 4);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn find(text: &str, folders: &[PathBuf], all_states: bool) -> Result<Self> {
        if text.trim_start().starts_with(TABLE_MARK) {
            return Ok(Self(Family::Table(Arc::new(RuleTable::parse(text)?))));
        }
        ParsedRule::of(text)?.resolve(folders, all_states)
    }

    /// Reads a `.rule` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let table = File::open(path).map_err(Error::from).and_then(read_table);
        table.map_err(|error| error.in_file(path))
    }

    /// Whether people call this rule by a name, such as Life or Brian's Brain, however it was spelt here.
    pub fn has_name(&self) -> bool {
        static NAMED: LazyLock<Vec<Rule>> = LazyLock::new(|| {
            let spellings = names::NAMED.iter().map(|entry| entry.0).chain(["/2/3", "345/2/4"]);
            spellings.filter_map(|spelling| notation::parse(spelling).ok()).collect()
        });
        NAMED.contains(self)
    }

    /// Whether a text is a rule with no need for any table.
    pub(super) fn is_spelling(text: &str) -> bool {
        !matches!(ParsedRule::of(text), Ok(ParsedRule::Name(..)))
    }

    /// Whether another machine finds it by its spelling alone.
    pub(crate) fn is_known_anywhere(&self) -> bool {
        !matches!(self.0, Family::Table(_)) || built_in::look_up(&self.to_string()).as_ref() == Some(self)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::find(text, &[], false)
    }
}

/// Reads the content of a `.rule` file.
pub(crate) fn read_table(input: impl Read) -> Result<Rule> {
    let mut bytes = Vec::new();
    if input.take(MAX_TABLE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_TABLE_BYTES {
        return Err(Error::too_large(format!("a rule table may have at most {} MiB", MAX_TABLE_BYTES >> 20)));
    }
    Ok(Rule(Family::Table(Arc::new(RuleTable::parse(&encoding_rs::UTF_8.decode(&bytes).0)?))))
}

fn look_for(name: &str, folders: &[PathBuf], fault: Option<Error>) -> Result<Rule> {
    let mut own = folders.to_vec();
    let listed = env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
    own.extend(env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
    let file_in = |folders: &[PathBuf]| {
        folders.iter().map(|folder| folder.join(format!("{name}.rule"))).find(|path| is_name(name) && path.is_file())
    };
    if let Some(path) = file_in(&own) {
        return Rule::load(path);
    }
    if let Some(rule) = built_in::look_up(name) {
        return Ok(rule);
    }
    let golly = golly_folders();
    if let Some(path) = file_in(&golly) {
        return Rule::load(path);
    }
    Err(fault.unwrap_or_else(|| {
        let places: Vec<_> = own.iter().chain(&golly).map(|folder| folder.display().to_string()).collect();
        Error::unsupported(format!(
            "'{name}' is no known rule, and the rule table {name}.rule is in none of {}: put it beside the pattern, \
             or name its folder in {FOLDERS_VARIABLE}",
            places.join(", ")
        ))
    }))
}

/// Where Golly keeps its user's rules, and then its own.
fn golly_folders() -> Vec<PathBuf> {
    let (in_home, shared): (&[&str], &[&str]) = if cfg!(target_os = "macos") {
        (&["Library/Application Support/Golly"], &["/Applications/Golly"])
    } else if cfg!(windows) {
        (&["AppData/Roaming/Golly"], &["C:/Program Files/Golly"])
    } else {
        (&[".golly", ".local/share/golly"], &["/usr/local/share/golly", "/usr/share/golly"])
    };
    let homes = in_home.iter().filter_map(|folder| Some(env::home_dir()?.join(folder)));
    homes.chain(shared.iter().map(PathBuf::from)).map(|folder| folder.join("Rules")).collect()
}
