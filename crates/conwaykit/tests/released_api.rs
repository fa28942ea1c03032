//! Every public item of the release, with its type and its traits. If this file stops compiling, so may a
//! program that was written against the release. It is made by `scripts/pin-rust-api`: do not edit it.

#![allow(clippy::all, dead_code)]

use std::marker::PhantomData;

use conwaykit as ck;

fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: fn() = || {
            fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

const _: fn(ck::BigInt) -> num_bigint::BigInt = |same| same;
const _: fn(ck::BigUint) -> num_bigint::BigUint = |same| same;

const _: fn() -> ck::Edges = || ck::Edges::TopBottom;
const _: fn() -> ck::Edges = || ck::Edges::LeftRight;
const _: fn(ck::Edges) = |value| match value {
    ck::Edges::TopBottom { .. } | ck::Edges::LeftRight { .. } => (),
};
implements!(ck::Edges: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Edges: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::Edges: PartialEq + Eq + std::hash::Hash);

const _: fn() -> ck::Engine = || ck::Engine::Auto;
const _: fn() -> ck::Engine = || ck::Engine::Dense;
const _: fn() -> ck::Engine = || ck::Engine::Tiles;
const _: fn() -> ck::Engine = || ck::Engine::HashLife;
implements!(ck::Engine: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Engine: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::Engine: Default + PartialEq + Eq + std::hash::Hash);
implements!(ck::Engine: std::fmt::Display + std::str::FromStr<Err = ck::Error>);

fn error_kind<'s>(a: &'s ck::Error) -> ck::ErrorKind {
    ck::Error::kind(a)
}
fn error_path<'s>(a: &'s ck::Error) -> Option<&'s std::path::Path> {
    ck::Error::path(a)
}
fn error_line<'s>(a: &'s ck::Error) -> Option<usize> {
    ck::Error::line(a)
}
implements!(ck::Error: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Error: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + std::fmt::Display);
implements!(ck::Error: std::error::Error + From<std::io::Error>);

const _: fn() -> ck::ErrorKind = || ck::ErrorKind::Invalid;
const _: fn() -> ck::ErrorKind = || ck::ErrorKind::Unsupported;
const _: fn() -> ck::ErrorKind = || ck::ErrorKind::TooLarge;
const _: fn(std::io::ErrorKind) -> ck::ErrorKind = |a| ck::ErrorKind::Io { 0: a };
const _: fn() -> ck::ErrorKind = || ck::ErrorKind::Interrupted;
implements!(ck::ErrorKind: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::ErrorKind: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::ErrorKind: PartialEq + Eq);

const _: fn(&ck::Fate) -> PhantomData<u64> = |value| type_of(&value.transient);
const _: fn(&ck::Fate) -> PhantomData<u64> = |value| type_of(&value.period);
const _: fn(&ck::Fate) -> PhantomData<(i64, i64)> = |value| type_of(&value.displacement);
const _: fn(&ck::Fate) -> PhantomData<ck::Kind> = |value| type_of(&value.kind);
const _: fn(&ck::Fate) -> PhantomData<Option<String>> = |value| type_of(&value.apgcode);
implements!(ck::Fate: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Fate: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::Fate: Eq);

fn grid_fate<'s>(a: &'s ck::Grid, b: u64, c: &ck::Options) -> ck::Result<Option<ck::Fate>> {
    ck::Grid::fate(a, b, c)
}
fn grid_period<'s>(a: &'s ck::Grid, b: u64, c: &ck::Options) -> ck::Result<Option<u64>> {
    ck::Grid::period(a, b, c)
}
fn grid_evolve<'s>(a: &'s ck::Grid, b: u64) -> ck::Grid {
    ck::Grid::evolve(a, b)
}
fn grid_advance<'s>(a: &'s mut ck::Grid, b: impl Into<ck::BigUint>, c: &ck::Options) -> ck::Result<()> {
    ck::Grid::advance(a, b, c)
}
fn grid_from_cells(a: &[usize], b: &[u8]) -> ck::Result<ck::Grid> {
    ck::Grid::from_cells(a, b)
}
fn grid_cells<'s>(a: &'s ck::Grid) -> Vec<u8> {
    ck::Grid::cells(a)
}
fn grid_copy_cells_to<'s>(a: &'s ck::Grid, b: &mut [u8]) {
    ck::Grid::copy_cells_to(a, b)
}
fn grid_get<'s>(a: &'s ck::Grid, b: &[usize]) -> Option<bool> {
    ck::Grid::get(a, b)
}
fn grid_set<'s>(a: &'s mut ck::Grid, b: &[usize], c: bool) -> ck::Result<()> {
    ck::Grid::set(a, b, c)
}
fn grid_padded_cells<'s>(a: &'s ck::Grid) -> ck::Result<Vec<u8>> {
    ck::Grid::padded_cells(a)
}
fn grid_neighbour_counts<'s>(a: &'s ck::Grid) -> ck::Result<Vec<u32>> {
    ck::Grid::neighbour_counts(a)
}
fn grid_random(a: &[usize], b: u32) -> ck::Result<ck::Grid> {
    ck::Grid::random(a, b)
}
fn grid_random_with(a: &[usize], b: u32, c: f64, d: &ck::Options) -> ck::Result<ck::Grid> {
    ck::Grid::random_with(a, b, c, d)
}
fn grid_slice<'s>(a: &'s ck::Grid, b: &[usize]) -> ck::Result<ck::Grid> {
    ck::Grid::slice(a, b)
}
fn grid_set_slice<'s>(a: &'s mut ck::Grid, b: &[usize], c: &ck::Grid) -> ck::Result<()> {
    ck::Grid::set_slice(a, b, c)
}
fn grid_from_rows(a: &[impl AsRef<str>]) -> ck::Result<ck::Grid> {
    ck::Grid::from_rows(a)
}
fn grid_rows<'s>(a: &'s ck::Grid) -> Vec<String> {
    ck::Grid::rows(a)
}
fn grid_new(a: &[usize]) -> ck::Result<ck::Grid> {
    ck::Grid::new(a)
}
fn grid_with_topology(a: ck::Grid, b: ck::Topology) -> ck::Result<ck::Grid> {
    ck::Grid::with_topology(a, b)
}
fn grid_with_rule(a: ck::Grid, b: ck::Rule) -> ck::Result<ck::Grid> {
    ck::Grid::with_rule(a, b)
}
fn grid_with_generation(a: ck::Grid, b: impl Into<ck::BigUint>) -> ck::Grid {
    ck::Grid::with_generation(a, b)
}
fn grid_size<'s>(a: &'s ck::Grid) -> &'s [usize] {
    ck::Grid::size(a)
}
fn grid_topology<'s>(a: &'s ck::Grid) -> ck::Topology {
    ck::Grid::topology(a)
}
fn grid_rule<'s>(a: &'s ck::Grid) -> &'s ck::Rule {
    ck::Grid::rule(a)
}
fn grid_generation<'s>(a: &'s ck::Grid) -> &'s ck::BigUint {
    ck::Grid::generation(a)
}
fn grid_population<'s>(a: &'s ck::Grid) -> u64 {
    ck::Grid::population(a)
}
implements!(ck::Universe: From<ck::Grid>);
implements!(ck::Grid: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Grid: std::panic::RefUnwindSafe + std::fmt::Display + std::fmt::Debug + Clone);
implements!(ck::Grid: PartialEq + Eq + std::hash::Hash);

