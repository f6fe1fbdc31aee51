//! The figure's skeleton and the parts that hang on it. It faces -Z.

use bevy::prelude::*;

use super::pose::{Joint, Side};
use crate::look::ornaments::Layers;
use crate::look::palette::*;
use crate::look::textures::Pattern;

/// Metres.
pub const HEIGHT: f32 = 1.8;

/// The colours of one figure.
#[derive(Clone, Copy)]
pub struct Outfit {
    suit: Color,
    trim: Color,
    eyes: Color,
    horns: bool,
}

impl Outfit {
    pub const MONSTER: Self = Self { suit: VIOLET, trim: INK, eyes: GOLD, horns: true };
    pub const BYSTANDER: Self = Self { suit: SAND, trim: ROCK, eyes: ICE, horns: false };

    /// Friends are told apart by their trim.
    pub fn player(number: usize) -> Self {
        let trim = [CORAL, TEAL, GOLD, BLOSSOM, LEAF, WATER][number % 6];
        Self { suit: Color::WHITE, trim, eyes: ICE, horns: false }
    }
}

/// Every joint after its parent, with its place on that parent.
pub fn skeleton() -> Vec<(Joint, Option<Joint>, Vec3)> {
    let mut joints = vec![
        (Joint::Hips, None, vec3(0.0, 0.76, 0.0)),
        (Joint::Chest, Some(Joint::Hips), vec3(0.0, 0.08, 0.0)),
        (Joint::Head, Some(Joint::Chest), vec3(0.0, 0.46, 0.0)),
    ];
    for side in [Side::Left, Side::Right] {
        joints.extend([
            (Joint::Shoulder(side), Some(Joint::Chest), vec3(0.27 * side.sign(), 0.36, 0.0)),
            (Joint::Elbow(side), Some(Joint::Shoulder(side)), vec3(0.0, -0.25, 0.0)),
            (Joint::Thigh(side), Some(Joint::Hips), vec3(0.11 * side.sign(), -0.05, 0.0)),
            (Joint::Knee(side), Some(Joint::Thigh(side)), vec3(0.0, -0.33, 0.0)),
        ]);
    }
    joints
}

/// What is drawn at a joint.
pub fn part(joint: Joint, Outfit { suit, trim, eyes, horns }: Outfit) -> Layers {
    let mut layers = Layers::default();
    let mut block = |centre: [f32; 3], size: [f32; 3], colour| {
        layers.of(Pattern::Plain).block(centre.into(), size.into(), colour, colour);
    };
    match joint {
        Joint::Hips => block([0.0, 0.02, 0.0], [0.37, 0.18, 0.26], INK),
        Joint::Chest => {
            block([0.0, 0.22, 0.0], [0.44, 0.44, 0.31], suit);
            block([0.0, 0.44, 0.0], [0.36, 0.09, 0.34], trim);
            block([0.0, 0.25, -0.155], [0.18, 0.12, 0.04], trim);
            block([0.0, 0.22, 0.22], [0.34, 0.36, 0.18], trim);
            block([0.0, 0.17, 0.32], [0.2, 0.12, 0.05], GOLD);
        }
        Joint::Head => {
            block([0.0, 0.25, 0.0], [0.5, 0.44, 0.46], suit);
            block([0.0, 0.24, -0.2], [0.39, 0.25, 0.1], INK);
            for side in [-1.0, 1.0] {
                block([0.085 * side, 0.25, -0.25], [0.06, 0.11, 0.02], eyes);
                block([0.26 * side, 0.24, 0.0], [0.07, 0.17, 0.17], trim);
                if horns {
                    block([0.2 * side, 0.54, 0.0], [0.08, 0.24, 0.08], CREAM);
                }
            }
            block([0.0, 0.46, 0.02], [0.1, 0.06, 0.36], trim);
        }
        Joint::Shoulder(_) => block([0.0, -0.1, 0.0], [0.14, 0.32, 0.15], suit),
        Joint::Elbow(_) => {
            block([0.0, -0.08, 0.0], [0.12, 0.22, 0.13], suit);
            block([0.0, -0.23, 0.0], [0.15, 0.15, 0.16], trim);
        }
        Joint::Thigh(_) => block([0.0, -0.17, 0.0], [0.17, 0.37, 0.19], suit),
        Joint::Knee(_) => {
            block([0.0, -0.12, 0.0], [0.15, 0.28, 0.17], suit);
            block([0.0, -0.3, -0.04], [0.19, 0.16, 0.29], trim);
        }
    }
    layers
}
