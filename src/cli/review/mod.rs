//! Judging the moves of recorded games.

pub(super) mod games_file;
mod summary;

use super::interrupt::{interrupted, waiting};
use super::search_args::SearchArgs;
use super::terminal::{columns, printable, progress_bar};
use super::user_file::{self, unreadable};
use crate::Registry;
use crate::protocol::RpcError;
use crate::transport::local::Client;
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
    let mut client = args.search.start(&registry, None)?;
    let (name, mut reviewed, mut refused) = (user_file::name(&args.file), 0u64, 0u64);
    while !interrupted() {
        let Some(Entry { line, setup }) =
            waiting(|| games.next_entry()).map_err(|error| unreadable(&args.file, error))?
        else {
            break;
        };
        let place = format!("{name}, line {line}");
        let result =
            setup.and_then(|setup| match review(&mut client, &setup, args.search.params(Some(DEFAULT_MS)), &place) {
                Ok(review) => Ok((setup, review)),
                Err(error) => Err(error.message),
            });
        let text = match result {
            Ok((_, mut review)) if args.json => {
                review["line"] = json!(line);
                format!("{review}\n")
            }
            Ok((setup, review)) => {
                let gap = if reviewed > 0 { "\n" } else { "" };
                gap.to_owned() + &summary::text(&place, &setup, &serde_json::from_value(review)?, columns())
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

fn review(client: &mut Client, setup: &Value, params: Value, place: &str) -> Result<Value, RpcError> {
    let state = client.call("setPosition", setup.clone())?;
    let bar = progress_bar(state["moves"].as_array().map_or(0, Vec::len) as u64, "moves");
    bar.set_message(place.to_owned());
    client.call_with("review", params, |method, _| bar.inc(u64::from(method == "reviewed")))
}
