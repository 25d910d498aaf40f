//! Playing one game by UGI or GTP, on stdin and stdout.

use super::game_args::GameArgs;
use super::search_args::SearchArgs;
use crate::Registry;
use crate::protocol::params::{self, AnalyseParams};
use crate::terminal::unwritable;
use crate::text_protocols::gtp::{self, Vertices};
use crate::text_protocols::shell::{Input, Shell};
use crate::text_protocols::ugi;
use crate::transport::logging;
use parking_lot::Mutex;
use serde_json::json;
use std::error::Error;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;

const UGI_EXAMPLES: &str = "\
A go with no limit takes those given here, or else a second.

Examples:
  kibitzer ugi strands --layout side5
  printf 'position startpos moves 3\\ngo depth 8\\n' | kibitzer ugi fill --preset filler";

const GTP_EXAMPLES: &str = "\
Black is player 0. With no limit here and no time_settings, a move takes a second.

Examples:
  kibitzer gtp strands --time 500
  kibitzer gtp hex --rules 'python hex.py'
  printf 'play black e6\\ngenmove white\\nshowboard\\n' | kibitzer gtp strands";

#[derive(clap::Args)]
#[command(after_help = UGI_EXAMPLES)]
pub(super) struct UgiArgs {
    #[command(flatten)]
    shell: ShellArgs,
}

#[derive(clap::Args)]
#[command(after_help = GTP_EXAMPLES)]
pub(super) struct GtpArgs {
    /// Name a move by where it puts a stone [default: go for GoGui, hex for HexGui, else mostly the game's own]
    #[arg(long, value_name = "STYLE")]
    vertices: Option<Style>,
    #[command(flatten)]
    shell: ShellArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    /// A1 is at the bottom left, and there is no column I
    Go,
    /// a1 is at the top left
    Hex,
    /// The game's own notation, whatever the controller
    Own,
}

#[derive(clap::Args)]
struct ShellArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The seed of a generated board [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    search: SearchArgs,
    /// From 0, a beginner, to 20 [default: 20]
    #[arg(long)]
    skill: Option<u8>,
}

impl ShellArgs {
    fn start(self, registry: &Registry) -> Result<Shell, Box<dyn Error>> {
        let (engine, options) = self.search.start(registry, None)?;
        let limits: AnalyseParams = params::read(&self.search.params(None))?;
        let changes = json!({"algorithm": limits.algorithm, "skill": self.skill});
        let mut shell = Shell::new(engine, self.game.spec(), self.seed.unwrap_or(0))?;
        (shell.options, shell.limits) = (options, limits);
        shell.set_options(&changes)?;
        // A limit that is out of range is refused now, and not at every search.
        drop(shell.request(AnalyseParams::default())?);
        Ok(shell)
    }
}

pub(super) fn run_ugi(args: UgiArgs, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let failure =
        ugi::serve(args.shell.start(&registry)?, Input::new(io::stdin())?, Arc::new(Mutex::new(io::stdout())));
    failure.map_or(Ok(ExitCode::SUCCESS), |error| Err(unwritable("to standard output", error).into()))
}

pub(super) fn run_gtp(args: GtpArgs, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let shell = args.shell.start(&registry)?;
    let vertices = args.vertices.map(|style| match style {
        Style::Go => Vertices::Go,
        Style::Hex => Vertices::Hex,
        Style::Own => Vertices::Own,
    });
    if matches!(vertices, Some(Vertices::Go | Vertices::Hex)) {
        gtp::check_grid(&shell).map_err(|cause| format!("--vertices: {cause}"))?;
    }
    let served = gtp::serve(shell, Input::new(io::stdin())?, vertices, &mut io::stdout(), logging::print);
    served.map_err(|error| unwritable("to standard output", error))?;
    Ok(ExitCode::SUCCESS)
}
