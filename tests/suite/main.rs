//! Tests through the public API and the command line. They are one binary, so that it links once.

mod advice;
mod art;
mod beam_law;
mod beam_types;
mod command_line;
mod contact;
mod corpus;
mod determinism;
mod fragments;
mod hatchback;
mod jbeam_files;
mod machinery;
mod monkey;
mod reload;
mod scene_files;
mod shattering;
mod shipped;
mod skins;
mod soft_bodies;
mod soft_settings;
mod stored;
mod support;
mod tables;
mod tools;
mod wheels;
