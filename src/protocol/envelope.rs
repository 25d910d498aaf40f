//! The JSON-RPC 2.0 envelope. We read requests ourselves, because jsonrpsee has no negative or fractional ids.

use super::error::{INVALID_REQUEST, PARSE_ERROR};
use super::{RpcError, limits};
use crate::input::{Nesting, NotText, as_text, present};
use jsonrpsee::{MethodResponse, types};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A request's id, echoed exactly as the client wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Box<RawValue>")]
pub(crate) struct Id(Box<RawValue>);

impl Id {
    pub fn null() -> Self {
        Self(RawValue::NULL.to_owned())
    }

    /// The id as jsonrpsee's, if jsonrpsee would write it back exactly as the client did.
    pub(super) fn to_jsonrpsee(&self) -> Option<types::Id<'_>> {
        match self.0.get() {
            "null" => Some(types::Id::Null),
            text if text.starts_with('"') && !text.contains('\\') => {
                Some(types::Id::Str(text.trim_matches('"').into()))
            }
            text => text.parse().ok().map(types::Id::Number),
        }
    }

    /// The same text for ids that are equal, such as `3` and `3.0`.
    pub fn name(&self) -> String {
        if self.to_jsonrpsee().is_some() {
            return self.0.get().into();
        }
        match serde_json::from_str(self.0.get()) {
            Ok(Value::Number(number)) if number.is_f64() => match number.as_f64() {
                Some(float) if float.abs() < 9e18 => (float + 0.0).to_string(),
                _ => self.0.get().into(),
            },
            Ok(value) => value.to_string(),
            Err(_) => self.0.get().into(),
        }
    }
}

impl TryFrom<Box<RawValue>> for Id {
    type Error = &'static str;

    fn try_from(raw: Box<RawValue>) -> Result<Self, Self::Error> {
        match raw.get() {
            text if text.starts_with(['{', '[', 't', 'f']) => Err("an id must be a number or a string"),
            text if text.len() > limits::ID_BYTES => Err("an id may be at most 4,096 bytes"),
            _ => Ok(Self(raw)),
        }
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "The id of a request.", "type": ["number", "string", "null"], "examples": [2]})
    }
}

/// A request, or a notification if it has no id.
pub(crate) struct Request<'a> {
    pub id: Option<Id>,
    pub method: String,
    pub params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    jsonrpc: Option<&'a RawValue>,
    /// An id of null is still an id.
    #[serde(default, deserialize_with = "present")]
    id: Option<Box<RawValue>>,
    method: Option<&'a RawValue>,
    params: Option<&'a RawValue>,
}

impl<'a> Request<'a> {
    /// The error comes with the id to send it under.
    pub fn read(message: &'a RawValue) -> Result<Self, (Id, RpcError)> {
        let invalid = |id: &Option<Id>, cause: &str| {
            let example = r#"{"jsonrpc":"2.0","id":1,"method":"isReady"}"#;
            let message = format!("{cause}; a request looks like {example}");
            (id.clone().unwrap_or_else(Id::null), RpcError::new(INVALID_REQUEST, message))
        };
        if !message.get().starts_with('{') {
            return Err(invalid(&None, "expected an object"));
        }
        let fields: Fields = serde_json::from_str(message.get()).map_err(|error| invalid(&None, &cause(&error)))?;
        let id = fields.id.map(Id::try_from).transpose().map_err(|cause| invalid(&None, cause))?;
        let text = |field: Option<&RawValue>| serde_json::from_str::<String>(field?.get()).ok();
        if text(fields.jsonrpc).as_deref() != Some("2.0") {
            return Err(invalid(&id, r#""jsonrpc" must be "2.0""#));
        }
        let method = text(fields.method).ok_or_else(|| invalid(&id, r#""method" must be a string"#))?;
        Ok(Self { id, method, params: fields.params })
    }
}

/// Checks that a message is JSON. `line` is where it starts in the client's input.
pub(crate) fn read_json(bytes: &[u8], line: usize) -> Result<&RawValue, RpcError> {
    let unreadable = |message| RpcError::new(PARSE_ERROR, message);
    let text = as_text(bytes).map_err(|NotText { lines_before, cause }| {
        unreadable(format!("{cause} at line {}; send or save the text as UTF-8", line + lines_before))
    })?;
    let text = text.trim_start_matches('\u{feff}');
    let refuse = |error: serde_json::Error| {
        let (line, column) = (line + error.line().saturating_sub(1), error.column());
        let place = || format!("invalid JSON at line {line}, column {column}: {}", cause(&error));
        unreadable(text_protocol_hint(text).unwrap_or_else(place))
    };
    let message: &RawValue = serde_json::from_str(text).map_err(refuse)?;
    // Within a request, nesting is left to the params, whose error can carry the id.
    let is_nested = message.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('['));
    if is_nested && Nesting::of(message.get()).deepest > limits::NESTING {
        return Err(unreadable(format!("invalid JSON at line {line}: {}", too_deep())));
    }
    Ok(message)
}

/// Why JSON could not be read, in the protocol's terms.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    crate::input::json_cause(error).replace("recursion limit exceeded", &too_deep())
}

fn too_deep() -> String {
    format!("nested more than {} deep", limits::NESTING)
}

/// What to tell someone who types a command of UCI, UGI or GTP. One of GTP may follow its id.
fn text_protocol_hint(text: &str) -> Option<String> {
    let other = |protocol: &str| {
        let command = protocol.to_lowercase();
        Some(format!("this is kibitzer's JSON-RPC daemon. For {protocol}, run: kibitzer {command} GAME"))
    };
    let word = text.split_whitespace().take(2).find(|word| word.parse::<u64>().is_err())?;
    let method = match word.to_ascii_lowercase().as_str() {
        "ugi" | "uginewgame" | "query" | "uai" | "usi" => return other("UGI"),
        "protocol_version" | "name" | "version" | "known_command" | "list_commands" | "boardsize" | "clear_board"
        | "komi" | "genmove" | "showboard" | "time_settings" => return other("GTP"),
        word if word.starts_with("gogui-") || word.starts_with("hexgui-") => return other("GTP"),
        "uci" | "help" => "initialize",
        "isready" => "isReady",
        "setoption" => "setOptions",
        "position" => "setPosition",
        "ucinewgame" => "clearTable",
        "go" => "analyse",
        "stop" => "stop",
        "quit" | "exit" => "exit",
        _ => return None,
    };
    Some(format!(
        "kibitzer speaks JSON-RPC, not UCI. Send {{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"{method}\"}}, \
         or run kibitzer ugi GAME for UGI, which is like UCI"
    ))
}

/// The response for a request that reaches no method.
pub(crate) fn error_response(id: &Id, error: RpcError) -> MethodResponse {
    MethodResponse::error(id.to_jsonrpsee().unwrap_or(types::Id::Null), error)
}

/// A response as it is sent. An id that jsonrpsee cannot hold went through it as null, and is put back here.
pub(crate) fn response_text(id: &Id, response: MethodResponse) -> String {
    let text = String::from(Box::<str>::from(response.into_json()));
    match id.to_jsonrpsee() {
        Some(_) => text,
        None => text.replacen(r#""id":null"#, &format!(r#""id":{}"#, id.0.get()), 1),
    }
}

/// The response, as it is sent, for a message whose id is not known.
pub(crate) fn refusal(error: RpcError) -> String {
    response_text(&Id::null(), error_response(&Id::null(), error))
}

pub(super) fn notification(method: &str, params: &impl Serialize) -> String {
    let params = serde_json::to_string(params).expect("wire types have only string keys");
    format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#)
}
