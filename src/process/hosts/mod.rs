//! Games whose rules come from a command.

mod check;
mod command;
mod host_process;
mod sources;

pub(crate) use check::Check;

use crate::Registry;
use crate::engine::Origin;
use crate::hosted::HostedGame;
use command::CommandHost;
use std::sync::Arc;
use std::time::Duration;

/// The games of the commands, whose programs are ended when this is dropped.
pub(crate) struct Hosts {
    all: Vec<(Arc<CommandHost>, Arc<HostedGame>)>,
    timeout: Duration,
}

impl Hosts {
    /// Starts each command, and adds its game to the registry.
    pub fn start(commands: &[String], registry: &mut Registry) -> Result<Self, String> {
        let mut hosts = Self { all: vec![], timeout: registry.host_timeout };
        for line in commands {
            let (host, game) = start(line, hosts.timeout)?;
            if registry.game(&game.description.name).is_ok() {
                return Err(format!("--rules {line:?}: there is a game called {:?} already", game.description.name));
            }
            registry.add_hosted(game.clone(), &Origin::Command(host.sources.digest()));
            hosts.all.push((host, game));
        }
        Ok(hosts)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The arguments that give another kibitzer the same games.
    pub fn arguments(&self) -> Vec<String> {
        let commands = self.all.iter().map(|(host, _)| format!("--rules={}", host.line));
        commands.chain([format!("--rules-timeout={}", self.timeout.as_millis())]).collect()
    }
}

fn start(line: &str, timeout: Duration) -> Result<(Arc<CommandHost>, Arc<HostedGame>), String> {
    let host = Arc::new(CommandHost::start(line, timeout).map_err(|error| format!("--rules {line:?}: {error}"))?);
    Ok((host.clone(), HostedGame::new(host.description.clone(), host, None).into()))
}

impl Drop for Hosts {
    /// Searches may still hold the games, so their own drop could come too late.
    fn drop(&mut self) {
        self.all.iter().for_each(|(host, _)| host.close());
    }
}
