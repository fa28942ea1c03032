//! How the population was seen to grow. This is an observation, and proves nothing.

use serde::Serialize;

/// The last three quarters of a run are averaged over so many windows, which evens out any short period.
const WINDOWS: usize = 6;
/// Figures count as steady if the greatest is within this factor of the least.
const STEADY: f64 = 1.12;
/// From the first window to the last the slope of t² rises 7/3 times, and that of t^1.85 this many.
const QUADRATIC_RISE: f64 = 2.05;

/// How the population grew in the last three quarters of a run. It prints as `bounded`, `linear`, `quadratic` or `other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Growth {
    /// It was no greater in the second half of the run than in the first.
    Bounded,
    /// It rose at a steady rate, as that of a gun or a wickstretcher does.
    Linear,
    /// Its rate rose steadily, as that of a breeder or a spacefiller does.
    Quadratic,
    /// It rose in some other way.
    Other,
}

impl Growth {
    /// That of populations at equal intervals from the start, unless they are too few to tell.
    pub(crate) fn of(samples: &[u64]) -> Option<Self> {
        let length = samples.len() / 8;
        if length < 2 {
            return None;
        }
        let windows = samples[samples.len() - WINDOWS * length..].chunks(length);
        let sums: Vec<f64> = windows.map(|window| window.iter().map(|&cells| cells as f64).sum()).collect();
        let slopes = differences(&sums);
        // Every other slope, since a second difference magnifies the noise.
        let bends = differences(&[slopes[0], slopes[2], slopes[4]]);
        let is_speeding_up = slopes[0] > 0.0 && slopes.is_sorted();
        let (earlier, later) = samples.split_at(samples.len() / 2);
        Some(if is_steady(&slopes) {
            Self::Linear
        } else if is_speeding_up && (is_steady(&bends) || slopes[4] > QUADRATIC_RISE * slopes[0]) {
            Self::Quadratic
        } else if later.iter().max() <= earlier.iter().max() {
            Self::Bounded
        } else {
            Self::Other
        })
    }
}

fn differences(values: &[f64]) -> Vec<f64> {
    values.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn is_steady(values: &[f64]) -> bool {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    least > 0.0 && values.iter().all(|&value| value <= STEADY * least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_are_told_apart_through_a_wobble() {
        type Curve = fn(f64) -> f64;
        let curves: [(Curve, Growth); 7] = [
            (|_| 500.0, Growth::Bounded),
            (|t| 9000.0 + t / 6.0, Growth::Linear),
            (|t| t * t / 1000.0, Growth::Quadratic),
            (|t| t * t / 1000.0 + 9.0 * t, Growth::Quadratic),
            (|t| t.powf(1.5), Growth::Other),
            (|t| t * (t / 100.0 + 1.0).ln(), Growth::Other),
            (|t| 20.0 * t.sqrt(), Growth::Other),
        ];
        for (index, (curve, growth)) in curves.into_iter().enumerate() {
            let samples: Vec<u64> = (0..5000).map(|t| curve(t as f64 * 4.0) as u64 + t * 7 % 23).collect();
            assert_eq!(Growth::of(&samples), Some(growth), "{index}");
        }
        assert_eq!(Growth::of(&[1, 2, 3]), None);
    }
}
