//! The masks that describe a board, and flood fills over it.

use super::rules::Rules;
use super::setup::Grid;
use super::size::Size;
use crate::cpu::{Bits, Stored, Vectors};

#[repr(C, align(64))]
pub(super) struct Board<S: Size> {
    pub all: S::Cells,
    pub colors: [S::Cells; Rules::MAX_COLORS],
    /// The four bits of each cell's colour plus one, for hashing.
    pub color_planes: [S::Cells; 4],
    has_left: S::Cells,
    has_right: S::Cells,
    /// The cells that are in one unowned patch of colour with their neighbour to the left, right, above and below.
    links: [S::Cells; 4],
    has_patches: bool,
    pub width: usize,
    pub height: usize,
}

impl<S: Size> Board<S> {
    pub fn new(grid: &Grid) -> Self {
        let (width, count) = (grid.width, grid.colors.len());
        let color = |cell: usize| grid.owners[cell].is_none().then_some(grid.colors[cell]);
        let linked = |a: usize, b: usize| color(a).is_some() && color(a) == color(b);
        let links = [
            Self::cells(grid, |cell| cell % width > 0 && linked(cell, cell - 1)),
            Self::cells(grid, |cell| cell % width + 1 < width && linked(cell, cell + 1)),
            Self::cells(grid, |cell| cell >= width && linked(cell, cell - width)),
            Self::cells(grid, |cell| cell + width < count && linked(cell, cell + width)),
        ];
        Self {
            all: Self::cells(grid, |_| true),
            colors: std::array::from_fn(|wanted| Self::cells(grid, |cell| color(cell) == Some(wanted as u8))),
            color_planes: std::array::from_fn(|bit| Self::cells(grid, |cell| (grid.colors[cell] + 1) >> bit & 1 == 1)),
            has_left: Self::cells(grid, |cell| cell % width > 0),
            has_right: Self::cells(grid, |cell| cell % width + 1 < width),
            has_patches: links.iter().flat_map(AsRef::as_ref).any(|&word| word != 0),
            links,
            width,
            height: grid.height,
        }
    }

    /// The cells of `grid`, counted row by row, that are `wanted`.
    pub fn cells(grid: &Grid, wanted: impl Fn(usize) -> bool) -> S::Cells {
        let mut cells = S::NO_CELLS;
        for cell in (0..grid.colors.len()).filter(|&cell| wanted(cell)) {
            let bit = S::bit(grid.width, cell / grid.width, cell % grid.width);
            cells.as_mut()[bit / 64] |= 1 << (bit % 64);
        }
        cells
    }

    pub fn contains(&self, cells: &S::Cells, row: usize, column: usize) -> bool {
        let bit = S::bit(self.width, row, column);
        cells.as_ref()[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// The neighbours of `cells`. The result may have bits off the board, so the caller must mask it.
    #[inline(always)]
    pub fn neighbours<B: Bits>(&self, cells: B) -> B {
        let pitch = S::pitch(self.width) as u32;
        let horizontal =
            (cells.shl(1) & B::load(self.has_left.as_ref())) | (cells.shr(1) & B::load(self.has_right.as_ref()));
        horizontal | cells.wide_shl(pitch) | cells.wide_shr(pitch)
    }

    /// Flood fill: the part of `region` that is connected to `cells`.
    #[inline(always)]
    pub fn flood<B: Bits>(&self, cells: B, region: B) -> B {
        let mut reached = self.neighbours(cells) & region;
        loop {
            // Two steps between tests halve the branches.
            let once = reached | (self.neighbours(reached) & region);
            reached = once | (self.neighbours(once) & region);
            if (reached ^ once).is_empty() || (reached ^ region).is_empty() {
                return reached;
            }
        }
    }

    /// `cells` and their neighbours within the same patch of colour.
    #[inline(always)]
    fn spread<B: Bits>(&self, cells: B) -> B {
        let (pitch, [left, right, above, below]) = (S::pitch(self.width) as u32, &self.links);
        let horizontal = (cells.shl(1) & B::load(left.as_ref())) | (cells.shr(1) & B::load(right.as_ref()));
        let vertical =
            (cells.wide_shl(pitch) & B::load(above.as_ref())) | (cells.wide_shr(pitch) & B::load(below.as_ref()));
        cells | horizontal | vertical
    }

    /// The whole patches that `cells` lie in. A patch is a connected set of unowned cells of one colour.
    #[inline(always)]
    pub fn patches<B: Bits>(&self, mut cells: B) -> B {
        if !self.has_patches {
            return cells;
        }
        loop {
            let once = self.spread(cells);
            cells = self.spread(once);
            if (cells ^ once).is_empty() {
                return cells;
            }
        }
    }

    /// The `open` cells that the owner of `cells` can take with one move or another.
    #[inline(always)]
    pub fn frontier<B: Bits>(&self, cells: B, open: B) -> B {
        self.patches(self.neighbours(cells) & open) & open
    }

    /// As [`Board::patches`] for two sets, but going only three cells deep, which needs no unpredictable branch.
    #[inline(always)]
    pub fn shallow_patches<B: Bits>(&self, mut first: B, mut second: B) -> (B, B) {
        if self.has_patches {
            for _ in 0..3 {
                (first, second) = (self.spread(first), self.spread(second));
            }
        }
        (first, second)
    }
}

#[inline(always)]
pub(super) fn load<S: Size, V: Vectors>(cells: &S::Cells) -> S::Bits<V> {
    Bits::load(cells.as_ref())
}

#[inline(always)]
pub(super) fn stored<S: Size>(bits: impl Stored) -> S::Cells {
    let mut cells = S::NO_CELLS;
    bits.store(cells.as_mut());
    cells
}
