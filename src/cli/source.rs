//! The positions in a user's file, and the options that say how to read them.

use super::game_args::GameArgs;
use super::terminal::printable;
use super::user_file::{self, unreadable};
use crate::Registry;
use crate::games::entry::GameType;
use crate::import::{self, Boards, Cause, Choice, Found, Hints, Items, Numbering, Place, Problem};
use crate::transport::text::decoded;
use image::ImageFormat;
use serde_json::json;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

/// Room for a tablet's screenshot as a PNG.
const LARGEST_PICTURE: u64 = 32 << 20;

/// Its `game` is empty if none is named.
#[derive(clap::Args)]
pub(super) struct SourceArgs {
    #[command(flatten)]
    pub game: GameArgs,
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

/// Stands in for a game that the file is to name.
struct Unnamed;

impl GameType for Unnamed {
    fn name(&self) -> &str {
        ""
    }
}

impl SourceArgs {
    pub fn hints(&self, registry: &Registry) -> Result<Hints, crate::Error> {
        let name = Some(self.game.game.clone()).filter(|name| !name.is_empty());
        let entry = name.as_deref().map(|name| registry.game(name)).transpose()?;
        let game = entry.map_or(&Unnamed as &dyn GameType, |entry| &*entry.game_type);
        let mut position = self.game.start(game, 0);
        // With no seed given, a file may have a board of its own.
        let takes_seed = position.shift_remove("seed").is_some() || name.is_none();
        position.extend(self.seed.filter(|_| takes_seed).map(|seed| ("seed".into(), json!(seed))));
        position.extend(self.turn.map(|turn| ("turn".into(), json!(turn))));
        let rules = Some(self.game.rules(game)?).filter(|rules| !rules.is_empty());
        let (boards, numbering) = (self.boards, self.numbering);
        Ok(Hints { takes_defaults: name.is_some(), game: name, rules, position, boards, numbering })
    }
}

/// Each error names the file and the place in it.
pub(super) type Positions<'a> = Box<dyn Iterator<Item = Result<Found, String>> + 'a>;

/// The positions in a text or a picture. There is at least one item.
pub(super) fn open<'a>(path: &'a Path, registry: &'a Registry, hints: &'a Hints) -> Result<Positions<'a>, String> {
    let mut file = io::BufReader::new(user_file::open(path)?);
    let explain = move |Problem { place, cause }| format!("{}: {}", place_in(path, place), with_advice(&cause));
    if !is_picture(file.fill_buf().map_err(|error| unreadable(path, error))?) {
        return Ok(Box::new(
            Items::new(decoded(file), registry, hints).map_err(explain)?.map(move |item| item.map_err(explain)),
        ));
    }
    let mut bytes = vec![];
    if file.take(LARGEST_PICTURE + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, error))? as u64
        > LARGEST_PICTURE
    {
        return Err(unreadable(path, "the picture is larger than 32 MiB"));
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

/// The marks of some formats are letters that a text may start with. HEIC has `ftyp` in its first box.
fn is_picture(head: &[u8]) -> bool {
    let format = image::guess_format(head).ok().filter(|format| ![ImageFormat::Pnm, ImageFormat::Bmp].contains(format));
    format.is_some() || head.get(4..8) == Some(b"ftyp")
}

/// The file's name and the place in it.
pub(super) fn place_in(path: &Path, place: Place) -> String {
    user_file::name(path) + &if place == Place::default() { String::new() } else { format!(", {place}") }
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

/// The options that give an answer.
fn as_options(Choice { label, hints }: &Choice) -> String {
    let fields = hints.as_object().into_iter().flatten();
    // What the choice adds to a part comes last in it.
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
        let _ = writeln!(io::stderr(), "note: {}", printable(note));
    }
}
