//! A frame's `body` and `ship`.

use aboard::{Body, Fin, FrameId, Ship, Thruster};
use glam::DVec3;

use super::{Builder, OrRefused};
use crate::text::{Result, Table, Value};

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
    let (thrusters, fins) = (parts(table, "thrusters", thruster)?, parts(table, "fins", fin)?);
    let is_a_boat = thrusters[0].is_some() || fins[0].is_some();
    let engine = |key| if is_a_boat { table.or(key, DVec3::ZERO) } else { table.need(key) };
    let mut ship = Ship::new(engine("thrust")?, engine("torque")?);
    ship.thrusters = thrusters;
    ship.fins = fins;
    let Some(assist) = table.value("assist") else { return Ok(ship) };
    assist.table(|assist| Ok(ship.assisted(assist.need("speed")?, assist.need("turn")?)))
}

fn parts<T: Copy, const N: usize>(
    ship: &Table,
    key: &'static str,
    read: fn(&Table) -> Result<T>,
) -> Result<[Option<T>; N]> {
    let mut parts = [None; N];
    for (place, part) in ship.or::<Vec<Value>>(key, Vec::new())?.into_iter().enumerate() {
        *parts.get_mut(place).ok_or_else(|| part.not(format!("one of at most {N}")))? = Some(part.table(read)?);
    }
    Ok(parts)
}

fn thruster(table: &Table) -> Result<Thruster> {
    Ok(Thruster::new(table.need::<DVec3>("position")?, table.need::<DVec3>("force")?))
}

fn fin(table: &Table) -> Result<Fin> {
    let mut fin = Fin::keel(table.need::<DVec3>("position")?, table.need("area")?);
    fin.normal = table.or("normal", fin.normal)?;
    fin.steering = table.or("steering", fin.steering)?;
    Ok(fin)
}
