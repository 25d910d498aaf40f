//! The OpenRPC document, made from the method table and the wire types.

mod examples;
mod files;
mod host;
mod types;

pub(crate) use files::files;

use super::error::{ERRORS, INTERNAL, INVALID_PARAMS};
use super::methods::{METHODS, Method, NOTIFICATIONS};
use crate::Registry;
use examples::Examples;
use serde_json::{Map, Value, json};
use types::Types;

/// What a reference to a named type starts with.
const TYPES_PATH: &str = "#/components/schemas/";

/// OpenRPC has no place for a method's params as one object, for aliases, or for what a server sends unasked.
/// Those are in `x-params`, `x-aliases`, `x-notifications` and `x-host-methods`.
pub(crate) fn document(registry: &Registry) -> Value {
    let mut types = Types::new();
    let mut signatures = vec![];
    for method in METHODS {
        signatures.push((method, types.input(method.params), method.result.map(|result| types.output(result))));
    }
    signatures.extend(NOTIFICATIONS.iter().map(|method| (method, types.output(method.params), None)));
    // The looser form suits both ways, since the daemon leaves out the params that it has no use for.
    for method in host::REQUESTS {
        signatures.push((method, types.input(method.params), method.result.map(|result| types.input(result))));
    }

    let mut types = types.finish(registry);
    let examples = Examples::load();
    for (method, params, result) in &signatures {
        examples.illustrate(method.name, params, result.as_ref(), &mut types);
    }
    let mut methods: Vec<_> = signatures
        .into_iter()
        .map(|(method, params, result)| describe(method, params, result, &types, &examples))
        .collect();
    let host_methods = methods.split_off(METHODS.len() + NOTIFICATIONS.len());
    let notifications = methods.split_off(METHODS.len());
    let errors: Map<_, _> =
        ERRORS.iter().map(|(code, message)| (code.to_string(), json!({"code": code, "message": message}))).collect();
    json!({
        "openrpc": "1.3.2",
        "info": {
            "title": env!("CARGO_PKG_NAME"),
            "description": env!("CARGO_PKG_DESCRIPTION"),
            "version": env!("CARGO_PKG_VERSION"),
            "license": {"name": env!("CARGO_PKG_LICENSE")},
            "x-protocol": super::VERSION,
        },
        "methods": methods,
        "x-notifications": notifications,
        "x-host-methods": host_methods,
        "components": {"schemas": types, "errors": errors},
    })
}

fn describe(
    method: &Method,
    params: Value,
    result: Option<Value>,
    types: &Map<String, Value>,
    examples: &Examples,
) -> Value {
    let object = type_name(&params).and_then(|name| types.get(name)).unwrap_or(&params);
    let mut description = json!({
        "name": method.name,
        "summary": method.summary,
        "paramStructure": "by-name",
        "params": each_param(object),
        "x-params": params,
    });
    if !method.aliases.is_empty() {
        description["x-aliases"] = json!(method.aliases);
    }
    if let Some(schema) = result {
        let codes = [INVALID_PARAMS, INTERNAL].iter().chain(method.errors);
        description["result"] = json!({"name": "result", "schema": schema});
        description["errors"] = codes.map(|code| json!({"$ref": format!("#/components/errors/{code}")})).collect();
    }
    description["examples"] = examples.pairings(method.name);
    description
}

/// OpenRPC wants the required params first.
fn each_param(object: &Value) -> Vec<Value> {
    let is_required = |name: &str| object["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let mut fields: Vec<_> = object["properties"].as_object().into_iter().flatten().collect();
    fields.sort_by_key(|(name, _)| !is_required(name));
    let describe = |(name, schema): (&String, &Value)| {
        let mut schema = schema.clone();
        let description = schema.as_object_mut().and_then(|schema| schema.shift_remove("description"));
        json!({"name": name, "description": description, "required": is_required(name), "schema": schema})
    };
    fields.into_iter().map(describe).collect()
}

/// The type that a schema refers to, if it is a reference.
fn type_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(TYPES_PATH)
}
