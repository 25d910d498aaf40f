//! Analysing one position, or a batch.

mod batch;
mod board;
mod live;
mod summary;

use super::files::belongs_to_store;
use super::game_args::GAME_HELP;
use super::search_args::SearchArgs;
use super::source::{self, SourceArgs};
use crate::games::MoveQuery;
use crate::games::entry::GameType;
use crate::import::{Found, Hints, Place};
use crate::input::{json_line, printable, setting};
use crate::protocol::types::State;
use crate::protocol::{AnyAnalyseParams, params, results};
use crate::terminal::{columns, print, print_message};
use crate::{Analysis, Position, Registry};
use batch::{Batch, Column, Extras, Format};
use live::Live;
use serde_json::{Value, json};
use std::error::Error;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
With no limit, the search takes a second. Ctrl-C prints the best so far.

Examples:
  kibitzer analyse filler shot.png
  kibitzer analyse fill board.txt --moves 3 1 --multi-pv 4
  kibitzer analyse strands --moves e6 f5,f7 --ownership
  kibitzer analyse rectangle --rule robots=1 --moves 3,3/20,20 E/W --player 1
  kibitzer analyse --batch positions.jsonl --nodes 100000 --csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(index = 1, help = GAME_HELP, required_unless_present = "batch")]
    game: Option<String>,
    #[command(flatten)]
    source: SourceArgs,
    /// A file of rows, moves or JSON, a screenshot, - for standard input, or rows joined by /
    #[arg(index = 2, help_heading = None)]
    board: Option<PathBuf>,
    /// Moves to play first
    #[arg(short, long, num_args = 1.., value_name = "MOVE")]
    moves: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
    /// Search until the position is solved, or until Ctrl-C
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes"])]
    infinite: bool,
    /// How many of the best moves to show [default: 1]
    #[arg(long, value_name = "N")]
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
    /// Analyse every Setup or game record in this file, side by side, and print a row for each
    #[arg(long, value_name = "FILE", help_heading = "Batch", conflicts_with_all = ["board", "moves", "search_moves"])]
    batch: Option<PathBuf>,
    /// Analyse every position of each game, and not only its last
    #[arg(long, help_heading = "Batch", requires = "batch")]
    every_position: bool,
    /// Print the rows as CSV, in place of lines of JSON
    #[arg(long, help_heading = "Batch", requires = "batch", conflicts_with_all = ["json", "ownership"])]
    csv: bool,
    /// More columns for the CSV, joined by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Batch", requires = "csv")]
    columns: Vec<Column>,
    /// Where the web board is served, for the links
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:7420/", help_heading = "Batch")]
    board_url: String,
}

/// The node limit of `--infinite`, too high to reach. The protocol's `infinite` would not end on a solved position.
const UNREACHABLE_NODES: u64 = 1 << 52;

pub(super) fn run(mut args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    // A file may say which game it is of.
    let is_file = |word: &mut String| registry.game(word).is_err() && (word == "-" || Path::new(word).is_file());
    if args.board.is_none() && args.batch.is_none() {
        args.board = args.game.take_if(is_file).map(PathBuf::from);
    }
    if let Some((path, store)) = args.batch.as_ref().or(args.board.as_ref()).zip(args.store.as_ref())
        && belongs_to_store(path, store)
    {
        return Err(format!("cannot read {}: it is the store's file", path.display()).into());
    }
    let hints = args.source.hints(args.game.clone(), &registry)?;
    match &args.batch {
        Some(path) => run_batch(&args, path, &registry, &hints),
        None => run_one(&args, &registry, &hints),
    }
}

fn run_batch(args: &Args, path: &Path, registry: &Registry, hints: &Hints) -> Result<ExitCode, Box<dyn Error>> {
    let (engines, options) = args.search.start_many(registry, args.store.clone())?;
    let (inline, request) = params::read::<AnyAnalyseParams>(&args.analyse_params(vec![]))?.read(registry, options)?;
    if inline.is_some() {
        return Err("a batch takes its Setups from its file, and not from --param".into());
    }
    request.check()?;
    let format = if args.csv { Format::Csv } else { Format::Json };
    let extras = Extras { columns: &args.columns, address: &args.board_url, registry };
    Batch { path, engines, request, every_position: args.every_position, format, extras }
        .run(source::open(path, registry, hints)?)
}

