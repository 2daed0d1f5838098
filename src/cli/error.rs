//! Usage errors. clap prints them, and exits with status 2.

/// An argument's value that does not parse.
#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("expected seconds from 0 to 1e6, such as 2.5")]
    Seconds,
    #[error("expected a factor from 0.1 to 100")]
    Speed,
    #[error("expected OBJECT.KEY=VALUE, such as car.beamSpring=2e6")]
    ObjectAssignment,
    #[error("expected KEY=VALUE, such as preset=clay")]
    SettingAssignment,
    #[error("expected COLUMN<X or COLUMN>X, such as 'car.crush<0.6'")]
    Limit,
    #[error("expected a .jbeam file, not a picture")]
    OutputIsPicture,
    #[error("expected a number from {0} to {1}")]
    Range(f64, f64),
    #[error("expected X,Y,R in pixels, such as 40,70,18")]
    Wheel,
}
