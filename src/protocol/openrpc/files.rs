//! The `schemas` folder: the document, and each of its types as a JSON Schema file.

use super::{document, type_name};
use crate::Registry;
use serde_json::{Value, json};

/// `openrpc.json` and each `types/NAME.json`: its path within the folder, and its JSON.
pub(crate) fn files(registry: &Registry) -> Vec<(String, Value)> {
    let (document, mut files) = (document(registry), vec![]);
    for (name, schema) in document["components"]["schemas"].as_object().into_iter().flatten() {
        let mut file = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": name});
        for (key, value) in schema.as_object().into_iter().flatten() {
            file[key] = value.clone();
        }
        refer_to_files(&mut file);
        files.push((format!("types/{name}.json"), file));
    }
    files.push(("openrpc.json".into(), document));
    files
}

fn refer_to_files(schema: &mut Value) {
    if let Some(name) = type_name(schema) {
        schema["$ref"] = format!("{name}.json").into();
    }
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(refer_to_files),
        Value::Array(items) => items.iter_mut().for_each(refer_to_files),
        _ => {}
    }
}
