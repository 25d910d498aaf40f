//! Analysing one position.

mod board;
pub(super) mod board_file;
mod live;
mod summary;

use super::game_args::{GameArgs, setting};
use super::search_args::SearchArgs;
use super::terminal::columns;
use super::user_file;
use crate::Registry;
use crate::games::entry::GameType;
use crate::protocol::types::{Setup, State};
use crate::protocol::{AnyAnalyseParams, params, results};
use live::Live;
use serde_json::{Map, Value, json};
use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
With no limit, the search takes a second. Ctrl-C prints the best so far.

Examples:
  kibitzer analyse fill --preset filler
  kibitzer analyse fill board.txt --moves 3 1 --multi-pv 4
  kibitzer analyse strands --moves e6 f5,f7 --ownership
  kibitzer analyse rectangle --rule robots=1 --moves 3,3/20,20 E/W --player 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A file of rows or of JSON, - for standard input, or rows joined by /
    #[arg(help_heading = None, conflicts_with = "seed")]
    board: Option<PathBuf>,
    /// The seed of a generated Fill board [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// The player to move on the board as given
    #[arg(long, value_name = "PLAYER")]
    turn: Option<u8>,
    /// Moves to play first
    #[arg(short, long, num_args = 1.., value_name = "MOVE")]
    moves: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
    /// Search until the position is solved, or until Ctrl-C
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes"])]
    infinite: bool,
    /// How many of the best moves to show [default: 1]
    #[arg(long, value_name = "N", alias = "lines")]
    multi_pv: Option<u32>,
    /// Choose among these moves only
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    search_moves: Vec<String>,
    /// From 0, a beginner, to 20 [default: 20]
    #[arg(long)]
    skill: Option<u8>,
    /// Whose move is wanted, where all move at once [default: 0]
    #[arg(long)]
    player: Option<u8>,
    /// Keep the result in this file, and answer from it when it can
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Any other param of analyse, such as seed=7; repeat for more
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = setting)]
    params: Vec<(String, Value)>,
    /// Draw the chance that each cell ends up the mover's
    #[arg(long, help_heading = "Output")]
    ownership: bool,
    /// Print the Analysis as a line of JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

/// The node limit of `--infinite`, too high to reach. The protocol's `infinite` would not end on a solved position.
const UNREACHABLE_NODES: u64 = 1 << 52;

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let game = &*registry.game(&args.game.game)?.game_type;
    let file = args.board.as_ref().map(|path| board_file::read(path, game)).transpose()?.unwrap_or_default();
    let setup = args.setup(game, file.setup.clone())?;
    let (engine, options) = args.search.start(&registry, args.store.clone())?;
    let position = Setup::read(&setup, &registry).map_err(|error| {
        let message = error.to_string();
        let place = args.board.as_deref().zip(file.line_of_error(&message));
        place.map_or(String::new(), |(path, line)| format!("{}: line {line}: ", user_file::name(path))) + &message
    })?;
    let (inline, request) = params::read::<AnyAnalyseParams>(&args.analyse_params(game))?.read(&registry, options)?;
    let position = inline.map_or(Ok(position), |setup| setup.load(&registry))?;
    let state = State::from(&position);
    let (mut live, draws) = (Live::start(), !args.json && io::stdout().is_terminal());
    let analysis = engine.analyse(&position, request, |analysis| {
        let Some(live) = &mut live else { return };
        let text = draws.then(|| summary::text(game, &args.origin(game), &state, analysis, columns()));
        let _ = live.show(text.as_deref(), &summary::brief(analysis));
    })?;
    drop(live);
    let lacks_ownership = args.ownership && analysis.ownership.is_none();
    let text = match args.json {
        true => format!("{}\n", json!(results::Analysis::from(analysis))),
        false => summary::text(game, &args.origin(game), &state, &analysis, columns()),
    };
    io::stdout().write_all(text.as_bytes())?;
    if lacks_ownership {
        writeln!(io::stderr(), "note: {} does not say who will own its cells", state.game)?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The file's Setup, with the options laid over it.
    fn setup(&self, game: &dyn GameType, mut setup: Map<String, Value>) -> Result<Value, Box<dyn Error>> {
        let mut position = self.game.start(game, self.seed.unwrap_or(0));
        if self.board.is_some() {
            position.shift_remove("seed");
        }
        position.extend(self.turn.map(|turn| ("turn".into(), json!(turn))));
        for (name, options) in [("rules", self.game.rules(game)?), ("position", position)] {
            match setup.get_mut(name) {
                Some(Value::Object(fields)) => fields.extend(options),
                None | Some(Value::Null) if !options.is_empty() => drop(setup.insert(name.into(), options.into())),
                _ => {}
            }
        }
        let more = game.split_moves(&self.moves).into_iter().map(Value::from);
        match setup.get_mut("moves") {
            Some(Value::Array(moves)) => moves.extend(more),
            None | Some(Value::Null) => drop(setup.insert("moves".into(), more.collect())),
            _ => {}
        }
        setup.insert("game".into(), json!(self.game.game));
        Ok(setup.into())
    }

    fn analyse_params(&self, game: &dyn GameType) -> Value {
        let mut params = self.search.params(None);
        let own = [
            ("nodes", json!(self.infinite.then_some(UNREACHABLE_NODES))),
            ("multiPv", json!(self.multi_pv)),
            ("searchMoves", json!(Some(game.split_moves(&self.search_moves)).filter(|moves| !moves.is_empty()))),
            ("skill", json!(self.skill)),
            ("player", json!(self.player)),
            ("ownership", json!(self.ownership)),
        ];
        let others = self.params.iter().map(|(name, value)| (name.as_str(), value.clone()));
        for (name, value) in own.into_iter().filter(|(_, value)| !value.is_null()).chain(others) {
            params[name] = value;
        }
        params
    }

    /// Where the board came from, to follow the game's name in the heading.
    fn origin(&self, game: &dyn GameType) -> String {
        let preset = self.game.preset.iter().map(|preset| format!(", {preset}"));
        let generated = self.board.is_none() && game.has_seeded_boards();
        preset.chain(generated.then(|| format!(", seed {}", self.seed.unwrap_or(0)))).collect()
    }
}
