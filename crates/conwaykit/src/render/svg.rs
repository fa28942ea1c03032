//! SVG, in which one unit is one square and each run of like squares is one rectangle of a path.

use std::io::Write;

use super::canvas::Canvas;
use super::colour::{DEAD, LINE, Palette};
use crate::base::error::Result;
use crate::base::progress::Progress;

/// XML parsers refuse very long attributes, so a path ends after this many runs.
const RUNS_IN_A_PATH: usize = 10_000;

pub(super) fn write(canvas: &Canvas, palette: &Palette, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let (columns, rows, colours) = (canvas.columns, canvas.rows, palette.colours());
    let size = format!(r#"width="{}" height="{}" viewBox="0 0 {columns} {rows}""#, canvas.width(), canvas.height());
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} shape-rendering="crispEdges">"#)?;
    writeln!(out, r#"<rect width="{columns}" height="{rows}" fill="{}"/>"#, colours[usize::from(DEAD)])?;

    let mut paths = vec![Vec::new(); colours.len()];
    for y in 0..rows {
        progress.check()?;
        progress.set_fraction(y as f64 / rows as f64);
        let mut x = 0;
        for run in canvas.row(y).chunk_by(|a, b| a == b) {
            let ink = usize::from(run[0]);
            if run[0] != DEAD {
                paths[ink].push([x, y, run.len()]);
            }
            if paths[ink].len() == RUNS_IN_A_PATH {
                write_path(out, colours[ink], &std::mem::take(&mut paths[ink]))?;
            }
            x += run.len();
        }
    }
    for (&colour, runs) in colours.iter().zip(&paths).filter(|(_, runs)| !runs.is_empty()) {
        write_path(out, colour, runs)?;
    }

    if canvas.lined {
        let (colour, one_pixel) = (colours[usize::from(LINE)], 1.0 / canvas.side as f32);
        write!(out, r#"<path fill="none" stroke="{colour}" stroke-width="{one_pixel}" d=""#)?;
        (0..=columns).try_for_each(|x| write!(out, "M{x} 0v{rows}"))?;
        (0..=rows).try_for_each(|y| write!(out, "M0 {y}h{columns}"))?;
        writeln!(out, r#""/>"#)?;
    }
    Ok(writeln!(out, "</svg>")?)
}

fn write_path(out: &mut dyn Write, colour: super::Colour, runs: &[[usize; 3]]) -> Result<()> {
    write!(out, r#"<path fill="{colour}" d=""#)?;
    runs.iter().try_for_each(|[x, y, length]| write!(out, "M{x} {y}h{length}v1h-{length}z"))?;
    Ok(writeln!(out, r#""/>"#)?)
}
