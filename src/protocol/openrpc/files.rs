//! The `schemas` folder: the document, and each of its types as a JSON Schema file.

use super::{document, type_name};
use crate::Registry;
use serde_json::{Value, json};
use std::path::Path;
use std::{fs, io};

/// Writes `openrpc.json` and `types/NAME.json` in `folder`.
pub(crate) fn write_files(registry: &Registry, folder: &Path) -> io::Result<()> {
    let at = |path: &Path, error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    let write = |path: &Path, value: &Value| fs::write(path, format!("{value:#}\n")).map_err(|error| at(path, error));
    let types = folder.join("types");
    fs::create_dir_all(&types).map_err(|error| at(&types, error))?;
    let document = document(registry);
    write(&folder.join("openrpc.json"), &document)?;
    for (name, schema) in document["components"]["schemas"].as_object().into_iter().flatten() {
        let mut file = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": name});
        for (key, value) in schema.as_object().into_iter().flatten() {
            file[key] = value.clone();
        }
        refer_to_files(&mut file);
        write(&types.join(format!("{name}.json")), &file)?;
    }
    Ok(())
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
