//! The command line. Nothing here needs a display.

mod bake;
mod check;

mod error;
mod run;
mod sweep;

use crate::defs::{Diagnostic, format_count};
use crate::load::{Request, samples, write_atomically, write_failure};
use crate::output::EncodeError;
use clap::{CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A 2D sandbox where node/beam structures bend, crumple and break.
#[derive(Parser)]
#[command(name = "crumple", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 done, 1 the input is at fault or a run went unstable, 2 wrong usage.")]
struct Arguments {
    /// A scene, a node/beam file, a vehicle's folder, config or zip, or a picture to open in the window [default: the playground]
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Load a file without running it, and report problems
    Check(check::Arguments),
    /// Simulate with no display, and print a summary
    Run(run::Arguments),
    /// Write a picture's nodes, beams and skin as a file to edit
    Bake(bake::Arguments),
    /// Run once for each of several values, and write a table of the results
    Sweep(sweep::Arguments),
    /// Write the sample scenes, structures and art to a folder, to edit
    New {
        /// Files that are there already are left as they are
        folder: PathBuf,
    },
}

/// Runs the `crumple` program with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let arguments = Arguments::parse();
    let refuse = |conflict| Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit();
    let succeeded = match arguments.command {
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Bake(arguments)) => bake::run(&arguments),
        Some(Command::Run(arguments)) => arguments.conflict().map_or_else(|| run::run(&arguments), refuse),
        Some(Command::Sweep(arguments)) => arguments.conflict().map_or_else(|| sweep::run(&arguments), refuse),
        Some(Command::New { folder }) => write_samples(&folder),
        None => open_window(arguments.file),
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(feature = "window")]
fn open_window(file: Option<PathBuf>) -> bool {
    crate::app::run(Request::new(file.unwrap_or_else(samples::playground)))
        .map_err(|problem| eprintln!("{problem}"))
        .is_ok()
}

#[cfg(not(feature = "window"))]
fn open_window(_: Option<PathBuf>) -> bool {
    eprintln!(
        "error: this build has no window. Build with the feature `window`, or see `crumple --help` for the commands"
    );
    false
}

/// Prints a line. It ignores a broken pipe, as when the output goes to `head`.
fn print(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

fn print_json(report: &serde_json::Value) {
    print(format!("{report:#}"));
}

fn save(path: &Path, encoded: Result<Vec<u8>, EncodeError>) -> Result<(), Diagnostic> {
    let failure = |message: String| Diagnostic::error("file", path, message);
    let bytes = encoded.map_err(|cause| failure(format!("cannot write {}: {cause}", path.display())))?;
    write_atomically(path, &bytes).map_err(|error| failure(write_failure(path, &error)))
}

fn write_samples(folder: &Path) -> bool {
    let outcome = samples::copy_to(folder).map(|(written, left)| {
        let kept = if left > 0 { format!(", and left {left} as they were") } else { String::new() };
        print(format!("wrote {} to {}{kept}", format_count(written, "file"), folder.display()));
        print(format!("open them with: crumple {}", folder.join("scenes/playground.json").display()));
    });
    outcome.map_err(|error| eprintln!("error: {}", write_failure(folder, &error))).is_ok()
}
