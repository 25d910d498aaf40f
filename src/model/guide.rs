//! A model as searches use it.

use super::{Model, Position, Scratch, Values};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Which search a model goes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Usage {
    /// The engine plays as it does without the model.
    Unused,
    Mcts,
    /// MCTS on half the model's value and half playouts.
    Blend,
    /// For a first model alone.
    #[serde(skip)]
    Minimax,
}

/// What turns the result that a search expects into the one that the engine goes on to get: a line in log-odds (Platt, 1999).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    pub slope: f64,
    pub shift: f64,
}

impl Calibration {
    pub const NONE: Self = Self { slope: 1.0, shift: 0.0 };

    pub fn log_odds(chance: f64) -> f64 {
        let chance = chance.clamp(1e-9, 1.0 - 1e-9);
        libm::log(chance / (1.0 - chance))
    }

    pub fn apply(self, chance: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-self.slope * Self::log_odds(chance) - self.shift))
    }
}

pub(crate) struct Guide {
    pub model: Arc<Model>,
    pub usage: Usage,
    pub calibration: Calibration,
    /// Unique in this process.
    pub number: u64,
    /// As [`Model::terms`].
    pub terms: Option<String>,
}

/// What a model makes of a position that is not over.
pub(crate) struct Opinion {
    pub outputs: Values,
    /// The moves' log-odds in hundredths, if it has a policy.
    pub priorities: Box<[i16]>,
}

impl Guide {
    pub fn new(model: Arc<Model>, usage: Usage, calibration: Calibration) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id =
            model.linear.weights.iter().flatten().fold(0, |id, weight| crate::games::mix(id, weight.to_bits().into()));
        let terms = model.terms(id).map(|terms| terms.to_string());
        Self { model, usage, calibration, number: COUNT.fetch_add(1, Relaxed), terms }
    }

    /// None if the position lacks the board that the model reads.
    pub fn opinion(&self, position: &impl Position) -> Option<Opinion> {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        (position.board().is_some() || !self.model.layout.reads_board()).then_some(())?;
        SCRATCH.with_borrow_mut(|scratch| {
            let outputs =
                self.model.outputs(position, scratch).map(|output| if output.is_finite() { output } else { 0.0 });
            let log_odds = self.model.policy(scratch);
            let top = log_odds.iter().copied().fold(f32::MIN, f32::max);
            let priorities = log_odds.iter().map(|each| (100.0 * (each - top)).max(-2000.0) as i16).collect();
            Some(Opinion { outputs, priorities })
        })
    }
}