const _: fn() -> ck::Kind = || ck::Kind::Empty;
const _: fn() -> ck::Kind = || ck::Kind::StillLife;
const _: fn() -> ck::Kind = || ck::Kind::Oscillator;
const _: fn() -> ck::Kind = || ck::Kind::Spaceship;
implements!(ck::Kind: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Kind: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::Kind: PartialEq + Eq + std::hash::Hash + std::fmt::Display);

const _: fn() -> ck::Mirror = || ck::Mirror::LeftRight;
const _: fn() -> ck::Mirror = || ck::Mirror::TopBottom;
const _: fn() -> ck::Mirror = || ck::Mirror::Diagonal;
implements!(ck::Mirror: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Mirror: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::Mirror: PartialEq + Eq + std::hash::Hash + std::str::FromStr<Err = ck::Error>);

fn options_new() -> ck::Options {
    ck::Options::new()
}
fn options_with_engine(a: ck::Options, b: ck::Engine) -> ck::Options {
    ck::Options::with_engine(a, b)
}
fn options_with_threads(a: ck::Options, b: usize) -> ck::Options {
    ck::Options::with_threads(a, b)
}
fn options_with_memory(a: ck::Options, b: u64) -> ck::Options {
    ck::Options::with_memory(a, b)
}
fn options_with_progress(a: ck::Options, b: ck::Progress) -> ck::Options {
    ck::Options::with_progress(a, b)
}
fn options_engine<'s>(a: &'s ck::Options) -> ck::Engine {
    ck::Options::engine(a)
}
fn options_threads<'s>(a: &'s ck::Options) -> usize {
    ck::Options::threads(a)
}
fn options_memory<'s>(a: &'s ck::Options) -> u64 {
    ck::Options::memory(a)
}
fn options_progress<'s>(a: &'s ck::Options) -> &'s ck::Progress {
    ck::Options::progress(a)
}
implements!(ck::Options: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Options: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);

fn pattern_fate<'s>(a: &'s ck::Pattern, b: u64, c: &ck::Options) -> ck::Result<Option<ck::Fate>> {
    ck::Pattern::fate(a, b, c)
}
fn pattern_from_cells(a: impl IntoIterator<Item = (i64, i64)>) -> ck::Result<ck::Pattern> {
    ck::Pattern::from_cells(a)
}
fn pattern_coordinates<'s>(a: &'s ck::Pattern) -> ck::Result<impl Iterator<Item = (i64, i64)>> {
    ck::Pattern::coordinates(a)
}
fn pattern_from_grid(a: &ck::Grid) -> ck::Result<ck::Pattern> {
    ck::Pattern::from_grid(a)
}
fn pattern_to_grid<'s>(a: &'s ck::Pattern, b: &ck::Rect, c: &ck::Options) -> ck::Result<ck::Grid> {
    ck::Pattern::to_grid(a, b, c)
}
fn pattern_new() -> ck::Pattern {
    ck::Pattern::new()
}
fn pattern_with_rule(a: ck::Pattern, b: ck::Rule) -> ck::Result<ck::Pattern> {
    ck::Pattern::with_rule(a, b)
}
fn pattern_with_topology(a: ck::Pattern, b: ck::Topology) -> ck::Result<ck::Pattern> {
    ck::Pattern::with_topology(a, b)
}
fn pattern_with_generation(a: ck::Pattern, b: impl Into<ck::BigUint>) -> ck::Pattern {
    ck::Pattern::with_generation(a, b)
}
fn pattern_rule<'s>(a: &'s ck::Pattern) -> &'s ck::Rule {
    ck::Pattern::rule(a)
}
fn pattern_topology<'s>(a: &'s ck::Pattern) -> ck::Topology {
    ck::Pattern::topology(a)
}
fn pattern_generation<'s>(a: &'s ck::Pattern) -> &'s ck::BigUint {
    ck::Pattern::generation(a)
}
fn pattern_background<'s>(a: &'s ck::Pattern) -> bool {
    ck::Pattern::background(a)
}
fn pattern_is_empty<'s>(a: &'s ck::Pattern) -> bool {
    ck::Pattern::is_empty(a)
}
fn pattern_get<'s>(a: &'s ck::Pattern, b: impl Into<ck::BigInt>, c: impl Into<ck::BigInt>) -> bool {
    ck::Pattern::get(a, b, c)
}
fn pattern_population<'s>(a: &'s ck::Pattern) -> ck::BigUint {
    ck::Pattern::population(a)
}
fn pattern_bounding_box<'s>(a: &'s ck::Pattern) -> Option<ck::Rect> {
    ck::Pattern::bounding_box(a)
}
fn pattern_shades<'s>(a: &'s ck::Pattern, b: &ck::View) -> Vec<u8> {
    ck::Pattern::shades(a, b)
}
fn pattern_evolve<'s>(a: &'s ck::Pattern, b: impl Into<ck::BigUint>) -> ck::Result<ck::Pattern> {
    ck::Pattern::evolve(a, b)
}
fn pattern_advance<'s>(a: &'s mut ck::Pattern, b: impl Into<ck::BigUint>, c: &ck::Options) -> ck::Result<ck::Engine> {
    ck::Pattern::advance(a, b, c)
}
fn pattern_shift<'s>(a: &'s ck::Pattern, b: impl Into<ck::BigInt>, c: impl Into<ck::BigInt>) -> ck::Pattern {
    ck::Pattern::shift(a, b, c)
}
fn pattern_rotate<'s>(a: &'s ck::Pattern, b: i32) -> ck::Pattern {
    ck::Pattern::rotate(a, b)
}
fn pattern_reflect<'s>(a: &'s ck::Pattern, b: ck::Mirror) -> ck::Pattern {
    ck::Pattern::reflect(a, b)
}
fn pattern_crop<'s>(a: &'s ck::Pattern, b: &ck::Rect) -> ck::Pattern {
    ck::Pattern::crop(a, b)
}
fn pattern_union<'s>(a: &'s ck::Pattern, b: &ck::Pattern) -> ck::Result<ck::Pattern> {
    ck::Pattern::union(a, b)
}
fn pattern_symmetric_difference<'s>(a: &'s ck::Pattern, b: &ck::Pattern) -> ck::Result<ck::Pattern> {
    ck::Pattern::symmetric_difference(a, b)
}
fn pattern_intersection<'s>(a: &'s ck::Pattern, b: &ck::Pattern) -> ck::Pattern {
    ck::Pattern::intersection(a, b)
}
fn pattern_difference<'s>(a: &'s ck::Pattern, b: &ck::Pattern) -> ck::Pattern {
    ck::Pattern::difference(a, b)
}
implements!(ck::Universe: From<ck::Pattern>);
implements!(ck::Pattern: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Pattern: std::panic::RefUnwindSafe + Clone + Default + PartialEq);
implements!(ck::Pattern: Eq + std::hash::Hash + std::fmt::Debug);

