//! Cameras that follow a character under any gravity.

mod first_person;
mod stride;
mod third_person;

pub use self::first_person::FirstPerson;
pub use self::third_person::{Orbit, PITCH_LIMIT, ThirdPerson};

/// The share of a gap that is closed in `seconds`, when half of it is closed in `half_life`.
fn eased(seconds: f64, half_life: f64) -> f64 {
    if half_life > 0.0 { 1.0 - (-seconds / half_life).exp2() } else { 1.0 }
}
