//! A logistic model of the mover's chance of winning, given what search expects.

/// With `z = (x - tempo) / (scale * open^power)`, the log-odds are `bias + z` for a small `z`, and grow as `z^shape`
/// for a large one. `x` is the search's estimate for the mover, such as the expected lead, and `open` is the cells
/// still to be decided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WinOdds {
    pub scale: f64,
    pub power: f64,
    /// How much search flatters the mover: in the units of `x`, and in log-odds.
    pub tempo: f64,
    pub bias: f64,
    /// Below 1 where large leads are overturned more often than small ones would suggest.
    pub shape: f64,
}

impl WinOdds {
    /// A plain logistic curve that favours neither player.
    pub const fn plain(scale: f64, power: f64) -> Self {
        Self { scale, power, tempo: 0.0, bias: 0.0, shape: 1.0 }
    }

    pub fn chance(self, x: f64, open: u32) -> f64 {
        1.0 / (1.0 + libm::exp(-self.logit(x, open)))
    }

    pub fn logit(self, x: f64, open: u32) -> f64 {
        let z = (x - self.tempo) / self.spread(open);
        // Playouts use a plain curve, and a power is slow.
        let bent =
            if self.shape == 1.0 { z } else { ((libm::pow(1.0 + z.abs(), self.shape) - 1.0) / self.shape).copysign(z) };
        self.bias + bent
    }

    /// The `x` that gives this chance.
    pub fn inverse(self, chance: f64, open: u32) -> f64 {
        let bent = libm::log(chance / (1.0 - chance)) - self.bias;
        let z = (libm::pow(1.0 + self.shape * bent.abs(), 1.0 / self.shape) - 1.0).copysign(bent);
        self.tempo + z * self.spread(open)
    }

    fn spread(self, open: u32) -> f64 {
        self.scale * libm::pow(open.max(1).into(), self.power)
    }
}
