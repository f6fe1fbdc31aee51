//! Sweeps all the solids that a frame carries.

use aboard_math::Pose;
use glam::DVec3;

use crate::space::collision::{Aabb, Primitive};
use crate::space::tolerances::ROUNDING;
use crate::{FrameId, Hit, Object, World};

impl World {
    /// The first solid or crate of another frame that is met by moving `root` by `travel`.
    pub(crate) fn sweep_frame(&self, root: FrameId, travel: DVec3) -> Option<Hit> {
        let stage = &self.state.stage;
        let not_a_character = |object| !matches!(object, Object::Character(_));
        let query = self.query().ignoring(root).without_attachments().only(&not_a_character);
        let mut first: Option<Hit> = None;
        let carried = |&id: &FrameId| !stage.frames[id].is_simulated() && !stage.frames[id].absolute.position;
        let mut frames = vec![root];
        while let Some(frame) = frames.pop() {
            frames.extend(stage.frames[frame].children.iter().copied().filter(carried));
            for node in stage.solids.members(frame).iter().map(|&id| &stage.solids.nodes[id]) {
                let (mut parts, bounds) = (Vec::new(), node.measure());
                node.parts_in(&bounds, |part| parts.push(part));
                parts.sort_unstable();
                for part in parts {
                    let shape = drawn_in(node.primitive(part), &bounds).placed(&stage.frames[frame].pose);
                    let centre = shape.bounds().center();
                    let shape = shape.placed(&Pose::at(-centre));
                    let hit = query.first_along(&shape, centre, travel);
                    first = first.take().into_iter().chain(hit).min_by(|a, b| a.distance.total_cmp(&b.distance));
                }
            }
        }
        first
    }
}

/// A moving triangle is thickened, which would catch a mesh on the seams of its floor. So the mesh is shrunk by as much.
fn drawn_in(part: Primitive, mesh: &Aabb) -> Primitive {
    let Primitive::Triangle(corners) = part else { return part };
    let (centre, share) = (mesh.center(), ROUNDING / mesh.half_extents().max(DVec3::splat(ROUNDING)));
    Primitive::Triangle(corners.map(|corner| corner - (corner - centre) * share))
}
