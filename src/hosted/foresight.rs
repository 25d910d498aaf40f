//! Finding out how well a figure of a position, such as its estimate, foretells the playouts from it.
//!
//! Playouts from one position differ by luck. What remains of their variance once that is taken off is all that any
//! figure could foretell, so a figure is judged by its share of that.

/// The playouts from each position.
pub(super) const PLAYOUTS: usize = 4;
/// No verdict rests on fewer positions, and after the second number the best guess is final.
const POSITIONS: (f64, f64) = (32.0, 600.0);

#[derive(Clone, Copy, Default)]
pub(super) struct Foresight {
    count: f64,
    /// Of the figure, and of the playouts' mean lead in `result`: the sum, and the sum of squares.
    figures: (f64, f64),
    means: (f64, f64),
    products: f64,
    /// The sum of the variances among each position's playouts.
    luck: f64,
}

impl Foresight {
    pub fn add(&mut self, figure: f64, leads: [f64; PLAYOUTS]) {
        let mean = leads.iter().sum::<f64>() / PLAYOUTS as f64;
        self.count += 1.0;
        self.figures = (self.figures.0 + figure, self.figures.1 + figure * figure);
        self.means = (self.means.0 + mean, self.means.1 + mean * mean);
        self.products += figure * mean;
        self.luck += leads.iter().map(|lead| (lead - mean) * (lead - mean)).sum::<f64>() / (PLAYOUTS - 1) as f64;
    }

    /// The variances of the figure and of the mean lead, and their covariance.
    fn moments(&self) -> [f64; 3] {
        let Self { count, figures, means, products, .. } = *self;
        let centred = |squares: f64, one: f64, other: f64| (squares - one * other / count) / (count - 1.0);
        [
            centred(figures.1, figures.0, figures.0),
            centred(means.1, means.0, means.0),
            centred(products, figures.0, means.0),
        ]
    }

    /// Whether the figure foretells more than this share. None while that is in doubt.
    pub fn exceeds(&self, share: f64) -> Option<bool> {
        let ([figures, means, covariance], is_final) = (self.moments(), self.count >= POSITIONS.1);
        if self.count < POSITIONS.0 || figures <= 0.0 || means <= 0.0 {
            return is_final.then_some(false);
        }
        let (foretold, foreseeable) = (covariance / figures.sqrt(), means - self.luck / self.count / PLAYOUTS as f64);
        // Each is allowed one standard error, in the direction that goes against the verdict.
        let errors =
            if is_final { (0.0, 0.0) } else { ((means / self.count).sqrt(), means * (2.0 / self.count).sqrt()) };
        let squared = |value: f64| value.max(0.0) * value.max(0.0);
        if squared(foretold - errors.0) > share * (foreseeable + errors.1).max(0.0) {
            return Some(true);
        }
        (is_final || squared(foretold + 2.0 * errors.0) < share * (foreseeable - errors.1)).then_some(false)
    }

    /// Whether random games have ended in different ways at all.
    pub fn has_evidence(&self) -> bool {
        self.count >= POSITIONS.0 && self.moments()[1] > 0.0
    }

    /// How much of the figure goes with a whole lead in `result`.
    pub fn unit(&self) -> f64 {
        let [figures, _, covariance] = self.moments();
        figures / covariance
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn a_figure_is_judged_by_its_share_of_what_can_be_foretold() {
        for (seen, verdict) in [(1.0, true), (0.8, true), (0.1, false), (-1.0, false)] {
            let (mut foresight, mut rng) = (Foresight::default(), Rng::new(1));
            while foresight.exceeds(0.3).is_none() {
                let [figure, hidden] = [(); 2].map(|()| 2.0 * rng.fraction() - 1.0);
                let lead: f64 = seen * figure + (1.0 - f64::abs(seen)) * hidden;
                foresight.add(figure, [(); PLAYOUTS].map(|()| (lead - 2.0 * rng.fraction() + 1.0).signum()));
            }
            assert_eq!(foresight.exceeds(0.3), Some(verdict), "{seen}");
            assert!(foresight.count < 200.0, "{seen}");
        }
    }
}
