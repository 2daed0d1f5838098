mod bench;
mod building;
mod random_edits;
mod rewinding;
mod saving;
