//! The positions in a user's file, and the options that say how to read them.

use super::game_args::BoardArgs;
use crate::Registry;
use crate::import::{self, Boards, Cause, Choice, Found, Hints, Items, Numbering, Place, Problem};
use crate::input::printable;
use crate::terminal::print_message;
use crate::transport::text::decoded;
use image::ImageFormat;
use serde_json::json;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

/// Room for a tablet's screenshot as a PNG.
const LARGEST_PICTURE: u64 = 32 << 20;

#[derive(clap::Args)]
pub(super) struct SourceArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// The seed of a generated board [default: 0]
    #[arg(long)]
    pub seed: Option<u64>,
    /// The player to move on the board as given
    #[arg(long, value_name = "PLAYER")]
    turn: Option<u8>,
    /// Whether groups of rows in the file are one board or many
    #[arg(long)]
    boards: Option<Boards>,
    /// Which edge of the file's board holds numbers and not cells
    #[arg(long)]
    numbering: Option<Numbering>,
}

impl SourceArgs {
    /// With no `game`, the game is worked out from the file.
    pub fn hints(&self, game: Option<String>, registry: &Registry) -> Result<Hints, crate::Error> {
        let game_type = game.as_deref().map(|name| registry.game(name)).transpose()?.map(|entry| &entry.game_type);
        let size_rule = game_type.and_then(|game_type| game_type.size_rule());
        let takes_seed = game_type.is_none_or(|game_type| game_type.is_seeded(self.board.layout.as_deref()));
        let mut position = self.board.spec().position(size_rule, self.seed.filter(|_| takes_seed));
        position.extend(self.turn.map(|turn| ("turn".into(), json!(turn))));
        let rules = Some(self.board.spec().rules(size_rule)?).filter(|rules| !rules.is_empty());
        let (boards, numbering) = (self.boards, self.numbering);
        Ok(Hints { takes_defaults: game.is_some(), game, rules, position, boards, numbering })
    }
}

/// Why a part of a file gave no position.
pub(super) struct Fault {
    /// It names the file and the place in it.
    pub message: String,
    pub is_torn_line: bool,
}

pub(super) type Positions<'a> = Box<dyn Iterator<Item = Result<Found, Fault>> + 'a>;

/// The positions in a text or a picture, or with `-` on standard input. There is at least one item.
pub(super) fn open<'a>(path: &'a Path, registry: &'a Registry, hints: &'a Hints) -> Result<Positions<'a>, String> {
    let unreadable = |cause: &dyn Display| format!("cannot read {}: {cause}", place_in(path, Place::default()));
    let mut file = io::BufReader::<Box<dyn Read>>::new(match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| unreadable(&error))?),
    });
    let explain = move |problem: Problem| Fault {
        message: format!("{}: {}", place_in(path, problem.place), with_advice(&problem.cause)),
        is_torn_line: problem.is_torn_line(),
    };
    if !is_picture(file.fill_buf().map_err(|error| unreadable(&error))?) {
        let items = Items::new(decoded(file), registry, hints).map_err(|problem| explain(problem).message)?;
        return Ok(Box::new(items.map(move |item| item.map_err(explain))));
    }
    let mut bytes = vec![];
    file.take(LARGEST_PICTURE + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > LARGEST_PICTURE {
        return Err(unreadable(&"the picture is larger than 32 MiB"));
    }
    Ok(Box::new(std::iter::once(import::picture(&bytes, registry, hints).map_err(explain))))
}

/// The position in a text that was given as an argument.
pub(super) fn one_in_text(text: &str, registry: &Registry, hints: &Hints) -> Result<Found, String> {
    let first =
        Items::new(text.as_bytes(), registry, hints).and_then(|mut items| items.next().expect("there is a first item"));
    first.map_err(|problem| with_advice(&problem.cause))
}

/// Whether a text is a row of some game's board.
pub(super) fn is_row(text: &str, registry: &Registry) -> bool {
    registry.games().iter().any(|game| game.game_type.reader().cell_count(text).is_some())
}

/// PNM and BMP are left out, since a text may start with their magic letters. HEIC has `ftyp` in its first box.
fn is_picture(head: &[u8]) -> bool {
    let format = image::guess_format(head).ok().filter(|format| ![ImageFormat::Pnm, ImageFormat::Bmp].contains(format));
    format.is_some() || head.get(4..8) == Some(b"ftyp")
}

/// The file's name and the place in it.
pub(super) fn place_in(path: &Path, place: Place) -> String {
    let name = if path == Path::new("-") { "standard input".into() } else { printable(&path.to_string_lossy()) };
    if place == Place::default() { name } else { format!("{name}, {place}") }
}

fn with_advice(cause: &Cause) -> String {
    let advice = match cause {
        Cause::Ambiguous { choices, .. } => {
            format!(" Add {}.", choices.iter().map(as_options).collect::<Vec<_>>().join(", or "))
        }
        Cause::Doubtful { draft, .. } => {
            format!(" Mend this, and give it in place of the picture: {}", draft.join("/"))
        }
        _ => String::new(),
    };
    format!("{cause}{advice}")
}

/// The command-line options that pick this choice.
fn as_options(Choice { label, hints }: &Choice) -> String {
    let fields = hints.as_object().into_iter().flatten();
    // The option to name is the hint that this choice added, which is the last field of `hints` or of its last object.
    let last =
        fields.map(|field| field.1.as_object().and_then(|part| part.iter().next_back()).unwrap_or(field)).next_back();
    match last.map(|(name, value)| (name.as_str(), value.as_str().map_or_else(|| value.to_string(), String::from))) {
        Some(("game", name)) => format!("the game's name, {name}"),
        Some((option, value)) if label.to_lowercase().contains(&value) => format!("--{option} {value}"),
        Some((option, value)) => format!("--{option} {value} ({label})"),
        None => label.clone(),
    }
}

pub(super) fn print_notes(found: &Found) {
    for note in &found.notes {
        print_message(&format!("note: {note}"));
    }
}
