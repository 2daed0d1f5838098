//! `crumple sweep`.

use super::error::ValueError;
use super::run::{parse_assignment, parse_seconds};
use super::{print, save};
use crate::defs::{Diagnostic, did_you_mean, format_count};
use crate::output::table::{self, Distance, DistanceError, Table};
use crate::{Error, Simulation};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use std::path::PathBuf;

const MAX_RUNS: usize = 100_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Anything that `run` takes
    file: PathBuf,
    /// Simulated time of each run
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Values to try, as in car.beamDeform@nose=2e4,4e4; repeat it for every combination
    #[arg(long, value_name = "OBJECT.KEY=A,B,C", required = true, value_parser = parse_assignment)]
    vary: Vec<String>,
    /// The table to write, with one row for each run
    #[arg(long, value_name = "OUT")]
    csv: PathBuf,
    /// Change a value in every run; may be repeated
    #[arg(long, value_name = "OBJECT.KEY=VALUE", value_parser = parse_assignment)]
    set: Vec<String>,
    /// Add a column for the distance between two nodes; may be repeated
    #[arg(long, value_name = "OBJECT.NODE:NODE")]
    distance: Vec<String>,
    /// A limit for the `pass` column, as in 'car.crush<0.6'; may be repeated
    #[arg(long, value_name = "COLUMN<X", value_parser = parse_limit)]
    require: Vec<Limit>,
}

#[derive(Clone)]
struct Limit {
    column: String,
    is_ceiling: bool,
    bound: f64,
}

#[derive(Debug, thiserror::Error)]
enum SweepError {
    #[error(transparent)]
    Open(#[from] Error),
    #[error("error: {0}")]
    Distance(#[from] DistanceError),
    #[error("error: there is no column `{column}` to require{suggestion}")]
    NoSuchColumn { column: String, suggestion: String },
    #[error("{0}")]
    Write(Diagnostic),
    #[error("error: {} went unstable; see the `stable` column", format_count(*.runs, "run"))]
    Unstable { runs: usize },
}

/// The result of one run.
struct Row {
    /// Each column's name and value.
    cells: Vec<(String, String)>,
    is_stable: bool,
}

fn parse_limit(text: &str) -> Result<Limit, ValueError> {
    let limit = |at: usize| {
        Some(Limit {
            column: text[..at].trim().to_owned(),
            is_ceiling: text[at..].starts_with('<'),
            bound: text[at + 1..].trim().parse().ok()?,
        })
    };
    text.rfind(['<', '>']).and_then(limit).ok_or(ValueError::Limit)
}

/// Splits at the commas that are not within brackets or quotes.
fn values_in(list: &str) -> Vec<&str> {
    let (mut depth, mut quoted) = (0, false);
    let is_separator = |character: char| {
        quoted ^= character == '"';
        depth += if quoted { 0 } else { i32::from("[{".contains(character)) - i32::from("]}".contains(character)) };
        character == ',' && depth == 0 && !quoted
    };
    list.split(is_separator).map(str::trim).filter(|value| !value.is_empty()).collect()
}

impl Arguments {
    fn axes(&self) -> Vec<(&str, Vec<&str>)> {
        self.vary.iter().filter_map(|text| text.split_once('=')).map(|(key, list)| (key, values_in(list))).collect()
    }

    fn run_count(&self) -> usize {
        self.axes().iter().fold(1, |count, (_, values)| values.len().saturating_mul(count))
    }

    /// A usage error in a combination of arguments.
    pub fn conflict(&self) -> Option<String> {
        let axes = self.axes();
        let repeated = (0..axes.len()).find(|&index| axes[..index].iter().any(|earlier| earlier.0 == axes[index].0));
        if let Some(index) = repeated {
            Some(format!("--vary names {} twice; list all its values at once", axes[index].0))
        } else if !(1..=MAX_RUNS).contains(&self.run_count()) {
            Some(format!("a sweep takes from 1 to {MAX_RUNS} runs"))
        } else {
            None
        }
    }

    /// The keys and values of one run. The last key changes fastest.
    fn combination(&self, mut index: usize) -> Vec<(String, String)> {
        let pick = |(key, values): (&str, Vec<&str>)| {
            let value = values[index % values.len()];
            index /= values.len();
            (key.to_owned(), value.to_owned())
        };
        let mut chosen: Vec<_> = self.axes().into_iter().rev().map(pick).collect();
        chosen.reverse();
        chosen
    }

    fn open(&self, index: usize) -> Result<Simulation, Error> {
        let varied = self.combination(index).into_iter().map(|(key, value)| format!("{key}={value}"));
        Simulation::open_with(&self.file, &self.set.iter().cloned().chain(varied).collect::<Vec<_>>())
    }
}

fn run_one(arguments: &Arguments, index: usize, distances: &[Distance]) -> Result<Row, SweepError> {
    let mut simulation = arguments.open(index)?;
    simulation.use_threads(false);
    for distance in distances {
        distance.in_world(&simulation.world)?;
    }
    simulation.advance(arguments.seconds);
    let (figures, is_stable) = (table::row(&simulation.world, distances), simulation.world.failures().next().is_none());
    let mut passes = is_stable;
    for limit in &arguments.require {
        let names = || figures.iter().map(|(name, _)| name.as_str());
        let missing = || SweepError::NoSuchColumn {
            column: limit.column.clone(),
            suggestion: did_you_mean(&limit.column, names()),
        };
        let &(_, value) = figures.iter().find(|(name, _)| *name == limit.column).ok_or_else(missing)?;
        passes &= if limit.is_ceiling { value < limit.bound } else { value > limit.bound };
    }
    let mut cells = arguments.combination(index);
    if !arguments.require.is_empty() {
        cells.push(("pass".to_owned(), passes.to_string()));
    }
    cells.push(("stable".to_owned(), is_stable.to_string()));
    cells.extend(figures.into_iter().map(|(name, value)| (name, value.to_string())));
    cells.push(("hash".to_owned(), format!("0x{:016x}", simulation.world.state_hash())));
    Ok(Row { cells, is_stable })
}

pub(super) fn run(arguments: &Arguments) -> bool {
    sweep(arguments).inspect_err(|error| eprintln!("{error}")).is_ok()
}

fn sweep(arguments: &Arguments) -> Result<(), SweepError> {
    let (count, distances): (_, Vec<_>) =
        (arguments.run_count(), arguments.distance.iter().cloned().map(Distance).collect());
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} runs, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(count as u64).with_style(style);
    let outcomes =
        (0..count).into_par_iter().map(|index| run_one(arguments, index, &distances).inspect(|_| bar.inc(1)));
    let rows: Result<Vec<Row>, SweepError> = outcomes.collect();
    bar.finish_and_clear();
    let (mut table, mut unstable) = (Table::default(), 0);
    for row in rows? {
        unstable += usize::from(!row.is_stable);
        table.push(row.cells);
    }
    save(&arguments.csv, table.to_csv()).map_err(SweepError::Write)?;
    print(format!("wrote {}: {}", arguments.csv.display(), format_count(count, "run")));
    if unstable == 0 { Ok(()) } else { Err(SweepError::Unstable { runs: unstable }) }
}
