//! The command line. Nothing here needs a display.

mod bake;
mod check;
mod pictures;
mod raster;
mod run;

use crate::defs::Diagnostic;
use crate::load::{Request, samples, write_atomically};
use clap::{CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A 2D sandbox where node/beam structures bend, crumple and break.
#[derive(Parser)]
#[command(name = "crumple", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 done, 1 the input is at fault or a run went unstable, 2 wrong usage.")]
struct Arguments {
    /// A scene, a node/beam file or a picture to open in the window [default: the playground]
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Load a file without running it, and report problems
    Check(check::Arguments),
    /// Simulate with no display, and print a summary
    Run(run::Arguments),
    /// Write a picture's nodes, beams and skin as a file to edit
    Bake(bake::Arguments),
}

/// Runs the `crumple` program with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let arguments = Arguments::parse();
    let succeeded = match arguments.command {
        Some(Task::Check(arguments)) => check::run(&arguments),
        Some(Task::Bake(arguments)) => bake::run(&arguments),
        Some(Task::Run(arguments)) => match arguments.conflict() {
            Some(conflict) => Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit(),
            None => run::run(&arguments),
        },
        None => crate::app::run(Request::new(arguments.file.unwrap_or_else(samples::playground)))
            .map_err(|problem| eprintln!("{problem}"))
            .is_ok(),
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints a line. A reader that has gone away, as `head` does, is no error.
fn print(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

fn print_json(report: &serde_json::Value) {
    print(format!("{report:#}"));
}

fn save(path: &Path, encoded: pictures::Encoded) -> Result<(), Diagnostic> {
    // The kind alone, because the full error names the temporary file.
    let describe = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        other => other.to_string(),
    };
    let written = encoded.and_then(|bytes| write_atomically(path, &bytes).map_err(describe));
    written.map_err(|cause| Diagnostic::error("file", path, format!("cannot write {}: {cause}", path.display())))
}
