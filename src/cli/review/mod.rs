//! Judging the moves of recorded games.

mod stretches;
mod summary;

use super::search_args::SearchArgs;
use super::source::{self, SourceArgs};
use crate::import::Found;
use crate::input::json_line;
use crate::protocol::params::{self, ReviewParams};
use crate::protocol::results;
use crate::terminal::interrupt::{interrupted, waiting};
use crate::terminal::{columns, print, print_message, progress_bar};
use crate::{Engine, Registry, Request, Review};
use serde_json::json;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

const DEFAULT_MS: u64 = 200;
const EXAMPLES: &str = "\
The limits are for each move. With none, a move gets 200 ms. Ctrl-C prints what is judged so far.

Examples:
  kibitzer review games.jsonl --time 500
  kibitzer review moves.txt --layout side5
  kibitzer match fill --games 2 --out - | kibitzer review -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Games as `match --out` writes them, AbstractPlay's records, or a list of moves; - for standard input
    file: PathBuf,
    /// Print each review as a line of JSON
    #[arg(long)]
    json: bool,
    /// The game, if the file does not name it
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let hints = args.source.hints(args.game.clone(), &registry)?;
    let (engine, options) = args.search.start(&registry, None)?;
    let (_, request) = params::read::<ReviewParams>(&args.search.params(Some(DEFAULT_MS)))?.read(options)?;
    let (mut games, mut reviewed, mut is_clean) =
        (waiting(|| source::open(&args.file, &registry, &hints))?, 0u64, true);
    while let Some(item) = (!interrupted()).then(|| waiting(|| games.next())).flatten() {
        let text = item.map_err(|fault| fault.message).and_then(|found| {
            let place = source::place_in(&args.file, found.place);
            source::print_notes(&found);
            let review =
                review(&engine, &found, request.clone(), &place).map_err(|error| format!("{place}: {error}"))?;
            if args.json {
                return Ok(as_json(found, review));
            }
            let game = registry.game(found.position.game()).map_err(|error| error.to_string())?;
            let gap = if reviewed > 0 { "\n" } else { "" };
            Ok(gap.to_owned() + &summary::text(&place, &*game.game_type, &found, &review, columns()))
        });
        match text {
            Ok(text) => {
                print(&text)?;
                reviewed += 1;
            }
            Err(message) => {
                is_clean = false;
                print_message(&format!("error: {message}"));
            }
        }
    }
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn review(engine: &Engine, found: &Found, request: Request, place: &str) -> Result<Review, crate::Error> {
    let bar = progress_bar(found.position.moves().len() as u64, "moves");
    bar.set_message(place.to_owned());
    engine.review(&found.position, request, |_| bar.inc(1))
}

fn as_json(found: Found, review: Review) -> String {
    let mut review = json!(results::Review::from(review));
    review["line"] = json!(found.place.line);
    if !found.labels.is_empty() {
        review["labels"] = found.labels.into();
    }
    json_line(&review)
}
