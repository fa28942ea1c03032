//! SVG, in which one unit is one square and each run of like squares is one rectangle of a path.

use std::io::Write;

use super::escaped;
use crate::render::colour::Colour;
use crate::render::raster::canvas::Canvas;
use crate::render::raster::face::{Point, Polygon};
use crate::render::raster::palette::{DEAD, LINE, LIVE, Palette};
use crate::runtime::{Progress, Result};

/// XML parsers refuse very long attributes, so a path ends after this many runs.
const RUNS_IN_A_PATH: usize = 10_000;

pub(crate) fn write(canvas: &Canvas, palette: &Palette, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let (columns, rows, colours) = (canvas.columns, canvas.rows, &palette.0);
    let size = format!(r#"width="{}" height="{}" viewBox="0 0 {columns} {rows}""#, canvas.width(), canvas.height());
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} shape-rendering="crispEdges">"#)?;
    writeln!(out, r#"<rect width="{columns}" height="{rows}" fill="{}"/>"#, colours[usize::from(DEAD)])?;

    let mut paths = vec![Vec::new(); colours.len()];
    for y in 0..rows {
        progress.check()?;
        progress.set_fraction(y as f64 / rows as f64);
        let mut x = 0;
        for run in canvas.row(y).chunk_by(|a, b| a == b) {
            let index = usize::from(run[0]);
            if run[0] != DEAD {
                paths[index].push([x, y, run.len()]);
            }
            if paths[index].len() == RUNS_IN_A_PATH {
                write_path(out, colours[index], &std::mem::take(&mut paths[index]))?;
            }
            x += run.len();
        }
    }
    for (&colour, runs) in colours.iter().zip(&paths).filter(|(_, runs)| !runs.is_empty()) {
        write_path(out, colour, runs)?;
    }

    for polygon in &canvas.polygons {
        progress.check()?;
        write_polygon(out, polygon, colours)?;
    }
    if canvas.lined {
        let (colour, one_pixel) = (colours[usize::from(LINE)], 1.0 / canvas.side as f32);
        write!(out, r#"<path fill="none" stroke="{colour}" stroke-width="{one_pixel}" d=""#)?;
        (0..=columns).try_for_each(|x| write!(out, "M{x} 0v{rows}"))?;
        (0..=rows).try_for_each(|y| write!(out, "M0 {y}h{columns}"))?;
        writeln!(out, r#""/>"#)?;
    }
    write_texts(out, canvas, colours[usize::from(LIVE)])?;
    Ok(writeln!(out, "</svg>")?)
}

fn write_polygon(out: &mut dyn Write, polygon: &Polygon, colours: &[Colour]) -> Result<()> {
    let points = polygon.corners.iter().map(|Point(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
    // Without an outline of its own colour, the background would show through between smoothed faces.
    let [fill, stroke] =
        [polygon.index, polygon.outline.unwrap_or(polygon.index)].map(|index| colours[usize::from(index)]);
    let pen = format!(r#"stroke="{stroke}" stroke-width=".6" stroke-linejoin="round" shape-rendering="auto""#);
    Ok(writeln!(out, r#"<polygon points="{points}" fill="{fill}" {pen}/>"#)?)
}

fn write_texts(out: &mut dyn Write, canvas: &Canvas, colour: Colour) -> Result<()> {
    if canvas.texts.is_empty() {
        return Ok(());
    }
    // Within this group a unit is a pixel.
    let font = r#"font-family="'Noto Sans Mono', monospace" text-anchor="middle" xml:space="preserve""#;
    writeln!(out, r#"<g transform="scale({})" fill="{colour}" {font}>"#, 1.0 / canvas.side as f64)?;
    for text in &canvas.texts {
        let (x, baseline) = (text.left + text.width() / 2, text.top + text.font.height() * 3 / 4);
        // The characters of common monospaced fonts are 0.6 of their size wide.
        let size = text.font.advance() as f64 / 0.6;
        writeln!(out, r#"<text x="{x}" y="{baseline}" font-size="{size:.1}">{}</text>"#, escaped(&text.line))?;
    }
    Ok(writeln!(out, "</g>")?)
}

fn write_path(out: &mut dyn Write, colour: Colour, runs: &[[usize; 3]]) -> Result<()> {
    write!(out, r#"<path fill="{colour}" d=""#)?;
    runs.iter().try_for_each(|[x, y, length]| write!(out, "M{x} {y}h{length}v1h-{length}z"))?;
    Ok(writeln!(out, r#""/>"#)?)
}
