//! The games: rules, notation, evaluation and playouts. Nothing here knows of search threads, requests or I/O.

mod batch;
mod check;
mod description;
pub(crate) mod entry;
mod evaluator;
pub(crate) mod fill;
mod game;
mod hash;
mod player;
mod playouts;
pub(crate) mod rectangle;
mod rng;
mod simultaneous;
mod step;
pub(crate) mod strands;
mod successor;
mod win_odds;

pub(crate) use batch::{BatchEvaluator, BatchPlan, Chooser, Interrupted, Need};
pub use check::{ContractError, check_game};
pub use description::Description;
pub(crate) use description::{Chance, LegalMoves, MoveQuery};
pub(crate) use evaluator::{Evaluation, Evaluator, PlayerValues, Prospects, ZeroSum};
pub(crate) use game::GameVisitor;
pub use game::{Game, Value};
pub use player::Player;
pub use playouts::Playouts;
pub use rng::Rng;
pub(crate) use simultaneous::{Planning, SimultaneousGame, Tick};
pub use step::{Move, Step, Steps};
pub(crate) use successor::Successor;
pub(crate) use win_odds::WinOdds;
