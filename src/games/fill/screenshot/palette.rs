//! The game's six colours. Hue tells them apart, as gloss, pulsing, dimming and colour profiles hardly change it.

pub(super) const RED: u8 = 0;
pub(super) const GREEN: u8 = 1;
pub(super) const YELLOW: u8 = 2;
pub(super) const BLUE: u8 = 3;
pub(super) const PURPLE: u8 = 4;
pub(super) const BLACK: u8 = 5;

/// The colours in sRGB, without gloss.
pub(super) const PALETTE: [Rgb; 6] = [
    Rgb([247.0, 52.0, 82.0]),
    Rgb([161.0, 213.0, 79.0]),
    Rgb([255.0, 224.0, 27.0]),
    Rgb([52.0, 168.0, 245.0]),
    Rgb([105.0, 75.0, 161.0]),
    Rgb([65.0, 65.0, 65.0]),
];

/// Red, green and blue, from 0 to 255.
#[derive(Clone, Copy)]
pub(super) struct Rgb(pub [f32; 3]);

impl Rgb {
    /// The median of each channel.
    pub fn median(colors: &[Rgb]) -> Option<Rgb> {
        let channel = |channel: usize| median(colors.iter().map(|color| color.0[channel]));
        Some(Rgb([channel(0)?, channel(1)?, channel(2)?]))
    }

    pub fn scaled(self, factor: f32) -> Rgb {
        Rgb(self.0.map(|channel| channel * factor))
    }

    /// The brightest channel.
    pub fn value(self) -> f32 {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    pub fn chroma(self) -> f32 {
        self.value() - self.0[0].min(self.0[1]).min(self.0[2])
    }

    /// The lightness as JPEG weighs it, which it keeps far better than hue and chroma.
    pub fn luma(self) -> f32 {
        0.299 * self.0[0] + 0.587 * self.0[1] + 0.114 * self.0[2]
    }

    /// In degrees, from red at 0. A grey has none.
    fn hue(self) -> f32 {
        let ([red, green, blue], value, chroma) = (self.0, self.value(), self.chroma());
        let (primary, offset) = match value {
            _ if value == red => (if green < blue { 360.0 } else { 0.0 }, green - blue),
            _ if value == green => (120.0, blue - red),
            _ => (240.0, red - green),
        };
        primary + 60.0 * offset / chroma
    }

    /// How far this colour's middle channel is from where it would be in the other's hue.
    pub fn tint(self, other: Rgb) -> f32 {
        let turn = (self.hue() - other.hue()).abs();
        turn.min(360.0 - turn) / 60.0 * self.chroma()
    }

    /// The largest difference in any channel, positive if this colour is the lighter there.
    pub fn lift(self, other: Rgb) -> f32 {
        let larger = |a: f32, b: f32| if a.abs() > b.abs() { a } else { b };
        larger(larger(self.0[0] - other.0[0], self.0[1] - other.0[1]), self.0[2] - other.0[2])
    }

    pub fn distance(self, other: Rgb) -> f32 {
        self.lift(other).abs()
    }

    /// The nearest of the six colours, however far and however dim the screen. A light grey has none.
    pub fn nearest(self) -> Option<u8> {
        if self.chroma() < 20.0 {
            return (self.value() < 145.0).then_some(BLACK);
        }
        Some(match self.hue() {
            20.0..66.0 => YELLOW,
            66.0..160.0 => GREEN,
            160.0..235.0 => BLUE,
            235.0..310.0 => PURPLE,
            _ => RED,
        })
    }

    /// The colour that this can be on a screen at full brightness, if it pulses as far as it may.
    /// `bleed` is how much chroma it may have from its neighbours.
    pub fn name(self, bleed: f32) -> Option<u8> {
        let (value, chroma) = (self.value(), self.chroma());
        if chroma < 32.0 + bleed && value < 115.0 && self.luma() < 78.0 {
            return Some(BLACK);
        }
        if chroma < 32.0 {
            // A light grey with a tint may be a pulsing purple.
            return (value < 115.0 || (value < 182.0 && chroma < 16.0)).then_some(BLACK);
        }
        match self.hue() {
            // Green and yellow both end as pale yellow once the pulse saturates their channels.
            58.0..66.0 if value - chroma > 165.0 => None,
            42.0..63.0 => Some(YELLOW),
            68.0..150.0 => Some(GREEN),
            178.0..230.0 => Some(BLUE),
            245.0..295.0 => Some(PURPLE),
            ..10.0 | 330.0.. => Some(RED),
            _ => None,
        }
    }
}

/// The middle value, or the upper of the two.
pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
