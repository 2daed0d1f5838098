//! Holds a node to a rail, without friction along it.

use super::LiveNodes;
use crate::defs::SlideDef;
use crate::geom::nearest_on_path;

/// Adds the forces of one substep. Returns whether the node is still on the rail.
pub(super) fn hold(slide: &SlideDef, nodes: &mut LiveNodes) -> bool {
    /// m past an open end at which the node is gone. A node built at the very end stays on.
    const PAST_THE_END: f64 = 1e-3;
    let position = nodes.position(slide.node);
    let nearest = nearest_on_path(position, slide.rail.iter().map(|&node| nodes.position(node)));
    let (from, to) = (slide.rail[nearest.segment], slide.rail[nearest.segment + 1]);
    let at_end =
        nearest.share == 0.0 && nearest.segment == 0 || nearest.share == 1.0 && nearest.segment + 2 == slide.rail.len();
    let mut offset = position - nearest.point;
    let past_end = if at_end {
        offset.project_onto_normalized((nodes.position(to) - nodes.position(from)).normalize_or(glam::DVec3::X))
    } else {
        glam::DVec3::ZERO
    };
    if slide.open_ended {
        offset -= past_end;
    }
    let stretch = offset.length() as f32 - slide.tolerance;
    let on_cap = !slide.open_ended && past_end.length_squared() > offset.length_squared() / 2.0;
    if slide.open_ended && past_end.length() > PAST_THE_END
        || slide.spring * stretch > if on_cap { slide.cap_strength } else { slide.strength }
    {
        return false;
    }
    if stretch > 0.0 {
        let (away, share) = (offset.normalize().as_vec3(), nearest.share as f32);
        let rate = away.dot(nodes.velocity(slide.node) - nodes.velocity(from).lerp(nodes.velocity(to), share));
        let acceleration = away * (slide.spring * stretch + slide.damp * rate);
        nodes.add_force(slide.node, -acceleration);
        nodes.add_force_between([from, to], share, acceleration);
    }
    true
}