fn progress_new() -> ck::Progress {
    ck::Progress::new()
}
fn progress_from_flag(a: std::sync::Arc<std::sync::atomic::AtomicBool>) -> ck::Progress {
    ck::Progress::from_flag(a)
}
fn progress_cancel<'s>(a: &'s ck::Progress) {
    ck::Progress::cancel(a)
}
fn progress_is_cancelled<'s>(a: &'s ck::Progress) -> bool {
    ck::Progress::is_cancelled(a)
}
fn progress_fraction<'s>(a: &'s ck::Progress) -> Option<f64> {
    ck::Progress::fraction(a)
}
fn progress_activity<'s>(a: &'s ck::Progress) -> String {
    ck::Progress::activity(a)
}
implements!(ck::Progress: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Progress: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);

const _: fn(ck::BigInt, ck::BigInt, ck::BigUint, ck::BigUint) -> ck::Rect =
    |a, b, c, d| ck::Rect { x: a, y: b, width: c, height: d };
fn rect_new(
    a: impl Into<ck::BigInt>,
    b: impl Into<ck::BigInt>,
    c: impl Into<ck::BigUint>,
    d: impl Into<ck::BigUint>,
) -> ck::Rect {
    ck::Rect::new(a, b, c, d)
}
fn rect_is_empty<'s>(a: &'s ck::Rect) -> bool {
    ck::Rect::is_empty(a)
}
fn rect_contains<'s>(a: &'s ck::Rect, b: &ck::Rect) -> bool {
    ck::Rect::contains(a, b)
}
fn rect_union<'s>(a: &'s ck::Rect, b: &ck::Rect) -> ck::Rect {
    ck::Rect::union(a, b)
}
fn rect_intersection<'s>(a: &'s ck::Rect, b: &ck::Rect) -> ck::Rect {
    ck::Rect::intersection(a, b)
}
implements!(ck::Rect: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Rect: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);
implements!(ck::Rect: PartialEq + Eq + std::hash::Hash + std::fmt::Display);

fn alias_result<T, E>(a: ck::Result<T, E>) -> std::result::Result<T, E> {
    a
}

fn rule_life() -> ck::Rule {
    ck::Rule::life()
}
fn rule_from_tables(a: &[bool], b: &[bool]) -> ck::Result<ck::Rule> {
    ck::Rule::from_tables(a, b)
}
implements!(ck::Rule: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Rule: std::panic::RefUnwindSafe + std::str::FromStr<Err = ck::Error> + std::fmt::Display + Clone);
implements!(ck::Rule: PartialEq + Eq + std::hash::Hash + Default);
implements!(ck::Rule: std::fmt::Debug);

fn simulation_new(a: impl Into<ck::Universe>, b: &ck::Options) -> ck::Result<ck::Simulation> {
    ck::Simulation::new(a, b)
}
fn simulation_advance<'s>(a: &'s mut ck::Simulation, b: impl Into<ck::BigUint>) -> ck::Result<()> {
    ck::Simulation::advance(a, b)
}
fn simulation_advance_with<'s>(
    a: &'s mut ck::Simulation,
    b: impl Into<ck::BigUint>,
    c: &ck::Progress,
) -> ck::Result<()> {
    ck::Simulation::advance_with(a, b, c)
}
fn simulation_engine<'s>(a: &'s ck::Simulation) -> ck::Engine {
    ck::Simulation::engine(a)
}
fn simulation_generation<'s>(a: &'s ck::Simulation) -> &'s ck::BigUint {
    ck::Simulation::generation(a)
}
fn simulation_population<'s>(a: &'s ck::Simulation) -> ck::Result<ck::BigUint> {
    ck::Simulation::population(a)
}
fn simulation_bounding_box<'s>(a: &'s ck::Simulation) -> ck::Result<Option<ck::Rect>> {
    ck::Simulation::bounding_box(a)
}
fn simulation_shades<'s>(a: &'s ck::Simulation, b: &ck::View) -> ck::Result<Vec<u8>> {
    ck::Simulation::shades(a, b)
}
fn simulation_universe<'s>(a: &'s ck::Simulation) -> ck::Result<ck::Universe> {
    ck::Simulation::universe(a)
}
fn simulation_into_universe(a: ck::Simulation) -> ck::Result<ck::Universe> {
    ck::Simulation::into_universe(a)
}
implements!(ck::Simulation: Send + Unpin + std::fmt::Debug);

