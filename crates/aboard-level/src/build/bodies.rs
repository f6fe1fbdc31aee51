//! A frame's `body` and `ship`.

use aboard::{Body, FrameId, Ship};
use glam::DVec3;

use super::{Builder, OrRefused};
use crate::text::{Result, Table};

impl Builder<'_, '_> {
    /// Makes a body of `frame`, whose solids must be on it by now, since its mass comes from them.
    pub(super) fn body(&mut self, table: &Table, frame: FrameId) -> Result<()> {
        let mut body = table.value("body").map_or(Ok(Body::new()), |body| body.table(settings))?;
        if let Some(ship) = table.value("ship") {
            body = body.ship(ship.table(engines)?);
        }
        let mut spin = table.or("spin", DVec3::ZERO)?;
        if super::frames::spins_locally(table)? {
            spin = super::placement::pose(table)?.vector(spin);
        }
        let body = body.velocity(table.or("velocity", DVec3::ZERO)?).spin(spin);
        self.world.add_body(frame, body).or_refused(table)
    }
}

fn settings(table: &Table) -> Result<Body> {
    table.at_most_one(&["density", "mass"])?;
    let mut body = table.set("density", Body::new(), Body::density)?;
    body = table.set("mass", body, Body::mass)?;
    body = table.set("friction", body, Body::friction)?;
    body = table.set("restitution", body, Body::restitution)?;
    body = table.set("damping", body, |body, [linear, angular]: [f64; 2]| body.damping(linear, angular))?;
    body = table.set("gravity_scale", body, Body::gravity_scale)?;
    body = table.set("centre_of_mass", body, |body, point: DVec3| body.centre_of_mass(point))?;
    body = table.set("water_drag", body, |body, rates: DVec3| body.water_drag(rates))?;
    table.set("mask", body, Body::mask)
}

fn engines(table: &Table) -> Result<Ship> {
    let ship = Ship::new(table.need::<DVec3>("thrust")?, table.need::<DVec3>("torque")?);
    let Some(assist) = table.value("assist") else { return Ok(ship) };
    assist.table(|assist| Ok(ship.assisted(assist.need("speed")?, assist.need("turn")?)))
}