fn run_one(args: &Args, registry: &Registry, hints: &Hints) -> Result<ExitCode, Box<dyn Error>> {
    let found = args.read(registry, hints)?;
    source::print_notes(&found);
    let mut position = found.position;
    let game = &*registry.game(position.game())?.game_type;
    game.split_moves(&args.moves).iter().try_for_each(|text| position.play(text))?;
    let (engine, options) = args.search.start(registry, args.store.clone())?;
    let params = args.analyse_params(game.split_moves(&args.search_moves));
    let (inline, request) = params::read::<AnyAnalyseParams>(&params)?.read(registry, options)?;
    let position = inline.map_or(Ok(position), |setup| setup.load(registry))?;
    let state = State::from(&position);
    let origin = args.origin(game, &state);
    let (mut live, draws) = (Live::start(), !args.json && io::stdout().is_terminal());
    let analysis = engine.analyse(&position, request, |analysis| {
        let Some(live) = &mut live else { return };
        let text = draws.then(|| summary::text(game, &origin, &state, analysis, columns()));
        let _ = live.show(text.as_deref(), &summary::brief(analysis));
    })?;
    drop(live);
    let lacks_ownership = args.ownership && analysis.ownership.is_none();
    let text = match args.json {
        true => json_line(&json!(results::Analysis::from(analysis))),
        false => {
            let warning = summary::barely_ran(&analysis, args.choices(&position, &analysis), &position);
            summary::text(game, &origin, &state, &analysis, columns()) + &warning.unwrap_or_default()
        }
    };
    print(&text)?;
    if lacks_ownership {
        print_message(&format!("note: {} does not say who will own its cells", state.game));
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The one position that the arguments give, before `--moves`. Torn lines beside it are named and passed over.
    fn read(&self, registry: &Registry, hints: &Hints) -> Result<Found, String> {
        let is_rows = |text: &&str| text.contains('/') && text.split('/').all(|row| source::is_row(row, registry));
        let path = match self.board.as_deref().map(|path| (path, path.to_str().filter(is_rows))) {
            None => return source::one_in_text(&json!({"moves": []}).to_string(), registry, hints),
            Some((path, Some(rows))) if !path.exists() => return source::one_in_text(rows, registry, hints),
            Some((path, _)) => path,
        };
        let (mut only, mut torn) = (None, None);
        for item in source::open(path, registry, hints)? {
            match item {
                Ok(found) if only.is_none() => only = Some(found),
                Ok(_) => {
                    let name = source::place_in(path, Place::default());
                    return Err(format!("{name}: it holds several positions; analyse them with --batch"));
                }
                Err(fault) if fault.is_torn_line => {
                    torn.replace(fault.message).inspect(|earlier| print_message(&format!("warning: {earlier}")));
                }
                Err(fault) => return Err(fault.message),
            }
        }
        let Some(found) = only else { return Err(torn.expect("a file gives at least one item")) };
        torn.inspect(|last| print_message(&format!("warning: {last}")));
        Ok(found)
    }

    /// How many moves the search had to choose from, or first steps of moves where a move has several.
    fn choices(&self, position: &Position, analysis: &Analysis) -> usize {
        let player = position.current().is_simultaneous().then_some(analysis.player);
        let legal = position.current().legal_moves(&MoveQuery { player, ..MoveQuery::default() });
        if self.search_moves.is_empty() {
            legal.map_or(0, |legal| legal.choices.len())
        } else {
            self.search_moves.len()
        }
    }

    fn analyse_params(&self, search_moves: Vec<String>) -> Value {
        let mut params = self.search.params(None);
        let own = [
            ("nodes", json!(self.infinite.then_some(UNREACHABLE_NODES))),
            ("multiPv", json!(self.multi_pv)),
            ("searchMoves", json!(Some(search_moves).filter(|moves| !moves.is_empty()))),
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
    fn origin(&self, game: &dyn GameType, state: &State) -> String {
        let SourceArgs { board: given, seed, .. } = &self.source;
        let preset = state.rules["preset"].as_str();
        let preset = preset
            .filter(|&preset| given.preset.is_some() || game.presets().first().is_some_and(|&usual| usual != preset));
        let generated = self.board.is_none() && game.is_seeded(given.layout.as_deref());
        let seed = generated.then(|| format!(", seed {}", seed.unwrap_or(0)));
        preset.map(|preset| format!(", {}", printable(preset))).into_iter().chain(seed).collect()
    }
}
