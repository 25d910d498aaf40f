//! The method table. Dispatch and the OpenRPC document are both made from it, so they cannot differ.

use super::error::{AMBIGUOUS, HOST_FAILED, ILLEGAL_MOVE, INVALID_POSITION, NO_POSITION, PAST_LIMIT};
use super::import::{self, ImportParams, ImportResult};
use super::learn::{self, LearnParams, LearnResult, Learning, RegisterGameParams};
use super::params::*;
use super::results::{Analysis, Review};
use super::types::{GameInfo, Info, InitializeResult, PerftResult, Reviewed, Setup, State, StopResult};
use super::{AnyAnalyseParams, Options};
use super::{handlers, register, search_handlers};
use crate::games::LegalMoves;
use jsonrpsee::RpcModule;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

/// A method, or a notification in either direction.
pub(crate) struct Method {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub summary: &'static str,
    /// The protocol's own error codes that it can give.
    pub errors: &'static [i32],
    /// The schema of the whole params object.
    pub params: SchemaOf,
    /// None if it is meant to be sent as a notification.
    pub result: Option<SchemaOf>,
    /// Adds the method to the module that serves it.
    pub(super) register: fn(&mut RpcModule<()>),
}

impl Method {
    const fn new<P: JsonSchema>(name: &'static str, summary: &'static str) -> Self {
        let params = SchemaGenerator::subschema_for::<P>;
        Self { name, aliases: &[], summary, errors: &[], params, result: None, register: |_| () }
    }

    /// A request from the daemon to a game's host.
    pub(super) const fn of_host<P: JsonSchema, R: JsonSchema>(name: &'static str, summary: &'static str) -> Self {
        Self { result: Some(SchemaGenerator::subschema_for::<R>), ..Self::new::<P>(name, summary) }
    }

    const fn errors(self, errors: &'static [i32]) -> Self {
        Self { errors, ..self }
    }

    const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn notification(self) -> Self {
        Self { result: None, ..self }
    }
}

/// The compiler checks the declared types against the handler's.
macro_rules! method {
    ($name:literal($params:ty) -> $result:ty, $kind:ident $handler:path, $summary:literal) => {
        Method {
            result: Some(SchemaGenerator::subschema_for::<$result>),
            register: |module| register::$kind::<$params, $result>(module, $name, $handler),
            ..Method::new::<$params>($name, $summary)
        }
    };
}

const POSITION_ERRORS: &[i32] = &[NO_POSITION, ILLEGAL_MOVE, INVALID_POSITION, HOST_FAILED];
const SEARCH_ERRORS: &[i32] = &[NO_POSITION, ILLEGAL_MOVE, INVALID_POSITION, PAST_LIMIT, HOST_FAILED];

/// What a client can send.
pub(crate) const METHODS: &[Method] = &[
    method!("initialize"(InitializeParams) -> InitializeResult, sync_method handlers::initialize,
        "Describes the daemon, its games, options and limits. Calling it is optional."),
    method!("isReady"(NoParams) -> bool, sync_method handlers::is_ready,
        "Answers true at once, even during a search."),
    method!("setOptions"(SetOptionsParams) -> Options, sync_method handlers::set_options,
        "Changes options, and gives all that are in force.")
    .errors(&[PAST_LIMIT]),
    method!("setPosition"(Setup) -> State, sync_method handlers::set_position,
        "Sets the session's game, rules and position.")
    .errors(&[ILLEGAL_MOVE, INVALID_POSITION, HOST_FAILED]),
    method!("getPosition"(GetPositionParams) -> State, sync_method handlers::get_position,
        "Describes a position, whole or as one player sees it.")
    .errors(POSITION_ERRORS),
    method!("import"(ImportParams) -> ImportResult, sync_method import::import,
        "Reads Setups from text or a screenshot. The session does not change.")
    .errors(&[ILLEGAL_MOVE, INVALID_POSITION, PAST_LIMIT, HOST_FAILED, AMBIGUOUS]),
    method!("play"(PlayParams) -> State, sync_method handlers::play,
        "Plays a move in the session's position.")
    .errors(&[NO_POSITION, ILLEGAL_MOVE, HOST_FAILED]),
    method!("undo"(UndoParams) -> State, sync_method handlers::undo,
        "Takes back moves in the session's position.")
    .errors(&[NO_POSITION, HOST_FAILED]),
    method!("legalMoves"(LegalMovesParams) -> LegalMoves, sync_method handlers::legal_moves,
        "Lists the legal moves, and the ways to go on with an unfinished one.")
    .errors(POSITION_ERRORS),
    method!("analyse"(AnyAnalyseParams) -> Analysis, async_method search_handlers::analyse,
        "Searches a position, sending `info` as it goes, and answers when the search ends.")
    .errors(SEARCH_ERRORS)
    .aliases(&["analyze"]),
    method!("stop"(StopParams) -> StopResult, sync_method handlers::stop,
        "Stops one search, or all of the session's, running or queued. Each still gets its answer."),
    method!("getBestMove"(PositionParams) -> Analysis, async_method search_handlers::get_best_move,
        "Gives the session's latest analysis of a position, or runs a default one if there is none.")
    .errors(SEARCH_ERRORS),
    method!("review"(ReviewParams) -> Review, async_method search_handlers::review,
        "Judges every move of a game, sending `reviewed` for each.")
    .errors(SEARCH_ERRORS),
    method!("perft"(PerftParams) -> PerftResult, async_method search_handlers::perft,
        "Counts the sequences of moves of a given length.")
    .errors(SEARCH_ERRORS),
    method!("clearTable"(ClearTableParams) -> (), async_method search_handlers::clear_table,
        "Forgets the transposition table, the search trees and the results held in memory.")
    .errors(&[PAST_LIMIT]),
    method!("registerGame"(RegisterGameParams) -> GameInfo, sync_method handlers::register_game,
        "Adds a game for this session. The daemon then asks the client for its rules, with `rules/start` and others.")
    .errors(&[PAST_LIMIT]),
    method!("learn"(LearnParams) -> LearnResult, async_method learn::learn,
        "Learns a model of a hosted game, sending `learning` as it goes.")
    .errors(SEARCH_ERRORS),
    method!("rpc.discover"(NoParams) -> Value, sync_method handlers::discover,
        "Gives the OpenRPC document."),
    method!("$/cancelRequest"(CancelParams) -> StopResult, sync_method handlers::cancel_request,
        "Stops the search with the given id.")
    .notification(),
    method!("shutdown"(NoParams) -> (), sync_method handlers::shutdown,
        "Stops the session's searches."),
    method!("exit"(NoParams) -> (), sync_method handlers::exit,
        "Ends the session, and on stdio the process.")
    .notification(),
];

/// What the daemon sends unasked.
pub(crate) const NOTIFICATIONS: &[Method] = &[
    Method::new::<Info>("info", "The state of a running `analyse`. It never comes after the answer."),
    Method::new::<Reviewed>("reviewed", "One judged move of a running `review`."),
    Method::new::<Learning>("learning", "The state of a running `learn`, and each better model."),
];
