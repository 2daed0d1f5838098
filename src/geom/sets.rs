//! Union-find.

/// Union-find over `0..count`. A set is named by its lowest member.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Each member's set, numbered from 0 in order of first appearance, and the number of sets.
    pub fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut labels: Vec<u32> = Vec::with_capacity(self.0.len());
        let mut count = 0;
        for member in 0..self.0.len() {
            let root = self.find(member);
            debug_assert!(root <= member, "a root is the lowest member of its set");
            labels.push(if root == member { count } else { labels[root] });
            count += u32::from(root == member);
        }
        (labels, count as usize)
    }
}