const _: fn() -> ck::Topology = || ck::Topology::Torus;
const _: fn() -> ck::Topology = || ck::Topology::Box;
const _: fn() -> ck::Topology = || ck::Topology::Plane;
const _: fn(ck::Edges, i64) -> ck::Topology = |a, b| ck::Topology::ShiftedTorus { edges: a, shift: b };
const _: fn(ck::Edges, bool) -> ck::Topology = |a, b| ck::Topology::Klein { edges: a, shifted: b };
const _: fn() -> ck::Topology = || ck::Topology::Cross;
const _: fn() -> ck::Topology = || ck::Topology::Sphere;
const _: fn(ck::Edges, usize) -> ck::Topology = |a, b| ck::Topology::Tube { edges: a, across: b };
const _: fn(ck::Edges, usize) -> ck::Topology = |a, b| ck::Topology::Strip { edges: a, across: b };
fn topology_is_finite(a: ck::Topology) -> bool {
    ck::Topology::is_finite(a)
}
implements!(ck::Topology: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Topology: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::Topology: Default + PartialEq + Eq + std::hash::Hash);
implements!(ck::Topology: std::fmt::Display + std::str::FromStr<Err = ck::Error>);

const _: fn(ck::Grid) -> ck::Universe = |a| ck::Universe::Grid { 0: a };
const _: fn(ck::Pattern) -> ck::Universe = |a| ck::Universe::Pattern { 0: a };
const _: fn(ck::Universe) = |value| match value {
    ck::Universe::Grid { .. } | ck::Universe::Pattern { .. } => (),
};
fn universe_placed(a: ck::Universe, b: ck::Topology, c: Option<&[usize]>) -> ck::Result<ck::Universe> {
    ck::Universe::placed(a, b, c)
}
fn universe_rule<'s>(a: &'s ck::Universe) -> &'s ck::Rule {
    ck::Universe::rule(a)
}
fn universe_topology<'s>(a: &'s ck::Universe) -> ck::Topology {
    ck::Universe::topology(a)
}
fn universe_generation<'s>(a: &'s ck::Universe) -> &'s ck::BigUint {
    ck::Universe::generation(a)
}
fn universe_size<'s>(a: &'s ck::Universe) -> Option<&'s [usize]> {
    ck::Universe::size(a)
}
fn universe_population<'s>(a: &'s ck::Universe) -> ck::BigUint {
    ck::Universe::population(a)
}
fn universe_bounding_box<'s>(a: &'s ck::Universe) -> Option<ck::Rect> {
    ck::Universe::bounding_box(a)
}
fn universe_shades<'s>(a: &'s ck::Universe, b: &ck::View) -> Vec<u8> {
    ck::Universe::shades(a, b)
}
fn universe_toggle<'s>(a: &'s mut ck::Universe, b: impl Into<ck::BigInt>, c: impl Into<ck::BigInt>) -> ck::Result<()> {
    ck::Universe::toggle(a, b, c)
}
fn universe_with_rule(a: ck::Universe, b: ck::Rule) -> ck::Result<ck::Universe> {
    ck::Universe::with_rule(a, b)
}
fn universe_with_generation(a: ck::Universe, b: impl Into<ck::BigUint>) -> ck::Universe {
    ck::Universe::with_generation(a, b)
}
fn universe_advance<'s>(a: &'s mut ck::Universe, b: impl Into<ck::BigUint>, c: &ck::Options) -> ck::Result<ck::Engine> {
    ck::Universe::advance(a, b, c)
}
fn universe_fate<'s>(a: &'s ck::Universe, b: Option<u64>, c: &ck::Options) -> ck::Result<Option<ck::Fate>> {
    ck::Universe::fate(a, b, c)
}
fn universe_default_limit<'s>(a: &'s ck::Universe) -> u64 {
    ck::Universe::default_limit(a)
}
implements!(ck::format::Document: From<ck::Universe>);
implements!(ck::Universe: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::Universe: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::Universe: Eq + std::hash::Hash + From<ck::Grid> + From<ck::Pattern>);

const _: fn(ck::BigInt, ck::BigInt, u32, usize, usize) -> ck::View =
    |a, b, c, d, e| ck::View { x: a, y: b, scale: c, width: d, height: e };
implements!(ck::View: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::View: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);
implements!(ck::View: PartialEq + Eq + std::hash::Hash);

const _: fn(&ck::census::Answer) -> PhantomData<usize> = |value| type_of(&value.rows);
const _: fn(&ck::census::Answer) -> PhantomData<ck::Topology> = |value| type_of(&value.topology);
const _: fn(&ck::census::Answer) -> PhantomData<ck::Rule> = |value| type_of(&value.rule);
const _: fn(&ck::census::Answer) -> PhantomData<Option<u64>> = |value| type_of(&value.period);
const _: fn(&ck::census::Answer) -> PhantomData<Option<usize>> = |value| type_of(&value.columns);
const _: fn(&ck::census::Answer) -> PhantomData<usize> = |value| type_of(&value.ruled_out);
const _: fn(&ck::census::Answer) -> PhantomData<Option<String>> = |value| type_of(&value.stopped);
const _: fn(&ck::census::Answer) -> PhantomData<Vec<ck::census::Oscillator>> = |value| type_of(&value.oscillators);
const _: fn(&ck::census::Answer) -> PhantomData<bool> = |value| type_of(&value.complete);
implements!(ck::census::Answer: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Answer: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::census::Answer: Eq + serde::Serialize);

