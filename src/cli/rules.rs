//! `--rules` and `--model`: games whose rules come from a command.

use crate::Registry;
use crate::hosted::DEFAULT_TIMEOUT;
use crate::model::{Learned, MAX_FILE_BYTES};
use crate::process::hosts::Hosts;
use clap::value_parser;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Hosted games")]
#[group(id = "hosts")]
pub(super) struct Args {
    /// A program that supplies the rules of a game, such as "python pig.py"; repeat for more
    #[arg(long = "rules", value_name = "COMMAND", global = true)]
    commands: Vec<String>,
    /// A model of such a game, from `kibitzer learn`; repeat for more
    #[arg(long = "model", value_name = "FILE", global = true)]
    models: Vec<PathBuf>,
    /// How long the host of a game may take to answer
    #[arg(long, value_name = "MS", global = true, value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Self::default().rules_timeout)]
    rules_timeout: u32,
}

impl Default for Args {
    fn default() -> Self {
        Self { commands: vec![], models: vec![], rules_timeout: DEFAULT_TIMEOUT.as_millis() as u32 }
    }
}

impl Args {
    pub fn start(&self, registry: &mut Registry) -> Result<Hosts, String> {
        registry.host_timeout = Duration::from_millis(self.rules_timeout.into());
        let read = |path: &PathBuf| match read_model(path) {
            Ok(model) => Ok((path.clone(), model)),
            Err(cause) => Err(format!("--model {}: {cause}", path.display())),
        };
        Hosts::start(&self.commands, &self.models.iter().map(read).collect::<Result<Vec<_>, _>>()?, registry)
    }
}

pub(super) fn read_model(path: &Path) -> Result<Arc<Learned>, String> {
    let mut bytes = vec![];
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot read it: {error}"))?;
    Learned::read(&bytes).map(Arc::new)
}
