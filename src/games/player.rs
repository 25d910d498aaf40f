/// A player, numbered from 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(transparent)]
pub struct Player(pub u8);

impl Player {
    /// The other player of a game for two.
    #[inline]
    pub const fn opponent(self) -> Player {
        Player(self.0 ^ 1)
    }

    /// The player's number, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
