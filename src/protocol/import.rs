//! The method `import`.

use super::error::{AMBIGUOUS, INVALID_POSITION};
use super::{Call, RpcError, limits};
use crate::import::{self, Boards, Cause, Found, Hints, Items, Numbering, Problem, Setup};
use crate::input::{InputError, excerpt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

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
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct ImportResult {
    /// One or more, in order. Each has its rules and its board spelled out.
    setups: Vec<Setup>,
    /// Sentences for the user, on what was inferred or passed over.
    notes: Vec<String>,
}

pub(super) fn import(call: &Call, params: ImportParams) -> Result<ImportResult, RpcError> {
    let ImportParams { text, image, game, rules, position, boards, numbering } = params;
    let hints = Hints { game, rules, position: position.unwrap_or_default(), boards, numbering, ..Hints::default() };
    let registry = call.session.engine.registry();
    let all = match (text, image) {
        (Some(text), None) => {
            let items = Items::new(text.as_bytes(), &registry, &hints).map_err(refusal("text"))?;
            let first = items.take(limits::IMPORTED_SETUPS + 1);
            first.collect::<Result<Vec<_>, _>>().map_err(refusal("text"))?
        }
        (None, Some(image)) => {
            let bytes = data_encoding::BASE64_MIME.decode(image.as_bytes());
            let bytes = bytes.map_err(|error| InputError::param("image", format!("this is not base64: {error}")))?;
            vec![import::picture(&bytes, &registry, &hints).map_err(refusal("image"))?]
        }
        _ => return Err(InputError::param("params", "give either `text` or `image`").into()),
    };
    if all.len() > limits::IMPORTED_SETUPS {
        return Err(limits::too_many_setups());
    }
    let mut notes: Vec<String> = vec![];
    for Found { notes: own, labels, .. } in &all {
        let names = excerpt(&labels.keys().cloned().collect::<Vec<_>>().join(", "), 200);
        let dropped = (!labels.is_empty()).then(|| format!("These fields are no part of a Setup: {names}."));
        for note in own.iter().cloned().chain(dropped) {
            notes.extend((!notes.contains(&note)).then_some(note));
        }
    }
    Ok(ImportResult { setups: all.iter().map(Found::setup).collect(), notes })
}

/// Turns a problem with the param `field` into an error.
fn refusal(field: &'static str) -> impl Fn(Problem) -> RpcError {
    move |problem| {
        let message = problem.to_string();
        let (code, data) = match *problem.cause {
            Cause::Invalid(error) => return RpcError { message, ..error.into() },
            Cause::Unreadable(_) => (INVALID_POSITION, json!({"field": field})),
            Cause::Doubtful { draft, .. } => (INVALID_POSITION, json!({"field": field, "draft": draft})),
            Cause::Ambiguous { choices, .. } => (AMBIGUOUS, json!({"choices": choices})),
        };
        RpcError { code, message, data: Some(data) }
    }
}
