//! What a position is worth to each of its players.

use super::Player;

/// What a position is worth to one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prospects {
    /// What search maximises, from 0 to 1: mostly the result, and perhaps a little the lead.
    pub utility: f32,
    /// The expected result, from 0 to 1, before calibration.
    pub result: f32,
    /// The expected final lead.
    pub margin: f32,
}

/// A position's prospects for every player. MCTS averages them, and lets each player choose by their own.
///
/// Bounds cannot settle a game with dice, a third player or shared gains. There the values themselves become *known*:
/// exact, because all that can follow has been seen.
pub(crate) trait PlayerValues: Copy + Send + Sync + 'static {
    /// What a mean starts from, before it has a sample.
    const EVEN: Self;

    /// One player's part.
    fn of(&self, player: Player) -> Prospects;

    /// `self + (to - from) * weight`, as an estimate.
    fn shifted(self, from: Self, to: Self, weight: f32) -> Self;

    /// The values of a game for two in which one player's prospects are certain.
    fn settled(self, player: Player, prospects: Prospects) -> Self;

    #[inline]
    fn is_known(&self) -> bool {
        false
    }

    /// The same figures, no longer known.
    #[inline]
    fn estimated(self) -> Self {
        self
    }

    /// The player's margin, if it is known and is in other units than the result.
    #[inline]
    fn exact_margin(&self, _player: Player) -> Option<f64> {
        None
    }

    /// The same figures, for when a step that has not been followed might change the margin.
    #[inline]
    fn with_open_margin(self) -> Self {
        self
    }

    /// Whether they are known, and the player could want nothing more.
    #[inline]
    fn is_ideal(&self, _player: Player) -> bool {
        false
    }

    /// The values of a choice among known options, each with its odds. Without a `chooser`, chance chooses.
    fn of_choice(_chooser: Option<Player>, _options: impl Iterator<Item = (Self, f32)> + Clone) -> Self {
        unreachable!("these values are never known")
    }
}

/// The prospects of two players, of whom one loses what the other wins. It holds player 0's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ZeroSum(Prospects);

impl ZeroSum {
    #[inline]
    pub fn new(player: Player, prospects: Prospects) -> Self {
        Self(Self(prospects).of(player))
    }
}

impl PlayerValues for ZeroSum {
    const EVEN: Self = Self(Prospects { utility: 0.5, result: 0.5, margin: 0.0 });

    #[inline]
    fn of(&self, player: Player) -> Prospects {
        let Prospects { utility, result, margin } = self.0;
        if player == Player(0) {
            self.0
        } else {
            Prospects { utility: 1.0 - utility, result: 1.0 - result, margin: -margin }
        }
    }

    fn settled(self, player: Player, prospects: Prospects) -> Self {
        Self::new(player, prospects)
    }

    #[inline]
    fn shifted(self, Self(from): Self, Self(to): Self, weight: f32) -> Self {
        Self(Prospects {
            utility: self.0.utility + (to.utility - from.utility) * weight,
            result: self.0.result + (to.result - from.result) * weight,
            margin: self.0.margin + (to.margin - from.margin) * weight,
        })
    }
}
