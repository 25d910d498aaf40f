//! Positions, results and notifications, as they go on the wire.

use super::Options;
use super::envelope::Id;
use super::results::{Analysis, Judgement};
use crate::Position;
use crate::engine::Error;
use crate::engine::registry::GameEntry;
use crate::games::{Chance, Player};
use crate::hosted::Seen;
use crate::input::{InputError, within};
use crate::search::Perft;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

pub(crate) use crate::import::{MoveText, Setup};

/// A position, and how the game stands in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    /// The name of the game.
    pub game: String,
    /// The rules, with every default filled in. A hosted game has the Setup's, or null.
    #[schemars(with = "Option<Map<String, Value>>")]
    pub rules: Value,
    /// The current position. With `game` and `rules` it is a Setup. Only in a hosted game can it be other than an object.
    pub position: Value,
    /// The moves played since the Setup's position.
    pub moves: Vec<String>,
    /// The players to move: all of them in a simultaneous game, and nobody once the game is over or while chance is due.
    pub to_move: Vec<Player>,
    /// Each player's cells owned, largest group or cells claimed. A hosted game has its host's scores, or none.
    pub scores: Vec<Number>,
    /// Whether the game has ended.
    pub over: bool,
    /// Who has won, or everyone who shares a draw. Empty until the game is over.
    pub winners: Vec<Player>,
    /// In a hosted game, while a chance event is due: the ways that it can go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chance: Vec<Chance>,
    /// In a hosted game: rows of text that draw the position, if its host gives them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// In a hosted game: how many play, if its rules make that other than the game's usual number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
    /// True in a hosted game that ends in plain points. A `margin` is then the player's own points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_points: bool,
    /// What the game adds, such as Strands' `groups`.
    #[serde(flatten)]
    pub extras: Map<String, Value>,
}

impl From<&Position> for State {
    fn from(game: &Position) -> Self {
        let shown = game.current().describe();
        let scores = if shown.has_scores { shown.written_scores() } else { vec![] };
        let usual = game.current().hosted().map(|hosted| hosted.description.players);
        let players = Some(shown.scores.len()).filter(|&players| usual.is_some_and(|usual| usual != players));
        let for_points = game.current().is_for_points();
        let crate::Description { rules, position, to_move, winners, chance, board, extras, .. } = shown;
        let (game, moves, over) = (game.game().into(), game.moves().into(), game.current().is_over());
        Self {
            game,
            rules,
            position,
            moves,
            to_move,
            scores,
            over,
            winners,
            chance,
            board,
            players,
            for_points,
            extras,
        }
    }
}

impl State {
    /// The same with nothing that the player cannot see.
    pub(super) fn seen_by(game: &Position, player: Player) -> Result<Self, Error> {
        let players = game.current().describe().scores.len();
        within(player.index(), 0..=players - 1, "player", InputError::param)?;
        let Some(Seen { position, scores, board }) = game.current().seen_by(player)? else { return Ok(game.into()) };
        Ok(Self { position, scores, board, moves: game.moves_seen_by(player)?, chance: vec![], ..game.into() })
    }
}

/// What the daemon is and what it offers.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct InitializeResult {
    /// The daemon's name.
    pub name: &'static str,
    /// The daemon's release.
    pub version: &'static str,
    /// The version of the protocol.
    pub protocol: u32,
    /// The games that it plays.
    pub games: Vec<GameInfo>,
    /// The options in force.
    pub options: Options,
    /// How much a client may ask for.
    pub limits: DaemonLimits,
}

/// A game that the daemon plays.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct GameInfo {
    /// The name to give as `game`.
    pub name: String,
    /// What `algorithm` may be for this game.
    pub algorithms: &'static [&'static str],
    /// True if another program supplies its rules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hosted: bool,
    /// For a hosted game: how many play, unless a rule says otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
    /// True if players cannot see all of a position. `getPosition` with a `player` gives what one does see.
    #[serde(default, rename = "hiddenHands", skip_serializing_if = "std::ops::Not::not")]
    pub hidden_hands: bool,
    /// True if it has a model that was learned before its rules were last edited. That is used all the same.
    #[serde(default, rename = "modelIsStale", skip_serializing_if = "std::ops::Not::not")]
    pub model_is_stale: bool,
}

impl From<&GameEntry> for GameInfo {
    fn from(game: &GameEntry) -> Self {
        let players = game.hosted.as_ref().map(|game| game.description.players);
        let model_is_stale =
            game.hosted.iter().any(|game| game.models.iter().any(|model| model.identity.edition != game.edition));
        Self {
            name: game.name.clone(),
            algorithms: game.algorithms,
            hosted: players.is_some(),
            players,
            hidden_hands: game.hosted.iter().any(|game| game.description.has_hidden_hands()),
            model_is_stale,
        }
    }
}

/// How much a client may ask for.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DaemonLimits {
    /// The longest message, in bytes.
    pub message_bytes: usize,
    /// The most calls in a batch.
    pub batch_calls: usize,
    /// The most searches in a session's queue. Further requests wait for room.
    pub queued_searches: usize,
    /// The most that `threads` may be.
    pub max_threads: usize,
    /// The most that `hashMb` may be.
    pub max_hash_mb: usize,
    /// The most that `multiPv` may be.
    pub max_multi_pv: usize,
}

/// What a `stop` did.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct StopResult {
    /// How many searches it stopped. Each still gets its answer.
    pub stopped: usize,
}

/// A count of move sequences.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct PerftResult {
    /// How many sequences of `depth` moves there are.
    pub nodes: u64,
    /// True if the count was stopped, and so is too low.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
}

impl From<Perft> for PerftResult {
    fn from(Perft { nodes, stopped }: Perft) -> Self {
        Self { nodes, stopped }
    }
}

/// The state of a running analysis.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Info")]
pub(crate) struct Info<'a> {
    /// The id of the `analyse` request.
    pub id: &'a Id,
    #[serde(flatten)]
    pub analysis: Analysis,
}

/// One judged move of a running review.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Reviewed")]
pub(crate) struct Reviewed<'a> {
    /// The id of the `review` request.
    pub id: &'a Id,
    /// How many moves the game has.
    pub total: usize,
    #[serde(flatten)]
    pub judgement: Judgement,
}
