//! The command line.

mod analyse;
mod arena_args;
mod bench;
mod check;
mod completions;
mod csv;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game_args;
mod learn;
mod matches;
mod option_names;
mod playtest;
mod replay;
mod review;
mod rules;
mod schema;
mod search_args;
mod serve;
mod source;
mod text_protocols;
mod trainer;

use crate::Registry;
use crate::terminal;
use crate::transport::logging;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::error::Error;
use std::io;
use std::process::ExitCode;

const FIRST_STEPS: &str = "\
Examples:
  kibitzer analyse filler shot.png          prove the board in a screenshot
  kibitzer analyse strands --moves e6       choose a Strands move
  kibitzer play --rules \"python hex.py\"     play your own game in a browser
  kibitzer serve --listen 127.0.0.1:7420    serve the web board, WebSocket and HTTP

Environment:
  NO_COLOR        turns colour off
  KIBITZER_ISA    portable, avx2, avx512 or neon, in place of the best that this CPU has
  KIBITZER_LOG    what to log to stderr, such as debug
  KIBITZER_TOKEN  the default of serve --token";

/// A game-analysis daemon. With no command, it serves JSON-RPC on stdin and stdout.
#[derive(Parser, Default)]
#[command(name = "kibitzer", version, after_help = FIRST_STEPS)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    hosts: rules::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the protocol on stdin and stdout, or on a network address
    Serve(Box<serve::Args>),
    /// Open the web board in a browser, on the game of any --rules
    #[cfg(feature = "network")]
    Play(serve::PlayArgs),
    /// Analyse one position, or a file of them
    #[command(alias = "analyze")]
    Analyse(Box<analyse::Args>),
    /// Judge every move of recorded games
    Review(Box<review::Args>),
    /// Play engines against each other
    Match(Box<matches::Args>),
    /// Play a game many times, and report whether it is fair and lively
    Playtest(Box<playtest::Args>),
    /// Play one game by the Universal Game Interface, on stdin and stdout
    Ugi(Box<text_protocols::UgiArgs>),
    /// Play one game by the Go Text Protocol, on stdin and stdout
    Gtp(Box<text_protocols::GtpArgs>),
    /// Play random games with the host of a game, and show what is wrong with it
    Check(check::Args),
    /// Run transcripts again, and show what has changed
    Replay(replay::Args),
    /// Measure speed, strength and calibration
    Bench(Box<bench::Args>),
    /// Learn a game from its rules, for a far stronger opponent
    Learn(Box<learn::Args>),
    /// Print the protocol's OpenRPC document
    Schema(schema::Args),
    /// Print a completion script for a shell
    #[command(after_help = "For example, in ~/.bashrc: source <(kibitzer completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the `kibitzer` command line on this process's arguments, with the games of `registry`.
/// With no arguments it serves the protocol on stdin and stdout.
pub fn run(registry: Registry) -> ExitCode {
    terminal::honour_no_color();
    // Building every command's options would be a fifth of the start of a plain daemon.
    let cli = match Vec::from_iter(std::env::args_os().skip(1)) {
        words if words.is_empty() || words == ["serve"] => Cli::default(),
        _ => Cli::from_arg_matches(&command(&registry).get_matches()).unwrap_or_else(|error| error.exit()),
    };
    run_command(cli, registry).unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no failure.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::print_message(&format!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn run_command(cli: Cli, mut registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    crate::engine::survive_file_size_limit();
    let _log = logging::start()?;
    let hosts = cli.hosts.start(&mut registry)?;
    match cli.command {
        None => serve::run(serve::Args::default(), registry),
        Some(Command::Serve(args)) => serve::run(*args, registry),
        #[cfg(feature = "network")]
        Some(Command::Play(args)) => serve::run(args.into(), registry),
        Some(Command::Analyse(args)) => analyse::run(*args, registry),
        Some(Command::Review(args)) => review::run(*args, registry),
        Some(Command::Match(args)) => matches::run(*args, registry),
        Some(Command::Playtest(args)) => playtest::run(*args, registry),
        Some(Command::Ugi(args)) => text_protocols::run_ugi(*args, registry),
        Some(Command::Gtp(args)) => text_protocols::run_gtp(*args, registry),
        Some(Command::Check(args)) => check::run(args, &hosts),
        Some(Command::Replay(args)) => replay::run(args, registry),
        Some(Command::Bench(args)) => bench::run(*args, registry, &hosts),
        Some(Command::Learn(args)) => learn::run(*args, registry),
        Some(Command::Schema(args)) => schema::run(args, registry),
        Some(Command::Completions { shell }) => print(&completions::script(shell, command(&registry), &registry)),
    }
}

/// The commands, with the values that depend on the games filled in.
fn command(registry: &Registry) -> clap::Command {
    Cli::command().mut_subcommands(option_names::with_synonyms).mut_subcommands(|subcommand| {
        match subcommand.get_name() {
            "learn" => subcommand.after_long_help(learn::long_help(registry)),
            _ => subcommand,
        }
    })
}

fn print(text: &str) -> Result<ExitCode, Box<dyn Error>> {
    terminal::print(text)?;
    Ok(ExitCode::SUCCESS)
}
