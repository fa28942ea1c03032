//! `conwaykit smallest`.

use crate::output::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    anyhow::bail!("not written yet")
}
