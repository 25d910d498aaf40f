//! Fitting a model of the chance of winning: Fisher scoring, with Levenberg-Marquardt damping.

const MAX_STEPS: usize = 200;
/// The change in a parameter by which slopes are measured.
const NUDGE: f64 = 1e-6;
/// The fit ends when a step gains less than this share of the loss, or when damping this strong gains nothing.
const TOLERANCE: f64 = 1e-10;
const MAX_DAMPING: f64 = 1e9;

/// The parameters that make the samples' points most likely, searched from `start`. `logit` gives the log-odds that
/// some parameters predict for a sample.
pub(crate) fn maximise_likelihood<S>(
    start: &[f64],
    samples: &[(S, f64)],
    logit: impl Fn(&[f64], &S) -> f64,
) -> Vec<f64> {
    let loss = |parameters: &[f64]| -> f64 {
        samples.iter().map(|(sample, points)| cross_entropy(logit(parameters, sample), *points)).sum()
    };
    let (mut best, mut least, mut damping) = (start.to_vec(), loss(start), 1e-3);
    for _ in 0..MAX_STEPS {
        let equations = normal_equations(&best, samples, &logit);
        let before = least;
        while least == before && damping < MAX_DAMPING {
            let step = solve(equations.clone(), damping);
            let tried: Vec<f64> = best.iter().zip(step).map(|(value, change)| value + change).collect();
            match loss(&tried) {
                lower if lower < least => (best, least, damping) = (tried, lower, damping / 5.0),
                _ => damping *= 5.0,
            }
        }
        if before - least <= TOLERANCE * before {
            break;
        }
    }
    best
}

fn cross_entropy(logit: f64, points: f64) -> f64 {
    logit.max(0.0) + libm::log1p(libm::exp(-logit.abs())) - points * logit
}

/// Each row of the Fisher information, followed by the slope of the log-likelihood.
fn normal_equations<S>(parameters: &[f64], samples: &[(S, f64)], logit: impl Fn(&[f64], &S) -> f64) -> Vec<Vec<f64>> {
    let count = parameters.len();
    let mut nudged = vec![parameters.to_vec(); count];
    (0..count).for_each(|place| nudged[place][place] += NUDGE);
    let mut rows = vec![vec![0.0; count + 1]; count];
    for (sample, points) in samples {
        let here = logit(parameters, sample);
        let chance = 1.0 / (1.0 + libm::exp(-here));
        let slopes: Vec<f64> = nudged.iter().map(|parameters| (logit(parameters, sample) - here) / NUDGE).collect();
        for (row, slope) in rows.iter_mut().zip(&slopes) {
            row.iter_mut().zip(&slopes).for_each(|(sum, other)| *sum += chance * (1.0 - chance) * slope * other);
            row[count] += (points - chance) * slope;
        }
    }
    rows
}

/// Gauss-Jordan elimination. Damping makes the matrix positive definite, so it needs no pivoting.
fn solve(mut rows: Vec<Vec<f64>>, damping: f64) -> Vec<f64> {
    let count = rows.len();
    (0..count).for_each(|place| rows[place][place] += damping * (rows[place][place] + NUDGE));
    for place in 0..count {
        let pivot: Vec<f64> = rows[place].iter().map(|value| value / rows[place][place]).collect();
        for row in &mut rows {
            let factor = row[place];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[place] = pivot;
    }
    rows.iter().map(|row| row[count]).collect()
}
