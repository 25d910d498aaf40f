//! `--rules`: games whose rules come from a command.

use crate::Registry;
use crate::hosted::DEFAULT_TIMEOUT;
use crate::process::hosts::Hosts;
use clap::value_parser;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Hosted games")]
#[group(id = "hosts")]
pub(super) struct Args {
    /// A program that supplies the rules of a game, such as "python pig.py"; repeat for more
    #[arg(long = "rules", value_name = "COMMAND", global = true)]
    commands: Vec<String>,
    /// How long the host of a game may take to answer
    #[arg(long, value_name = "MS", global = true, value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = DEFAULT_TIMEOUT.as_millis() as u32)]
    rules_timeout: u32,
}

impl Args {
    pub fn start(&self, registry: &mut Registry) -> Result<Hosts, String> {
        registry.host_timeout = Duration::from_millis(self.rules_timeout.into());
        Hosts::start(&self.commands, registry)
    }
}