fn census_census_new(a: &[usize]) -> ck::census::Census {
    ck::census::Census::new(a)
}
fn census_census_with_topology(a: ck::census::Census, b: ck::Topology) -> ck::census::Census {
    ck::census::Census::with_topology(a, b)
}
fn census_census_with_rule(a: ck::census::Census, b: ck::Rule) -> ck::census::Census {
    ck::census::Census::with_rule(a, b)
}
fn census_census_with_shard(a: ck::census::Census, b: ck::census::Shard) -> ck::census::Census {
    ck::census::Census::with_shard(a, b)
}
fn census_census_with_checkpoint(a: ck::census::Census, b: impl Into<std::path::PathBuf>) -> ck::census::Census {
    ck::census::Census::with_checkpoint(a, b)
}
fn census_census_open<'s>(a: &'s ck::census::Census) -> ck::Result<ck::census::Ledger> {
    ck::census::Census::open(a)
}
fn census_census_run<'s>(a: &'s ck::census::Census, b: &ck::Options) -> ck::Result<ck::census::Report> {
    ck::census::Census::run(a, b)
}
implements!(ck::census::Census: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Census: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);

fn census_ledger_fraction<'s>(a: &'s ck::census::Ledger) -> f64 {
    ck::census::Ledger::fraction(a)
}
fn census_ledger_estimate<'s>(a: &'s ck::census::Ledger, b: &ck::Options) -> std::time::Duration {
    ck::census::Ledger::estimate(a, b)
}
fn census_ledger_run<'s>(a: &'s mut ck::census::Ledger, b: &ck::Options) -> ck::Result<ck::census::Report> {
    ck::census::Ledger::run(a, b)
}
fn census_ledger_split<'s>(a: &'s ck::census::Ledger, b: usize) -> Vec<ck::census::Part> {
    ck::census::Ledger::split(a, b)
}
fn census_ledger_add<'s>(a: &'s mut ck::census::Ledger, b: ck::census::Part) -> ck::Result<()> {
    ck::census::Ledger::add(a, b)
}
fn census_ledger_save<'s>(a: &'s mut ck::census::Ledger) -> ck::Result<()> {
    ck::census::Ledger::save(a)
}
fn census_ledger_report<'s>(a: &'s ck::census::Ledger) -> ck::Result<ck::census::Report> {
    ck::census::Ledger::report(a)
}
implements!(ck::census::Ledger: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Ledger: std::panic::RefUnwindSafe + std::fmt::Debug);

const _: fn(&ck::census::Oscillator) -> PhantomData<u64> = |value| type_of(&value.period);
const _: fn(&ck::census::Oscillator) -> PhantomData<ck::Grid> = |value| type_of(&value.grid);
implements!(ck::census::Oscillator: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Oscillator: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::census::Oscillator: Eq);

fn census_part_run(a: ck::census::Part, b: &ck::Options) -> ck::Result<ck::census::Part> {
    ck::census::Part::run(a, b)
}
implements!(ck::census::Part: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Part: std::panic::RefUnwindSafe + std::fmt::Display + std::str::FromStr<Err = ck::Error> + Clone);
implements!(ck::census::Part: std::fmt::Debug + PartialEq + Eq);

const _: fn(&ck::census::Period) -> PhantomData<u64> = |value| type_of(&value.period);
const _: fn(&ck::census::Period) -> PhantomData<u128> = |value| type_of(&value.cycles);
const _: fn(&ck::census::Period) -> PhantomData<u128> = |value| type_of(&value.classes);
const _: fn(&ck::census::Period) -> PhantomData<Vec<ck::Grid>> = |value| type_of(&value.examples);
fn census_period_example<'s>(a: &'s ck::census::Period) -> &'s ck::Grid {
    ck::census::Period::example(a)
}
implements!(ck::census::Period: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Period: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::census::Period: Eq);

const _: fn(&ck::census::Record) -> PhantomData<u64> = |value| type_of(&value.length);
const _: fn(&ck::census::Record) -> PhantomData<Option<ck::Grid>> = |value| type_of(&value.start);
implements!(ck::census::Record: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Record: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::census::Record: Eq);

const _: fn(&ck::census::Report) -> PhantomData<[usize; 2]> = |value| type_of(&value.size);
const _: fn(&ck::census::Report) -> PhantomData<ck::Topology> = |value| type_of(&value.topology);
const _: fn(&ck::census::Report) -> PhantomData<ck::Rule> = |value| type_of(&value.rule);
const _: fn(&ck::census::Report) -> PhantomData<Option<ck::census::Shard>> = |value| type_of(&value.shard);
const _: fn(&ck::census::Report) -> PhantomData<u128> = |value| type_of(&value.states);
const _: fn(&ck::census::Report) -> PhantomData<Vec<ck::census::Period>> = |value| type_of(&value.periods);
const _: fn(&ck::census::Report) -> PhantomData<ck::census::Record> = |value| type_of(&value.longest_transient);
const _: fn(&ck::census::Report) -> PhantomData<ck::census::Record> = |value| type_of(&value.longest_run);
const _: fn(&ck::census::Report) -> PhantomData<ck::census::Record> = |value| type_of(&value.longest_run_to_still);
const _: fn(&ck::census::Report) -> PhantomData<u128> = |value| type_of(&value.die_out);
const _: fn(&ck::census::Report) -> PhantomData<Option<u64>> = |value| type_of(&value.gardens_of_eden);
implements!(ck::census::Report: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Report: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::census::Report: Eq + serde::Serialize);

