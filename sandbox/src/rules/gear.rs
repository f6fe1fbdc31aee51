//! Cranes, and moorings that are cast off.

use aboard::{CharacterId, Error, FrameId, Joint, JointId, Object, SeatId, World};
use aboard_level::Names;

use crate::animation::{whole, write_if_changed};

/// The parameters by which an operator's levers reach the host.
const SLEW: &str = "slew";
const HOIST: &str = "hoist";
const HOOK: &str = "hook";
/// Degrees and metres a second.
const SLEW_SPEED: f64 = 20.0;
const HOIST_SPEED: f64 = 1.2;
/// Metres from a hook to the middle of what it takes, and the most kilograms of that.
const HOOK_REACH: f64 = 1.6;
const HEAVIEST: f64 = 1000.0;

#[derive(Clone, Debug)]
struct Crane {
    seat: SeatId,
    slew: JointId,
    winch: JointId,
}

#[derive(Clone, Debug)]
pub struct Gear {
    cranes: Vec<Crane>,
    moorings: Vec<JointId>,
}

impl Gear {
    pub fn new(names: &Names) -> Self {
        let crane = |(name, _): (&str, Object)| {
            let joint = |part: &str| names.joint(&format!("{part}-{}", name.strip_prefix("crane-")?));
            Some(Crane { seat: names.seat(name)?, slew: joint("slew")?, winch: joint("winch")? })
        };
        let moorings =
            names.iter().filter(|(name, _)| name.starts_with("mooring-")).filter_map(|(name, _)| names.joint(name));
        Self { cranes: names.iter().filter_map(crane).collect(), moorings: moorings.collect() }
    }

    pub fn is_crane(&self, seat: SeatId) -> bool {
        self.cranes.iter().any(|crane| crane.seat == seat)
    }

    /// On every peer, for the character that it plays.
    pub fn pull_levers(&self, world: &mut World, me: CharacterId) -> Result<(), Error> {
        let character = world.character(me)?;
        if !character.seat().is_some_and(|seat| self.is_crane(seat)) {
            return Ok(());
        }
        let (input, lever) = (character.input(), |value: f64| i64::from(value > 0.1) - i64::from(value < -0.1));
        write_if_changed(world, me, SLEW, lever(input.steer.y))?;
        write_if_changed(world, me, HOIST, lever(input.direction.y))?;
        write_if_changed(world, me, HOOK, i64::from(input.carry))
    }

    /// For the host.
    pub fn work(&self, world: &mut World) -> Result<(), Error> {
        for &mooring in &self.moorings {
            if world.joint(mooring).and_then(|it| world.body(it.settings().b)).is_ok_and(|boat| boat.pilot().is_some())
            {
                world.remove_joint(mooring)?;
            }
        }
        self.cranes.iter().try_for_each(|crane| crane.work(world))
    }
}

impl Crane {
    fn work(&self, world: &mut World) -> Result<(), Error> {
        let operator = world.seat(self.seat)?.sitter().map(|sitter| world.character(sitter)).transpose()?;
        let [slew, hoist, hooks] =
            [SLEW, HOIST, HOOK].map(|lever| operator.and_then(|it| whole(it, lever)).unwrap_or(0).signum() as f64);
        for (joint, speed) in [(self.slew, slew * SLEW_SPEED), (self.winch, -hoist * HOIST_SPEED)] {
            world.joint_mut(joint)?.tune(|joint| joint.motor.iter_mut().for_each(|motor| motor.speed = speed))?;
        }
        let hook = world.joint(self.winch)?.settings().b;
        let sling = world.joints().find(|joint| joint.settings().a == hook).map(|joint| joint.id());
        match (sling, hooks > 0.0) {
            (Some(sling), false) => world.remove_joint(sling),
            (None, true) => sling_nearest(world, hook),
            _ => Ok(()),
        }
    }
}

fn sling_nearest(world: &mut World, hook: FrameId) -> Result<(), Error> {
    let point = world.frame(hook)?.pose().position;
    let loads = world.bodies().filter(|body| body.id() != hook && body.mass() <= HEAVIEST);
    let nearest =
        loads.map(|body| (body.centre_of_mass().distance(point), body.id())).min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((distance, load)) = nearest.filter(|nearest| nearest.0 < HOOK_REACH) else { return Ok(()) };
    world.add_joint(Joint::rope(hook, load, distance).collide(true)).map(drop)
}
