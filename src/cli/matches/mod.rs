//! Playing engines against each other.

use crate::Registry;
use std::error::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    Err("this command is not written yet".into())
}
