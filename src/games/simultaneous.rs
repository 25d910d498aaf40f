//! What search needs from a game in which all players move at once.
//!
//! Such a game has too many joint moves to search one round at a time. It offers plans instead: each says what one
//! player does for many rounds, and is judged by playing it against forecasts of what the rivals do meanwhile.

use super::Rng;

/// Counts one position looked at, and says whether to go on.
pub(crate) type Pulse<'a> = &'a mut dyn FnMut() -> bool;

/// One player's view of one position. All threads of a search share it.
pub(crate) trait Planning: Sync {
    type Plan: Clone + Send + Sync;
    /// How all the rivals behave in one playout.
    type Forecast: Send + Sync;
    /// How a playout ended.
    type Ending: Clone + Send + Sync;
    /// One thread's working memory.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Studies the rivals. Search calls it once, before it varies, forecasts or counters.
    /// `nodes` is about how many it may spend.
    fn prepare(&self, nodes: u64, rng: &mut Rng, pulse: Pulse);

    /// A plan that differs a little, or a lot, from `parent`. None if this attempt came to nothing.
    fn vary(&self, scratch: &mut Self::Scratch, parent: &Self::Plan, rng: &mut Rng, pulse: Pulse)
    -> Option<Self::Plan>;

    /// A likely course for rivals who see the position and its past, and nothing of our choice.
    fn forecast(&self, rng: &mut Rng) -> Self::Forecast;

    /// One of the answers of rivals who know the plan. The most telling kinds have the lowest numbers.
    fn counter(&self, plan: &Self::Plan, number: usize) -> Self::Forecast;

    /// What a plan is worth against a forecast. None if the pulse cut it short.
    fn play_out(
        &self,
        scratch: &mut Self::Scratch,
        plan: &Self::Plan,
        forecast: &Self::Forecast,
        pulse: Pulse,
    ) -> Option<(f32, Self::Ending)>;

    /// Equal for plans that would play alike.
    fn key(&self, plan: &Self::Plan) -> u64;

    fn start_alike(&self, one: &Self::Plan, other: &Self::Plan) -> bool;

    /// Whether the plan's first move is proven to get the best margin there is.
    fn is_perfect(&self, plan: &Self::Plan) -> bool;
}
