//! Draws boards as the game does, and in ways that it might.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

pub type Color = [u8; 3];

pub const SRGB: [Color; 6] = [[247, 52, 82], [161, 213, 79], [255, 224, 27], [52, 168, 245], [105, 75, 161], [65; 3]];
/// The same colours as a file with the profile Display P3 stores them.
pub const P3: [Color; 6] = [[228, 73, 88], [172, 212, 100], [250, 225, 80], [88, 166, 239], [101, 76, 157], [65; 3]];
pub const LIGHT: Color = [229; 3];

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1000) as f32 / 1000.0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    pub columns: usize,
    pub cells: Vec<usize>,
}

impl Board {
    /// An opening: no two neighbours are alike.
    pub fn new(columns: usize, rows: usize, random: &mut Random) -> Self {
        let mut cells: Vec<usize> = Vec::new();
        while cells.len() < columns * rows {
            let (cell, color) = (cells.len(), random.below(6));
            if (cell % columns == 0 || cells[cell - 1] != color) && (cell < columns || cells[cell - columns] != color) {
                cells.push(color);
            }
        }
        Self { columns, cells }
    }

    /// A Filler board after some random moves.
    pub fn after(moves: usize, random: &mut Random) -> Self {
        let mut board = Self::new(8, 7, random);
        for turn in 0..moves {
            let open: Vec<usize> = (0..6).filter(|color| ![board.cells[48], board.cells[7]].contains(color)).collect();
            board.play([48, 7][turn % 2], random.pick(&open));
        }
        board
    }

    pub fn play(&mut self, corner: usize, color: usize) {
        for cell in self.territory(corner) {
            self.cells[cell] = color;
        }
    }

    fn territory(&self, corner: usize) -> Vec<usize> {
        let (mut territory, mut done) = (vec![corner], 0);
        while let Some(&from) = territory.get(done) {
            for cell in 0..self.cells.len() {
                let steps = (cell / self.columns).abs_diff(from / self.columns)
                    + (cell % self.columns).abs_diff(from % self.columns);
                if steps == 1 && self.cells[cell] == self.cells[corner] && !territory.contains(&cell) {
                    territory.push(cell);
                }
            }
            done += 1;
        }
        territory
    }

    pub fn rows(&self) -> Vec<String> {
        self.cells.chunks(self.columns).map(|row| row.iter().map(usize::to_string).collect()).collect()
    }
}

/// How a board is drawn. Lengths other than `cell` are in cells.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub cell: f32,
    /// Left, top, right and bottom. A negative one cuts into the board.
    pub margins: [f32; 4],
    pub ground: Color,
    pub palette: [Color; 6],
    /// How much white lies over the top row, and black over the bottom row.
    pub gloss: f32,
    /// The pulse of the owner's cells: what it adds to each channel, the white that it mixes in, and their swelling.
    pub glow: f32,
    pub whiten: f32,
    pub swell: f32,
    /// The background that shows between cells.
    pub gap: f32,
    /// How far from the board the buttons and the score boxes are.
    pub buttons: f32,
    pub brightness: f32,
}

pub const PLAIN: Style = Style {
    cell: 16.0,
    margins: [1.5, 2.5, 1.5, 3.0],
    ground: LIGHT,
    palette: SRGB,
    gloss: 0.12,
    glow: 0.0,
    whiten: 0.0,
    swell: 0.0,
    gap: 0.0,
    buttons: 1.2,
    brightness: 1.0,
};

impl Style {
    pub fn draw(&self, board: &Board) -> RgbImage {
        let [left, top, right, bottom] = self.margins;
        let (columns, rows) = (board.columns as f32, (board.cells.len() / board.columns) as f32);
        let [width, height] =
            [left + columns + right, top + rows + bottom].map(|cells| (cells * self.cell).round() as u32);
        let mut image = RgbImage::from_pixel(width, height, Rgb(self.ground));
        self.shade(&mut image, [0.1, rows, columns - 0.1, rows + 0.7], |_, y, under| {
            mix(under, [0; 3], 0.3 * (rows + 0.7 - y) / 0.7)
        });
        let corner = board.cells.len() - board.columns;
        let players = [board.cells[corner], board.cells[board.columns - 1]];
        for (color, &paint) in self.palette.iter().enumerate() {
            let (x, y) = (0.6 + 1.35 * color as f32, rows + self.buttons + 0.6);
            let half = if players.contains(&color) { 0.28 } else { 0.6 };
            self.fill(&mut image, [x - half, y - half, x + half, y + half], paint);
        }
        for (x, color) in [1.0, columns - 2.0].into_iter().zip(players) {
            self.fill(&mut image, [x, -self.buttons - 0.7, x + 1.0, -self.buttons], self.palette[color]);
        }
        let mut paint = |cell: usize, color: Color, swell: f32| {
            let (x, y) = ((cell % board.columns) as f32, (cell / board.columns) as f32);
            self.shade(&mut image, [x - swell, y - swell, x + 1.0 + swell, y + 1.0 + swell], |_, y, _| {
                let height = 1.0 - 2.0 * y / rows;
                mix(color, if height > 0.0 { [255; 3] } else { [0; 3] }, 1.3 * self.gloss * height * height)
            });
        };
        for (cell, &color) in board.cells.iter().enumerate() {
            paint(cell, self.palette[color], -self.gap / 2.0);
        }
        let pulsing =
            mix(self.palette[players[0]].map(|channel| (f32::from(channel) + self.glow) as u8), [255; 3], self.whiten);
        for cell in board.territory(corner) {
            paint(cell, pulsing, self.swell - self.gap / 2.0);
        }
        image.iter_mut().for_each(|channel| *channel = (f32::from(*channel) * self.brightness) as u8);
        image
    }

    pub fn fill(&self, image: &mut RgbImage, area: [f32; 4], color: Color) {
        self.shade(image, area, |_, _, _| color);
    }

    pub fn disc(&self, image: &mut RgbImage, [x, y]: [f32; 2], radius: f32, color: Color) {
        self.shade(image, [x - radius, y - radius, x + radius, y + radius], |across, down, under| {
            if (across - x).hypot(down - y) < radius { color } else { under }
        });
    }

    /// Recolours an area (left, top, right and bottom, in cells) by each pixel's place and colour.
    pub fn shade(&self, image: &mut RgbImage, area: [f32; 4], color: impl Fn(f32, f32, Color) -> Color) {
        let [left, top, right, bottom] =
            [0, 1, 2, 3].map(|i| ((area[i] + self.margins[i % 2]) * self.cell).round() as u32);
        for y in top..bottom.min(image.height()) {
            for x in left..right.min(image.width()) {
                let [across, down] = [0, 1].map(|i| ([x, y][i] as f32 + 0.5) / self.cell - self.margins[i]);
                image[(x, y)].0 = color(across, down, image[(x, y)].0);
            }
        }
    }
}

pub fn mix(under: Color, over: Color, share: f32) -> Color {
    [0, 1, 2].map(|i| (f32::from(under[i]) * (1.0 - share) + f32::from(over[i]) * share).round() as u8)
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn jpeg(image: &RgbImage, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image).unwrap();
    bytes
}
