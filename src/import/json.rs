//! What a JSON object is: a Setup, a State, a position alone or another program's record.

use super::draft::{Draft, Form};
use super::problem::{Cause, Place, Problem};
use super::{Found, Hints};
use crate::Registry;
use crate::engine::registry::GameEntry;
use crate::input::{MAX_JSON_VALUES, Nesting, check_room, excerpt, nearest};
use serde_json::{Map, Value, json};

/// The version of the game records that `kibitzer match` writes.
pub(crate) const RECORD_VERSION: u64 = 1;
pub(super) const SETUP_FIELDS: [&str; 5] = ["game", "rules", "position", "moves", "record"];
/// What a State has beside the Setup of its position, and the fields that its game declares.
const STATE_FIELDS: [&str; 7] = ["moves", "toMove", "scores", "over", "winners", "chance", "board"];

/// How many copies of a game's JSON there are at most, while it is completed and loaded.
const COPIES: usize = 4;

type Object = Map<String, Value>;

/// Checks, before a game's JSON is parsed, that it is within the limits and the memory.
pub(super) fn check_size(size: &Nesting) -> Result<(), Problem> {
    if size.values > MAX_JSON_VALUES {
        return Err(Problem::unreadable(format!("the game has more than {MAX_JSON_VALUES} JSON values")));
    }
    check_room(COPIES * size.parsed_bytes()).map_err(|error| Cause::NoRoom(error).into())
}

pub(super) fn read(object: Object, place: Place, registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
    let refuse = |message: String| Problem::unreadable(message).at(place);
    let (form, setup, labels) = split(object, registry).map_err(refuse)?;
    if let Some(version) = setup["record"]["version"].as_u64().filter(|&version| version > RECORD_VERSION) {
        let message = format!("the record has version {version}, newer than this kibitzer's {RECORD_VERSION}");
        return Err(refuse(message + "; upgrade kibitzer"));
    }
    let draft = Draft::new(form, setup, place);
    let found = draft.complete(registry, hints)?;
    let game = registry.game(found.position.game())?;
    for (name, value) in labels.iter().filter(|_| form == Form::Setup) {
        check_label(name, value, &draft.setup, game).map_err(refuse)?;
    }
    Ok(Found { labels, ..found })
}

/// The Setup in an object, and the fields that are left.
fn split(mut object: Object, registry: &Registry) -> Result<(Form, Value, Object), String> {
    let foreign = |game: &GameEntry| Some((game.name.clone(), game.game_type.reader().foreign_record(&object)?));
    if let Some((game, setup)) = registry.games().iter().find_map(foreign) {
        let mut setup = setup?;
        setup["game"] = game.into();
        object.retain(|name, _| name != "header" && name != "moves");
        return Ok((Form::Setup, setup, object));
    }
    // A State's moves led to its position, where a Setup's follow from it.
    if object.get("toMove").is_some_and(Value::is_array) && object.contains_key("position") {
        let declared = || registry.games().iter().flat_map(|game| game.game_type.state_fields());
        object.retain(|name, _| !STATE_FIELDS.contains(&&**name) && declared().all(|field| field.name != name));
    }
    let (setup, mut rest): (Object, Object) = object.into_iter().partition(|(name, _)| SETUP_FIELDS.contains(&&**name));
    if !setup.is_empty() {
        return Ok((Form::Setup, setup.into(), rest));
    }
    let labels = rest.shift_remove_entry("id").into_iter().collect();
    Ok((Form::Position, json!({"position": rest}), labels))
}

/// Refuses a label that looks like a misspelt or misplaced part of the Setup, since passing over it would give another
/// position without a word.
fn check_label(name: &str, value: &Value, setup: &Value, game: &GameEntry) -> Result<(), String> {
    let advice = |advice: String| Err(format!("`{}` {advice}, or rename it if it is a label", excerpt(name, 60)));
    let near = nearest(name, &["rules", "position", "moves"]).filter(|&field| setup[field].is_null());
    let has_its_type = |&field: &&str| if field == "moves" { value.is_array() } else { value.is_object() };
    if let Some(field) = near.filter(|field| has_its_type(field) || field.eq_ignore_ascii_case(name)) {
        return advice(format!("is no field of a Setup; write `{field}`"));
    }
    for (part, fields) in ["rules", "position"].into_iter().zip(game.setup_fields()) {
        let is_object = setup[part].is_null() || setup[part].is_object();
        if !is_object || !setup[part][name].is_null() || !fields.iter().any(|field| field == name) {
            continue;
        }
        let mut moved = json!({"rules": setup["rules"], "position": setup["position"]});
        moved[part][name] = value.clone();
        if (part == "position" && setup[part].is_null()) || (game.load)(&moved["rules"], &moved["position"]).is_ok() {
            return advice(format!("belongs in `{part}`; move it there"));
        }
    }
    Ok(())
}
