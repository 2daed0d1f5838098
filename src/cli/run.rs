//! `crumple run`.

use super::error::ValueError;
use super::{print, print_json, save};
use crate::defs::{Diagnostic, format_count, format_number, ticks_in};
use crate::output::render::{self, GifRecorder};
use crate::output::report;
use crate::output::table::{self, Distance, Table};
use crate::sim::World;
use crate::{Error, Simulation};
use std::path::PathBuf;

const MAX_ROWS: u64 = 100_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scene, a node/beam file, a vehicle's folder, config or zip, or a picture
    file: PathBuf,
    /// Simulated time
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// Add every node and beam to the summary
    #[arg(long)]
    detail: bool,
    /// Threads to use; the result is the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Draw the final state
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
    /// Draw the whole run as an animation
    #[arg(long, value_name = "OUT")]
    gif: Option<PathBuf>,
    /// How fast the animation plays, from 0.1 to 100 times real time
    #[arg(long, value_name = "FACTOR", default_value = "1", requires = "gif", value_parser = parse_speed)]
    gif_speed: f64,
    /// Write every object's figures over time as a table
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Time between the table's rows
    #[arg(long, value_name = "S", default_value = "0.004", requires = "csv", value_parser = parse_seconds)]
    csv_step: f64,
    /// Add a column for the distance between two nodes; may be repeated
    #[arg(long, value_name = "OBJECT.NODE:NODE", requires = "csv")]
    distance: Vec<String>,
    /// Change a value, as in car.beamSpring=2e6 or car.velocity=[15,0]; may be repeated
    #[arg(long, value_name = "OBJECT.KEY=VALUE", value_parser = parse_assignment)]
    set: Vec<String>,
}

pub(super) fn parse_seconds(text: &str) -> Result<f64, ValueError> {
    text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).ok_or(ValueError::Seconds)
}

fn parse_speed(text: &str) -> Result<f64, ValueError> {
    text.parse().ok().filter(|speed| (0.1..=100.0).contains(speed)).ok_or(ValueError::Speed)
}

impl Arguments {
    /// A usage error in a combination of arguments.
    pub fn conflict(&self) -> Option<String> {
        let too_long = self.gif.is_some() && self.seconds / self.gif_speed > GifRecorder::MAX_DURATION;
        let too_many = self.csv.is_some() && ticks_in(self.seconds) / ticks_in(self.csv_step).max(1) > MAX_ROWS;
        if too_long {
            Some(format!(
                "an animation may play for {} s; lower --seconds or raise --gif-speed",
                GifRecorder::MAX_DURATION
            ))
        } else if too_many {
            Some(format!("a table may have {MAX_ROWS} rows; lower --seconds or raise --csv-step"))
        } else {
            None
        }
    }
}

pub(super) fn parse_assignment(text: &str) -> Result<String, ValueError> {
    let well_formed = text.split_once('=').is_some_and(|(target, value)| target.contains('.') && !value.is_empty());
    if well_formed { Ok(text.to_owned()) } else { Err(ValueError::ObjectAssignment) }
}

pub(super) fn run(arguments: &Arguments) -> bool {
    let mut simulation = match Simulation::open_with(&arguments.file, &arguments.set) {
        Ok(simulation) => simulation,
        Err(Error(problems)) => {
            if arguments.json {
                print_json(&report::refused_run(&problems))
            } else {
                eprint!("{problems}")
            }
            return false;
        }
    };
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        simulation.use_threads(threads > 1 && pool.is_ok());
    }
    let mut recorder =
        if arguments.gif.is_some() { Some(GifRecorder::new(&simulation.world, arguments.gif_speed)) } else { None };
    let distances: Vec<Distance> = arguments.distance.iter().cloned().map(Distance).collect();
    for problem in distances.iter().filter_map(|distance| distance.in_world(&simulation.world).err()) {
        simulation.diagnostics.push(Diagnostic::error("invalid", arguments.file.as_path(), problem.to_string()));
    }
    let mut series = Table::default();
    let mut add_row = |world: &World| {
        if arguments.csv.is_some() && world.tick.is_multiple_of(ticks_in(arguments.csv_step).max(1)) {
            let figures = std::iter::once(("seconds".to_owned(), world.seconds())).chain(table::row(world, &distances));
            series.push(figures.map(|(name, value)| (name, value.to_string())));
        }
    };
    add_row(&simulation.world);
    simulation.advance_watched(arguments.seconds, |world| {
        add_row(world);
        if let Some(recorder) = &mut recorder {
            recorder.observe(world);
        }
    });
    if let Some(path) = &arguments.csv {
        simulation.diagnostics.keep(save(path, series.to_csv()));
    }
    if let (Some(path), Some(recorder)) = (&arguments.gif, recorder) {
        simulation.diagnostics.keep(save(path, recorder.finish()));
    }
    if let Some(path) = &arguments.png {
        simulation.diagnostics.keep(save(path, render::still(&simulation.world)));
    }
    let world = &simulation.world;
    if arguments.json {
        print_json(&simulation.report(arguments.detail));
    } else {
        eprint!("{}", simulation.diagnostics);
        world.failures().for_each(|failure| eprintln!("{failure}\n"));
        print_summary(world, arguments.detail);
    }
    !simulation.diagnostics.has_errors() && world.failures().next().is_none()
}

fn print_summary(world: &World, detail: bool) {
    print(format!("after {} s (hash {:016x})", world.seconds(), world.state_hash()));
    let name_width = world.objects.iter().map(|object| object.name.chars().count()).max().unwrap_or(0);
    for object in &world.objects {
        let summary = world.summary(object);
        let motion = if summary.asleep { "asleep".to_owned() } else { format!("{:.3} m/s", summary.velocity.length()) };
        let state = format!(
            "{} kg at ({:.3}, {:.3}), {motion}",
            format_number(summary.mass),
            summary.center.x,
            summary.center.y
        );
        let damage = format!(
            "{}, {} broken, {} deformed",
            format_count(summary.pieces, "piece"),
            summary.broken,
            summary.deformed
        );
        print(format!("{:name_width$}  {state}; {damage}", object.name));
        if !detail {
            continue;
        }
        let Some(structure) = object.structure() else { continue };
        for (node, position) in structure.def.nodes.iter().zip(&structure.nodes.position) {
            print(format!("  node {} at ({:.4}, {:.4})", node.id, position.x, position.y));
        }
        for (index, beam) in structure.def.beams.iter().enumerate() {
            let ([a, b], reading) = (beam.ends().map(|node| &structure.def.nodes[node].id), structure.reading(index));
            let load =
                if reading.broken { "broken".to_owned() } else { format!("{} N", format_number(reading.force.into())) };
            print(format!(
                "  beam {a}-{b}: {load}, peak {} N, rest length {:.4} m",
                format_number(reading.peak_force.into()),
                reading.rest_length
            ));
        }
    }
}
