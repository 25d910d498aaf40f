//! What the daemon asks a host, for the document. `hosted/` writes and reads these as raw text, which is quicker, and a
//! test checks real requests and answers against these types.
#![expect(dead_code, reason = "only their schemas are used")]

use crate::hosted::HostDescription;
use crate::protocol::methods::Method;
use crate::protocol::params::NoParams;
use schemars::JsonSchema;
use serde_json::Value;

pub(super) const REQUESTS: &[Method] = &[
    Method::of_host::<NoParams, HostDescription>("rules/describe", "Asks a command what its game is."),
    Method::of_host::<StartParams, Node>("rules/start", "Sets up the position of a Setup."),
    Method::of_host::<ApplyParams, Vec<Node>>("rules/apply", "Makes a move in each of some positions."),
    Method::of_host::<PlayOutParams, Vec<Vec<Playout>>>("rules/playOut", "Plays games to the end from some positions."),
    Method::of_host::<SearchParams, SearchResult>("rules/search", "Searches the last plies of minimax."),
    Method::of_host::<RedealParams, Vec<Node>>("rules/redeal", "Draws again all that a player cannot see."),
    Method::of_host::<ViewParams, Vec<Value>>("rules/view", "Gives what a player sees of each of some positions."),
    Method::of_host::<CheckParams, CheckResult>(
        "rules/check",
        "Compares a random game with one that is saved and loaded after each move.",
    ),
];

/// A player from 0, or chance.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "HostMover")]
enum Mover {
    Player(u8),
    Chance(Chance),
}

#[derive(JsonSchema)]
#[schemars(inline, rename_all = "lowercase")]
enum Chance {
    Chance,
}

/// A position as its host describes it. It has a `player` and `moves`, or else a `result`.
#[derive(JsonSchema)]
#[schemars(rename = "HostNode", rename_all = "camelCase")]
struct Node {
    /// Any JSON from which the host can go on. Equal text means an equal position.
    state: Value,
    /// Who moves.
    player: Option<Mover>,
    /// The legal moves, or what the dice can show.
    moves: Option<Vec<String>>,
    /// For chance, a weight for each move.
    odds: Option<Vec<f64>>,
    /// Once the game is over: for each player, from 0 to 1, or with `forPoints` their points.
    result: Option<Vec<f64>>,
    /// Text that stands for the position in place of `state`.
    key: Option<String>,
    /// A guess at `result`.
    estimate: Option<Vec<f64>>,
    /// A weight for each move, higher for the more promising.
    priors: Option<Vec<f64>>,
    /// Each player's points so far.
    scores: Option<Vec<f64>>,
    /// Rows of text that draw the position.
    board: Option<Vec<String>>,
    /// In a game with views: what the player to move sees. Equal text means an equal view.
    view: Option<Value>,
    /// From `rules/start`: how many play, if not as in the description.
    players: Option<u8>,
    /// From `rules/start`: true if results are plain points.
    for_points: Option<bool>,
}

/// The Setup to start from.
#[derive(JsonSchema)]
#[schemars(rename = "HostStartParams")]
struct StartParams {
    #[schemars(flatten)]
    game: Named,
    /// The Setup's `rules`, or null.
    rules: Value,
    /// The Setup's `position`, or null.
    position: Value,
}

#[derive(JsonSchema)]
struct Named {
    /// The game's name, once a client has registered two.
    game: Option<String>,
}

/// What the nodes are to have.
#[derive(JsonSchema)]
struct Wishes {
    /// If false, the nodes need no `board` or `scores`.
    drawing: Option<bool>,
    /// If true, they need `scores` all the same.
    scores: Option<bool>,
}

/// The moves to make.
#[derive(JsonSchema)]
#[schemars(rename = "HostApplyParams")]
struct ApplyParams {
    #[schemars(flatten)]
    game: Named,
    /// Each gets a node, in order.
    jobs: Vec<MoveJob>,
    #[schemars(flatten)]
    wishes: Wishes,
}

