//! Games whose rules come from a command.

mod check;
mod command;
mod host_process;
mod sources;

pub(crate) use check::Check;

use crate::Registry;
use crate::engine::Origin;
use crate::engine::warning::warn;
use crate::hosted::{DEFAULT_TIMEOUT, HostedGame};
use crate::input::excerpt;
use crate::model::Learned;
use command::CommandHost;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// The games of the commands, whose programs are ended when this is dropped.
pub(crate) struct Hosts {
    all: Vec<(Arc<CommandHost>, Arc<HostedGame>)>,
    timeout: Duration,
    model_paths: Vec<PathBuf>,
}

impl Hosts {
    /// Starts each command, and adds its game to the registry with those of the models that are for it.
    pub fn start(
        commands: &[String],
        models: &[(PathBuf, Arc<Learned>)],
        registry: &mut Registry,
    ) -> Result<Self, String> {
        let model_paths = models.iter().map(|(path, _)| path.clone()).collect();
        let mut hosts = Self { all: vec![], timeout: registry.host_timeout, model_paths };
        for line in commands {
            let (host, mut game) = start(line, hosts.timeout)?;
            let (name, digest) = (game.description.name.clone(), host.sources.digest());
            if registry.game(&name).is_ok() {
                return Err(format!("--rules {line:?}: there is a game called {name:?} already"));
            }
            game.note_sources(&digest);
            for (path, model) in models.iter().filter(|(_, model)| commands.len() == 1 || model.identity.game == name) {
                if !game.add_model(model.clone()).map_err(|cause| format!("--model {}: {cause}", path.display()))? {
                    warn(format!(
                        "the rules of {name:?} have been edited since {} was learned; `kibitzer learn` can go on from it",
                        path.display()
                    ));
                }
            }
            let game = Arc::new(game);
            registry.add_hosted(game.clone(), &Origin::Command(digest));
            hosts.all.push((host, game));
        }
        match models.iter().find(|(_, model)| registry.hosted(&model.identity.game).is_err()) {
            Some((path, model)) => Err(format!(
                "--model {}: it is a model of {:?}, and no --rules gives that game",
                path.display(),
                excerpt(&model.identity.game, 200)
            )),
            None => Ok(hosts),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The arguments that give another kibitzer the same games.
    pub fn arguments(&self) -> Vec<String> {
        let commands = self.all.iter().map(|(host, _)| format!("--rules={}", host.line));
        let models = self.model_paths.iter().map(|path| format!("--model={}", path.display()));
        let timeout =
            (self.timeout != DEFAULT_TIMEOUT).then(|| format!("--rules-timeout={}", self.timeout.as_millis()));
        commands.chain(models).chain(timeout).collect()
    }
}

fn start(line: &str, timeout: Duration) -> Result<(Arc<CommandHost>, HostedGame), String> {
    let host = Arc::new(CommandHost::start(line, timeout).map_err(|error| format!("--rules {line:?}: {error}"))?);
    Ok((host.clone(), HostedGame::new(host.description.clone(), host, None)))
}

impl Drop for Hosts {
    /// Searches may still hold the games, so their own drop could come too late.
    fn drop(&mut self) {
        self.all.iter().for_each(|(host, _)| host.close());
    }
}
