//! A logistic model of the mover's chance of winning, given what search expects.

/// The log-odds are `(x - tempo) / (scale * open^power)`. `x` is the search's estimate for the mover, such as the
/// expected lead, and `open` is the cells still to be decided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WinOdds {
    pub scale: f64,
    pub power: f64,
    /// The estimate in an even position: how much search flatters the mover.
    pub tempo: f64,
}

impl WinOdds {
    pub fn chance(self, x: f64, open: u32) -> f64 {
        1.0 / (1.0 + libm::exp(-self.logit(x, open)))
    }

    pub fn logit(self, x: f64, open: u32) -> f64 {
        (x - self.tempo) / self.spread(open)
    }

    /// The `x` that gives this chance.
    pub fn inverse(self, chance: f64, open: u32) -> f64 {
        self.tempo + libm::log(chance / (1.0 - chance)) * self.spread(open)
    }

    fn spread(self, open: u32) -> f64 {
        self.scale * libm::pow(open.max(1).into(), self.power)
    }
}
