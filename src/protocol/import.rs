//! The method `import`.

use super::error::{AMBIGUOUS, INVALID_POSITION};
use super::{Call, RpcError, limits};
use crate::import::{self, Boards, Cause, Found, Hints, Items, Numbering, Problem, Setup};
use crate::input::{InputError, excerpt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

/// Each reading that is tried has its own copies of the hints.
const HINT_COPIES: usize = 16;

/// What to read, which is either `text` or `image`, and what is known about it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImportParams {
    /// Setups, States, positions or game records as JSON; the rows of boards; or a list of moves.
    text: Option<String>,
    /// A screenshot of Filler: a PNG or JPEG, in base64.
    image: Option<String>,
    /// The game.
    game: Option<String>,
    /// Rules, which are laid over any that are read. `{}` stands for the game's defaults.
    rules: Option<Map<String, Value>>,
    /// Fields of the position, such as `turn` or `layout`, which are laid over any that are read.
    position: Option<Map<String, Value>>,
    /// Whether groups of rows are one board or many.
    boards: Option<Boards>,
    /// Which edge of a board holds numbers and not cells, where it counts up.
    numbering: Option<Numbering>,
}

/// What was read.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct ImportResult {
    /// One or more, in order. Each has its rules and its board spelled out.
    // They are held as text, since many parsed records could take a hundred times the memory.
    #[schemars(with = "Vec<Setup>")]
    setups: Vec<Box<RawValue>>,
    /// Sentences for the user, on what was inferred or passed over.
    notes: Vec<String>,
    /// The length of the Setups.
    #[serde(skip)]
    bytes: usize,
}

pub(super) fn import(call: &Call, params: ImportParams) -> Result<ImportResult, RpcError> {
    let ImportParams { text, image, game, rules, position, boards, numbering } = params;
    if rules.is_some() || position.is_some() {
        let given = serde_json::to_string(&(&rules, &position)).expect("JSON can be written");
        limits::check_size(&given, HINT_COPIES)?;
    }
    let hints = Hints { game, rules, position: position.unwrap_or_default(), boards, numbering, ..Hints::default() };
    let (registry, mut result) = (call.session.engine.registry(), ImportResult::default());
    match (text, image) {
        (Some(text), None) => {
            result.add_all(Items::new(text.as_bytes(), &registry, &hints).map_err(refusal("text"))?)?;
        }
        (None, Some(image)) => {
            let bytes = data_encoding::BASE64_MIME.decode(image.as_bytes());
            let bytes = bytes.map_err(|error| InputError::param("image", format!("this is not base64: {error}")))?;
            result.add(&import::picture(&bytes, &registry, &hints).map_err(refusal("image"))?)?;
        }
        _ => return Err(InputError::param("params", "give either `text` or `image`").into()),
    }
    Ok(result)
}

impl ImportResult {
    /// A torn line is only noted, unless there is nothing else.
    fn add_all(&mut self, items: Items) -> Result<(), RpcError> {
        let mut first_torn = None;
        for (count, item) in items.enumerate() {
            match item {
                _ if count == limits::IMPORTED_SETUPS => return Err(limits::too_many_setups()),
                Ok(found) => self.add(&found)?,
                Err(problem) if problem.is_torn_line() => {
                    self.note(format!("The game on {} is cut off, and was passed over.", problem.place));
                    first_torn.get_or_insert(problem);
                }
                Err(problem) => return Err(refusal("text")(problem)),
            }
        }
        first_torn.filter(|_| self.setups.is_empty()).map_or(Ok(()), |problem| Err(refusal("text")(problem)))
    }

    fn add(&mut self, found: &Found) -> Result<(), RpcError> {
        let setup = to_raw_value(&found.setup()).expect("JSON can be written");
        self.bytes += setup.get().len();
        if self.bytes > limits::IMPORTED_BYTES {
            return Err(limits::imported_too_much());
        }
        self.setups.push(setup);
        found.notes.iter().for_each(|note| self.note(note.clone()));
        if !found.labels.is_empty() {
            let names = excerpt(&found.labels.keys().cloned().collect::<Vec<_>>().join(", "), 200);
            self.note(format!("These fields are no part of a Setup: {names}."));
        }
        Ok(())
    }

    fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }
}

/// Turns a problem with the param `field` into an error.
fn refusal(field: &'static str) -> impl Fn(Problem) -> RpcError {
    move |problem| {
        let message = problem.to_string();
        let (code, data) = match *problem.cause {
            Cause::Invalid(error) => return RpcError { message, ..error.into() },
            Cause::NoRoom(error) => return limits::no_room(error).into(),
            Cause::Unreadable(_) | Cause::TornLine => (INVALID_POSITION, json!({"field": field})),
            Cause::Doubtful { draft, .. } => (INVALID_POSITION, json!({"field": field, "draft": draft})),
            Cause::Ambiguous { choices, .. } => (AMBIGUOUS, json!({"choices": choices})),
        };
        RpcError { code, message, data: Some(data) }
    }
}
