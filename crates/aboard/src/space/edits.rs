//! Which slots of an arena were last lent for changing, so that a cache of it can tell what may be stale.

const REMEMBERED: u64 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edits {
    count: u64,
    last: [u32; REMEMBERED as usize],
}

impl Edits {
    #[inline]
    pub fn note(&mut self, index: u32) {
        self.last[(self.count % REMEMBERED) as usize] = index;
        self.count += 1;
    }

    pub fn note_all(&mut self) {
        self.count += REMEMBERED + 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The slots that were edited since the count was `earlier`, some more than once. None if they are too many to say.
    pub fn since(&self, earlier: u64) -> Option<impl Iterator<Item = u32> + Clone> {
        let is_known = self.count.checked_sub(earlier).is_some_and(|edits| edits <= REMEMBERED);
        is_known.then(|| (earlier..self.count).map(|edit| self.last[(edit % REMEMBERED) as usize]))
    }
}
