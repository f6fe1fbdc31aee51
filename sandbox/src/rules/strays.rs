//! Notices what has fallen off the world, and brings things home. No level has to say where its bottom is.

use aboard::glam::DVec3;
use aboard::{CharacterRef, CrateId, Error, FrameId, Object, Pose, World};

use crate::Progress;

/// Metres a second of a fall that is hopeless, unless there is ground within `DEPTH` metres.
const HOPELESS_SPEED: f64 = 30.0;
const DEPTH: f64 = 300.0;
/// Metres from its berth and from every player at which a ship has been abandoned.
const ABANDONED: f64 = 80.0;

/// Where a crate or a body began.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    thing: Thing,
    frame: FrameId,
    pose: Pose,
}

#[derive(Clone, Copy, Debug)]
enum Thing {
    Crate(CrateId),
    Body(FrameId),
}

pub fn homes(world: &World) -> Vec<Home> {
    let crates =
        world.crates().map(|it| Home { thing: Thing::Crate(it.id()), frame: it.frame(), pose: it.local_pose() });
    let bodies = world.bodies().filter_map(|body| {
        let frame = world.frame(body.id()).ok()?;
        Some(Home { thing: Thing::Body(body.id()), frame: frame.parent()?, pose: frame.local_pose() })
    });
    crates.chain(bodies).collect()
}

pub fn has_fallen(world: &World, character: CharacterRef) -> bool {
    let (feet, down) = (character.pose().position, -character.up());
    is_hopeless(world, character.id().into(), feet, character.velocity(), down)
}

fn is_hopeless(world: &World, object: Object, position: DVec3, velocity: DVec3, down: DVec3) -> bool {
    velocity.dot(down) > HOPELESS_SPEED && matches!(world.query().ignoring(object).ray(position, down, DEPTH), Ok(None))
}

impl Home {
    pub fn recall_if_lost(&self, world: &mut World) -> Result<(), Error> {
        let down = world.gravity().normalize_or_zero();
        match self.thing {
            Thing::Crate(id) => {
                let it = world.crate_ref(id)?;
                let (position, velocity) = (it.pose().position, it.world_velocity());
                if it.frame() == FrameId::WORLD && is_hopeless(world, id.into(), position, velocity, down) {
                    world.teleport_crate(id, self.frame, self.pose)?;
                }
            }
            Thing::Body(id) => {
                let (body, carrier) = (world.body(id)?, world.frame(self.frame)?);
                let (position, home) = (body.centre_of_mass(), carrier.pose() * self.pose);
                let is_lost = if body.settings().ship.is_some() {
                    let players = world.characters().filter(|character| Progress::of(*character).is_some());
                    let mut ties = players.map(|player| player.pose().position).chain([home.position]);
                    ties.all(|tie| tie.distance(position) > ABANDONED)
                } else {
                    world.frame(id)?.parent() == Some(FrameId::WORLD)
                        && is_hopeless(world, id.into(), position, body.world_velocity(), down)
                };
                if is_lost {
                    let velocity = carrier.velocity_at(home.position);
                    world.frame_mut(id)?.teleport(home)?;
                    let mut body = world.body_mut(id)?;
                    body.set_world_velocity(velocity)?;
                    body.set_angular_velocity(DVec3::ZERO)?;
                }
            }
        }
        Ok(())
    }
}
