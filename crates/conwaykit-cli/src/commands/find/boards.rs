//! `conwaykit find parent` on several boards at once.

use anyhow::{bail, ensure};
use conwaykit::format::{self, Document, Format};
use conwaykit::search::{Outcome, Search, Verdict};
use conwaykit::{Argument, Error, ErrorKind, Grid, Note, NoteKind, Rule, Topology};
use serde_json::json;

use super::CommonArgs;
use super::targets::Board;
use crate::files::rescue;
use crate::files::save::Target;
use crate::text::output::{self, Status, grouped, plain};
use crate::work::Work;

/// Runs a search for each board. Those that end are shown and saved, whatever becomes of the rest.
pub(super) fn run(
    boards: &[Board],
    searches: &[Search],
    target: Option<&Target>,
    args: &CommonArgs,
    work: &Work,
) -> anyhow::Result<Status> {
    if let Some(target) = target {
        check_format(target.format, boards, args)?;
    }
    let results = work.watch(|options| Search::run_each(searches, options));
    let errors: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    // A fault that every board has is the request's own.
    if errors.len() == results.len() && errors.iter().all(|error| error.reason() == errors[0].reason()) {
        return Err(errors[0].clone().into());
    }
    let outcomes: Vec<_> = results.iter().map(|result| result.as_ref().ok()).collect();
    let interruption = errors.iter().copied().find(|error| is_interruption(error));
    let saved = target.map_or(Ok(()), |target| save(boards, &outcomes, interruption.is_some(), target, work));

    let mut lines = Vec::new();
    for (board, result) in boards.iter().zip(&results) {
        let source = json!({"pattern": board.pattern, "board": board.number.unwrap_or(1), "notes": board.notes});
        match result {
            Ok(outcome) if args.json => output::print_json(outcome, source)?,
            Ok(outcome) => lines.push(plain(format_args!("{}: {}", board.name(), outcome.message))),
            Err(error) if is_interruption(error) => {}
            Err(error) => {
                let message = Argument::advise(error, error.arguments(), output::flag);
                if args.json {
                    output::print_json(json!({"result": "error", "message": message}), source)?;
                } else {
                    lines.push(plain(format_args!("{}: error: {message}", board.name())));
                }
            }
        }
    }
    if target.is_some_and(|target| target.sink.is_stdout()) {
        lines.into_iter().chain([summary(&outcomes)]).for_each(output::tell);
    } else if !args.json {
        if target.is_none() || saved.is_err() {
            let solutions = boards.iter().zip(&outcomes).flat_map(|(board, outcome)| {
                outcome.iter().flat_map(|outcome| &outcome.solutions).map(|found| (plain(board.name()), &found.cells))
            });
            lines.push(output::side_by_side(solutions));
        }
        lines.push(summary(&outcomes));
        output::print(lines.join("\n"))?;
    }
    saved?;
    if let Some(interruption) = interruption {
        return Err(interruption.clone().into());
    }
    ensure!(errors.is_empty(), "{} of the {} boards gave an error", errors.len(), boards.len());
    let worst = [Verdict::Unknown, Verdict::None].into_iter().find(|&verdict| count(&outcomes, verdict) > 0);
    Ok(worst.unwrap_or(Verdict::Found).into())
}

fn is_interruption(error: &Error) -> bool {
    error.kind() == ErrorKind::Interrupted
}

fn count(outcomes: &[Option<&Outcome>], verdict: Verdict) -> usize {
    outcomes.iter().flatten().filter(|outcome| outcome.result == verdict).count()
}

fn summary(outcomes: &[Option<&Outcome>]) -> String {
    let [found, none, unknown] =
        [Verdict::Found, Verdict::None, Verdict::Unknown].map(|verdict| grouped(count(outcomes, verdict)));
    let wrong: u64 = outcomes.iter().flatten().filter_map(|outcome| outcome.wrong).sum();
    let wrong = if wrong > 0 { format!("; cells wrong in all: {}", grouped(wrong)) } else { String::new() };
    format!("{} boards: {found} found, {none} none, {unknown} unknown{wrong}", grouped(outcomes.len()))
}

/// Refuses a format that could not keep the starts apart, before time is spent on them.
fn check_format(format: Format, boards: &[Board], args: &CommonArgs) -> anyhow::Result<()> {
    let is_stack = !args.all && boards.iter().all(|board| board.size.is_some() && board.size == boards[0].size);
    match format {
        Format::Rle => Ok(()),
        Format::Npy if is_stack => Ok(()),
        Format::Npy => bail!("npy holds one start for each of some grids of one size: write these as rle"),
        _ if format.is_picture() => Ok(()),
        _ => bail!("the starts of several boards are written as rle, npy or a picture, and not as {format}"),
    }
}

fn save(
    boards: &[Board],
    outcomes: &[Option<&Outcome>],
    was_stopped: bool,
    target: &Target,
    work: &Work,
) -> anyhow::Result<()> {
    let mut starts = Vec::new();
    for (board, outcome) in boards.iter().zip(outcomes) {
        for found in outcome.iter().flat_map(|outcome| &outcome.solutions) {
            let mut start = Document::from(found.universe.clone());
            start.name = Some(board.name());
            starts.push(start);
        }
    }
    if starts.is_empty() {
        return Ok(());
    }
    let saved = match starts[0].universe.size() {
        _ if was_stopped => Ok(()),
        Some(size) if target.format == Format::Npy => save_stack(outcomes, size, target, work),
        _ => target.save_each(&starts, work),
    };
    if was_stopped || saved.is_err() {
        rescue::save_each(&starts, "the starts that were found", target.sink.0.as_deref(), work);
    }
    saved
}

/// Each board keeps its place, even if it has no start.
fn save_stack(outcomes: &[Option<&Outcome>], size: &[usize], target: &Target, work: &Work) -> anyhow::Result<()> {
    let (empty, missing) = (Grid::new(size)?, outcomes.len() - count(outcomes, Verdict::Found));
    let start_of = |outcome: &Option<&Outcome>| outcome.and_then(|outcome| outcome.cells.clone());
    let stack: Vec<_> = outcomes.iter().map(|outcome| start_of(outcome).unwrap_or_else(|| empty.clone())).collect();
    target.sink.watch(work, |out, options| format::write_stack(&stack, out, options))?;
    if missing > 0 {
        work.advise(format_args!("no start was found for {} of the boards, so theirs are all dead", grouped(missing)));
    }
    if stack.iter().any(|start| (start.rule(), start.topology()) != (&Rule::life(), Topology::Torus)) {
        work.note(&Note::new(NoteKind::Dropped, "a stack has no room for the rule or the topology; rle keeps them"));
    }
    Ok(())
}
