//! The `conwaykit` command as a function, so that the Python package can offer it too.

mod commands;
mod files;
mod text;
mod work;

use std::ffi::OsString;
use std::io;

use clap::Parser;
use conwaykit::{Argument, ErrorKind};

use commands::Command;
use text::output;

const FAILED: u8 = 2;

/// Runs the command line `args`, whose first item is the program's name, and returns the exit status.
pub fn main(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    if let Err(error) = conwaykit::check_environment() {
        return report(&error.into());
    }
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    match Command::try_parse_from(&args) {
        Ok(command) => command.run().map_or_else(|error| report(&error), |status| status as u8),
        Err(error) => report_usage(&Command::described().try_get_matches_from(args).err().unwrap_or(error)),
    }
}

fn report_usage(error: &clap::Error) -> u8 {
    if error.kind() == clap::error::ErrorKind::ValueValidation {
        // The cause says it all; clap would add a paragraph about --help.
        let text = error.to_string();
        output::tell(text.rsplit_once("\n\n").map_or(text.as_str(), |(cause, _)| cause));
    } else {
        // A closed pipe is all that can go wrong here.
        let _ = error.print();
    }
    if error.use_stderr() { FAILED } else { 0 }
}

fn report(error: &anyhow::Error) -> u8 {
    let from_library = error.downcast_ref().map(conwaykit::Error::kind);
    match from_library.or_else(|| error.downcast_ref().map(|error: &io::Error| ErrorKind::Io(error.kind()))) {
        Some(ErrorKind::Io(io::ErrorKind::BrokenPipe)) => 0,
        Some(ErrorKind::Interrupted) => {
            output::tell(format_args!("{error:#}"));
            output::Status::Interrupted as u8
        }
        _ => {
            let arguments = error.downcast_ref().map_or(&[][..], conwaykit::Error::arguments);
            output::tell(Argument::advise(format_args!("error: {error:#}"), arguments, output::flag));
            FAILED
        }
    }
}
