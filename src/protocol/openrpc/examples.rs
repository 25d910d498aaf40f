//! Example calls. The tests run them in the order of the file, and check them against the schemas.

use super::type_name;
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct Example {
    method: String,
    name: String,
    params: Map<String, Value>,
    /// Holds `result` if the example has one, which may be null.
    #[serde(flatten)]
    answer: Map<String, Value>,
}

pub(super) struct Examples(Vec<Example>);

impl Examples {
    pub fn load() -> Self {
        Self(serde_json::from_str(include_str!("examples.json")).expect("the examples are well formed"))
    }

    fn of<'a>(&'a self, method: &'a str) -> impl Iterator<Item = &'a Example> {
        self.0.iter().filter(move |example| example.method == method)
    }

    /// A method's examples, as OpenRPC writes them.
    pub fn pairings(&self, method: &str) -> Value {
        let named = |(name, value): (&String, &Value)| json!({"name": name, "value": value});
        let pairing = |example: &Example| {
            let params: Value = example.params.iter().map(named).collect();
            let mut pairing = json!({"name": example.name, "params": params});
            if let Some(result) = example.answer.get_key_value("result") {
                pairing["result"] = named(result);
            }
            pairing
        };
        self.of(method).map(pairing).collect()
    }

    /// Gives each type that has no example of its own the first value that it takes in a method's examples.
    pub fn illustrate(&self, method: &str, params: &Value, result: Option<&Value>, types: &mut Map<String, Value>) {
        for example in self.of(method) {
            lend(&example.params.clone().into(), params, types);
            if let Some((value, schema)) = example.answer.get("result").zip(result) {
                lend(value, schema, types);
            }
        }
    }
}

fn lend(value: &Value, schema: &Value, types: &mut Map<String, Value>) {
    if value.is_null() {
        return;
    }
    if let Some(Value::Object(named)) = type_name(schema).and_then(|name| types.get_mut(name)) {
        named.entry("examples").or_insert_with(|| json!([value]));
        return lend(value, &named.clone().into(), types);
    }
    for branch in ["allOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
        lend(value, branch, types);
    }
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| lend(field, &schema["properties"][name], types))
        }
        Value::Array(items) => items.iter().for_each(|item| lend(item, &schema["items"], types)),
        _ => {}
    }
}
