//! One row or column of the grid as a set of bits.

/// A set of places from 0 to 255. Operations on a range touch only the words that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line([u64; 4]);

/// The word that holds a place.
#[inline]
fn word_of(at: i16) -> usize {
    (at >> 6) as usize & 3
}

/// The bits of its word from a place upwards.
#[inline]
fn from_up(at: i16) -> u64 {
    !0 << (at & 63)
}

/// The bits of its word up to a place.
#[inline]
fn up_to(at: i16) -> u64 {
    !0 >> (63 - (at & 63))
}

impl Line {
    /// Place -1 stands for 255, which is off every grid.
    #[inline]
    pub fn has(&self, at: i16) -> bool {
        self.0[word_of(at)] >> (at & 63) & 1 != 0
    }

    #[inline]
    pub fn put(&mut self, at: i16, present: bool) {
        let word = &mut self.0[word_of(at)];
        *word = *word & !(1 << (at & 63)) | u64::from(present) << (at & 63);
    }

    /// `from` is at most `to`.
    #[inline]
    pub fn fill(&mut self, from: i16, to: i16, present: bool) {
        let mut mask = from_up(from);
        for word in word_of(from)..word_of(to) + 1 {
            mask &= if word == word_of(to) { up_to(to) } else { !0 };
            self.0[word] = self.0[word] & !mask | if present { mask } else { 0 };
            mask = !0;
        }
    }

    /// `from` is at most `to`.
    #[inline]
    pub fn count(&self, from: i16, to: i16) -> i16 {
        let (mut word, mut count) = (word_of(from), 0);
        let mut bits = self.0[word] & from_up(from);
        while word < word_of(to) {
            word += 1;
            (count, bits) = (count + bits.count_ones(), self.0[word]);
        }
        (count + (bits & up_to(to)).count_ones()) as i16
    }

    /// The first place from `from` to `to` that is in the set if `present`, or out of it if not.
    #[inline]
    pub fn first(&self, from: i16, to: i16, present: bool) -> Option<i16> {
        let (mut word, flip) = (word_of(from), if present { 0 } else { !0 });
        let mut bits = (self.0[word] ^ flip) & from_up(from);
        while bits == 0 && word < word_of(to) {
            word += 1;
            bits = self.0[word] ^ flip;
        }
        let place = word as i16 * 64 + bits.trailing_zeros() as i16;
        (place <= to).then_some(place)
    }

    /// As [`Line::first`], from the other end.
    #[inline]
    pub fn last(&self, from: i16, to: i16, present: bool) -> Option<i16> {
        let (mut word, flip) = (word_of(to), if present { 0 } else { !0 });
        let mut bits = (self.0[word] ^ flip) & up_to(to);
        while bits == 0 && word > word_of(from) {
            word -= 1;
            bits = self.0[word] ^ flip;
        }
        let place = word as i16 * 64 + 63 - bits.leading_zeros() as i16;
        (place >= from).then_some(place)
    }

    /// As [`Line::first`], for the place nearest to `at`.
    #[inline]
    pub fn nearest(&self, from: i16, to: i16, present: bool, at: i16) -> Option<i16> {
        let split = at.max(from).min(to);
        match (self.last(from, split, present), self.first(split, to, present)) {
            (Some(before), Some(after)) => Some(if at - before <= after - at { before } else { after }),
            (before, after) => before.or(after),
        }
    }

    /// The ends of the unbroken run through `at`, which is in the set.
    #[inline]
    pub fn run(&self, at: i16) -> (i16, i16) {
        (self.last(0, at, false).map_or(0, |gap| gap + 1), self.first(at, 255, false).map_or(255, |gap| gap - 1))
    }

    #[inline]
    pub fn union(self, other: &Line) -> Line {
        Line(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn intersection(self, other: &Line) -> Line {
        Line(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
