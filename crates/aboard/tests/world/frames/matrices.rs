//! The tree against plain matrix products, through random edits, for even and mirrored scale.

use aboard::glam::{DMat4, DVec3};
use aboard::{Frame, FrameId, Keep, Pose, Rotator, World};
use proptest::prelude::*;

use crate::support::seeded;

const FRAMES: usize = 7;

#[derive(Clone, Copy, Debug)]
enum Edit {
    SetLocal,
    SetWorld,
    Teleport,
    Attach(Keep),
    AttachToSocket(Keep),
    Step,
}

/// A frame as matrices have it. The socket is the parent's, if it hangs from that.
#[derive(Clone, Copy)]
struct Model {
    id: FrameId,
    parent: usize,
    socket: DMat4,
    local: DMat4,
}

fn matrix(pose: Pose, scale: DVec3) -> DMat4 {
    DMat4::from_scale_rotation_translation(scale, pose.rotation, pose.position)
}

fn product(tree: &[Model], index: usize) -> DMat4 {
    if index == 0 { DMat4::IDENTITY } else { mount(tree, index) * tree[index].local }
}

fn mount(tree: &[Model], index: usize) -> DMat4 {
    product(tree, tree[index].parent) * tree[index].socket
}

fn carries(tree: &[Model], ancestor: usize, index: usize) -> bool {
    index == ancestor || (index != 0 && carries(tree, ancestor, tree[index].parent))
}

fn transform() -> impl Strategy<Value = (Pose, DVec3)> {
    let sign = || prop::sample::select(&[1.0, 1.0, -1.0]);
    let angles = [-180.0..180.0, -180.0..180.0, -180.0..180.0];
    ([-9.0..9.0_f64, -9.0..9.0, -9.0..9.0], angles, 0.7..1.4, [sign(), sign(), sign()]).prop_map(
        |(position, [yaw, pitch, roll], size, signs): (_, _, f64, _)| {
            (Pose::new(position, Rotator::new(yaw, pitch, roll)), DVec3::from(signs) * size)
        },
    )
}

fn edit() -> impl Strategy<Value = Edit> {
    let attachments =
        [Keep::World, Keep::Local, Keep::Nothing].map(|keep| [Edit::Attach(keep), Edit::AttachToSocket(keep)]);
    prop::sample::select(
        [&[Edit::SetLocal, Edit::SetWorld, Edit::Teleport, Edit::Step], attachments.as_flattened()].concat(),
    )
}

fn apply(world: &mut World, tree: &mut [Model], socket: Pose, edit: (Edit, usize, usize, (Pose, DVec3))) {
    let (edit, index, parent, (pose, scale)) = edit;
    let (own_scale, was) = (world.frame(tree[index].id).unwrap().local_scale(), product(tree, index));
    let mut frame = world.frame_mut(tree[index].id).unwrap();
    tree[index].local = match edit {
        Edit::Step => return world.step(),
        Edit::SetLocal => {
            frame.set_local_pose(pose).and(frame.set_local_scale(scale)).unwrap();
            matrix(pose, scale)
        }
        Edit::SetWorld | Edit::Teleport => {
            let moved = if matches!(edit, Edit::Teleport) { frame.teleport(pose) } else { frame.set_pose(pose) };
            moved.and(frame.set_scale(scale)).unwrap();
            mount(tree, index).inverse() * matrix(pose, scale)
        }
        Edit::Attach(keep) | Edit::AttachToSocket(keep) => {
            let (result, socket) = match edit {
                Edit::Attach(_) => (frame.attach(tree[parent].id, keep), Pose::IDENTITY),
                _ => (frame.attach_to_socket(tree[parent].id, "socket", keep), socket),
            };
            assert_eq!(result.is_err(), carries(tree, index, parent));
            if result.is_err() {
                return;
            }
            (tree[index].parent, tree[index].socket) = (parent, matrix(socket, DVec3::ONE));
            match keep {
                Keep::World => mount(tree, index).inverse() * was,
                Keep::Local => tree[index].local,
                _ => DMat4::from_scale(own_scale),
            }
        }
    };
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_tree_is_the_product_of_its_matrices(
        frames in prop::collection::vec((any::<prop::sample::Index>(), transform()), FRAMES),
        edits in prop::collection::vec((edit(), 1..=FRAMES, 0..=FRAMES, transform()), 20),
        (socket, _) in transform(),
    ) {
        let mut world = World::default();
        world.frame_mut(FrameId::WORLD).unwrap().set_socket("socket", socket).unwrap();
        let root = Model { id: FrameId::WORLD, parent: 0, socket: DMat4::IDENTITY, local: DMat4::IDENTITY };
        let mut tree = vec![root];
        for (parent, (pose, scale)) in frames {
            let parent = parent.index(tree.len());
            let frame = Frame::new().on(tree[parent].id).at(pose.position).rotated(pose.rotation).scaled(scale);
            let id = world.add_frame(frame.with_socket("socket", socket)).unwrap();
            tree.push(Model { id, parent, local: matrix(pose, scale), ..root });
        }
        for edit in edits {
            apply(&mut world, &mut tree, socket, edit);
            for (index, model) in tree.iter().enumerate() {
                let frame = world.frame(model.id).unwrap();
                prop_assert!(matrix(frame.pose(), frame.scale()).abs_diff_eq(product(&tree, index), 1e-9));
                prop_assert!(matrix(frame.local_pose(), frame.local_scale()).abs_diff_eq(model.local, 1e-9));
                prop_assert!((frame.pose().rotation.length() - 1.0).abs() < 1e-13);
            }
        }
        // Whatever was done, it is all over in one tick.
        world.step();
        world.step();
        prop_assert!(world.frames().all(|frame| frame.pose_at(0.0) == frame.pose()));
    }

    #[test]
    fn keeping_the_world_pose_holds_under_uneven_scale_too(
        (parent, signs) in transform(),
        (child, scale) in transform(),
        (socket, _) in transform(),
        stretch in [0.2..5.0, 0.2..5.0, 0.2..5.0],
    ) {
        let mut world = World::default();
        let frame = |pose: Pose, scale| Frame::new().at(pose.position).rotated(pose.rotation).scaled(scale);
        let parent = world.add_frame(frame(parent, signs * DVec3::from(stretch)).with_socket("socket", socket)).unwrap();
        let id = world.add_frame(frame(child, scale)).unwrap();
        let tip = world.add_frame(frame(socket, DVec3::ONE).on(id)).unwrap();
        let read = |world: &World| world.frame(tip).map(|tip| matrix(tip.pose(), tip.scale())).unwrap();
        let before = read(&world);
        world.frame_mut(id).unwrap().attach_to_socket(parent, "socket", Keep::World).unwrap();
        prop_assert!(read(&world).abs_diff_eq(before, 1e-11));
        world.step();
        prop_assert_eq!(world.frame(tip).unwrap().velocity_at(DVec3::ZERO), DVec3::ZERO);
    }
}
