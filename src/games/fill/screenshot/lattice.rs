//! Fits grids to patches. Every side of a cell or a territory lies on a line of the board's grid, so each patch
//! suggests a grid, and the patches next to it that agree refine it.

use super::patches::Patch;
use super::{CELLS, COLUMNS, ROWS};

/// How far a patch's side may lie from a line, in cells.
const SLACK: f32 = 0.24;
/// The smallest cell, in pixels.
const MIN_PITCH: f32 = 4.5;
/// These two bound the work on a busy picture.
const MAX_LATTICES: usize = 32;
const MAX_SPAN: i32 = 20;

/// Evenly spaced lines, fitted by least squares.
#[derive(Clone, Copy, Default)]
pub(super) struct Axis {
    origin: f32,
    /// Pixels from one line to the next.
    pub pitch: f32,
    /// The first and the last line that a patch has a side on.
    pub span: [i32; 2],
    /// The weighted sums of 1, line, line², pixel and line × pixel over those sides.
    sums: [f64; 5],
}

impl Axis {
    /// The pixel at a line, or between two.
    pub fn pixel(&self, line: f32) -> f32 {
        self.origin + line * self.pitch
    }

    pub fn line(&self, pixel: f32) -> f32 {
        (pixel - self.origin) / self.pitch
    }

    /// The lines that two sides lie on, if they do, and within a cell of the span.
    fn lines(&self, sides: [f32; 2]) -> Option<[i32; 2]> {
        let [low, high] = sides.map(|side| self.line(side));
        if low > self.span[1] as f32 + 1.5 || high < self.span[0] as f32 - 1.5 {
            return None;
        }
        let on_lines = [low, high].iter().all(|line| (line - line.round()).abs() <= SLACK);
        let [low, high] = [low, high].map(|line| line.round() as i32);
        let span = high.max(self.span[1]) - low.min(self.span[0]);
        (on_lines && (1..=COLUMNS as i32).contains(&(high - low)) && span <= MAX_SPAN).then_some([low, high])
    }

    fn add(&mut self, lines: [i32; 2], patch: &Patch, axis: usize) {
        for (side, line) in lines.map(f64::from).into_iter().enumerate() {
            let (pixel, weight) = (f64::from(patch.sides[axis][side]), if patch.cut[axis][side] { 0.02 } else { 1.0 });
            for (sum, term) in self.sums.iter_mut().zip([1.0, line, line * line, pixel, line * pixel]) {
                *sum += weight * term;
            }
        }
        let [count, line, square, pixel, product] = self.sums;
        let pitch = (count * product - line * pixel) / (count * square - line * line);
        (self.pitch, self.origin) = (pitch as f32, ((pixel - pitch * line) / count) as f32);
        self.span = [self.span[0].min(lines[0]), self.span[1].max(lines[1])];
    }
}

pub(super) struct Lattice {
    /// Across, then down.
    pub axes: [Axis; 2],
    /// The indices of the patches that lie on it.
    members: Vec<usize>,
}

impl Lattice {
    /// The lattice on which a patch is `cells` wide and high.
    fn new(patches: &[Patch], seed: usize, cells: [usize; 2]) -> Self {
        let mut axes = [Axis::default(); 2];
        for axis in 0..2 {
            axes[axis].add([0, cells[axis] as i32], &patches[seed], axis);
        }
        Self { axes, members: vec![seed] }
    }

    /// Takes in the patches that agree, nearest first, so that the pitch is known well before it is relied on far away.
    fn grow(&mut self, patches: &[Patch], by_distance: &[usize]) {
        for &index in by_distance {
            let [across, down] = patches[index].sides;
            if let Some(columns) = self.axes[0].lines(across)
                && let Some(rows) = self.axes[1].lines(down)
            {
                self.axes[0].add(columns, &patches[index], 0);
                self.axes[1].add(rows, &patches[index], 1);
                self.members.push(index);
            }
        }
    }

    /// How far the cells are from square, as a ratio of 1 or more.
    fn stretch(&self) -> f32 {
        let [across, down] = self.axes.map(|axis| axis.pitch);
        (across / down).max(down / across)
    }

    /// Only many patches prove that a picture is stretched: a few may fit a wrong number of rows.
    fn plausible(&self) -> bool {
        let span = self.axes.map(|axis| axis.span[1] - axis.span[0]);
        self.stretch() <= if self.members.len() >= 12 { 1.4 } else { 1.06 }
            && span.iter().all(|span| *span >= 3)
            && self.axes.iter().all(|axis| axis.pitch >= MIN_PITCH)
    }

    /// The number of patches on it, discounted where more fit by chance: on fine lines, or over more than a board.
    fn promise(&self) -> f32 {
        let area: i32 = self.axes.iter().map(|axis| axis.span[1] - axis.span[0]).product();
        self.members.len() as f32 * self.axes[0].pitch * (1.5 * CELLS as f32 / area as f32).min(1.0)
    }

    fn has_pitch_of(&self, other: &Lattice) -> bool {
        (0..2).all(|axis| (self.axes[axis].pitch / other.axes[axis].pitch - 1.0).abs() < 0.04)
    }
}

/// The lattices that may hold a board.
pub(super) fn fit(patches: &[Patch]) -> Vec<Lattice> {
    let mut lattices: Vec<Lattice> = Vec::new();
    // For each patch, the lattices that it lies on.
    let mut homes: Vec<Vec<usize>> = vec![Vec::new(); patches.len()];
    for (seed, patch) in patches.iter().enumerate() {
        let by_distance = by_distance(patches, seed);
        let (columns, rows, stretch) = if patch.solid { (1, 1, 1.4) } else { (COLUMNS, ROWS, 1.15) };
        for cells in (1..=columns).flat_map(|columns| (1..=rows).map(move |rows| [columns, rows])) {
            let mut lattice = Lattice::new(patches, seed, cells);
            if lattice.stretch() > stretch || lattice.axes[0].pitch < MIN_PITCH {
                continue;
            }
            lattice.grow(patches, &by_distance);
            let repeats = |&home: &usize| {
                lattices[home].has_pitch_of(&lattice) && lattices[home].members.len() >= lattice.members.len()
            };
            // The other patches may have pulled the lines away from the seed.
            let holds = (0..2).all(|axis| lattice.axes[axis].lines(patch.sides[axis]) == Some([0, cells[axis] as i32]));
            if holds && lattice.plausible() && !homes[seed].iter().any(repeats) {
                lattice.members.iter().for_each(|&member| homes[member].push(lattices.len()));
                lattices.push(lattice);
            }
        }
    }
    lattices.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    lattices.truncate(MAX_LATTICES);
    lattices
}

/// The other patches, by how far their farthest side is from the middle of the seed.
fn by_distance(patches: &[Patch], seed: usize) -> Vec<usize> {
    let middle = patches[seed].sides.map(|[low, high]| (low + high) / 2.0);
    let mut others: Vec<usize> = (0..patches.len()).filter(|&other| other != seed).collect();
    others.sort_by_cached_key(|&other| {
        let [[left, right], [top, bottom]] = patches[other].sides;
        ((middle[0] - left).max(right - middle[0]) + (middle[1] - top).max(bottom - middle[1])) as u32
    });
    others
}
