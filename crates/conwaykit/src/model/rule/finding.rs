//! From the text that names a rule to the rule, which may be in a file.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use super::refusal::Refusal;
use super::table::{RuleFile, is_name, table_named};
use super::{Family, History, Rule, built_in, names, notation};
use crate::runtime::error::{Error, Result};
use crate::runtime::text::TextReader;

const MAX_TABLE_BYTES: u64 = 32 << 20;
const FOLDERS_VARIABLE: &str = "CONWAYKIT_RULES";
/// A `.table` or `.tree` file is that one section of a `.rule` file, and is older.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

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
        if table_named(text).is_some() {
            return rule_in(RuleFile::parse(text)?, folders);
        }
        let text = text.trim();
        if let Some(rule) = History::parse(text) {
            let rule = Self::of(Family::History(rule));
            return Ok(if all_states { rule } else { rule.hiding_marks() });
        }
        let refusal = match notation::parse(text) {
            Ok(rule) => return Ok(rule),
            Err(refusal) => refusal,
        };
        look_for(text, folders)?.ok_or_else(|| match refusal {
            Refusal::Name if is_name(text) => not_found(text, folders),
            _ => refusal.of(text),
        })
    }

    /// Reads a `.rule`, `.table` or `.tree` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        rule_in(open(path)?, path.parent().map(PathBuf::from).as_slice()).map_err(|error| error.in_file(path))
    }

    /// Whether a text is the path of a file for [`Rule::load`], and not the name or the notation of a rule.
    pub fn is_path(text: &str) -> bool {
        let extension = text.rsplit_once('.').filter(|_| table_named(text).is_none()).unwrap_or_default().1;
        EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// Whether people call this rule by a name, such as Life or Brian's Brain, however it was spelt here.
    pub fn has_name(&self) -> bool {
        static NAMED: LazyLock<Vec<Rule>> = LazyLock::new(|| {
            names::COMMON.iter().chain(&names::RARE).filter_map(|entry| notation::parse(entry.0).ok()).collect()
        });
        NAMED.contains(self)
    }

    /// Whether another machine finds it, with its colours, by its spelling alone.
    pub(crate) fn is_known_anywhere(&self) -> bool {
        let Family::Table(table) = &self.family else { return true };
        built_in::look_up(&table.name).is_some_and(|rule| rule.definition() == table.text)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::find(text, &[], false)
    }
}

/// The names that the file of a table may have, the likeliest first. Many come from systems that ignore case.
pub(crate) fn table_files(name: &str) -> Vec<String> {
    let mut files = Vec::new();
    for extension in EXTENSIONS.iter().filter(|_| is_name(name)) {
        let file = format!("{name}.{extension}");
        let others = [format!("{name}.{}", extension.to_uppercase()), file.to_uppercase(), file.to_lowercase()];
        files.push(file);
        files.extend(others);
    }
    files
}

/// Reads the content of a file of this name. If that has only colours, its table is sought as [`Rule::find`] does.
pub(crate) fn read_table(input: impl Read, file_name: &str, folders: &[PathBuf]) -> Result<Rule> {
    rule_in(read(input, Path::new(file_name))?, folders)
}

fn open(path: &Path) -> Result<RuleFile> {
    File::open(path).map_err(Error::from).and_then(|file| read(file, path)).map_err(|error| error.in_file(path))
}

fn read(input: impl Read, path: &Path) -> Result<RuleFile> {
    let mut text = String::new();
    if !TextReader::new(input).read(MAX_TABLE_BYTES + 1, &mut text)? {
        return Err(Error::too_large(format!("a rule table may have at most {} MiB", MAX_TABLE_BYTES >> 20)));
    }
    let [name, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    match extension.to_ascii_uppercase().as_str() {
        section @ ("TABLE" | "TREE") => RuleFile::parse_section(&name, section, &text),
        _ => RuleFile::parse(&text),
    }
}

fn rule_in(file: RuleFile, folders: &[PathBuf]) -> Result<Rule> {
    match file {
        RuleFile::Table(table) => Ok(table.into()),
        RuleFile::Colours { name, sections } => {
            let fault = || Error::invalid(format!("{name} has no @TABLE or @TREE, and no other file has one for it"));
            Ok(look_for(&name, folders)?.ok_or_else(|| fault().at_line(1))?.coloured(&sections))
        }
    }
}

/// The rule of this name, in the colours of any file that comes before it and has no table.
fn look_for(name: &str, folders: &[PathBuf]) -> Result<Option<Rule>> {
    let mut colours = String::new();
    let built_in = built_in::look_up(name);
    let rule = match (table_in(&own_folders(folders), name, &mut colours)?, built_in) {
        // Golly has Life as a table, which only the slower engines could run.
        (Some(table), Some(rule)) if table.as_two_state().is_some_and(|own| rule.as_binary() == Some(&own)) => rule,
        (Some(rule), _) | (None, Some(rule)) => rule,
        (None, None) => {
            let rare = || notation::parse(names::look_up(&names::RARE, name)?).ok();
            let Some(rule) = table_in(&golly_folders(), name, &mut colours)?.or_else(rare) else { return Ok(None) };
            rule
        }
    };
    Ok(Some(rule.coloured(&colours)))
}

/// The first table of this name. The colours of the files that are passed over are put before those in `colours`.
fn table_in(folders: &[PathBuf], name: &str, colours: &mut String) -> Result<Option<Rule>> {
    for folder in folders {
        for path in table_files(name).iter().map(|file| folder.join(file)).filter(|path| path.is_file()) {
            match open(&path)? {
                RuleFile::Table(table) => return Ok(Some(table.into())),
                RuleFile::Colours { sections, .. } => colours.insert_str(0, &sections),
            }
        }
    }
    Ok(None)
}

fn not_found(name: &str, folders: &[PathBuf]) -> Error {
    let key = names::key_of(name);
    if ["jvn29", "nobili32", "hutton32"].contains(&key.as_str()) {
        return Refusal::Family("a rule of Golly's engine for von Neumann's machines").of(name);
    }
    if key.ends_with("investigator") {
        return Refusal::INVESTIGATOR.of(name);
    }
    let places: Vec<_> = own_folders(folders).into_iter().chain(golly_folders()).collect();
    let places: Vec<_> = places.iter().map(|folder| folder.display().to_string()).collect();
    Error::unsupported(format!(
        "'{name}' is no known rule, and the rule table {name}.rule is in none of {}: put it beside the pattern, \
         or name its folder in {FOLDERS_VARIABLE}",
        places.join(", ")
    ))
}

fn own_folders(folders: &[PathBuf]) -> Vec<PathBuf> {
    let listed = env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
    folders.iter().cloned().chain(env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty())).collect()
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
