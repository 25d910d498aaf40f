//! The games: rules, notation, evaluation and playouts. Nothing here knows of search threads, requests or I/O.

mod bounds;
mod check;
mod description;
pub(crate) mod entry;
mod evaluator;
pub(crate) mod fill;
mod game;
mod hash;
mod hooks;
mod player;
mod playout_evaluator;
mod playouts;
pub(crate) mod rectangle;
mod retrospect;
mod rng;
mod simultaneous;
mod step;
pub(crate) mod strands;
mod successor;
mod values;
mod win_odds;

pub(crate) use bounds::Bounds;
pub use check::{ContractError, check_game};
pub use description::Description;
pub(crate) use description::{Chance, LegalMoves, MoveQuery};
pub(crate) use evaluator::{
    AnyEvaluator, BatchPlan, Blend, Evaluation, Evaluator, Interrupted, KeepGoing, MAX_BATCH, Tallies, Visit, mean,
};
pub(crate) use game::GameVisitor;
pub use game::{Game, Value};
pub(crate) use hash::{hash_bytes, hash_text, mix};
pub(crate) use hooks::{Hooks, Salted};
pub use player::Player;
pub(crate) use playout_evaluator::PlayoutEvaluator;
pub use playouts::Playouts;
pub(crate) use retrospect::Retrospect;
pub use retrospect::{Cause, Setback};
pub use rng::Rng;
pub(crate) use simultaneous::{Planning, SimultaneousGame, Tick};
pub use step::{Move, Step, Steps};
pub(crate) use successor::Successor;
pub(crate) use values::{PlayerValues, Prospects, ZeroSum};
pub(crate) use win_odds::WinOdds;
