//! A game-analysis engine for board games: parallel minimax and MCTS, with proofs kept apart from estimates.
//!
//! [`Engine`] analyses and reviews Fill, Strands and Rectangle:
//!
//! ```
//! use kibitzer::{Config, Engine, Registry, Request};
//! use serde_json::Value;
//! use std::time::Duration;
//!
//! let engine = Engine::new(Registry::default(), Config::default())?;
//! let mut position = engine.position("strands", Value::Null, Value::Null)?;
//! position.play("e6")?;
//!
//! let request = Request::default().time(Duration::from_millis(50)).multi_pv(3);
//! let analysis = engine.analyse(&position, request, |so_far| println!("{:?}", so_far.best_move()))?;
//! for line in &analysis.lines {
//!     println!("{} wins {:.0}%", line.first_move(), 100.0 * line.score.win_probability);
//! }
//! position.play(analysis.best_move().expect("the game is not over"))?;
//! # Ok::<(), kibitzer::Error>(())
//! ```
//!
//! To add a game of your own, implement [`Game`], test it with [`check_game`], and give it to [`Registry::register`].
//! `run` then makes your program a whole daemon, with every command and transport.
//!
//! | Cargo feature, all on by default | adds |
//! |---|---|
//! | `cli` | `run`: the commands, and the protocol on stdin and stdout |
//! | `network` | WebSocket, HTTP and the web board |
//! | `sqlite` | `Config::store`: results kept in a file |

// The layers below the protocol also hold what only it and the commands use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod games;
mod hosted;
#[cfg(feature = "cli")]
mod import;
mod input;
mod learning;
mod model;
#[cfg(feature = "cli")]
mod playtest;
#[cfg(feature = "cli")]
mod process;
#[cfg(feature = "cli")]
mod protocol;
mod search;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(feature = "cli")]
mod text_protocols;
#[cfg(feature = "cli")]
mod transport;

#[cfg(fuzzing)]
pub use cli::fuzzing;
#[cfg(feature = "cli")]
pub use cli::run;
pub use engine::{Config, Engine, Error, Judgement, Position, Registry, Review, Stretch, Verdict};
pub use games::{
    Cause, ContractError, Description, Game, Move, Player, Playouts, Rng, Setback, Step, Steps, Value, check_game,
};
pub use input::{IllegalMove, InputError};
pub use search::{Analysis, Line, Outcome, Reason, Request, Score, Settled};
