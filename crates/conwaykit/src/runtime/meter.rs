//! Progress in words, for a terminal or a notebook.

use std::fmt::Display;
use std::time::Instant;

use super::progress::Total;

/// Follows some work, and says how far it is, how fast it goes and how long it has left.
///
/// ```
/// use conwaykit::{Meter, Total};
///
/// let line = Meter::default().line("searching", Some(0.25), Some(Total { count: 8000.0, unit: "soups" }));
/// assert_eq!(line, "searching: 25.0%, 2,000 of 8,000 soups");
/// ```
#[derive(Debug, Default)]
pub struct Meter {
    /// When the fraction last started to rise, and from what.
    rising: Option<(Instant, f64)>,
    fraction: f64,
}

impl Meter {
    /// One line on work that stands as a [`Progress`](crate::Progress) says. The rate shows from the second call.
    pub fn line(&mut self, activity: &str, fraction: Option<f64>, total: Option<Total>) -> String {
        let Some(fraction) = fraction else { return activity.to_owned() };
        if fraction < self.fraction {
            self.rising = None;
        }
        self.fraction = fraction;
        let (since, from) = *self.rising.get_or_insert((Instant::now(), fraction));
        let share_a_second = (fraction > from).then(|| (fraction - from) / since.elapsed().as_secs_f64());

        let mut line = format!("{activity}: {:.1}%", 100.0 * fraction);
        if let Some(Total { count, unit }) = total.filter(|total| total.count.is_finite()) {
            line += &format!(", {} of {} {unit}", amount(fraction * count), amount(count));
            if let Some(share) = share_a_second {
                line += &format!(", {} a second", amount(share * count));
            }
        }
        if let Some(share) = share_a_second {
            line += &format!(", about {} left", duration_text((1.0 - fraction) / share));
        }
        line
    }
}

fn amount(count: f64) -> String {
    match count {
        1e12.. => format!("{count:.2e}"),
        10.0.. => grouped(count.round()),
        _ => ((count * 10.0).round() / 10.0).to_string(),
    }
}

/// A time as `3 days`, in the largest unit of which there are at least two.
pub fn duration_text(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) = units.into_iter().find(|(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "s"));
    format!("{} {unit}", amount((seconds / length).round().max(1.0)))
}

/// A whole number as `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let (digits, mut text) = (number.to_string(), String::new());
    for (index, digit) in digits.char_indices() {
        if (digits.len() - index).is_multiple_of(3) && text.ends_with(|c: char| c.is_ascii_digit()) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