fn census_shard_new(a: u64, b: u64) -> ck::Result<ck::census::Shard> {
    ck::census::Shard::new(a, b)
}
fn census_shard_index(a: ck::census::Shard) -> u64 {
    ck::census::Shard::index(a)
}
fn census_shard_count(a: ck::census::Shard) -> u64 {
    ck::census::Shard::count(a)
}
implements!(ck::census::Shard: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Shard: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::census::Shard: PartialEq + Eq + std::hash::Hash + std::fmt::Display);
implements!(ck::census::Shard: std::str::FromStr<Err = ck::Error>);

fn census_smallest_new(a: usize) -> ck::census::Smallest {
    ck::census::Smallest::new(a)
}
fn census_smallest_with_topology(a: ck::census::Smallest, b: ck::Topology) -> ck::census::Smallest {
    ck::census::Smallest::with_topology(a, b)
}
fn census_smallest_with_rule(a: ck::census::Smallest, b: ck::Rule) -> ck::census::Smallest {
    ck::census::Smallest::with_rule(a, b)
}
fn census_smallest_with_period(a: ck::census::Smallest, b: u64) -> ck::census::Smallest {
    ck::census::Smallest::with_period(a, b)
}
fn census_smallest_with_max_columns(a: ck::census::Smallest, b: usize) -> ck::census::Smallest {
    ck::census::Smallest::with_max_columns(a, b)
}
fn census_smallest_with_timeout(a: ck::census::Smallest, b: std::time::Duration) -> ck::census::Smallest {
    ck::census::Smallest::with_timeout(a, b)
}
fn census_smallest_run<'s>(a: &'s ck::census::Smallest, b: &ck::Options) -> ck::Result<ck::census::Answer> {
    ck::census::Smallest::run(a, b)
}
implements!(ck::census::Smallest: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::census::Smallest: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);

fn census_merge(a: &[impl AsRef<std::path::Path>]) -> ck::Result<ck::census::Report> {
    ck::census::merge(a)
}

fn check_writable(a: impl AsRef<std::path::Path>) -> ck::Result<()> {
    ck::check_writable(a)
}

fn evolve_batch(
    a: &[usize],
    b: &[u8],
    c: &ck::Rule,
    d: ck::Topology,
    e: impl Into<ck::BigUint>,
    f: &ck::Options,
) -> ck::Result<Vec<u8>> {
    ck::evolve_batch(a, b, c, d, e, f)
}

const _: fn(&ck::format::Document) -> PhantomData<ck::Universe> = |value| type_of(&value.universe);
const _: fn(&ck::format::Document) -> PhantomData<Option<String>> = |value| type_of(&value.name);
const _: fn(&ck::format::Document) -> PhantomData<Option<String>> = |value| type_of(&value.author);
const _: fn(&ck::format::Document) -> PhantomData<Vec<String>> = |value| type_of(&value.comments);
const _: fn(&ck::format::Document) -> PhantomData<Vec<String>> = |value| type_of(&value.notes);
const _: fn(&ck::format::Document) -> PhantomData<Option<u32>> = |value| type_of(&value.seed);
fn format_document_empty(a: &ck::format::Overrides, b: &ck::Options) -> ck::Result<ck::format::Document> {
    ck::format::Document::empty(a, b)
}
fn format_document_random(
    a: &ck::format::Overrides,
    b: Option<u32>,
    c: f64,
    d: &ck::Options,
) -> ck::Result<ck::format::Document> {
    ck::format::Document::random(a, b, c, d)
}
implements!(ck::format::Document: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::format::Document: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::format::Document: Eq + From<ck::Universe>);

const _: fn() -> ck::format::Format = || ck::format::Format::Rle;
const _: fn() -> ck::format::Format = || ck::format::Format::Cells;
const _: fn() -> ck::format::Format = || ck::format::Format::Life105;
const _: fn() -> ck::format::Format = || ck::format::Format::Life106;
const _: fn() -> ck::format::Format = || ck::format::Format::Macrocell;
const _: fn() -> ck::format::Format = || ck::format::Format::Rle3;
const _: fn() -> ck::format::Format = || ck::format::Format::Apgcode;
const _: fn() -> ck::format::Format = || ck::format::Format::Csv;
const _: fn() -> ck::format::Format = || ck::format::Format::Table;
const _: fn() -> ck::format::Format = || ck::format::Format::Emoji;
const _: fn() -> ck::format::Format = || ck::format::Format::Npy;
fn format_format_from_path(a: impl AsRef<std::path::Path>) -> ck::Result<ck::format::Format> {
    ck::format::Format::from_path(a)
}
fn format_format_check(a: ck::format::Format, b: &ck::Universe) -> ck::Result<()> {
    ck::format::Format::check(a, b)
}
fn format_format_check_axes(a: ck::format::Format, b: usize) -> ck::Result<()> {
    ck::format::Format::check_axes(a, b)
}
implements!(ck::format::Format: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::format::Format: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::format::Format: PartialEq + Eq + std::hash::Hash + std::fmt::Display);
implements!(ck::format::Format: std::str::FromStr<Err = ck::Error>);

const _: fn(&ck::format::Overrides) -> PhantomData<Option<Vec<usize>>> = |value| type_of(&value.size);
const _: fn(&ck::format::Overrides) -> PhantomData<Option<ck::Topology>> = |value| type_of(&value.topology);
const _: fn(&ck::format::Overrides) -> PhantomData<Option<ck::Rule>> = |value| type_of(&value.rule);
fn format_overrides_from_rule(a: &str) -> ck::Result<ck::format::Overrides> {
    ck::format::Overrides::from_rule(a)
}
implements!(ck::format::Overrides: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::format::Overrides: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);
implements!(ck::format::Overrides: PartialEq + Eq);

fn format_load(
    a: impl AsRef<std::path::Path>,
    b: &ck::format::Overrides,
    c: &ck::Options,
) -> ck::Result<ck::format::Document> {
    ck::format::load(a, b, c)
}

fn format_read(a: impl std::io::Read, b: &ck::format::Overrides, c: &ck::Options) -> ck::Result<ck::format::Document> {
    ck::format::read(a, b, c)
}

