//! Judging the moves of recorded games.

pub(super) mod games_file;
mod summary;

use super::interrupt::{interrupted, waiting};
use super::search_args::SearchArgs;
use super::terminal::{columns, printable, progress_bar};
use super::user_file::{self, unreadable};
use crate::protocol::params::{self, ReviewParams};
use crate::protocol::results;
use crate::protocol::types::Setup;
use crate::{Engine, Registry, Request, Review};
use games_file::{Entry, GamesFile};
use serde_json::{Value, json};
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

const DEFAULT_MS: u64 = 200;
const EXAMPLES: &str = "\
The limits are for each move. With none, a move gets 200 ms. Ctrl-C prints what is judged so far.

Examples:
  kibitzer review games.jsonl --time 500
  kibitzer match fill --games 2 --out - | kibitzer review -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Games as JSON Setups with their moves, as `match --out` writes them; - for standard input
    file: PathBuf,
    /// Print each review as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let mut games = GamesFile::new(user_file::open(&args.file)?);
    let (engine, options) = args.search.start(&registry, None)?;
    let (_, request) = params::read::<ReviewParams>(&args.search.params(Some(DEFAULT_MS)))?.read(options)?;
    let (name, mut reviewed, mut refused) = (user_file::name(&args.file), 0u64, 0u64);
    while !interrupted() {
        let Some(Entry { line, setup }) =
            waiting(|| games.next_entry()).map_err(|error| unreadable(&args.file, error))?
        else {
            break;
        };
        let place = format!("{name}, line {line}");
        let result = setup.and_then(|setup| match review(&engine, &setup, request.clone(), &place) {
            Ok(review) => Ok((setup, review)),
            Err(error) => Err(error.to_string()),
        });
        let text = match result {
            Ok((_, review)) if args.json => {
                let mut review = json!(results::Review::from(review));
                review["line"] = json!(line);
                format!("{review}\n")
            }
            Ok((setup, review)) => {
                let gap = if reviewed > 0 { "\n" } else { "" };
                gap.to_owned() + &summary::text(&place, &setup, &review, columns())
            }
            Err(cause) => {
                refused += 1;
                let _ = writeln!(io::stderr(), "error: {place}: {}", printable(&cause));
                continue;
            }
        };
        io::stdout().write_all(text.as_bytes())?;
        reviewed += 1;
    }
    match (reviewed, refused) {
        (0, 0) if !interrupted() => Err(format!("{name}: there is no game in it").into()),
        (_, 0) => Ok(ExitCode::SUCCESS),
        _ => Ok(ExitCode::FAILURE),
    }
}

fn review(engine: &Engine, setup: &Value, request: Request, place: &str) -> Result<Review, crate::Error> {
    let position = Setup::read(setup, &engine.shared().registry)?;
    let bar = progress_bar(position.moves().len() as u64, "moves");
    bar.set_message(place.to_owned());
    engine.review(&position, request, |_| bar.inc(1))
}
