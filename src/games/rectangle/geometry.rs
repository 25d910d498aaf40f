//! Cells, steps and rectangles.

/// A cell of the grid. `0,0` is the top-left one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub x: i16,
    pub y: i16,
}

impl Cell {
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// The rounds that a robot needs between the two.
    #[inline]
    pub fn distance(self, other: Cell) -> i16 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// Where a step leads on a grid of this size. A step off the grid stays.
    #[inline]
    pub fn after(self, heading: Heading, size: i16) -> Cell {
        let (dx, dy) = heading.offset();
        Cell::new(self.x + dx, self.y + dy).clamped(size)
    }

    #[inline]
    pub fn clamped(self, size: i16) -> Cell {
        Cell::new(self.x.max(0).min(size - 1), self.y.max(0).min(size - 1))
    }

    /// The neighbours on shortest ways to `goal`, the sideways one first. They are the same if there is one way.
    #[inline]
    pub fn ways_to(self, goal: Cell) -> [Cell; 2] {
        let (dx, dy) = ((goal.x - self.x).signum(), (goal.y - self.y).signum());
        [
            Cell::new(self.x + dx, self.y + if dx == 0 { dy } else { 0 }),
            Cell::new(self.x + if dy == 0 { dx } else { 0 }, self.y + dy),
        ]
    }
}

/// What one robot does in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heading {
    North,
    East,
    South,
    West,
    Stay,
}

impl Heading {
    pub const ALL: [Heading; 5] = [Heading::North, Heading::East, Heading::South, Heading::West, Heading::Stay];

    #[inline]
    pub fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0), (0, 0)][self as usize]
    }

    /// A quarter turn. It is not for `Stay`.
    pub fn turned(self, clockwise: bool) -> Heading {
        Heading::ALL[(self as usize + if clockwise { 1 } else { 3 }) % 4]
    }

    pub fn reversed(self) -> Heading {
        [Heading::South, Heading::West, Heading::North, Heading::East, Heading::Stay][self as usize]
    }

    pub fn letter(self) -> char {
        ['N', 'E', 'S', 'W', '.'][self as usize]
    }

    /// The step from a cell to a neighbour. Between any other two cells it is `Stay`.
    pub fn between(from: Cell, to: Cell) -> Heading {
        let offset = (to.x - from.x, to.y - from.y);
        Heading::ALL.into_iter().find(|heading| heading.offset() == offset).unwrap_or(Heading::Stay)
    }
}

/// The rows or the columns of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub const BOTH: [Axis; 2] = [Axis::Row, Axis::Column];

    #[inline]
    pub fn crossing(self) -> Axis {
        if self == Axis::Row { Axis::Column } else { Axis::Row }
    }

    /// The cell at place `at` of line number `line`.
    #[inline]
    pub fn cell(self, line: i16, at: i16) -> Cell {
        if self == Axis::Row { Cell::new(at, line) } else { Cell::new(line, at) }
    }

    /// The inverse of [`Axis::cell`].
    #[inline]
    pub fn locate(self, cell: Cell) -> (i16, i16) {
        if self == Axis::Row { (cell.y, cell.x) } else { (cell.x, cell.y) }
    }
}

/// Part of a row or a column, both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub axis: Axis,
    pub line: i16,
    pub from: i16,
    pub to: i16,
}

impl Side {
    pub fn bounds(self) -> Rect {
        Rect::spanning(self.axis.cell(self.line, self.from), self.axis.cell(self.line, self.to))
    }
}

/// A rectangle, given by the corners of its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rect {
    pub x0: i16,
    pub y0: i16,
    pub x1: i16,
    pub y1: i16,
}

impl Rect {
    #[inline]
    pub fn spanning(a: Cell, b: Cell) -> Rect {
        Rect { x0: a.x.min(b.x), y0: a.y.min(b.y), x1: a.x.max(b.x), y1: a.y.max(b.y) }
    }

    /// The smallest rectangle that covers both.
    pub fn joined(self, other: Rect) -> Rect {
        let (x0, y0) = (self.x0.min(other.x0), self.y0.min(other.y0));
        Rect { x0, y0, x1: self.x1.max(other.x1), y1: self.y1.max(other.y1) }
    }