/// A move in a position.
#[derive(JsonSchema)]
#[schemars(rename = "HostMoveJob")]
struct MoveJob {
    /// A node's `state`.
    state: Value,
    /// One of that node's `moves`.
    r#move: String,
}

/// A position and one of its players.
#[derive(JsonSchema)]
#[schemars(rename = "HostPlayerJob")]
struct PlayerJob {
    /// A node's `state`.
    state: Value,
    /// Any player, from 0.
    player: u8,
}

/// The positions to deal again.
#[derive(JsonSchema)]
#[schemars(rename = "HostRedealParams")]
struct RedealParams {
    #[schemars(flatten)]
    game: Named,
    /// Each gets a node of its own, in order, which its player cannot tell from the position.
    jobs: Vec<PlayerJob>,
    /// Below 2^53. Equal requests must get equal answers.
    seed: u64,
    #[schemars(flatten)]
    wishes: Wishes,
}

/// The views to give.
#[derive(JsonSchema)]
#[schemars(rename = "HostViewParams")]
struct ViewParams {
    #[schemars(flatten)]
    game: Named,
    /// Each gets any JSON, in order.
    jobs: Vec<PlayerJob>,
}

/// The playouts to make.
#[derive(JsonSchema)]
#[schemars(rename = "HostPlayOutParams")]
struct PlayOutParams {
    #[schemars(flatten)]
    game: Named,
    /// Each gets a list of playouts, in order.
    states: Vec<Value>,
    /// How many from each.
    count: u32,
    /// Below 2^53. Equal requests must get equal answers.
    seed: u64,
    /// If false, the playouts need no `moves`.
    moves: Option<bool>,
    /// If true, they need `scores`.
    scores: Option<bool>,
    /// The most moves of a playout.
    limit: Option<u32>,
}

/// A game played to its end.
#[derive(JsonSchema)]
#[schemars(rename = "HostPlayout")]
struct Playout {
    /// As a node's. One that is cut short has the estimate, if there is one.
    result: Option<Vec<f64>>,
    /// The players' moves, each as a player and a move.
    moves: Option<Vec<(Mover, String)>>,
    /// The final scores.
    scores: Option<Vec<f64>>,
    /// True if it reached the `limit`.
    cut: Option<bool>,
}

/// A search for player 0, who makes the most of the value.
#[derive(JsonSchema)]
#[schemars(rename = "HostSearchParams")]
struct SearchParams {
    #[schemars(flatten)]
    game: Named,
    /// Where to start.
    state: Value,
    /// The plies to search.
    depth: u32,
    /// The weighted sum that values a leaf, or null for the estimate.
    model: Value,
    /// What a leaf gets for each unit of player 0's lead in mobility.
    weight: f64,
    /// Each player's mobility so far.
    mobility: Vec<f64>,
    /// The lower end of the window.
    alpha: f64,
    /// Its upper end.
    beta: f64,
    /// Give up after about so many positions.
    nodes: u64,
    /// A move to try first.
    first: Option<String>,
    /// The `memo` of an earlier answer, or null.
    memo: Value,
}

/// What a search has found. One that gives up has no `value` and no `move`.
#[derive(JsonSchema)]
#[schemars(rename = "HostSearchResult")]
struct SearchResult {
    /// For player 0. Outside the window, a bound will do.
    value: Option<f64>,
    /// The best move.
    r#move: Option<String>,
    /// The positions searched.
    nodes: u64,
    /// Any JSON of up to 4 KiB, for a later request.
    memo: Option<Value>,
}

/// The game to play.
#[derive(JsonSchema)]
#[schemars(rename = "HostCheckParams")]
struct CheckParams {
    /// As a Setup's, or null.
    rules: Value,
    /// For its random moves.
    seed: u64,
    /// The most moves.
    limit: u64,
}

/// Empty if the two games were alike.
#[derive(JsonSchema)]
#[schemars(rename = "HostCheckResult")]
struct CheckResult {
    /// What differed, in the author's terms.
    fault: Option<String>,
    /// The moves before that.
    moves: Option<Vec<String>>,
}
