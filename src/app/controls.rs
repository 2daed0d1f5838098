//! What the mouse and the keys do. Anything aimed at a panel stops here.

use super::App;
use super::input::Event;
use super::playback_command::PlaybackCommand;
use super::tools::Tool;
use super::workbench_state::FileAction;
use crate::defs::Command;
use crate::draw::{BeamColouring, Camera, Layers};
use egui_macroquad::egui;
use glam::Vec2;
use macroquad::miniquad::{KeyCode, MouseButton};

#[derive(Default)]
pub(super) struct Controls {
    pointer: Option<Vec2>,
    panning: bool,
    holds_control: bool,
}

fn is_over_panel(context: &egui::Context, at: Vec2) -> bool {
    context.layer_id_at(egui::pos2(at.x, at.y)).is_some_and(|layer| layer.order != egui::Order::Background)
}

pub(super) fn panel_has_keyboard(context: &egui::Context) -> bool {
    context.wants_keyboard_input() || context.memory(|memory| memory.top_modal_layer().is_some())
}

/// The choice after `present`, wrapping around.
fn next_of<T: Copy + PartialEq>(choices: &[T], present: T) -> T {
    choices[choices.iter().position(|&choice| choice == present).map_or(0, |index| (index + 1) % choices.len())]
}

impl Controls {
    /// The pointer's screen position, unless a panel is under it or has captured it.
    pub fn pointer_in_world(&self, context: &egui::Context) -> Option<Vec2> {
        self.pointer.filter(|&at| !is_over_panel(context, at) && !context.is_using_pointer())
    }

    pub fn handle(&mut self, events: &[Event], context: &egui::Context, app: &mut App) {
        // The click that closes a menu belongs to the menu.
        let menu_open = context.memory(egui::Memory::any_popup_open);
        for &event in events {
            match event {
                Event::Move(to) => {
                    if let Some(from) = self.pointer.replace(to)
                        && self.panning
                    {
                        app.camera.pan(to - from);
                        app.driver.camera_follows = false;
                    }
                    app.tools.moved(&mut app.session, &app.camera, to);
                }
                Event::Press(_, at) if menu_open || is_over_panel(context, at) => {}
                Event::Press(MouseButton::Left, at) => {
                    let held = app.tools.press(&mut app.session, &app.camera, at);
                    if held.as_ref().is_some_and(|held| {
                        app.workbench.selection.as_ref().is_none_or(|old| old.object != held.object)
                    }) {
                        app.workbench.selection = held;
                    }
                }
                Event::Press(..) => self.panning = true,
                Event::Release(MouseButton::Left) => {
                    let picked =
                        app.tools.finish_stroke(&mut app.session, &app.camera, self.pointer.unwrap_or_default());
                    match (picked, app.workbench.selection.clone()) {
                        (Some(picked), Some(mut selection)) if self.holds_control => {
                            selection.toggle(picked);
                            app.select(Some(selection));
                        }
                        (picked, _) => app.select(picked),
                    }
                }
                Event::Release(_) => self.panning = false,
                Event::Wheel(notches) => {
                    if let Some(at) = self.pointer_in_world(context) {
                        app.camera.zoom_at(at, 1.15_f64.powf(notches.into()));
                    }
                }
                Event::Control(held) => self.holds_control = held,
                Event::Key { key, .. } if self.holds_control && !panel_has_keyboard(context) => match key {
                    KeyCode::Z => app.session.tune(|tuner| tuner.undo()),
                    KeyCode::Y => app.session.tune(|tuner| tuner.redo()),
                    KeyCode::S => app.workbench.wants_save = Some(false),
                    KeyCode::Q => app.is_quitting = true,
                    _ => {}
                },
                Event::Key { .. } if panel_has_keyboard(context) => {}
                Event::Key { key, repeat } => press_key(key, repeat, app),
            }
        }
    }
}

fn press_key(key: KeyCode, repeat: bool, app: &mut App) {
    const TOOL_KEYS: [KeyCode; 9] = [
        KeyCode::Key1,
        KeyCode::Key2,
        KeyCode::Key3,
        KeyCode::Key4,
        KeyCode::Key5,
        KeyCode::Key6,
        KeyCode::Key7,
        KeyCode::Key8,
        KeyCode::Key9,
    ];
    match key {
        KeyCode::Period => app.session.stepper.send(PlaybackCommand::Step),
        KeyCode::Comma => app.seek(PlaybackCommand::Rewind(1)),
        _ if repeat => {}
        KeyCode::Space => app.session.toggle_pause(),
        KeyCode::Minus | KeyCode::KpSubtract => app.session.speed.slower(),
        KeyCode::Equal | KeyCode::KpAdd => app.session.speed.faster(),
        KeyCode::R => app.reset(),
        KeyCode::V => app.driver.switch(&mut app.session),
        KeyCode::U => app.driver.act(&mut app.session, |object| Command::Right { object }),
        KeyCode::M => app.driver.act(&mut app.session, |object| Command::Repair { object }),
        KeyCode::C => app.driver.camera_follows = !app.driver.camera_follows,
        KeyCode::K => app.draw_options.layers = next_of(&Layers::ALL, app.draw_options.layers),
        KeyCode::F => {
            (app.camera, app.driver.camera_follows) = (Camera::fitting(app.session.world(), app.camera.size), false)
        }
        KeyCode::N => app.tools.shatter_settings.crack_seed += 1,
        KeyCode::I => app.show_workbench = !app.show_workbench,
        KeyCode::H | KeyCode::F1 => app.show_help = !app.show_help,
        KeyCode::O => app.workbench.file_action = Some(FileAction::Open),
        KeyCode::T => app.rerun(),
        KeyCode::P => app.captures.wants_screenshot = true,
        KeyCode::G => app.save_clip(),
        KeyCode::F3 => app.timings.is_shown ^= true,
        KeyCode::Escape => app.show_help = false,
        KeyCode::B => app.draw_options.colouring = next_of(&BeamColouring::ALL, app.draw_options.colouring),
        _ => {
            if let Some((tool, _)) = Tool::ALL.into_iter().zip(TOOL_KEYS).find(|&(_, tool_key)| tool_key == key) {
                app.choose_tool(tool);
            }
        }
    }
}
