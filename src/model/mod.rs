//! Models that are learned from a game's rules alone, as `docs/learning.md` describes: what they read of a position, how
//! they are trained, and their file.

mod anchors;
mod board;
mod evidence;
mod file;
mod fit;
mod guide;
mod json;
mod layout;
mod linear;
mod link;
mod network;
mod optimiser;
mod plane;
mod random_games;
mod row;
mod self_play;
mod shape;
mod sites;
mod study;
mod terms;
#[cfg(test)]
mod tests;
mod trainer;

pub(crate) use file::{Identity, Learned, MAX_FILE_BYTES};
pub(crate) use fit::EPISODE_BYTES;
pub(crate) use guide::{Calibration, Guide, Opinion, Usage};
pub(crate) use self_play::{Sample, SelfPlay, greedy_moves};
pub(crate) use study::Study;
pub(crate) use trainer::Trainer;

use crate::games::Player;
use layout::{Features, Layout};
use linear::Linear;
use link::Link;
use network::{Network, Pass};
use random_games::RandomGame;
use std::sync::Arc;

pub(crate) const MAX_PLAYERS: usize = 8;

/// A number for each player.
pub(crate) type Values = [f32; MAX_PLAYERS];

/// What a model can know of a position.
pub(crate) trait Position {
    /// As JSON, and so is the board: a list of rows of text.
    fn state(&self) -> &str;
    fn board(&self) -> Option<&str>;
    fn scores(&self) -> Option<&[f64]>;
    fn estimate(&self) -> Option<Values>;
    fn result(&self) -> Option<Values>;
    /// Whether results are points of any size, and not from 0 to 1.
    fn is_for_points(&self) -> bool {
        false
    }
    /// None for chance.
    fn mover(&self) -> Option<Player>;
    fn move_count(&self) -> usize;
    fn name(&self, index: usize) -> &str;
    /// A random move. `fraction` is from 0 up to 1.
    fn draw(&self, fraction: f64) -> usize;
}

impl<P: Position> Position for Arc<P> {
    fn state(&self) -> &str {
        P::state(self)
    }

    fn board(&self) -> Option<&str> {
        P::board(self)
    }

    fn scores(&self) -> Option<&[f64]> {
        P::scores(self)
    }

    fn estimate(&self) -> Option<Values> {
        P::estimate(self)
    }

    fn result(&self) -> Option<Values> {
        P::result(self)
    }

    fn is_for_points(&self) -> bool {
        P::is_for_points(self)
    }

    fn mover(&self) -> Option<Player> {
        P::mover(self)
    }

    fn move_count(&self) -> usize {
        P::move_count(self)
    }

    fn name(&self, index: usize) -> &str {
        P::name(self, index)
    }

    fn draw(&self, fraction: f64) -> usize {
        P::draw(self, fraction)
    }
}

/// Makes each move, given by its index, in its position.
pub(crate) type Apply<'a, P, E> = &'a mut dyn FnMut(&[(&P, usize)]) -> Result<Vec<P>, E>;

/// A weighted sum, and perhaps a network that has learned what the sum leaves.
#[derive(Clone)]
pub(crate) struct Model {
    pub layout: Layout,
    pub link: Link,
    linear: Linear,
    network: Option<Network>,
}

/// Working memory for one evaluation at a time.
#[derive(Default)]
pub(crate) struct Scratch {
    features: Features,
    pass: Pass,
}

impl Model {
    /// An untrained model for the game that these are samples of. With `wants_board`, it reads the drawing of any state that has no grid.
    fn new<P: Position>(games: &[RandomGame<P>], players: usize, wants_board: bool) -> Self {
        let positions: Vec<&P> = games.iter().flat_map(|game| &game.positions).collect();
        let layout = Layout::survey(&positions, players, wants_board);
        let link = Link::survey(games, players);
        Self { linear: Linear::new(&layout), layout, link, network: None }
    }

    /// Whether it was learned for such a board, and for the same seats and kind of result.
    pub fn suits(&self, position: &impl Position, players: usize) -> bool {
        self.layout.players == players
            && self.link.is_for_points == position.is_for_points()
            && self.layout.fits(position)
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// What [`Link::values`] turns into results, for a position that is not over.
    pub fn outputs(&self, position: &impl Position, scratch: &mut Scratch) -> Values {
        self.layout.read(position, self.network.is_some(), &mut scratch.features);
        self.outputs_of(&scratch.features, &mut scratch.pass)
    }

    fn outputs_of(&self, features: &Features, pass: &mut Pass) -> Values {
        let sum = self.linear.outputs(&self.layout, features);
        let Some(network) = &self.network else { return sum };
        let rest = network.forward(&self.layout, features, pass);
        std::array::from_fn(|player| sum[player] + rest[player])
    }

    /// Each player's expected result.
    pub fn values(&self, position: &impl Position, scratch: &mut Scratch) -> Values {
        position
            .result()
            .unwrap_or_else(|| self.link.values(self.outputs(position, scratch), self.link.banked(position)))
    }

    /// The log-odds of the moves of the position last evaluated. There are none without a network, or for chance.
    pub fn policy<'a>(&self, scratch: &'a mut Scratch) -> &'a [f32] {
        self.network.as_ref().map_or(&[], |network| network.policy(&mut scratch.pass))
    }
}
