//! Completion scripts for shells.

use crate::Registry;
use clap::Command;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

/// The script for this program, under the name it was started by, with the names that its games know.
pub(super) fn script(shell: Shell, command: Command, registry: &Registry) -> String {
    let games = registry.games();
    let mut algorithms: Vec<&str> = games.iter().flat_map(|game| game.algorithms).copied().collect();
    algorithms.sort_unstable();
    algorithms.dedup();
    // A host chooses its game's name, which must not become part of a script.
    let names: Vec<&str> = registry
        .by_name()
        .filter(|(_, game)| game.hosted.is_none())
        .map(|(name, _)| &*name.to_owned().leak())
        .collect();
    let presets: Vec<&str> = games.iter().flat_map(|game| game.game_type.presets()).copied().collect();
    let layouts: Vec<&str> = games.iter().flat_map(|game| game.game_type.layouts()).copied().collect();
    let mut command = command.mut_subcommands(|subcommand| {
        subcommand.mut_args(|argument| {
            let words = match argument.get_id().as_str() {
                "game" => &names[..],
                "algorithm" => &algorithms,
                "preset" => &presets,
                "layout" => &layouts,
                _ => return argument,
            };
            argument.value_parser(PossibleValuesParser::new(words))
        })
    });
    let started_as = std::env::args_os().next().map(std::path::PathBuf::from);
    let program = started_as.as_deref().and_then(|path| path.file_stem()?.to_str()).unwrap_or("kibitzer");
    let mut script = vec![];
    clap_complete::generate(shell, &mut command, program, &mut script);
    String::from_utf8_lossy(&script).into()
}
