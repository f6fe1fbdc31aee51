//! What can be tuned about a character.

use serde::{Deserialize, Serialize};

use crate::kinematic::{MAX_HEIGHT, MIN_RADIUS, check_capsule};
use crate::space::check;
use crate::space::mirrored::{export_list, mirrored_enum};
use crate::{Error, Layers};

mirrored_enum! {
    with_facings:
    /// What turns a character's body. It turns with its frame whichever this is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Facing {
        /// It turns toward where it walks; looking around moves only its eyes.
        #[default]
        Move,
        /// It turns with its eyes, and may walk sideways and backward.
        Look,
        /// No input turns it.
        Locked,
    }
}

macro_rules! settings {
    (
        numbers { $($(#[$doc:meta])* $name:ident = $default:expr, $low:expr => $high:expr;)* }
        others { $($(#[$other_doc:meta])* $other:ident: $type:ident = $other_default:expr;)* }
    ) => {
        export_list!(with_character_settings ($) { $($name: f64)* $($other: $type)* });

        /// A character's size and feel. Any of it can change in play, through
        /// [`CharacterMut::tune`](crate::CharacterMut::tune). Settings left out of a serialised one take their defaults.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct CharacterSettings {
            $(
                $(#[$doc])*
                #[doc = concat!("\n\nThe default is ", stringify!($default), ".")]
                pub $name: f64,
            )*
            $($(#[$other_doc])* pub $other: $type,)*
        }

        impl Default for CharacterSettings {
            fn default() -> Self {
                Self { $($name: $default,)* $($other: $other_default,)* }
            }
        }

        impl CharacterSettings {
            pub(crate) fn check(&self) -> Result<(), Error> {
                $(check::range(stringify!($name), self.$name, $low, $high)?;)*
                check_capsule(self.radius, self.height)
            }
        }
    };
}

const MAX_SPEED: f64 = 1e3;

settings! {
    numbers {
        /// Metres. A wider capsule rounds corners more smoothly, but hangs further over a ledge.
        radius = 0.3, MIN_RADIUS => MAX_HEIGHT / 2.0;
        /// Metres, of the whole capsule; at least twice the radius.
        height = 1.8, 2.0 * MIN_RADIUS => MAX_HEIGHT;
        /// Metres, of the whole capsule when crouched. It is kept between twice the radius and the height.
        crouch_height = 1.0, 0.0 => MAX_HEIGHT;
        /// Kilograms. Forces and impulses are divided by it, and it weighs on rigid bodies.
        mass = 80.0, check::MIN_MASS => check::MAX_MASS;
        /// Metres a second, along the ground.
        walk_speed = 5.0, 0.0 => MAX_SPEED;
        /// What sprinting multiplies speed by.
        sprint_factor = 1.6, 0.0 => 100.0;
        /// What crouching multiplies speed by.
        crouch_factor = 0.5, 0.0 => 100.0;
        /// Seconds from rest to walking speed. Much longer feels heavy.
        start_time = 0.12, 1e-3 => 100.0;
        /// Metres, at most, from walking speed to rest. Much longer feels like ice.
        stop_distance = 0.2, 1e-3 => 1e3;
        /// Metres a second squared that input can steer by in the air.
        air_acceleration = 15.0, 0.0 => check::MAX_SPEED;
        /// Metres a second along up, relative to the ground.
        jump_speed = 5.0, 0.0 => MAX_SPEED;
        /// The share of its rising speed that is left when jump is let go early; 1 makes every jump whole.
        jump_cut = 0.5, 0.0 => 1.0;
        /// Seconds after walking off an edge in which it can still jump.
        coyote_time = 0.1, 0.0 => 10.0;
        /// Seconds for which a jump pressed in the air waits for the ground.
        jump_buffer = 0.12, 0.0 => 10.0;
        /// Metres, of the highest step that it walks up and stays grounded going down.
        step_height = 0.4, 0.0 => 100.0;
        /// Degrees, of the steepest slope that it stands on.
        slope_limit = 45.0, 0.0 => 89.0;
        /// Seconds, at most, that it stays in its frame after leaving the ground. With 0 a jump leaves on the tangent.
        carry_time = 1.5, 0.0 => check::MAX_SECONDS;
        /// What gravity is multiplied by. Its up follows gravity even at 0.
        gravity_scale = 1.0, 0.0 => 100.0;
        /// Degrees a second that its body turns toward where it walks, or toward a crate or a ladder.
        turn_speed = 720.0, 0.0 => check::MAX_SPEED;
        /// Degrees that it can look up or down.
        pitch_limit = 89.0, 0.0 => 90.0;
        /// Degrees a second, at most, that it turns to a new up.
        upright_speed = 720.0, 1.0 => check::MAX_SPEED;
        /// Degrees of tilt beyond which it rights itself before it counts as landed.
        landing_angle = 30.0, 0.0 => 180.0;
        /// Metres a second that it pushes or pulls a crate.
        grab_speed = 2.0, 0.0 => MAX_SPEED;
        /// Metres from its capsule to the surface of what it grabs or picks up.
        grab_reach = 0.6, 0.0 => 100.0;
        /// Kilograms that it moves at full grab speed; a crate twice as heavy goes half as fast.
        grab_mass = 50.0, check::MIN_MASS => check::MAX_MASS;
        /// Kilograms of the heaviest crate or body that it picks up. With that in hand it goes at 60% of its speed.
        carry_mass = 40.0, 0.0 => check::MAX_MASS;
        /// Metres a second at which it throws a load of up to a quarter of that. A heavier one gets the same energy.
        throw_speed = 8.0, 0.0 => MAX_SPEED;
        /// Newtons, at most, that it pushes a rigid body with.
        push_force = 600.0, 0.0 => check::MAX_MASS;
        /// Metres a second on a ladder.
        climb_speed = 2.5, 0.0 => MAX_SPEED;
        /// Metres a second in water.
        swim_speed = 3.0, 0.0 => MAX_SPEED;
        /// The share of its height that is under water when it floats. Above 1 it sinks.
        draught = 0.75, 0.65 => 10.0;
        /// Metres above the water of the highest bank that it climbs out on.
        bank_height = 1.1, 0.0 => 100.0;
        /// Metres above its feet of the highest edge that it climbs onto when it presses toward that in the air. With 0 it never
        /// does.
        mantle_height = 0.0, 0.0 => 100.0;
        /// Metres a second at which it climbs onto such an edge.
        mantle_speed = 4.0, 0.1 => MAX_SPEED;
        /// Metres a second at which a jump pressed in the air beside a wall leaves that wall. With 0 there is no such jump.
        wall_jump_speed = 0.0, 0.0 => MAX_SPEED;
        /// Metres a second squared of thrust where there is no gravity.
        float_acceleration = 6.0, 0.0 => check::MAX_SPEED;
    }
    others {
        /// Jumps that it can make in the air before it next stands, climbs or swims. The default is 0.
        #[doc(alias = "double jump")]
        air_jumps: u32 = 0;
        /// What turns its body.
        facing: Facing = Facing::Move;
        /// Whether it blocks other characters and is blocked by them. The default is true.
        crowd: bool = true;
        /// The layers that it is in.
        layers: Layers = Layers::FIRST;
        /// The layers of the solids, crates and characters that block it.
        mask: Layers = Layers::ALL;
    }
}

impl CharacterSettings {
    /// Metres a second squared, for a pace that is `speed` at its fullest.
    #[inline]
    pub(crate) fn acceleration(&self, speed: f64, slowing: bool) -> f64 {
        // The floor lets a character that cannot walk still come to rest after a shove.
        let starting = speed.max(1.0) / self.start_time;
        if slowing { starting.max(speed * speed / (2.0 * self.stop_distance)) } else { starting }
    }
}