    /// Whether the two cover a common cell.
    #[inline]
    pub fn meets(self, other: Rect) -> bool {
        self.x0 <= other.x1 && other.x0 <= self.x1 && self.y0 <= other.y1 && other.y0 <= self.y1
    }

    /// The nearest rectangle that is on the grid and has an inside.
    #[inline]
    pub fn fitted(self, size: i16) -> Rect {
        let (x0, y0) = (self.x0.clamp(0, size - 3), self.y0.clamp(0, size - 3));
        Rect { x0, y0, x1: self.x1.clamp(x0 + 2, size - 1), y1: self.y1.clamp(y0 + 2, size - 1) }
    }

    /// The cells strictly inside, as a rectangle.
    #[inline]
    pub fn inside(self) -> Rect {
        Rect { x0: self.x0 + 1, y0: self.y0 + 1, x1: self.x1 - 1, y1: self.y1 - 1 }
    }

    /// The cells covered, the outline included.
    pub fn area(self) -> i32 {
        i32::from(self.x1 - self.x0 + 1) * i32::from(self.y1 - self.y0 + 1)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.y0..=self.y1).flat_map(move |y| (self.x0..=self.x1).map(move |x| Cell::new(x, y)))
    }

    /// The number of cells in the outline.
    #[inline]
    pub fn perimeter(self) -> i16 {
        2 * (self.x1 - self.x0 + self.y1 - self.y0)
    }

    /// The outline in four parts that share no cell.
    #[inline]
    pub fn sides(self) -> [Side; 4] {
        let row = |line| Side { axis: Axis::Row, line, from: self.x0, to: self.x1 };
        let column = |line| Side { axis: Axis::Column, line, from: self.y0 + 1, to: self.y1 - 1 };
        [row(self.y0), row(self.y1), column(self.x0), column(self.x1)]
    }

    /// The cell of the outline at `place`, counted clockwise from the top-left corner and below the perimeter.
    #[inline]
    pub fn cell_at(self, place: i16) -> Cell {
        let (width, height) = (self.x1 - self.x0, self.y1 - self.y0);
        let half = width + height;
        if place < half {
            Cell::new(self.x0 + place.min(width), self.y0 + (place - width).max(0))
        } else {
            Cell::new(self.x1 - (place - half).min(width), self.y1 - (place - half - width).max(0))
        }
    }

    /// So many cells spread evenly round the outline, the first at place `start`.
    pub fn spread(self, count: usize, start: usize) -> Vec<Cell> {
        let perimeter = self.perimeter() as usize;
        (0..count).map(|number| self.cell_at(((start + number * perimeter / count) % perimeter) as i16)).collect()
    }

    /// The place of the outline's cell that is nearest to `cell`.
    pub fn place_of(self, cell: Cell) -> i16 {
        let Cell { x, y } = self.nearest_on_outline(cell);
        let from_corner = x - self.x0 + y - self.y0;
        if y == self.y0 || x == self.x1 { from_corner } else { self.perimeter() - from_corner }
    }

    /// The covered cell that is nearest to `cell`.
    #[inline]
    pub fn nearest(self, cell: Cell) -> Cell {
        Cell::new(cell.x.max(self.x0).min(self.x1), cell.y.max(self.y0).min(self.y1))
    }

    pub fn nearest_on_outline(self, cell: Cell) -> Cell {
        let near @ Cell { x, y } = self.nearest(cell);
        let exits = [Cell::new(x, self.y0), Cell::new(self.x1, y), Cell::new(x, self.y1), Cell::new(self.x0, y)];
        exits.into_iter().min_by_key(|exit| exit.distance(near)).unwrap_or(near)
    }

    #[inline]
    pub fn distance_to_outline(self, cell: Cell) -> i16 {
        let (dx, dy) = ((self.x0 - cell.x).max(cell.x - self.x1), (self.y0 - cell.y).max(cell.y - self.y1));
        if dx < 0 && dy < 0 { -dx.max(dy) } else { dx.max(0) + dy.max(0) }
    }
}
