mod contact_property;
mod inspect;
mod random_scenes;
mod threads;
