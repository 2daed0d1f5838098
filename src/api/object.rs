//! Reading one object of a world.

use crate::sim::{self, ObjectId};

/// One object as it is now. However it is cut or shattered, it stays one object.
#[derive(Clone, Copy)]
pub struct ObjectView<'a> {
    pub(super) world: &'a sim::World,
    pub(super) object: &'a sim::Object,
}

/// A node of a structure, or a region of a soft body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// m.
    pub position: [f64; 2],
    /// m/s.
    pub velocity: [f64; 2],
}

impl<'a> ObjectView<'a> {
    /// Its handle.
    pub fn id(self) -> ObjectId {
        self.object.id
    }

    /// Its `name`, or else that of the file that it was spawned from, with a number after it if that was taken.
    pub fn name(self) -> &'a str {
        &self.object.name
    }

    /// Its centre of mass, in m.
    pub fn position(self) -> [f64; 2] {
        self.world.motion_of_object(self.object).center.into()
    }

    /// Of its centre of mass, in m/s.
    pub fn velocity(self) -> [f64; 2] {
        self.world.motion_of_object(self.object).velocity.into()
    }

    /// Radians, counter-clockwise from how its file has it. Of several pieces, that of the main one.
    pub fn rotation(self) -> f64 {
        let largest = self.object.shards().iter().max_by(|a, b| a.shape.area.total_cmp(&b.shape.area));
        let frame =
            largest.map(|shard| self.world.shard_frame(shard, 0.0)).or(self.world.rigid_frame(self.object, 0.0));
        match self.object.structure() {
            Some(structure) => structure.pitch(),
            None => frame.map_or(0.0, |frame| frame.x_axis.to_angle()),
        }
    }

    /// How many connected pieces it is in.
    pub fn piece_count(self) -> usize {
        self.object.piece_count()
    }

    /// In the order of its file, followed by those of its wheels. A sprite, a box or a circle has none.
    pub fn nodes(self) -> impl ExactSizeIterator<Item = Node> + 'a {
        let (positions, velocities) = self
            .object
            .structure()
            .map_or((&[][..], &[][..]), |structure| (&structure.nodes.position[..], &structure.nodes.velocity[..]));
        let node = |(position, velocity): (&glam::DVec2, &glam::Vec2)| Node {
            position: position.to_array(),
            velocity: velocity.as_dvec2().to_array(),
        };
        positions.iter().zip(velocities).map(node)
    }

    /// The node that has this id in its file.
    pub fn node(self, id: &str) -> Option<Node> {
        self.nodes().nth(self.object.structure()?.def.nodes.iter().position(|node| node.id == id)?)
    }
}
