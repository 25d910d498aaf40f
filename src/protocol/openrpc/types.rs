//! The named JSON Schemas: the wire types, joined to what each game puts in them.

use super::TYPES_PATH;
use crate::Registry;
use crate::protocol::error::{ILLEGAL_MOVE, RpcError};
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

/// The two directions differ: a field that may be null can be left out of a request, but is always in an answer.
pub(super) struct Types {
    inputs: SchemaGenerator,
    outputs: SchemaGenerator,
}

impl Types {
    pub fn new() -> Self {
        // Strict validators refuse formats such as `uint32`.
        let mut formats = RestrictFormats::default();
        formats.infer_from_meta_schema = false;
        let mut settings = SchemaSettings::draft07().with_transform(formats);
        settings.definitions_path = TYPES_PATH.trim_end_matches('/').into();
        Self { inputs: settings.clone().into_generator(), outputs: settings.for_serialize().into_generator() }
    }

    /// Adds a type that clients send, and refers to it.
    pub fn input(&mut self, schema: fn(&mut SchemaGenerator) -> Schema) -> Value {
        schema(&mut self.inputs).into()
    }

    /// Adds a type that the daemon sends, and refers to it.
    pub fn output(&mut self, schema: fn(&mut SchemaGenerator) -> Schema) -> Value {
        schema(&mut self.outputs).into()
    }

    /// Every type, by name.
    pub fn finish(mut self, registry: &Registry) -> Map<String, Value> {
        self.add_error();
        self.add_game_fields(registry);
        self.choose_by_game(registry);
        self.open_growing_enums();
        let mut types = self.inputs.take_definitions(true);
        types.values_mut().for_each(accept_null_for_optional_fields);
        // A type that goes both ways, such as Setup, keeps the looser form in which clients send it.
        for (name, schema) in self.outputs.take_definitions(true) {
            types.entry(name).or_insert(schema);
        }
        types.sort_keys();
        types
    }

    /// No method's params or result leads to it, so no example call illustrates it either.
    fn add_error(&mut self) {
        self.output(SchemaGenerator::subschema_for::<RpcError>);
        let data = json!({"index": 1, "move": "e6"});
        let example = json!({"code": ILLEGAL_MOVE, "message": "illegal move \"e6\" at index 1", "data": data});
        self.outputs.definitions_mut()["RpcError"]["examples"] = json!([example]);
    }

    /// A client that is generated from a closed enum would fail on the first value that a later release adds.
    fn open_growing_enums(&mut self) {
        for name in ["Reason", "Verdict"] {
            let schema = &mut self.outputs.definitions_mut()[name];
            let known = json!({"type": "string", "enum": schema["enum"]});
            *schema = json!({"description": schema["description"], "anyOf": [known, {"type": "string"}]});
        }
    }

    /// Adds the params and fields that the games declare. The wire types carry them as plain JSON.
    fn add_game_fields(&mut self, registry: &Registry) {
        let mut insights = vec![];
        for game in registry.games().iter().map(|game| &game.game_type) {
            for param in game.analyse_params() {
                let schema = json!({"description": param.description, "allOf": [self.input(param.schema)]});
                self.inputs.definitions_mut()["AnalyseParams"]["properties"][param.name] = schema;
            }
            for field in game.state_fields() {
                let mut schema = self.output(field.schema);
                schema["description"] = field.description.into();
                self.outputs.definitions_mut()["State"]["properties"][field.name] = schema;
            }
            insights.extend(game.insights_schema().map(|schema| self.output(schema)));
        }
        let combinator = match insights.len() {
            0 => return,
            1 => "allOf",
            _ => "anyOf",
        };
        for name in ["Analysis", "Info"] {
            let field = &mut self.outputs.definitions_mut()[name]["properties"]["insights"];
            *field = json!({"description": field["description"], combinator: insights});
        }
    }

    /// Makes `game` decide the schemas of `rules` and `position`. Code generators pass over a chain of `if` and
    /// `else`, where a union of the games would multiply their types.
    fn choose_by_game(&mut self, registry: &Registry) {
        let mut chain = Map::new();
        for game in registry.games().iter().rev() {
            let [rules, position] = game.game_type.setup_schemas(&mut self.inputs).map(|schema| or_null(schema.into()));
            let rest = std::mem::take(&mut chain);
            chain.insert("if".into(), json!({"properties": {"game": {"const": game.name}}}));
            chain.insert("then".into(), json!({"properties": {"rules": rules, "position": position}}));
            chain.extend((!rest.is_empty()).then(|| ("else".into(), rest.into())));
        }
        for (key, link) in chain {
            self.inputs.definitions_mut()["Setup"][&key] = link.clone();
            self.outputs.definitions_mut()["State"][&key] = link;
        }
    }
}

fn or_null(schema: Value) -> Value {
    json!({"anyOf": [schema, {"type": "null"}]})
}

/// The daemon reads null as a missing field, also where the Rust type is not an `Option`.
fn accept_null_for_optional_fields(object: &mut Value) {
    let required = object["required"].as_array().cloned().unwrap_or_default();
    let fields = object.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    for (_, field) in fields.filter(|(name, _)| !required.contains(&name.as_str().into())) {
        let Some(field) = field.as_object_mut() else { continue };
        if let Some(kind @ Value::String(_)) = field.get_mut("type") {
            *kind = json!([kind, "null"]);
        } else if let Some(mut reference) = field.shift_remove("allOf") {
            field.insert("anyOf".into(), or_null(reference[0].take())["anyOf"].take());
        }
    }
}
