//! Samples the cells of a lattice, in and around the part that patches lie on.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::lattice::{Axis, Lattice};
use super::palette::Rgb;
use super::picture::Picture;
use super::{COLUMNS, ROWS};

/// A column and a row of a lattice.
pub(super) type Place = [i32; 2];

/// How many cells are surveyed beyond the patches.
const MARGIN: i32 = COLUMNS as i32 + 4;
/// Samples along each side of a cell.
const SAMPLES: usize = 5;

/// A cell whose middle is all of one colour.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub color: Rgb,
    /// The colours just inside the corners: top left, top right, bottom left, bottom right.
    pub corners: [Rgb; 4],
    /// The colours just inside the middle of each side: left and right, then top and bottom.
    pub sides: [[Rgb; 2]; 2],
    /// The share of its width or height that is in the picture, whichever is less.
    pub visible: f32,
}

pub(super) struct Survey<'a> {
    picture: &'a Picture,
    pub axes: [Axis; 2],
    /// By row, then column. Each is sampled when first asked for.
    cells: Vec<Vec<OnceCell<Option<Cell>>>>,
}

impl<'a> Survey<'a> {
    pub fn new(picture: &'a Picture, lattice: &Lattice) -> Self {
        let [columns, rows] = lattice.axes.map(|axis| (axis.span[1] - axis.span[0] + 2 * MARGIN) as usize);
        Self { picture, axes: lattice.axes, cells: vec![vec![OnceCell::new(); columns]; rows] }
    }

    /// The lines of an axis that a board may start at. Patches may lie outside it, and it may extend beyond them.
    pub fn starts(&self, axis: usize) -> RangeInclusive<i32> {
        let [first, end] = self.axes[axis].span;
        let last = end - [COLUMNS, ROWS][axis] as i32;
        first.min(last) - 4..=first.max(last) + 4
    }

    /// The cell at a place, unless it is of mixed colours or outside the picture.
    pub fn cell(&self, place: Place) -> Option<Cell> {
        let index = |axis: usize| usize::try_from(place[axis] - self.axes[axis].span[0] + MARGIN).ok();
        *self.cells.get(index(1)?)?.get(index(0)?)?.get_or_init(|| self.sample(place))
    }

    /// The colour at a depth (in cells) beyond one side of a cell, or at the picture's side if that is a third as far.
    pub fn beyond(&self, place: Place, axis: usize, direction: i32, depth: f32) -> Option<Rgb> {
        let (side, size) = (self.axes[axis].pixel((place[axis] + direction.max(0)) as f32), self.picture.size()[axis]);
        let (room, depth) = (if direction < 0 { side } else { size - side }, depth * self.axes[axis].pitch);
        if room < (depth / 3.0).max(1.0) {
            return None;
        }
        let pixel = side + direction as f32 * depth.min(room - 0.5);
        let strip = [0.3, 0.4, 0.5, 0.6, 0.7].map(|along| {
            let mut point = [pixel; 2];
            point[1 - axis] = self.axes[1 - axis].pixel(place[1 - axis] as f32 + along);
            self.around(point)
        });
        Rgb::median(&strip)
    }

    fn around(&self, point: [f32; 2]) -> Rgb {
        self.picture.around(point, ((self.axes[0].pitch / 10.0) as u32).clamp(1, 4))
    }

    fn sample(&self, place: Place) -> Option<Cell> {
        let sides = [0, 1].map(|axis| {
            [0, 1].map(|side| self.axes[axis].pixel((place[axis] + side) as f32).clamp(0.0, self.picture.size()[axis]))
        });
        let extent = sides.map(|[low, high]| high - low);
        let visible = (extent[0] / self.axes[0].pitch).min(extent[1] / self.axes[1].pitch);
        if visible < 0.25 {
            return None;
        }
        let point = |shares: [f32; 2]| [0, 1].map(|axis| sides[axis][0] + shares[axis] * extent[axis]);
        // Blur, JPEG and a swollen neighbour all reach a little way into a cell.
        let inset = (2.5 / self.axes[0].pitch).clamp(0.22, 0.38);
        let share = |step: usize| inset + (1.0 - 2.0 * inset) * step as f32 / (SAMPLES - 1) as f32;
        let samples: [Rgb; SAMPLES * SAMPLES] =
            std::array::from_fn(|i| self.around(point([share(i % SAMPLES), share(i / SAMPLES)])));
        let color = Rgb::median(&samples)?;
        let agrees = |sample: Rgb| {
            sample.distance(color)
                <= if sample.nearest() == color.nearest() { 64.0 } else { 28.0 + bleed(self.axes[0].pitch) }
        };
        if samples.iter().filter(|&&sample| !agrees(sample)).count() > 3 {
            return None;
        }
        let at = |shares: [f32; 2]| self.picture.around(point(shares), 1);
        let insets = |pixels: f32| {
            let inset = (pixels / self.axes[0].pitch).clamp(0.07, 0.25);
            [inset, 1.0 - inset]
        };
        let [near, far] = insets(2.5);
        let corners = [[near, near], [far, near], [near, far], [far, far]].map(at);
        let [near, far] = insets(1.0);
        let sides = [[[near, 0.5], [far, 0.5]].map(at), [[0.5, near], [0.5, far]].map(at)];
        Some(Cell { color, corners, sides, visible })
    }
}

/// How far a cell of `pitch` pixels may take on its neighbours' colours: JPEG stores chroma in blocks of 16 pixels.
pub(super) fn bleed(pitch: f32) -> f32 {
    ((24.0 - pitch) * 1.5).clamp(0.0, 24.0)
}
