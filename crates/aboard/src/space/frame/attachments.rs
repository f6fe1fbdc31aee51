//! Frames that hang from characters. Characters move last in a tick, so nothing may ride those: it would be carried
//! without a sweep, or come to carry its own carrier.

use super::{Drive, FrameNode, Frames};
use crate::{CharacterId, Error, FrameId};

impl Frames {
    /// The frames that characters are, in order of character.
    pub fn of_characters(&self) -> &[(CharacterId, FrameId)] {
        &self.characters
    }

    pub fn of_character(&self, id: CharacterId) -> Option<FrameId> {
        Some(self.characters[self.characters.binary_search_by_key(&id, |entry| entry.0).ok()?].1)
    }

    /// For after one was added or removed.
    pub fn list_characters_frames(&mut self) {
        let owner = |node: &FrameNode| if let Drive::Character(id) = node.drive { Some(id) } else { None };
        self.characters = self.nodes.iter().filter_map(|(frame, node)| Some((owner(node)?, frame))).collect();
        self.characters.sort_unstable();
    }

    /// The character that a frame hangs from, with its own frame.
    #[inline]
    fn attachment_root(&self, frame: FrameId) -> Option<(CharacterId, FrameId)> {
        if self.characters.is_empty() {
            return None;
        }
        self.lineage(frame)
            .find_map(|root| if let Drive::Character(id) = self[root].drive { Some((id, root)) } else { None })
    }

    #[inline]
    pub fn character_carrying(&self, frame: FrameId) -> Option<CharacterId> {
        self.attachment_root(frame).map(|(id, _)| id)
    }

    /// The frame itself, or if it hangs from a character the one that character is in.
    #[inline]
    pub fn rideable(&self, frame: FrameId) -> FrameId {
        self.attachment_root(frame).map_or(frame, |(_, root)| self[root].parent)
    }

    /// Refuses a frame that is gone, or hangs from a character.
    pub fn check_rideable(&self, frame: FrameId) -> Result<(), Error> {
        self.nodes.find(frame)?;
        self.attachment_root(frame).map_or(Ok(()), |_| Err(Error::OnCharacter(frame)))
    }
}