fn format_save(
    a: &ck::format::Document,
    b: impl AsRef<std::path::Path>,
    c: Option<ck::format::Format>,
    d: &ck::Options,
) -> ck::Result<Vec<String>> {
    ck::format::save(a, b, c, d)
}

fn format_write(
    a: &ck::format::Document,
    b: ck::format::Format,
    c: &mut dyn std::io::Write,
    d: &ck::Options,
) -> ck::Result<Vec<String>> {
    ck::format::write(a, b, c, d)
}

const _: fn(&ck::patterns::BuiltIn) -> PhantomData<&'static str> = |value| type_of(&value.name);
const _: fn(&ck::patterns::BuiltIn) -> PhantomData<&'static str> = |value| type_of(&value.description);
implements!(ck::patterns::BuiltIn: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::patterns::BuiltIn: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::patterns::BuiltIn: PartialEq + Eq);

fn patterns_all() -> &'static [ck::patterns::BuiltIn] {
    ck::patterns::all()
}

fn patterns_get(a: &str) -> Option<ck::format::Document> {
    ck::patterns::get(a)
}

const _: std::time::Duration = ck::render::Animation::SHORTEST_DELAY;
fn render_animation_new(a: u64) -> ck::render::Animation {
    ck::render::Animation::new(a)
}
fn render_animation_with_hold(a: ck::render::Animation, b: u64) -> ck::render::Animation {
    ck::render::Animation::with_hold(a, b)
}
fn render_animation_with_delay(a: ck::render::Animation, b: std::time::Duration) -> ck::render::Animation {
    ck::render::Animation::with_delay(a, b)
}
fn render_animation_with_step(a: ck::render::Animation, b: impl Into<ck::BigUint>) -> ck::render::Animation {
    ck::render::Animation::with_step(a, b)
}
fn render_animation_write_gif<'s>(
    a: &'s ck::render::Animation,
    b: &[ck::Universe],
    c: &ck::render::Style,
    d: &mut dyn std::io::Write,
    e: &ck::Options,
) -> ck::Result<()> {
    ck::render::Animation::write_gif(a, b, c, d, e)
}
implements!(ck::render::Animation: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::Animation: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);

const _: fn(u8, u8, u8) -> ck::render::Colour = |a, b, c| ck::render::Colour { 0: a, 1: b, 2: c };
implements!(ck::render::Colour: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::Colour: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::render::Colour: PartialEq + Eq + std::hash::Hash + std::fmt::Display);
implements!(ck::render::Colour: std::str::FromStr<Err = ck::Error>);

const _: fn() -> ck::render::ImageFormat = || ck::render::ImageFormat::Png;
const _: fn() -> ck::render::ImageFormat = || ck::render::ImageFormat::Svg;
const _: fn() -> ck::render::ImageFormat = || ck::render::ImageFormat::Gif;
fn render_imageformat_from_path(a: impl AsRef<std::path::Path>) -> Option<ck::render::ImageFormat> {
    ck::render::ImageFormat::from_path(a)
}
implements!(ck::render::ImageFormat: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::ImageFormat: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::render::ImageFormat: PartialEq + Eq + std::hash::Hash + std::fmt::Display);
implements!(ck::render::ImageFormat: std::str::FromStr<Err = ck::Error>);

const _: fn(&ck::render::Sample) -> PhantomData<ck::BigUint> = |value| type_of(&value.generation);
const _: fn(&ck::render::Sample) -> PhantomData<ck::BigUint> = |value| type_of(&value.population);
const _: fn(&ck::render::Sample) -> PhantomData<Option<ck::Rect>> = |value| type_of(&value.bounding_box);
implements!(ck::render::Sample: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::Sample: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::render::Sample: Eq);

fn render_style_new() -> ck::render::Style {
    ck::render::Style::new()
}
fn render_style_with_cell_size(a: ck::render::Style, b: usize) -> ck::render::Style {
    ck::render::Style::with_cell_size(a, b)
}
fn render_style_with_pixels(a: ck::render::Style, b: usize) -> ck::render::Style {
    ck::render::Style::with_pixels(a, b)
}
fn render_style_with_live_colour(a: ck::render::Style, b: ck::render::Colour) -> ck::render::Style {
    ck::render::Style::with_live_colour(a, b)
}
fn render_style_with_dead_colour(a: ck::render::Style, b: ck::render::Colour) -> ck::render::Style {
    ck::render::Style::with_dead_colour(a, b)
}
fn render_style_with_lines(a: ck::render::Style, b: bool) -> ck::render::Style {
    ck::render::Style::with_lines(a, b)
}
fn render_style_with_window(a: ck::render::Style, b: ck::Rect) -> ck::render::Style {
    ck::render::Style::with_window(a, b)
}
implements!(ck::render::Style: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::Style: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + Default);

fn render_trace_new(a: impl Into<ck::BigUint>, b: impl Into<ck::BigUint>) -> ck::Result<ck::render::Trace> {
    ck::render::Trace::new(a, b)
}
fn render_trace_run<'s>(
    a: &'s ck::render::Trace,
    b: &mut ck::Universe,
    c: &ck::Options,
    d: &mut dyn FnMut(ck::render::Sample) -> ck::Result<()>,
) -> ck::Result<ck::Engine> {
    ck::render::Trace::run(a, b, c, d)
}
fn render_trace_write<'s>(
    a: &'s ck::render::Trace,
    b: &mut ck::Universe,
    c: ck::render::TraceFormat,
    d: &mut dyn std::io::Write,
    e: &ck::Options,
) -> ck::Result<ck::Engine> {
    ck::render::Trace::write(a, b, c, d, e)
}
implements!(ck::render::Trace: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::Trace: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);

