//! Checks a cell's name against the tint of the whole picture. Hue alone misleads where a night light turns a pulsing
//! yellow to green, or where compression gives a small purple cell the hue of a blue one.

use std::array::from_fn;

use super::palette::{BLACK, PALETTE, Rgb, median};

/// The most that the pulse adds to each channel, or the most white that it mixes in.
const GLOW: f32 = 90.0;
const WHITENING: f32 = 0.6;
/// The most black or white that gloss mixes in.
const GLOSS: f32 = 0.2;
/// A cell must be nearer to its own colour than this share of its distance from any other.
const MARGIN: f32 = 0.85;
/// Fewer cells would show the gloss where they lie, and not the tint.
const MIN_CELLS: usize = 4;

/// What the screen and the camera have made of full red, green and blue, from 0 to about 1.
pub(super) struct Tint([f32; 3]);

impl Tint {
    /// From cells that do not pulse, and their names. A channel that is dark or saturated says little.
    pub fn of(cells: impl Iterator<Item = (Rgb, u8)> + Clone) -> Self {
        let gains: [Option<f32>; 3] = from_fn(|channel| {
            let pairs = cells.clone().map(|(color, name)| (color.0[channel], PALETTE[usize::from(name)].0[channel]));
            let telling = pairs.filter(|&(seen, usual)| usual > 150.0 && seen < 253.0);
            median(telling.clone().map(|(seen, usual)| seen / usual)).filter(|_| telling.count() >= MIN_CELLS)
        });
        let otherwise = median(gains.into_iter().flatten()).unwrap_or(1.0);
        Self(gains.map(|gain| gain.unwrap_or(otherwise)))
    }

    /// Whether no other of the six colours could look nearly as much like this.
    pub fn confirms(&self, color: Rgb, name: u8, pulses: bool) -> bool {
        let own = self.misfit(color, name, pulses);
        (0..=BLACK).all(|other| other == name || own < MARGIN * self.misfit(color, other, pulses))
    }

    /// How far a colour is from the nearest look of a cell of that name.
    fn misfit(&self, color: Rgb, name: u8, pulses: bool) -> f32 {
        let base = PALETTE[usize::from(name)].0;
        let looks = (0..=6).map(|step| step as f32 / 6.0).flat_map(|phase| {
            let (glow, whitening) = if pulses { (GLOW, WHITENING) } else { (0.0, GLOSS) };
            let shaded = |look: [f32; 3]| [look, look.map(|channel| channel * (1.0 - GLOSS / 2.0))];
            let darkened = base.map(|channel| channel * (1.0 - GLOSS * phase));
            let glowing = base.map(|channel| (channel + glow * phase).min(255.0));
            let whitened = base.map(|channel| channel + (255.0 - channel) * whitening * phase);
            shaded(glowing).into_iter().chain(shaded(whitened)).chain([darkened])
        });
        let distance = |look: [f32; 3]| {
            let gap = Rgb(from_fn(|channel| (look[channel] * self.0[channel]).min(255.0) - color.0[channel]));
            // Compression keeps lightness far better than hue.
            gap.0.iter().map(|gap| gap * gap).sum::<f32>() + 3.0 * gap.luma() * gap.luma()
        };
        looks.map(distance).fold(f32::INFINITY, f32::min).sqrt()
    }
}
