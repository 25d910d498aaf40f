//! Rectangle's entry in the registry.

mod text;

use super::{ALGORITHMS, Insights, Layout, Rules, Thresholds};
use crate::games::entry::{Benchmarks, Boards, Drawing, Field, GameType, SchemaFn, View, Workload};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

pub(crate) struct Entry;

impl GameType for Entry {
    fn name(&self) -> &str {
        "rectangle"
    }

    fn title(&self) -> &str {
        "Rectangle"
    }

    fn algorithms(&self) -> Option<&'static [&'static str]> {
        Some(ALGORITHMS)
    }

    fn setup_schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 2] {
        [generator.subschema_for::<Rules>(), generator.subschema_for::<Layout>()]
    }

    fn analyse_params(&self) -> &'static [Field] {
        &[Field {
            name: "chaser",
            description: "For Rectangle: the thresholds of chaser detection.",
            schema: SchemaGenerator::subschema_for::<Thresholds>,
        }]
    }

    fn insights_schema(&self) -> Option<SchemaFn> {
        Some(SchemaGenerator::subschema_for::<Insights>)
    }

    fn size_rule(&self) -> Option<&'static str> {
        Some("size")
    }

    fn draw(&self, view: &View) -> Drawing {
        text::draw(view)
    }

    fn explain(&self, insights: &Value) -> Vec<String> {
        text::explain(insights)
    }

    /// Games differ by the engines' seeds alone.
    fn opening_moves(&self) -> u32 {
        0
    }

    fn benchmarks(&self) -> Benchmarks {
        let speed = vec![Workload { boards: Boards::after(0), nodes: 20_000, depth: 10, playouts: 20_000 }];
        Benchmarks { speed, ..Benchmarks::default() }
    }
}
