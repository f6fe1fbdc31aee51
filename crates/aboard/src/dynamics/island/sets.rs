//! Disjoint sets of members.

/// Each set is known by its lowest member.
#[derive(Default)]
pub(in crate::dynamics) struct Sets(Vec<usize>);

impl Sets {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Puts a member in a set of its own. The others of its set must be taken out too.
    pub fn isolate(&mut self, member: usize) {
        self.find(member);
        self.0[member] = member;
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        self.0.extend(self.0.len()..=member);
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
