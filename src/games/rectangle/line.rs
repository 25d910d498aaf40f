//! One row or column of the grid as a set of bits.

/// A set of places from 0 to 255. Operations on a range touch only the words that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line([u64; 4]);

/// The words from place `from` to place `to`, each with the mask of its bits in that range.
#[inline]
fn words(from: i16, to: i16) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    let (first, last) = ((from >> 6) as usize, (to >> 6) as usize);
    (first..last.wrapping_add(1)).map(move |word| {
        let low = if word == first { !0 << (from & 63) } else { !0 };
        let high = if word == last { !0 >> (63 - (to & 63)) } else { !0 };
        (word & 3, low & high)
    })
}

impl Line {
    #[inline]
    pub fn has(&self, at: i16) -> bool {
        self.0[(at >> 6) as usize & 3] >> (at & 63) & 1 != 0
    }

    #[inline]
    pub fn put(&mut self, at: i16, present: bool) {
        let word = &mut self.0[(at >> 6) as usize & 3];
        *word = *word & !(1 << (at & 63)) | u64::from(present) << (at & 63);
    }

    #[inline]
    pub fn fill(&mut self, from: i16, to: i16, present: bool) {
        for (word, mask) in words(from, to) {
            self.0[word] = self.0[word] & !mask | if present { mask } else { 0 };
        }
    }

    #[inline]
    pub fn count(&self, from: i16, to: i16) -> i16 {
        words(from, to).map(|(word, mask)| (self.0[word] & mask).count_ones() as i16).sum()
    }

    /// The first place from `from` to `to` that is in the set if `present`, or out of it if not.
    #[inline]
    pub fn first(&self, from: i16, to: i16, present: bool) -> Option<i16> {
        words(from, to).find_map(|(word, mask)| {
            let bits = if present { self.0[word] } else { !self.0[word] } & mask;
            (bits != 0).then(|| word as i16 * 64 + bits.trailing_zeros() as i16)
        })
    }

    /// As [`Line::first`], from the other end.
    #[inline]
    pub fn last(&self, from: i16, to: i16, present: bool) -> Option<i16> {
        words(from, to).rev().find_map(|(word, mask)| {
            let bits = if present { self.0[word] } else { !self.0[word] } & mask;
            (bits != 0).then(|| word as i16 * 64 + 63 - bits.leading_zeros() as i16)
        })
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
