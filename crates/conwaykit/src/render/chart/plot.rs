//! The population against the generation, as an SVG line chart.
//!
//! Only the lowest and highest sample in each column of the chart are kept. They draw the same line
//! as all of them would, in bounded memory.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::runtime::Result;

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 400.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 40.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 50.0;
const MOST_TICKS: u8 = 8;

/// `part / whole`, for numbers that may be far beyond the range of a float.
pub(crate) fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    let excess = whole.bits().saturating_sub(64);
    let float = |number: &BigUint| (number >> excess).to_f64().unwrap_or(f64::MAX);
    float(part) / float(whole).max(1.0)
}

#[derive(Clone)]
struct Point {
    x: f64,
    population: BigUint,
}

pub(crate) struct Plot {
    start: BigUint,
    generations: BigUint,
    /// The lowest and highest point of each column that has any.
    columns: Vec<[Point; 2]>,
}

impl Plot {
    pub(crate) fn new(start: BigUint, generations: BigUint) -> Self {
        Self { start, generations, columns: Vec::new() }
    }

    /// Samples must come in order.
    pub(crate) fn add(&mut self, generation: &BigUint, population: BigUint) {
        let point = Point { x: self.x_of(generation), population };
        match self.columns.last_mut() {
            Some([lowest, highest]) if lowest.x.ceil() == point.x.ceil() => {
                if point.population < lowest.population {
                    *lowest = point;
                } else if point.population >= highest.population {
                    *highest = point;
                }
            }
            _ => self.columns.push([point.clone(), point]),
        }
    }

    fn x_of(&self, generation: &BigUint) -> f64 {
        LEFT + (RIGHT - LEFT) * ratio(&(generation - &self.start), &self.generations)
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> Result<()> {
        let peak = self.columns.iter().map(|[_, highest]| &highest.population).max().unwrap_or(&BigUint::ZERO);
        let interval = tick_interval(peak);
        let ceiling = (peak / &interval + 1u8) * &interval;
        let y_of = |population: &BigUint| BOTTOM - (BOTTOM - TOP) * ratio(population, &ceiling);

        let size = format!(r#"width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}""#);
        writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">"#)?;
        writeln!(out, r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#)?;
        write_text(out, LEFT, TOP - 16.0, "start", "Population")?;
        write_text(out, (LEFT + RIGHT) / 2.0, HEIGHT - 10.0, "middle", "Generation")?;
        for population in ticks(&BigUint::ZERO, &ceiling, &interval) {
            let y = y_of(&population);
            writeln!(out, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#dedede"/>"##)?;
            write_text(out, LEFT - 8.0, y + 4.0, "end", &label(&population))?;
        }
        for generation in ticks(&self.start, &(&self.start + &self.generations), &tick_interval(&self.generations)) {
            let x = self.x_of(&generation);
            writeln!(out, r##"<path d="M{x:.1} {BOTTOM}v5" stroke="#808080"/>"##)?;
            write_text(out, x, BOTTOM + 20.0, "middle", &label(&generation))?;
        }

        let pen = r##"stroke="#1f5fa8" stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round""##;
        write!(out, r#"<polyline fill="none" {pen} points=""#)?;
        let in_order = self.columns.iter().flat_map(|[a, b]| if a.x <= b.x { [a, b] } else { [b, a] });
        let mut points: Vec<_> =
            in_order.map(|point| format!("{:.1},{:.1}", point.x, y_of(&point.population))).collect();
        // A lone sample stays doubled, since a line of one point is not drawn.
        if points.len() > 2 {
            points.dedup();
        }
        Ok(writeln!(out, "{}\"/>\n</svg>", points.join(" "))?)
    }
}

fn write_text(out: &mut dyn Write, x: f64, y: f64, anchor: &str, text: &str) -> Result<()> {
    Ok(writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)?)
}

/// The least of 1, 2, 5, 10, 20, … that divides `span` into few enough parts.
fn tick_interval(span: &BigUint) -> BigUint {
    let least = span / MOST_TICKS + 1u8;
    let power = BigUint::from(10u8).pow(least.to_string().len() as u32 - 1);
    [1u8, 2, 5].into_iter().map(|digit| &power * digit).find(|interval| *interval >= least).unwrap_or(&power * 10u8)
}

/// The multiples of `interval` from `first` to `last`.
fn ticks(first: &BigUint, last: &BigUint, interval: &BigUint) -> Vec<BigUint> {
    let start = (first + interval - 1u8) / interval * interval;
    std::iter::successors(Some(start), |tick| Some(tick + interval)).take_while(|tick| tick <= last).collect()
}

/// A number in full, or as `2.5e12` if that is much shorter.
fn label(number: &BigUint) -> String {
    let digits = number.to_string();
    let leading = digits.trim_end_matches('0');
    if number.is_zero() || digits.len() < leading.len() + 4 || digits.len() < 7 {
        return digits;
    }
    let (first, rest) = leading.split_at(1);
    format!("{first}{}{rest}e{}", if rest.is_empty() { "" } else { "." }, digits.len() - 1)
}
