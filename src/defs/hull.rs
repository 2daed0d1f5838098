//! The triangles that a structure collides with, if its file has any.

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hull {
    pub faces: Vec<FaceDef>,
    /// The ends of the edges along which no beam runs. As edges, they are numbered after the beams.
    pub bare_edges: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FaceDef {
    pub nodes: [usize; 3],
    /// `edges[i]` is opposite `nodes[i]`.
    pub edges: [usize; 3],
    /// Indices from the structure's `break_groups`.
    pub break_groups: Vec<u32>,
}
