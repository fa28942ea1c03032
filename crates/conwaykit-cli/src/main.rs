//! The `conwaykit` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    conwaykit_cli::main(std::env::args_os()).into()
}
