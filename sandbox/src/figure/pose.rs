//! The figure's animations: joint angles as functions of its parameters and a phase.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use sandbox::{Action, Animation};

/// Which of a pair of limbs.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// The sign of X on this side.
    pub fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Hips,
    Chest,
    Head,
    Shoulder(Side),
    Elbow(Side),
    Thigh(Side),
    Knee(Side),
}

/// Radians. A limb hangs down at zero and swings forward as its angle grows.
#[derive(Default)]
struct Angles {
    rise: f32,
    lean: f32,
    twist: f32,
    nod: f32,
    shoulder: f32,
    spread: f32,
    elbow: f32,
    thigh: f32,
    knee: f32,
}

/// Radians a second at which the cycle runs: strides keep pace with the ground.
pub fn cadence(animation: &Animation) -> f32 {
    match animation.action {
        Action::Stand | Action::Push if animation.speed > 0.2 => 5.0 + 1.5 * animation.speed,
        Action::Climb => 3.0 * animation.speed,
        Action::Swim => 3.0 + animation.speed,
        _ => 2.0,
    }
}

/// The angles of the trunk, and of the limbs on the side whose sign is given.
fn angles(animation: &Animation, phase: f32, side: f32) -> Angles {
    let (swing, lift) = (phase.sin() * side, (phase.cos() * side).max(0.0));
    let effort = (animation.speed / 5.0).min(1.25).sqrt();
    let breath = phase.sin() * (1.0 - effort).max(0.0);
    let walk = Angles {
        rise: 0.012 * breath + effort * (0.06 * phase.sin().abs() - 0.04),
        lean: 0.16 * effort,
        twist: 0.2 * effort * phase.sin(),
        nod: 0.04 * breath,
        shoulder: -0.9 * effort * swing,
        spread: 0.14 + 0.04 * breath,
        elbow: 0.25 + 0.9 * effort,
        thigh: effort * (0.2 + 0.8 * swing),
        knee: -effort * (0.25 + 1.25 * lift),
    };
    match animation.action {
        Action::Stand => walk,
        Action::Crouch => {
            Angles { rise: -0.36, lean: 0.6, nod: 0.5, thigh: 1.8 + 0.4 * effort * swing, knee: -2.1, ..walk }
        }
        Action::Jump => Angles {
            shoulder: 1.0 + 1.6 * side,
            spread: 0.3,
            elbow: 0.5,
            thigh: 0.45 - 0.75 * side,
            knee: -0.9 + 0.5 * side,
            ..default()
        },
        Action::Fall => Angles {
            nod: -0.25,
            spread: 1.7 + 0.2 * (phase * 6.0).sin(),
            elbow: 0.4,
            thigh: 0.35 + 0.3 * side,
            knee: -0.6,
            ..default()
        },
        Action::Push => Angles {
            rise: -0.08,
            lean: 0.35,
            twist: 0.0,
            nod: 0.3,
            shoulder: 1.45,
            elbow: 0.3,
            thigh: 0.45 + walk.thigh,
            knee: walk.knee - 0.5,
            ..walk
        },
        Action::Swim => Angles {
            rise: 0.3,
            lean: 0.35 + effort.min(0.9),
            nod: 0.2 + 0.7 * effort,
            shoulder: FRAC_PI_2 + 1.2 * swing,
            spread: 0.5 + 0.5 * lift,
            elbow: 0.3,
            thigh: 0.45 * (2.0 * phase).sin() * side,
            knee: -0.35,
            ..default()
        },
        Action::Climb => Angles {
            nod: 0.3,
            shoulder: 2.2 + 0.5 * swing,
            elbow: 0.6,
            thigh: 0.9 - 0.5 * swing,
            knee: -1.1 + 0.5 * swing,
            ..default()
        },
        Action::Sit => {
            Angles { rise: -0.25, shoulder: 0.8, elbow: 0.7, thigh: FRAC_PI_2, knee: -FRAC_PI_2, ..default() }
        }
    }
}

/// Where a joint wants to be, from its rest. `strike` runs from 1 to 0 as it deals a blow, and `hurt` as it takes one.
pub fn pose(joint: Joint, animation: &Animation, phase: f32, [strike, hurt]: [f32; 2]) -> (Vec3, Quat) {
    let of = |side: Side| angles(animation, phase, side.sign());
    let trunk = of(Side::Right);
    let pitch = Quat::from_rotation_x;
    let rotation = match joint {
        Joint::Hips => return (Vec3::Y * trunk.rise, pitch(0.9 * hurt - trunk.lean)),
        Joint::Chest => Quat::from_rotation_y(-trunk.twist),
        Joint::Head => Quat::from_rotation_y(trunk.twist) * pitch(trunk.nod),
        Joint::Shoulder(Side::Right) if strike > 0.0 => pitch(0.9 * PI * strike),
        Joint::Shoulder(side) => pitch(of(side).shoulder) * Quat::from_rotation_z(of(side).spread * side.sign()),
        Joint::Elbow(side) => pitch(of(side).elbow),
        Joint::Thigh(side) => pitch(of(side).thigh),
        Joint::Knee(side) => pitch(of(side).knee),
    };
    (Vec3::ZERO, rotation)
}
