//! What keys and buttons do to the selection, or with the Objects tool to the focused object.

use super::snapping::grid_step;
use super::state::Builder;
use super::tool::BuildTool;
use crate::app::placing::{self, Change};
use crate::app::session::Session;
use crate::geom::Rect;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) enum BuildCommand {
    Delete,
    /// Puts a copy to the right, sharing the nodes that meet.
    Duplicate,
    Copy,
    /// At the pointer.
    Paste,
    Flip,
    /// Adds the mirror image about the right edge.
    MirrorCopy,
    /// Degrees, counter-clockwise.
    Rotate(f64),
    Scale(f64),
    /// In steps of the grid.
    Nudge(DVec2),
    SelectAll,
    /// Gives the selected beams the chosen material.
    Restyle,
    /// Adds a beam between two selected nodes, which may lie behind each other.
    Join,
}

impl Builder {
    pub fn run(&mut self, session: &mut Session, command: BuildCommand) {
        self.gesture = None;
        let (Some(object), Some(index)) = (self.focused().cloned(), self.sheet().focus) else { return };
        if let BuildCommand::Nudge(steps) = command {
            return self.shift_by(session, steps * grid_step(self.zoom));
        }
        if self.tool == BuildTool::Objects {
            let change = match command {
                BuildCommand::Delete => Change::Delete,
                BuildCommand::Duplicate | BuildCommand::Paste => Change::Duplicate,
                BuildCommand::Flip => Change::Flip,
                BuildCommand::Rotate(degrees) => Change::Rotate(degrees),
                BuildCommand::Scale(factor) => Change::Resize(factor),
                _ => return,
            };
            session.end_gesture();
            let focus = placing::change(session, &object, change);
            self.take_design(session);
            return self.set_focus(focus);
        }
        let Some(def) = object.structure() else { return };
        let (nodes, name, style) = (self.moving_nodes(), &object.name, self.settings.style);
        let bounds = Rect::around(nodes.iter().map(|&node| self.sheet().node(index, node)));
        let (center, beams): (_, Vec<usize>) = (bounds.center(), self.beams.iter().copied().collect());
        match command {
            BuildCommand::SelectAll => {
                (self.nodes, self.beams) = ((0..def.written_nodes).collect(), def.members().collect())
            }
            BuildCommand::Paste => {
                let Some((_, ids)) = self.clipboard.clone().filter(|(owner, _)| owner == name) else { return };
                self.beams.clear();
                self.select_ids(&ids);
                let from = Rect::around(self.nodes.iter().map(|&node| self.sheet().node(index, node))).center();
                let offset = self.snapper().in_steps(self.pointer - from);
                self.copy(session, |point| point + offset);
            }
            _ if nodes.is_empty() => {}
            BuildCommand::Copy => {
                self.clipboard = Some((name.clone(), nodes.iter().map(|&node| def.nodes[node].id.clone()).collect()))
            }
            BuildCommand::Flip => self.transform(session, |point| point.with_x(2.0 * center.x - point.x)),
            BuildCommand::Rotate(degrees) => {
                self.transform(session, |point| center + DVec2::from_angle(degrees.to_radians()).rotate(point - center))
            }
            BuildCommand::Scale(factor) => self.transform(session, |point| center + (point - center) * factor),
            BuildCommand::Duplicate => {
                let offset = DVec2::X * bounds.size().x.max(grid_step(self.zoom));
                self.copy(session, |point| point + offset);
            }
            BuildCommand::MirrorCopy => self.copy(session, |point| point.with_x(2.0 * bounds.max.x - point.x)),
            BuildCommand::Delete | BuildCommand::Restyle | BuildCommand::Join | BuildCommand::Nudge(_) => {
                let selected: Vec<usize> = self.nodes.iter().copied().collect();
                self.edit(session, |design| {
                    design.edit_structure(name, |frame| {
                        match (command, &selected[..]) {
                            (BuildCommand::Delete, _) => frame.remove(&selected, &beams),
                            (BuildCommand::Restyle, _) => frame.restyle(&beams, style),
                            (_, &[a, b]) => frame.join([a, b], style),
                            _ => {}
                        }
                        Ok(())
                    })
                });
            }
        }
    }

    /// Copies the selection to where `place` puts its points, and selects the copy.
    fn copy(&mut self, session: &mut Session, place: impl Fn(DVec2) -> DVec2) {
        let (Some(object), nodes) = (self.focused().cloned(), self.moving_nodes()) else { return };
        let in_file = |point: DVec2| object.placement.to_local(place(object.placement.to_world(point)));
        let ids = self.edit(session, |design| {
            design.edit_structure(&object.name, |frame| {
                let copies = frame.copy(&nodes, in_file)?;
                Ok(copies.into_iter().map(|node| frame.id(node).to_owned()).collect::<Vec<_>>())
            })
        });
        if let Some(ids) = ids {
            self.beams.clear();
            self.select_ids(&ids);
        }
    }
}
