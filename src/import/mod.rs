//! The one reader of positions as people hold them: JSON, other programs' records, tables, typed boards, lists of moves
//! and screenshots. Where input can be read in several ways, each is tried, and if more than one holds, the user is asked.

mod board;
mod draft;
mod hints;
mod json;
mod lines;
mod matrix;
mod move_list;
mod objects;
mod plain;
mod problem;
mod setup;
mod table;
mod vocabulary;

pub(crate) use hints::{Boards, Hints, Numbering};
pub(crate) use json::RECORD_VERSION;
pub(crate) use problem::{Cause, Choice, Place, Problem};
pub(crate) use setup::{MoveText, Setup};

use crate::games::entry::PictureError;
use crate::input::check_room;
use crate::{Position, Registry};
use draft::{Draft, Form};
use objects::Start;
use serde_json::{Map, Value};
use std::io::BufRead;

/// The most that one game, or a file that is not JSON, may take: as much as a message of the protocol.
const LARGEST_ITEM: usize = 8 << 20;
/// How many more copies of such a file there are at most, while it is cleaned.
const TEXT_COPIES: usize = 4;

/// One position or game that was read.
pub(crate) struct Found {
    pub place: Place,
    pub position: Position,
    /// How the game went, or null.
    pub record: Value,
    /// The fields beside the Setup's own.
    pub labels: Map<String, Value>,
    /// Sentences on what was inferred or passed over.
    pub notes: Vec<String>,
}

impl Found {
    /// A Setup with its rules and its board spelled out.
    pub fn setup(&self) -> Setup {
        let start = self.position.start().current().describe();
        Setup {
            game: self.position.game().into(),
            rules: start.rules,
            position: start.position,
            moves: self.position.moves().iter().cloned().map(MoveText).collect(),
            record: self.record.clone(),
        }
    }
}

/// The positions in a text, in order. JSON is read one object at a time, so it can be of any length, and a bad one
/// costs only itself.
pub(crate) struct Items<'a> {
    positions: Positions<'a>,
    /// Notes on the whole text, which go with the first position.
    notes: Vec<String>,
    is_empty: bool,
}

type Positions<'a> = Box<dyn Iterator<Item = Result<Found, Problem>> + 'a>;

impl<'a> Items<'a> {
    /// `source` is UTF-8.
    pub fn new(source: impl BufRead + 'a, registry: &'a Registry, hints: &'a Hints) -> Result<Self, Problem> {
        let (games, mut notes) = (hints.games(registry)?, vec![]);
        let positions = match objects::start(source, &mut notes)? {
            Start::Json(objects) => Box::new(objects.map(|object| {
                let (place, object) = object?;
                json::read(object, place, registry, hints)
            })),
            Start::Plain(text) => {
                check_room(TEXT_COPIES * text.len()).map_err(Cause::NoRoom)?;
                let text = lines::with_plain_ends(text);
                match table::Header::find(&text, &games) {
                    Some(header) => table::positions(text, header, registry, hints, &mut notes)?,
                    None => plain::positions(text, registry, hints, &mut notes)?,
                }
            }
        };
        Ok(Self { positions, notes, is_empty: true })
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Found, Problem>;

    /// There is always a first item, which is an error if the text holds nothing.
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.positions.next();
        let nothing = || Err(Problem::unreadable("there is no board or game in it"));
        let mut item = item.or(std::mem::take(&mut self.is_empty).then(nothing))?;
        item.iter_mut().for_each(|found| found.notes.append(&mut self.notes));
        Some(item)
    }
}

/// The position in a screenshot.
pub(crate) fn picture(bytes: &[u8], registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
    let read = |game: &crate::engine::registry::GameEntry| game.game_type.reader().picture(bytes);
    let Some((game, result)) = hints.games(registry)?.into_iter().find_map(|game| Some((game, read(game)?))) else {
        return Err(Problem::unreadable("this game cannot be read from a picture"));
    };
    let (mut setup, note) = result.map_err(|PictureError { message, draft }| match draft {
        Some(draft) => Problem::from(Cause::Doubtful { message, draft }),
        None => Problem::unreadable(message),
    })?;
    setup["game"] = game.name.as_str().into();
    let found = Draft::new(Form::Setup, setup, Place::default()).complete(registry, hints)?;
    Ok(Found { notes: vec![note.into()], ..found })
}