const _: fn() -> ck::render::TraceFormat = || ck::render::TraceFormat::Csv;
const _: fn() -> ck::render::TraceFormat = || ck::render::TraceFormat::Svg;
fn render_traceformat_from_path(a: impl AsRef<std::path::Path>) -> ck::render::TraceFormat {
    ck::render::TraceFormat::from_path(a)
}
implements!(ck::render::TraceFormat: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::render::TraceFormat: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::render::TraceFormat: PartialEq + Eq + std::hash::Hash);

fn render_picture(
    a: &[ck::Universe],
    b: ck::render::ImageFormat,
    c: &ck::render::Style,
    d: &mut dyn std::io::Write,
    e: &ck::Options,
) -> ck::Result<()> {
    ck::render::picture(a, b, c, d, e)
}

const _: fn() -> ck::search::Goal = || ck::search::Goal::First;
const _: fn() -> ck::search::Goal = || ck::search::Goal::All;
const _: fn() -> ck::search::Goal = || ck::search::Goal::Minimal;
implements!(ck::search::Goal: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Goal: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::search::Goal: Default + PartialEq + Eq + std::hash::Hash);

const _: fn() -> ck::search::Method = || ck::search::Method::Auto;
const _: fn() -> ck::search::Method = || ck::search::Method::Backtrack;
const _: fn() -> ck::search::Method = || ck::search::Method::Sat;
implements!(ck::search::Method: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Method: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::search::Method: Default + PartialEq + Eq + std::hash::Hash);
implements!(ck::search::Method: std::str::FromStr<Err = ck::Error>);

const _: fn(&ck::search::Outcome) -> PhantomData<ck::search::Verdict> = |value| type_of(&value.result);
const _: fn(&ck::search::Outcome) -> PhantomData<Vec<ck::search::Solution>> = |value| type_of(&value.solutions);
const _: fn(&ck::search::Outcome) -> PhantomData<bool> = |value| type_of(&value.complete);
implements!(ck::search::Outcome: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Outcome: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::search::Outcome: Eq);

fn search_search_oscillator(a: &[usize], b: u64) -> ck::search::Search {
    ck::search::Search::oscillator(a, b)
}
fn search_search_spaceship(a: &[usize], b: u64, c: (i64, i64)) -> ck::search::Search {
    ck::search::Search::spaceship(a, b, c)
}
fn search_search_still_life(a: &[usize]) -> ck::search::Search {
    ck::search::Search::still_life(a)
}
fn search_search_parent(a: impl Into<ck::Universe>) -> ck::search::Search {
    ck::search::Search::parent(a)
}
fn search_search_with_topology(a: ck::search::Search, b: ck::Topology) -> ck::search::Search {
    ck::search::Search::with_topology(a, b)
}
fn search_search_with_rule(a: ck::search::Search, b: ck::Rule) -> ck::search::Search {
    ck::search::Search::with_rule(a, b)
}
fn search_search_with_population(a: ck::search::Search, b: impl std::ops::RangeBounds<u64>) -> ck::search::Search {
    ck::search::Search::with_population(a, b)
}
fn search_search_with_symmetry(a: ck::search::Search, b: ck::search::Symmetry) -> ck::search::Search {
    ck::search::Search::with_symmetry(a, b)
}
fn search_search_with_template(a: ck::search::Search, b: ck::search::Template) -> ck::search::Search {
    ck::search::Search::with_template(a, b)
}
fn search_search_with_margin(a: ck::search::Search, b: usize) -> ck::search::Search {
    ck::search::Search::with_margin(a, b)
}
fn search_search_with_goal(a: ck::search::Search, b: ck::search::Goal) -> ck::search::Search {
    ck::search::Search::with_goal(a, b)
}
fn search_search_with_method(a: ck::search::Search, b: ck::search::Method) -> ck::search::Search {
    ck::search::Search::with_method(a, b)
}
fn search_search_with_timeout(a: ck::search::Search, b: std::time::Duration) -> ck::search::Search {
    ck::search::Search::with_timeout(a, b)
}
fn search_search_run<'s>(a: &'s ck::search::Search, b: &ck::Options) -> ck::Result<ck::search::Outcome> {
    ck::search::Search::run(a, b)
}
implements!(ck::search::Search: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Search: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);

const _: fn(&ck::search::Solution) -> PhantomData<ck::Grid> = |value| type_of(&value.cells);
const _: fn(&ck::search::Solution) -> PhantomData<ck::Universe> = |value| type_of(&value.universe);
implements!(ck::search::Solution: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Solution: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::search::Solution: Eq);

implements!(ck::search::Symmetry: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Symmetry: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::search::Symmetry: Default + PartialEq + Eq + std::hash::Hash);
implements!(ck::search::Symmetry: std::str::FromStr<Err = ck::Error> + std::fmt::Display);

fn search_template_load(a: impl AsRef<std::path::Path>) -> ck::Result<ck::search::Template> {
    ck::search::Template::load(a)
}
fn search_template_size<'s>(a: &'s ck::search::Template) -> [usize; 2] {
    ck::search::Template::size(a)
}
implements!(ck::search::Template: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Template: std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq);
implements!(ck::search::Template: Eq + std::hash::Hash + std::str::FromStr<Err = ck::Error>);

const _: fn() -> ck::search::Verdict = || ck::search::Verdict::Found;
const _: fn() -> ck::search::Verdict = || ck::search::Verdict::None;
const _: fn() -> ck::search::Verdict = || ck::search::Verdict::Unknown;
const _: fn(ck::search::Verdict) = |value| match value {
    ck::search::Verdict::Found { .. } | ck::search::Verdict::None { .. } | ck::search::Verdict::Unknown { .. } => (),
};
implements!(ck::search::Verdict: Send + Sync + Unpin + std::panic::UnwindSafe);
implements!(ck::search::Verdict: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
implements!(ck::search::Verdict: PartialEq + Eq + std::hash::Hash + std::fmt::Display);

fn write_whole<T>(
    a: impl AsRef<std::path::Path>,
    b: impl FnOnce(&mut dyn std::io::Write) -> ck::Result<T>,
) -> ck::Result<T> {
    ck::write_whole(a, b)
}
