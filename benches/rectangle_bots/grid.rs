//! A position as the bots see it, with the sums that let them weigh every rectangle.

pub type Cell = (i32, i32);

/// The corners of an outline: x0, y0, x1, y1.
pub type Rect = [i32; 4];

pub struct Grid {
    pub size: i32,
    /// Whose paint each cell has, in reading order.
    pub paint: Vec<Option<usize>>,
    pub claimed: Vec<bool>,
    /// Each player's robots; empty before placement.
    pub robots: Vec<Vec<Cell>>,
    pub rounds_left: i32,
}

pub fn distance(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

pub fn distance_to_outline([x0, y0, x1, y1]: Rect, (x, y): Cell) -> i32 {
    let (dx, dy) = ((x0 - x).max(x - x1), (y0 - y).max(y - y1));
    if dx < 0 && dy < 0 { -dx.max(dy) } else { dx.max(0) + dy.max(0) }
}

/// The outline's cells, clockwise.
pub fn outline([x0, y0, x1, y1]: Rect) -> Vec<Cell> {
    let (top, right) = ((x0..x1).map(|x| (x, y0)), (y0..y1).map(|y| (x1, y)));
    let (bottom, left) = ((x0 + 1..=x1).rev().map(|x| (x, y1)), (y0 + 1..=y1).rev().map(|y| (x0, y)));
    top.chain(right).chain(bottom).chain(left).collect()
}

impl Grid {
    pub fn painter(&self, (x, y): Cell) -> Option<usize> {
        self.paint[(y * self.size + x) as usize]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size).flat_map(move |y| (0..size).map(move |x| (x, y)))
    }

    /// Of the rectangles with sides up to `longest` that `player` could still close, the one with the highest positive
    /// value. `evaluate` is given the rectangle, the cells that it would claim and the cells that it lacks.
    pub fn best_rect(&self, player: usize, longest: i32, evaluate: impl Fn(Rect, i32, i32) -> f64) -> Option<Rect> {
        let open = Sums::new(self, |index| !self.claimed[index]);
        let painted = Sums::new(self, |index| self.paint[index] == Some(player));
        let mut best = (0.0, None);
        for (x0, y0) in self.cells() {
            for y1 in y0 + 2..self.size.min(y0 + longest + 1) {
                for x1 in x0 + 2..self.size.min(x0 + longest + 1) {
                    let (rect, perimeter) = ([x0, y0, x1, y1], 2 * (x1 - x0 + y1 - y0));
                    if open.on_outline(rect) == perimeter && open.inside(rect) > 0 {
                        let value = evaluate(rect, open.inside(rect), perimeter - painted.on_outline(rect));
                        best = if value > best.0 { (value, Some(rect)) } else { best };
                    }
                }
            }
        }
        best.1
    }

    pub fn is_worth_closing(&self, rect: Rect) -> bool {
        let open = Sums::new(self, |index| !self.claimed[index]);
        open.inside(rect) > 0 && open.on_outline(rect) == 2 * (rect[2] - rect[0] + rect[3] - rect[1])
    }
}

/// A summed-area table.
struct Sums {
    stride: i32,
    sums: Vec<i32>,
}

impl Sums {
    fn new(grid: &Grid, counts: impl Fn(usize) -> bool) -> Self {
        let stride = grid.size as usize + 1;
        let mut sums = vec![0; stride * stride];
        for (index, (x, y)) in grid.cells().enumerate() {
            let at = (y as usize + 1) * stride + x as usize + 1;
            sums[at] = i32::from(counts(index)) + sums[at - 1] + sums[at - stride] - sums[at - stride - 1];
        }
        Self { stride: stride as i32, sums }
    }

    fn covered(&self, [x0, y0, x1, y1]: Rect) -> i32 {
        let sum = |x: i32, y: i32| self.sums[(y * self.stride + x) as usize];
        sum(x1 + 1, y1 + 1) - sum(x0, y1 + 1) - sum(x1 + 1, y0) + sum(x0, y0)
    }

    fn inside(&self, [x0, y0, x1, y1]: Rect) -> i32 {
        self.covered([x0 + 1, y0 + 1, x1 - 1, y1 - 1])
    }

    fn on_outline(&self, rect: Rect) -> i32 {
        self.covered(rect) - self.inside(rect)
    }
}
