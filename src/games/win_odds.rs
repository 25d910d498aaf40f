//! A logistic model of the win probability, given the expected lead.

/// The lead that multiplies the odds by e is `scale * open^power`, where `open` is the cells still to be decided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WinOdds {
    pub scale: f64,
    pub power: f64,
}

impl WinOdds {
    pub fn chance(self, lead: f64, open: u32) -> f64 {
        1.0 / (1.0 + libm::exp(-lead / (self.scale * libm::pow(open.max(1).into(), self.power))))
    }
}
