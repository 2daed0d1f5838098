mod rewinding;
mod saving;
