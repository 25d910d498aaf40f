//! From the params of `analyse` and `review` to the engine's requests.

use super::params::{AnalyseParams, ClockParams, ReviewParams, read};
use super::session::Options;
use super::types::Setup;
use crate::Registry;
use crate::input::{InputError, parse, unknown_name};
use crate::search::{Clock, FULL_SKILL, Limits, Request};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The params of `analyse` as they come: those of [`AnalyseParams`], and those that the registry's games declare.
#[derive(Deserialize)]
pub(crate) struct AnyAnalyseParams(Map<String, Value>);

impl JsonSchema for AnyAnalyseParams {
    fn schema_name() -> Cow<'static, str> {
        AnalyseParams::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        AnalyseParams::json_schema(generator)
    }
}

impl AnyAnalyseParams {
    /// The inline `setup` if there is one, and the request.
    pub fn read(mut self, registry: &Registry, options: Options) -> Result<(Option<Setup>, Request), InputError> {
        let declared =
            || registry.games().iter().flat_map(|game| game.game_type.analyse_params()).map(|field| field.name);
        let game_params: Map<_, _> = declared().filter_map(|name| self.0.shift_remove_entry(name)).collect();
        let mut params: AnalyseParams = read(&self.0.into()).map_err(|error| {
            // Serde's list of known fields lacks the games' own.
            let schema = schemars::schema_for!(AnalyseParams).to_value();
            let own = schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            let known: Vec<&str> = own.chain(declared().map(|name| -> &str { name })).collect();
            match error.field.split(['.', '[']).next().is_some_and(|name| known.contains(&name)) {
                true => error,
                false => InputError { message: unknown_name("field", &error.field, &known), ..error },
            }
        })?;
        let game_params = Value::Object(game_params);
        parse::<BTreeMap<String, Map<String, Value>>>(&game_params, "")?;
        let game_params = game_params.as_object().cloned().unwrap_or_default();
        Ok((params.setup.take(), Request { game_params, ..params.request(options)? }))
    }
}

impl AnalyseParams {
    /// The request, with `options` for the params that are left out.
    pub fn request(self, options: Options) -> Result<Request, InputError> {
        let clock = |clock: ClockParams| Clock {
            remaining: Duration::from_millis(clock.remaining_ms),
            increment: Duration::from_millis(clock.increment_ms.unwrap_or(0)),
            moves_to_go: clock.moves_to_go,
            overhead: Duration::from_millis(options.move_overhead_ms),
        };
        let (time, clock) = (self.time_ms.map(Duration::from_millis), self.clock.map(clock));
        let mut limits = Limits { depth: self.depth, nodes: self.nodes, time, clock };
        limits.check()?;
        let infinite = self.infinite.unwrap_or(false);
        match (infinite, limits == Limits::default()) {
            (true, false) => {
                let message = "an infinite search takes no limit; leave out depth, timeMs, nodes and clock";
                return Err(InputError::param("infinite", message));
            }
            (false, true) => limits.time = Some(DEFAULT_TIME),
            _ => {}
        }
        Ok(Request {
            limits,
            infinite,
            algorithm: self.algorithm.unwrap_or(options.algorithm),
            multi_pv: self.multi_pv.unwrap_or(options.multi_pv),
            search_moves: self.search_moves.into_iter().flatten().map(|text| text.0).collect(),
            ownership: self.ownership.unwrap_or(false),
            // An infinite search is for show, and not for an opponent's move.
            skill: self.skill.unwrap_or(if infinite { FULL_SKILL } else { options.skill }),
            seed: self.seed.unwrap_or(options.seed),
            player: self.player,
            game_params: Map::new(),
            threads: options.threads,
            sends_info: self.info.unwrap_or(options.info),
            info_interval: Duration::from_millis(options.info_interval_ms),
        })
    }
}

impl ReviewParams {
    /// The inline `setup` if there is one, and the request.
    pub fn read(self, options: Options) -> Result<(Option<Setup>, Request), InputError> {
        let Self { setup, depth, time_ms, nodes, clock, algorithm, seed } = self;
        let (multi_pv, skill) = (Some(1), Some(FULL_SKILL));
        let params =
            AnalyseParams { depth, time_ms, nodes, clock, algorithm, seed, multi_pv, skill, ..Default::default() };
        Ok((setup, params.request(options)?))
    }
}
