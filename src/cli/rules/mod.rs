//! `--rules`: games whose rules come from a command.

pub(super) mod check;
mod command;
mod host_process;
mod sources;

use crate::Registry;
use crate::engine::Origin;
use crate::hosted::{DEFAULT_TIMEOUT, HostedGame};
use clap::value_parser;
use command::CommandHost;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The options as this process was given them.
static GIVEN: OnceLock<Args> = OnceLock::new();

#[derive(Clone, clap::Args)]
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

/// The games of the commands, whose programs are ended when this is dropped.
#[derive(Default)]
pub(super) struct Hosts(Vec<(Arc<CommandHost>, Arc<HostedGame>)>);

impl Args {
    /// Starts each command, and adds its game to the registry.
    pub fn start(self, registry: &mut Registry) -> Result<Hosts, String> {
        registry.host_timeout = Duration::from_millis(self.rules_timeout.into());
        let mut hosts = Hosts::default();
        for line in &GIVEN.get_or_init(|| self).commands {
            let (host, game) = start(line, registry.host_timeout)?;
            if registry.game(&game.description.name).is_ok() {
                return Err(format!("--rules {line:?}: there is a game called {:?} already", game.description.name));
            }
            registry.add_hosted(game.clone(), &Origin::Command(host.sources.digest()));
            hosts.0.push((host, game));
        }
        Ok(hosts)
    }
}

fn start(line: &str, timeout: Duration) -> Result<(Arc<CommandHost>, Arc<HostedGame>), String> {
    let host = Arc::new(CommandHost::start(line, timeout).map_err(|error| format!("--rules {line:?}: {error}"))?);
    Ok((host.clone(), HostedGame::new(host.description.clone(), host, None).into()))
}

/// The arguments that give another kibitzer the same games.
pub(super) fn arguments() -> Vec<String> {
    let Some(Args { commands, rules_timeout }) = GIVEN.get() else { return vec![] };
    commands.iter().map(|line| format!("--rules={line}")).chain([format!("--rules-timeout={rules_timeout}")]).collect()
}

impl Drop for Hosts {
    /// Searches may still hold the games, so their own drop could come too late.
    fn drop(&mut self) {
        self.0.iter().for_each(|(host, _)| host.close());
    }
}
