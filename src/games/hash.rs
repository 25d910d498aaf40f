//! Hashing bitboards into table keys.

use super::Rng;

/// Random words, so that each place in a hashed sequence is mixed differently.
static SALTS: [u64; 512] = {
    let (mut salts, mut rng, mut index) = ([0; 512], Rng::new(0x6B69_6269_747A_6572), 0);
    while index < salts.len() {
        salts[index] = rng.bits();
        index += 1;
    }
    salts
};

/// A hash of up to 256 pairs of words. The pairs are mixed independently, so their multiplications overlap.
pub(super) struct Hasher {
    sum: u64,
    place: usize,
}

impl Hasher {
    /// `seed` must be well mixed already.
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self { sum: seed, place: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, first: u64, second: u64) {
        let product = u128::from(first ^ SALTS[self.place % 512]) * u128::from(second ^ SALTS[(self.place + 1) % 512]);
        self.sum = self.sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
        self.place += 2;
    }

    #[inline(always)]
    pub fn finish(self) -> u64 {
        Rng::new(self.sum).bits()
    }
}

/// A hash with one more word in it.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    Rng::new(hash ^ word).bits()
}

/// A seed for [`Hasher`] from a game's constants, such as its rules and board.
pub(super) fn seed_of(constants: impl IntoIterator<Item = u64>) -> u64 {
    constants.into_iter().fold(0, mix)
}

/// A hash of text that is the same on every platform, and well mixed. Model files depend on it, so it never changes.
pub(crate) fn hash_text(seed: u64, text: &str) -> u64 {
    hash_bytes(seed, text.as_bytes())
}

pub(crate) fn hash_bytes(seed: u64, bytes: &[u8]) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks(8).fold(mix(seed, bytes.len() as u64), |hash, chunk| mix(hash, word(chunk)))
}
