//! Slicing shards along a stroke. The tool sends a stroke as many short cuts, so each shard keeps
//! the path that the blade has taken through it, and parts when the blade comes out.

use super::cracks::into_pieces;
use super::cutter::edge_of;
use super::shard::{ShardProperties, ShardShape};
use crate::defs::Side;
use crate::geom::{Rect, clip};
use crate::sim::{Body, World};
use glam::DVec2;

/// Points of a blade's path that a shard remembers.
const MAX_PATH_POINTS: usize = 1_000;

/// m. A stroke that stops on a shard's edge must count as near, whichever way the shard's bounds were rounded.
const MARGIN: f64 = 1e-3;

impl World {
    pub fn slice_sprites(&mut self, stroke: [DVec2; 2]) {
        let continues = self.last_cut_end.replace(stroke[1]) == Some(stroke[0]);
        for index in 0..self.objects.len() {
            let Body::Sprite(sprite) = &mut self.objects[index].body else { continue };
            let mut touched = Vec::new();
            for shard in &mut sprite.shards {
                let is_near = self.rigid.bounds(shard.body).overlaps(&Rect::around(stroke).grown(MARGIN));
                if !continues || shard.cut_path.len() > MAX_PATH_POINTS || !is_near && shard.cut_path.is_empty() {
                    shard.cut_path.clear();
                }
                if is_near || !shard.cut_path.is_empty() {
                    let [from, to] = stroke.map(|end| shard.frame(&self.rigid, 0.0).inverse().transform_point2(end));
                    if shard.cut_path.is_empty() {
                        shard.cut_path.push(from);
                    }
                    shard.cut_path.push(to);
                    touched.push((shard.serial, is_near));
                }
            }
            touched.into_iter().for_each(|(serial, is_near)| self.slice_shard(index, serial, is_near));
        }
        self.cap_fragments();
    }

    /// The path is kept only while the blade `is_near`.
    fn slice_shard(&mut self, index: usize, serial: u64, is_near: bool) {
        let Body::Sprite(sprite) = &mut self.objects[index].body else { return };
        let Some(at) = sprite.position_of(serial) else { return };
        let cut_path =
            if is_near { sprite.shards[at].cut_path.clone() } else { std::mem::take(&mut sprite.shards[at].cut_path) };
        let (shard, silhouette) = (&sprite.shards[at], &sprite.def.silhouette);
        let cracks: Vec<[DVec2; 2]> = cut_path.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        let faces = clip::slice(&shard.shape.islands, cracks.iter().copied());
        // With no new face, the blade may still have passed through a corner that joins two islands.
        if faces.len() <= shard.shape.islands.len() && silhouette.piece_count == silhouette.islands.len() {
            return;
        }
        let pieces = into_pieces(faces, &cracks, silhouette);
        if pieces.len() <= into_pieces(shard.shape.islands.clone(), &[], silhouette).len().max(1) {
            return;
        }
        let edge = match shard.properties.side {
            Some(_) => shard.properties.edge,
            None => edge_of(&sprite.def.cutter_in(&self.scene.cutter).resolved(), Side::Outside, sprite),
        };
        let piece = |(_, islands)| {
            let shape = ShardShape::new(islands, silhouette);
            let motion = shard.motion_of(&shape, &self.rigid);
            (shape, ShardProperties { edge, ..shard.properties }, motion)
        };
        let fragments: Vec<_> = pieces.into_iter().map(piece).collect();
        let is_anchored = matches!(shard.state, super::ShardState::Free) && !self.rigid.body(shard.body).is_dynamic();
        let largest = (0..fragments.len()).max_by(|&a, &b| fragments[a].0.area.total_cmp(&fragments[b].0.area));
        let count = fragments.len();
        self.replace_shards(index, vec![(serial, fragments)], 0);
        let Body::Sprite(sprite) = &mut self.objects[index].body else { return };
        let first = sprite.shards.len() - count;
        for (order, shard) in sprite.shards[first..].iter_mut().enumerate() {
            shard.cut_path = if is_near { cut_path.clone() } else { Vec::new() };
            if is_anchored && Some(order) == largest {
                self.rigid.set_fixed(shard.body, true);
            }
        }
    }
}
